//! What to run, in which order and on how many threads. Everything comes out as events.

mod audit;
mod check;
mod documents;
mod engine;
mod grade;
mod outputs;
mod prepared;
mod reading;
mod regen;
mod reproduce;
mod search;
mod shard;
mod stress;
mod submission;
mod summary;
mod test_data;
mod timing;
mod transcripts;
mod verify;

use std::sync::Arc;

pub use audit::{Audit, audit};
pub use check::check;
pub use grade::{Class, grade, unjudged};
pub use regen::{regen, replace};
pub use search::{Example, SEED, Template};
pub use shard::{Own, Share};
pub use stress::{NoInputs, Stress, stress};
pub use submission::run;
pub use summary::summary;
pub use timing::{Measured, derive_time_limits};
pub use transcripts::Transcripts;
pub use verify::verify;

use crate::judge::Judge;
use crate::model::{Event, Finding, Sink};
use crate::store::Scratch;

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
    /// Where every interaction is written out in full.
    pub transcript: Option<Transcripts>,
    pub measured: Measured,
    pub class: Class,
}

impl Session<'_> {
    fn say(&self, finding: Finding) {
        self.sink.emit(Event::Finding(finding));
    }
}
