//! The one sink that feeds every report.

use std::io;
use std::path::PathBuf;

use parking_lot::Mutex;

use super::console::Stream;
use super::files::{self, Format, WriteError};
use super::github::Actions;
use super::progress::Progress;
use super::terminal::{self, Terminal};
use super::{Options, Verbosity, View};
use crate::model::{Event, Finding, Results, Sink};

pub struct Reporter {
    files: Vec<(Format, PathBuf)>,
    /// Where the output for people goes.
    stream: Stream,
    /// Outside the lock, since every worker counts its steps.
    progress: Progress,
    state: Mutex<State>,
    actions: Option<Actions>,
}

struct State {
    results: Results,
    terminal: Terminal,
    print_error: Option<io::Error>,
}

impl Reporter {
    pub fn new(options: Options) -> Self {
        let Options { view, verbosity, files } = options;
        let stdout_is_taken = files.iter().any(|(_, path)| files::is_stdout(path));
        let stream = if stdout_is_taken { Stream::Stderr } else { Stream::Stdout };
        let terminal = Terminal::new(view, verbosity, stream.page());
        let actions = Actions::detect().filter(|_| view != View::List);
        if let Some(actions) = &actions {
            let _ = stream.print_plain(&actions.opening());
        }
        Self {
            actions,
            files,
            stream,
            progress: Progress::new(verbosity != Verbosity::Quiet),
            state: Mutex::new(State { results: Results::default(), terminal, print_error: None }),
        }
    }

    /// Looks at the results so far.
    pub fn inspect<T>(&self, look: impl FnOnce(&Results) -> T) -> T {
        look(&self.state.lock().results)
    }

    /// Prints the closing part, and writes every file that can be written.
    pub fn finish(self) -> (Results, Vec<WriteError>) {
        self.progress.clear();
        let State { results, terminal, print_error } = self.state.into_inner();
        let closing = terminal.closing(&results);
        let printed = self.stream.print(&closing.report).and(Stream::Stderr.print(&closing.aside));
        let print_error = print_error.or(printed.err()).map(WriteError::Print);
        // A mistyped path must not cost last week's gradebook. JSON and JUnit carry the error.
        let has_news = !results.problems.is_empty();
        let due =
            self.files.iter().filter(|(format, _)| has_news || !matches!(format, Format::Csv(_)));
        let written = due.map(|(format, path)| files::write(*format, path, &results));
        let mut errors: Vec<_> =
            print_error.into_iter().chain(written.filter_map(Result::err)).collect();
        if let Some(actions) = &self.actions {
            let annotated = self.stream.print_plain(&actions.closing(&results));
            errors.extend(annotated.err().map(WriteError::Print));
            errors.extend(actions.write_summary(&results).err().map(WriteError::Summary));
        }
        (results, errors)
    }
}

impl Sink for Reporter {
    fn emit(&self, event: Event) {
        // A worker's panic must not cost the results so far.
        let state = || self.state.lock();
        match event {
            Event::Stage { name, steps } => self.progress.stage(name, steps),
            Event::Step => self.progress.step(),
            Event::Problem(problem) => state().results.problems.push(problem),
            Event::Contestant(contestant) => state().results.contestants.push(contestant),
            Event::Finding(finding) => state().results.findings.push(finding),
            Event::Shard(shard) => state().results.shard = Some(shard),
            Event::Workers(workers) => state().results.workers = workers,
            Event::Sandbox(tier) => {
                let mut state = state();
                state.results.sandbox.clone_from(&tier);
                state.terminal.sandbox = Some(tier);
            }
            Event::Result(result) => {
                let State { results, terminal, print_error } = &mut *state();
                let lines = terminal.result(&results.problems, &result);
                if let Err(error) = self.progress.suspend(|| self.stream.print(&lines)) {
                    print_error.get_or_insert(error);
                }
                results.results.push(result);
            }
        }
    }
}

/// Prints to standard error, for commands that have no [`Reporter`].
pub fn print_findings(findings: &[Finding]) {
    let lines = terminal::findings(findings, Verbosity::Normal, Stream::Stderr.page());
    // There is nowhere left to say that standard error failed.
    let _ = Stream::Stderr.print(&lines);
}
