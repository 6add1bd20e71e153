//! What to run, in which order and on how many threads. Everything comes out as events.

mod audit;
mod check;
mod documents;
mod engine;
mod expectations;
mod generated;
mod grade;
mod opening;
mod outputs;
mod prepared;
mod reading;
mod regen;
mod search;
mod session;
mod shard;
mod stress;
mod submission;
mod summary;
mod test_data;
mod timing;
mod transcripts;
mod verify;

pub use audit::{Audit, audit};
pub use check::check;
pub use engine::Engine;
pub use grade::{grade, unjudged};
pub use regen::regen;
pub use search::{Example, Objection, SEED, Template, model_for, model_tests, objection};
pub use session::{Measured, Reproducer, Rerun, Session};
pub use shard::Share;
pub use stress::{NoInputs, Stress, stress};
pub use submission::run;
pub use summary::summary;
pub use timing::derive_time_limits;
pub use transcripts::Transcripts;
pub use verify::verify;
