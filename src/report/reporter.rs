//! The sink that shows a run as it goes, and writes its reports at the end.

use std::io;
use std::path::PathBuf;

use parking_lot::Mutex;

use super::Verbosity;
use super::console::Stream;
use super::files::{self, Format, WriteError};
use super::github::Actions;
use super::line::{DIM, Line};
use super::progress::Progress;
use super::terminal::{self, Terminal};
use crate::marks::Gradebook;
use crate::model::{Event, Finding, ProblemSummary, Results, Sink, TaskKind};

pub struct Reporter {
    files: Vec<(Format, PathBuf)>,
    /// Where the output for people goes.
    stream: Stream,
    /// Outside the lock, since every worker counts its steps.
    progress: Progress,
    is_quiet: bool,
    state: Mutex<State>,
}

struct State {
    problems: Vec<ProblemSummary>,
    actions: Option<Actions>,
    terminal: Terminal,
    print_error: Option<io::Error>,
}

impl Reporter {
    /// The path `-` is standard output; the output for people then goes to standard error.
    /// Refuses reports that could not be written, before any work is spent on them.
    pub fn new(verbosity: Verbosity, files: Vec<(Format, PathBuf)>) -> Result<Self, WriteError> {
        files::check(&files)?;
        let stdout_is_taken = files.iter().any(|(_, path)| files::is_stdout(path));
        let stream = if stdout_is_taken { Stream::Stderr } else { Stream::Stdout };
        let terminal = Terminal::new(verbosity, stream.page());
        let state = State { problems: Vec::new(), actions: None, terminal, print_error: None };
        let progress = Progress::new(verbosity != Verbosity::Quiet);
        Ok(Self {
            files,
            stream,
            progress,
            is_quiet: verbosity == Verbosity::Quiet,
            state: Mutex::new(state),
        })
    }

    /// What is to be said of the files, beyond what the results already say.
    pub fn remarks(&self, results: &Results) -> Vec<Finding> {
        let due = self.files.iter().filter(|(format, _)| format.is_due(results));
        due.flat_map(|(format, _)| format.remarks(results))
            .filter(|it| !results.findings.contains(it))
            .collect()
    }

    /// Prints the closing part, and writes every file that can be written.
    pub fn finish(self, results: &Results, book: &Gradebook) -> Vec<WriteError> {
        self.progress.clear();
        let State { actions, terminal, print_error, .. } = self.state.into_inner();
        let closing = terminal.closing(results, book);
        let printed = self.stream.print(&closing.report).and(Stream::Stderr.print(&closing.aside));
        let print_error = print_error.or(printed.err()).map(WriteError::Print);
        let due = self.files.iter().filter(|(format, _)| format.is_due(results));
        let unwritten = due.cloned().filter_map(|(format, path)| {
            let cause = format.write(results, book, &path).err()?;
            Some(WriteError::File { format, path, cause })
        });
        let mut errors: Vec<_> = print_error.into_iter().chain(unwritten).collect();
        if let Some(actions) = actions {
            let annotated = self.stream.print_plain(&actions.closing(results));
            errors.extend(annotated.err().map(WriteError::Print));
            errors.extend(actions.write_summary(results, book).err().map(WriteError::Summary));
        }
        errors
    }
}

impl Sink for Reporter {
    fn emit(&self, event: &Event) {
        let state = || self.state.lock();
        match event {
            &Event::Stage { name, steps } => self.progress.stage(name, steps),
            Event::Step => self.progress.step(),
            Event::Delay(why) if !self.is_quiet => {
                _ = self.progress.suspend(|| Stream::Stderr.print(&[Line::new(DIM, why)]))
            }
            &Event::Task(task) => {
                let State { actions, terminal, .. } = &mut *state();
                (terminal.task, *actions) =
                    (task, Actions::detect().filter(|_| task != TaskKind::List));
                actions.as_ref().map(|actions| self.stream.print_plain(&actions.opening()));
            }
            Event::Problem(problem) => state().problems.push(problem.clone()),
            Event::Sandbox(tier) => state().terminal.sandbox = Some(tier.clone()),
            Event::Result(result) => {
                let State { problems, terminal, print_error, .. } = &mut *state();
                let lines = terminal.result(problems, result);
                if let Err(error) = self.progress.suspend(|| self.stream.print(&lines)) {
                    print_error.get_or_insert(error);
                }
            }
            Event::Delay(_)
            | Event::Contestant(_)
            | Event::Finding(_)
            | Event::Shard(_)
            | Event::Workers(_)
            | Event::FailedTest { .. }
            | Event::Similar(..)
            | Event::Standings(..) => {}
        }
    }
}

/// Prints to standard error, for commands that have no [`Reporter`].
pub fn print_findings(findings: &[Finding]) {
    let lines = terminal::findings(findings, Verbosity::Normal, Stream::Stderr.page());
    // There is nowhere left to say that standard error failed.
    let _ = Stream::Stderr.print(&lines);
}
