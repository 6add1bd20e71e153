//! Trying a graded class on new inputs, and writing those out as tests.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::context::Context;
use super::saving::write;
use crate::batch::{self, Example, Session};
use crate::model::{Code, Entry, Finding, Problem};
use crate::store::Blob;

#[derive(Debug)]
pub struct Hack {
    /// For each problem.
    pub duration: Duration,
    pub runs: u64,
    /// Where the tests are written, in a folder for each problem.
    pub folder: Option<PathBuf>,
}

/// Under the first name that is free, or that holds the same input.
fn save(folder: &Path, example: &Example) -> Option<Finding> {
    let files = |number: usize| ["in", "ans"].map(|it| folder.join(format!("hack-{number}.{it}")));
    let is_free = |paths: &[PathBuf; 2]| paths.iter().all(|it| it.symlink_metadata().is_err());
    let holds_it = |paths: &[PathBuf; 2]| {
        Blob::from_path(&paths[0]).and_then(|it| it.same_content(&example.input)).unwrap_or(false)
    };
    let paths = (1..).map(files).find(|it| is_free(it) || holds_it(it)).unwrap_or_default();
    if !is_free(&paths) {
        return None;
    }
    let finding = match write(&paths, example) {
        Ok(()) => Finding::note(Code::Written, "created, with its answer"),
        Err(error) => Finding::warning(Code::NotSaved, format!("this can't be written: {error}")),
    };
    Some(finding.at(&paths[0]))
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
                let folder = folder.join(&problem.name);
                tests.iter().filter_map(|it| save(&folder, it)).for_each(|it| context.say(it));
            }
        }
    }
}
