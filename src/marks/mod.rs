//! From scores to marks. Nothing here runs a program or draws a report.

mod changes;
mod gradebook;
mod identical;
mod prompts;
mod scheme;
mod shared;
mod teams;

pub use changes::changes;
pub use gradebook::{Cell, Column, Gradebook, Row, format_mark};
pub use identical::{identical, identical_findings};
pub use prompts::prompts;
pub use scheme::{Points, Scheme};
pub use shared::shared_failures;
