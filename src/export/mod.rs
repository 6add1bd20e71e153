//! Writes a `Problem` in another system's format, and says what that format cannot hold.

mod draft;
mod graders;
mod names;
mod referee;
mod save;
mod scheme;
mod scripts;
mod solutions;
mod sources;
mod statement;
mod targets;
mod validators;

pub use draft::{Aspect, Material, Package, Remark, TestData, Weight};
pub use names::short_names;
pub use save::{Tree, zipped};
pub use statement::{Printed, Prose};
pub use targets::{Target, autograder};
