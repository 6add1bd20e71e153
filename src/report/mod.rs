//! Events in; the terminal, JSON, JUnit, CSV, Markdown and HTML out.
//!
//! [`Reporter`] follows a run, and every file report is a pure function of its results and marks.
//! Their strings are untrusted: a `Line` escapes what it is given, and each format does the rest.

mod axis;
mod checklist;
mod console;
mod csv;
mod disclosure;
mod evidence;
mod files;
#[cfg(test)]
mod fixtures;
mod github;
mod gradescope;
mod html;
mod json;
mod junit;
mod line;
mod markdown;
mod progress;
mod reporter;
mod similar;
mod standings;
mod statement;
mod subtasks;
mod summary;
mod table;
mod terminal;

pub use checklist::{Mark, print, print_heading, print_row};
pub use csv::Dialect;
pub use files::{Format, OutputFile};

pub use reporter::{Reporter, print_findings};
pub use statement::{Sample, Statement, show};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}
