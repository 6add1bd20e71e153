//! Trying a graded class on new inputs, and writing those out as tests.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::context::Context;
use super::saving::write;
use crate::batch::{self, Example, Session};
use crate::model::{Code, Entry, Finding, Problem};

#[derive(Debug)]
pub struct Hack {
    /// For each problem.
    pub duration: Duration,
    pub runs: u64,
    /// Where the tests are written, in a folder for each problem.
    pub folder: Option<PathBuf>,
}

/// Under the first name that is free.
fn save(folder: &Path, example: &Example) -> Finding {
    let files = |number: usize| ["in", "ans"].map(|it| folder.join(format!("hack-{number}.{it}")));
    let is_free = |paths: &[PathBuf; 2]| paths.iter().all(|it| it.symlink_metadata().is_err());
    let paths = (1..).map(files).find(is_free).unwrap_or_default();
    let finding = match write(&paths, example) {
        Ok(()) => Finding::note(Code::Written, "created, with its answer"),
        Err(error) => Finding::warning(Code::NotSaved, format!("this can't be written: {error}")),
    };
    finding.at(&paths[0])
}

impl Hack {
    pub(super) fn perform(
        &self,
        context: &Context,
        session: &Session,
        problems: &[Problem],
        entries: &[Entry],
    ) {
        let is_handed_in = |problem: &&Problem| entries.iter().any(|it| it.problem == problem.name);
        for problem in
            problems.iter().filter(is_handed_in).take_while(|_| !context.cancel.is_requested())
        {
            let tests = batch::hack(session, problem, entries, self.runs, self.duration);
            if let Some(folder) = &self.folder {
                tests.iter().for_each(|it| context.say(save(&folder.join(&problem.name), it)));
            }
        }
    }
}
