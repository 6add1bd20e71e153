//! The standard streams, and how much room a line has on them.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use terminal_size::terminal_size_of;

use super::line::Line;

const NARROWEST: usize = 40;
const WIDEST: usize = 400;
/// The room that marks are given in a log.
const LOG_WIDTH: usize = 120;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    pub fn page(self) -> Page {
        let size = match self {
            Self::Stdout => terminal_size_of(io::stdout()),
            Self::Stderr => terminal_size_of(io::stderr()),
        };
        match size {
            Some((width, _)) => Page::screen(width.0.into()),
            None => Page::LOG,
        }
    }

    pub fn has_colour(self) -> bool {
        let choice = match self {
            Self::Stdout => AutoStream::choice(&io::stdout()),
            Self::Stderr => AutoStream::choice(&io::stderr()),
        };
        choice != ColorChoice::Never
    }

    /// Writes the lines, with their styles where colour is wanted.
    pub fn print(self, lines: &[Line]) -> io::Result<()> {
        self.print_plain(&lines.iter().map(|line| format!("{line:#}\n")).collect::<String>())
    }

    /// For text that is already escaped.
    pub fn print_plain(self, text: &str) -> io::Result<()> {
        match self {
            Self::Stdout => send(anstream::stdout().lock(), text.as_bytes()),
            Self::Stderr => send(anstream::stderr().lock(), text.as_bytes()),
        }
    }
}

/// A reader that has gone away, as `head` does, has all that it wanted: that is no error.
pub fn send(to: impl Write, bytes: &[u8]) -> io::Result<()> {
    send_by(to, |to| to.write_all(bytes))
}

pub fn send_by(
    mut to: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    match write(&mut to).and_then(|()| to.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

/// On a screen, text is wrapped and cut to fit. In a log it stays whole, so that `grep` finds it.
#[derive(Debug, Clone, Copy)]
pub struct Page {
    pub width: usize,
    pub is_screen: bool,
}

impl Page {
    pub const LOG: Self = Self { width: LOG_WIDTH, is_screen: false };

    pub fn screen(width: usize) -> Self {
        Self { width: width.clamp(NARROWEST, WIDEST), is_screen: true }
    }

    /// The columns that text may take after `used` of them.
    pub fn room(self, used: usize) -> usize {
        if self.is_screen { self.width.saturating_sub(used) } else { usize::MAX }
    }

    /// Indents the first line by `first`, and those that it wraps into by `rest`.
    pub fn paragraph(self, text: &Line, first: usize, rest: usize) -> Vec<Line> {
        let lines = text.wrap(self.room(rest)).into_iter().enumerate();
        lines.map(|(index, line)| line.indented(if index == 0 { first } else { rest })).collect()
    }
}
