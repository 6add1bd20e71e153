//! What to run, in which order and on how many threads. Everything comes out as events.

mod check;
mod engine;
mod prepared;
mod regen;
mod submission;
mod verify;

use std::sync::Arc;

pub use check::check;
pub use prepared::summary;
pub use regen::regen;
pub use submission::run;
pub use verify::verify;

use crate::judge::Judge;
use crate::model::Sink;
use crate::store::Scratch;

/// The code of a finding that counts as a `JE`.
pub const JUDGE_ERROR: &str = "judge-error";

pub struct Session<'a> {
    pub judge: Judge,
    pub scratch: Arc<Scratch>,
    pub sink: &'a dyn Sink,
    pub threads: usize,
    /// Go on after a submission's result is decided.
    pub all_tests: bool,
    /// Whether some of the problems' tests were left out.
    pub selective: bool,
    /// The flags that change a verdict, for the command that reproduces one.
    pub flags: Vec<String>,
}
