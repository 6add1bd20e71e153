//! From scores to marks. Nothing here runs a program or draws a report.

mod attempts;
mod causes;
mod cell;
mod changes;
mod gradebook;
mod identical;
mod late;
mod prompts;
mod scheme;
mod shared;
mod standings;
mod teams;

pub use causes::{Cause, causes};
pub use cell::{Cell, format_mark, on_scale, rounded};
pub use changes::changes;
pub use gradebook::{Column, Gradebook, Row};
pub use identical::{identical, identical_findings};
pub use late::parse_rate;
pub use prompts::prompts;
pub use scheme::{Fitted, Points, Scheme};
pub use shared::shared_failures;
pub use standings::{Terms as ContestTerms, rank};
