//! A command that writes reports: its task is executed, its class marked and its reports drawn.

use std::ffi::OsString;
use std::path::PathBuf;

use super::args::{Judging, Reports};
use super::reproduce::Typed;
use crate::marks::Gradebook;
use crate::model::{Result, Stop};
use crate::report::{Format, Reporter, Verbosity, print_findings};
use crate::sandbox::prepare_process;
use crate::task::{self, Action, Runtime, Selection, Status, Task, Terms};
use crate::tools::Watch;

pub struct Request {
    pub action: Action,
    pub judging: Judging,
    pub files: Vec<(Format, PathBuf)>,
    /// The command's own arguments that find the same work again.
    pub words: Vec<String>,
    /// The problems and programs on whose every save it is made again.
    pub watched: Option<(Vec<String>, Vec<PathBuf>)>,
}

impl Request {
    pub fn new(action: Action, judging: Judging, reports: &Reports) -> Self {
        Self { action, judging, files: reports.files(), words: Vec::new(), watched: None }
    }

    pub fn serve(self, verbosity: Verbosity) -> Result<Status> {
        let Self { action, judging, files, words, watched } = self;
        let cancel = prepare_process().map_err(Stop::judge)?;
        if let Some((problems, programs)) = watched {
            let outputs = files.into_iter().map(|it| it.1).chain(judging.transcript).collect();
            return Watch { problems, programs, outputs, round: without_watch(), cancel }.run();
        }
        let reporter = Reporter::new(verbosity, files).map_err(|it| Stop::usage(it.to_string()))?;
        let reproducer = Box::new(Typed { own: words, shared: judging.words() });
        let Judging { tests, running, overrides, transcript, workers } = judging;
        let (overrides, tests) = (overrides.resolve(), Selection(tests));
        let task = Task { action, terms: Terms { overrides, tests, all_tests: running.all_tests } };
        let runtime = Runtime {
            sandbox: running.sandbox.tier(),
            jobs: running.jobs,
            reuses_results: !running.no_cache,
            workers: workers.resolve(),
            transcript,
            reproducer,
        };
        let (mut results, status) = task::execute(&task, &runtime, &reporter, &cancel);
        let remarks = reporter.remarks(&results);
        let status = status.max(Status::of_findings(&remarks));
        results.findings.extend(remarks);
        let unwritten = reporter.finish(&results, &Gradebook::of(&results));
        if unwritten.is_empty() {
            return Ok(status);
        }
        let stop = Stop(unwritten.iter().flat_map(|error| Stop::judge(error).0).collect());
        print_findings(&stop.0);
        Ok(status.max(Status::of(&stop)))
    }
}

fn without_watch() -> Vec<OsString> {
    let mut words: Vec<OsString> = std::env::args_os().skip(1).collect();
    if let Some(flag) = words.iter().position(|word| word == "--watch") {
        words.remove(flag);
    }
    words
}
