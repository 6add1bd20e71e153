//! Plain output: a text, or a heading with a marked row for each thing that was tried.

use std::io::Write;

use super::console::Stream;
use super::line::{BOLD, DIM, GREEN, Line, PLAIN, RED, YELLOW};
use crate::text::printable_lines;

const NAME_COLUMNS: usize = 11;
const INDENT: usize = NAME_COLUMNS + 5;
const MOST_NOTE_LINES: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Works,
    Absent,
    Weak,
    Broken,
}

/// A row that can't be printed is dropped: its reader has gone.
pub fn print_heading(text: &str) {
    let _ = Stream::Stdout.print(&[Line::new(BOLD, text)]);
}

pub fn print_row(mark: Mark, name: &str, text: &str, notes: &[String]) {
    let (style, sign) = match mark {
        Mark::Works => (GREEN, "✓"),
        Mark::Absent => (DIM, "-"),
        Mark::Weak => (YELLOW, "!"),
        Mark::Broken => (RED, "✗"),
    };
    let room = Stream::Stdout.page().width.saturating_sub(INDENT).max(20);
    let notes = notes.iter().flat_map(|note| printable_lines(note).take(MOST_NOTE_LINES));
    let body = [Line::new(PLAIN, text)].into_iter().chain(notes.map(|note| Line::new(DIM, note)));
    let mut label = Line::new(style, format!("  {sign} ")).with(PLAIN, name).with(PLAIN, " ");
    let lines = body.flat_map(|line| line.wrap(room));
    let lines: Vec<Line> =
        lines.map(|it| std::mem::take(&mut label).left_aligned(INDENT).then(it)).collect();
    let _ = Stream::Stdout.print(&lines);
}

/// A reader that has gone, as in `judge … | head`, is no error.
pub fn print(text: &str) {
    let _ = writeln!(anstream::stdout(), "{}", text.trim_end());
}
