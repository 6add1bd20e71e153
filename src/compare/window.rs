//! The part of a token or line around one of its bytes, short and printable.

use std::io;

use super::cursor::Cursor;
use super::is_space;
use crate::model::{CompareMode, Comparison};
use crate::text::excerpt;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Span {
    Token,
    /// Without the whitespace at its end.
    TrimmedLine,
    Line,
    /// With its LF, so that what comes before it, or its absence, can be seen.
    LineAndEnd,
}

impl Span {
    /// How to show two lines that differ first in these bytes.
    pub fn for_lines(comparison: &Comparison, unlike: [Option<u8>; 2]) -> Self {
        match comparison.mode {
            CompareMode::Exact if unlike.into_iter().flatten().all(is_space) => Self::LineAndEnd,
            CompareMode::Exact => Self::Line,
            _ => Self::TrimmedLine,
        }
    }
}

/// At most `width` characters, escapes counted, and a `…` at each end that is cut. Where it starts
/// depends only on what precedes `focus`, so that windows on two texts line up.
pub fn window(cursor: &mut Cursor, focus: u64, span: Span, width: usize) -> io::Result<String> {
    // So far that a character cut by this read is never shown.
    let reach = 4 * (width + 2);
    let start = focus.saturating_sub(reach as u64);
    let lead = (focus - start) as usize;
    let bytes = cursor.seek(start)?.read(lead + reach)?;
    let lead = lead.min(bytes.len());

    let is_edge = |byte: &u8| *byte == b'\n' || (span == Span::Token && is_space(*byte));
    let first = bytes[..lead].iter().rposition(is_edge).map_or(0, |index| index + 1);
    let edge = bytes[lead..].iter().position(is_edge).map(|index| lead + index);
    let end = edge.map_or(bytes.len(), |edge| edge + usize::from(span == Span::LineAndEnd));
    let mut text = &bytes[first..end];
    if span == Span::TrimmedLine && (edge.is_some() || bytes.len() < lead + reach) {
        let length = text.iter().rposition(|&byte| !is_space(byte)).map_or(0, |index| index + 1);
        let starts_out_of_reach = first == 0 && start > 0;
        text = &text[..if starts_out_of_reach { length.max(lead) } else { length }];
    }
    Ok(fit(text, lead - first, width))
}

fn fit(text: &[u8], focus: usize, width: usize) -> String {
    let lengths = text.utf8_chunks().flat_map(|chunk| {
        chunk.valid().chars().map(char::len_utf8).chain(chunk.invalid().iter().map(|_| 1))
    });
    let (mut pieces, mut before_focus, mut end) = (Vec::new(), 0, 0);
    for length in lengths {
        pieces.push(excerpt(&text[end..end + length], 1));
        end += length;
        before_focus += usize::from(end <= focus);
    }
    let before = || pieces[..before_focus].iter().rev();
    let first = if fitting(before(), width * 3 / 4) == before_focus {
        0
    } else {
        before_focus - fitting(before(), width / 2)
    };
    let end = first + fitting(pieces[first..].iter(), width);
    let mark = |cut| if cut { "…" } else { "" };
    format!("{}{}{}", mark(first > 0), pieces[first..end].concat(), mark(end < pieces.len()))
}

fn fitting<'a>(pieces: impl Iterator<Item = &'a String>, width: usize) -> usize {
    let mut used = 0;
    pieces
        .take_while(|piece| {
            used += piece.chars().count();
            used <= width
        })
        .count()
}
