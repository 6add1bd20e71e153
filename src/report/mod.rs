//! Events in; the terminal, JSON, JUnit, CSV, Markdown and HTML out.
//!
//! [`Reporter`] folds events into `Results`, and every file report is a pure function of those.
//! Their strings are untrusted: a `Line` escapes what it is given, and each format does the rest.

mod axis;
mod checklist;
mod console;
mod csv;
mod evidence;
mod files;
#[cfg(test)]
mod fixtures;
mod github;
mod gradebook;
mod gradescope;
mod html;
mod junit;
mod line;
mod markdown;
mod merge;
mod progress;
mod reporter;
mod statement;
mod subtasks;
mod summary;
mod table;
mod terminal;
mod workers;

use std::path::PathBuf;

pub use checklist::{Mark, print_heading, print_row};
pub use csv::Dialect;
pub use files::{Format, WriteError};
pub use gradebook::{changes, identical_findings};
pub use merge::merge;
pub use reporter::{Reporter, print_findings};
pub use statement::{Sample, Statement, show};
pub use summary::{falls_short, view_of};
pub use workers::{uneven_workers, weakest_sandbox};

#[derive(Debug, Clone)]
pub struct Options {
    pub view: View,
    pub verbosity: Verbosity,
    /// The path `-` is standard output; the output for people then goes to standard error.
    pub files: Vec<(Format, PathBuf)>,
}

impl Options {
    /// Refuses reports that could not be written, before any work is spent on them.
    pub fn check(&self) -> Result<(), WriteError> {
        files::check(&self.files)
    }
}

/// What the terminal shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum View {
    /// A table of the problems.
    List,
    /// A line per program, then each that was not accepted.
    Run,
    /// A line per solution, then each that did not earn what it is declared to.
    Verify,
    /// The gradebook, then each submission that could not be judged.
    Grade,
    /// Who handed in what.
    Found,
    /// The files written.
    Regen,
    /// The failure, and the input that shows it.
    Stress,
    /// Each solution's times against the limit, and the findings.
    Audit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}
