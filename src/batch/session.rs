//! What all of a batch's work shares.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::engine::Engine;
use super::transcripts::Transcripts;
use crate::judge::Judge;
use crate::model::{Finding, Problem, Program, TestResult};
use crate::store::Scratch;
use crate::units::millis;

pub struct Session<'a> {
    pub judge: Judge,
    pub scratch: Arc<Scratch>,
    pub engine: Engine<'a>,
    pub reproducer: &'a dyn Reproducer,
    /// Go on after a submission's result is decided.
    pub all_tests: bool,
    /// Whether some of the problems' tests were left out.
    pub selective: bool,
    /// Where every interaction is written out in full.
    pub transcript: Option<Transcripts>,
    pub measured: Measured,
}

impl Session<'_> {
    pub(super) fn say(&self, finding: Finding) {
        self.engine.events.say(finding);
    }
}

/// What shows a failure again.
pub enum Rerun<'a> {
    Program {
        problem: &'a Problem,
        program: &'a Program,
        test: Option<&'a str>,
    },
    Contestant {
        name: &'a str,
        test: Option<&'a str>,
    },
    /// One input of a search.
    Seed(u64),
}

/// Spells that as a shell command.
pub trait Reproducer: Sync {
    fn command(&self, rerun: Rerun) -> String;
}

/// The results of deriving limits, by program and test, which `verify` need not get again.
#[derive(Default)]
pub struct Measured(Mutex<HashMap<(PathBuf, String), TestResult>>);

impl Measured {
    pub(super) fn put(&self, program: &Path, test: &str, result: TestResult) {
        self.0.lock().insert((program.to_owned(), test.to_owned()), result);
    }

    /// Only a result that the real limit would not have changed.
    pub(super) fn take(&self, program: &Path, test: &str, limit: Duration) -> Option<TestResult> {
        let result = self.0.lock().remove(&(program.to_owned(), test.to_owned()))?;
        let limit = millis(limit);
        (result.cpu_ms? < 0.9 * limit && result.wall_ms? < 2.0 * limit).then_some(result)
    }
}
