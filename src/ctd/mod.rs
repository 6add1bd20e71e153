//! Checktestdata, the language in which contests describe a valid input.
//!
//! `tokens` and `parse` make a [`Script`], which is plain data. `check` holds a file to it,
//! and `draw` writes one that keeps it.

mod check;
mod draw;
mod number;
mod parse;
mod pattern;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;
mod variables;

use std::ops::Range;

pub use syntax::Script;

/// What is wrong, and the bytes of the script that it is about.
type Flaw = (String, Range<usize>);

/// Why a file did not pass.
#[derive(Debug, Clone, PartialEq)]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
    /// The command, as bytes of the script.
    pub command: Range<usize>,
    /// In the file, from 1.
    pub line: usize,
    pub column: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FailureKind {
    Mismatch,
    /// The script did what has no meaning, such as dividing by zero.
    Mistake,
    /// It passed a limit of size or time.
    GaveUp,
}

/// A [`Failure`] with no place yet.
#[derive(Debug)]
pub struct Objection(FailureKind, String);

type Outcome<T> = Result<T, Box<Objection>>;

fn mismatch<T>(message: impl Into<String>) -> Outcome<T> {
    Err(Box::new(Objection(FailureKind::Mismatch, message.into())))
}

fn mistake<T>(message: impl Into<String>) -> Outcome<T> {
    Err(Box::new(Objection(FailureKind::Mistake, message.into())))
}

fn give_up<T>(message: impl Into<String>) -> Outcome<T> {
    Err(Box::new(Objection(FailureKind::GaveUp, message.into())))
}
