//! Turns a pair of offsets into what a person would call the place of the difference.

use crate::model::Comparison;
use std::io;

use super::cursor::Cursor;
use super::is_space;
use super::scan::Difference;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Unlike,
    /// Only whitespace is left of the output, and more of the answer.
    TooShort,
    /// Only whitespace is left of the answer, and more of the output.
    GoesOn,
}

#[derive(Debug, Clone, Copy)]
pub struct Spot {
    pub offset: u64,
    pub line: u64,
}

/// In a file that has ended, the spot is just after its last token; in the other, on its next.
#[derive(Debug)]
pub struct Place {
    /// What the difference is one by.
    pub comparison: Comparison,
    pub kind: Kind,
    pub output: Spot,
    pub answer: Spot,
    /// Whether the longer file goes on with a line of its own, not within one that both have.
    pub on_new_line: bool,
    /// The byte at each spot.
    pub unlike: [Option<u8>; 2],
}

pub fn locate(
    comparison: Comparison,
    at: Difference,
    output: &mut Cursor,
    answer: &mut Cursor,
) -> io::Result<Place> {
    let mut place = (Kind::Unlike, at.output, at.answer, false);
    if let Some(end) = early_end(output, at.output, answer, at.answer)? {
        place = (Kind::TooShort, end.last, end.next, end.on_new_line);
    } else if let Some(end) = early_end(answer, at.answer, output, at.output)? {
        place = (Kind::GoesOn, end.next, end.last, end.on_new_line);
    }
    let (kind, in_output, in_answer, on_new_line) = place;
    Ok(Place {
        comparison,
        kind,
        unlike: [output.seek(in_output)?.peek()?, answer.seek(in_answer)?.peek()?],
        output: Spot { offset: in_output, line: output.line_number(in_output)? },
        answer: Spot { offset: in_answer, line: answer.line_number(in_answer)? },
        on_new_line,
    })
}

struct EarlyEnd {
    last: u64,
    next: u64,
    on_new_line: bool,
}

/// Whether `short` has no token left where `long` has a whole one.
fn early_end(
    short: &mut Cursor,
    in_short: u64,
    long: &mut Cursor,
    in_long: u64,
) -> io::Result<Option<EarlyEnd>> {
    if short.seek(in_short)?.skip_while(is_space)?.is_some()
        || long.seek(in_long)?.skip_while(is_space)?.is_none()
    {
        return Ok(None);
    }
    let next = long.offset();
    let previous = long.back_while(is_space)?;
    if previous == next && next > 0 {
        return Ok(None);
    }
    let stop = long.skip_while(|byte| byte != b'\n' && is_space(byte))?;
    let last = short.seek(in_short)?.back_while(is_space)?;
    Ok(Some(EarlyEnd { last, next, on_new_line: previous == 0 || stop == Some(b'\n') }))
}
