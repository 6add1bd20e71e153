//! Compares an output with an answer in bounded memory, and explains the first difference.
//!
//! `scan` decides, and knows only byte offsets. Lines, excerpts and hints are worked out
//! afterwards by seeking back, so an accepted output never pays for them.

mod align;
mod breaks;
mod cursor;
mod decimal;
mod diff;
mod lookalike;
mod message;
mod place;
mod prompts;
mod scan;
#[cfg(test)]
mod tests;
mod tolerance;
mod values;
mod window;

use std::io::{self, Read, Seek};

use serde::{Deserialize, Serialize};

use self::cursor::Cursor;
pub use self::prompts::{both_ends, pattern_fault};
use crate::model::{CompareMode, Comparison, DiffLine, LineBreaks};

const BLOCK: usize = 64 * 1024;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    /// One printable line.
    pub message: String,
    pub diff: Vec<DiffLine>,
}

/// `None` when the output is accepted. Both are read from their start, wherever they stand.
pub fn compare(
    comparison: &Comparison,
    mut output: impl Read + Seek,
    mut answer: impl Read + Seek,
) -> io::Result<Option<Mismatch>> {
    match compare_in_blocks(comparison, &mut output, &mut answer, BLOCK)? {
        None if comparison.line_breaks != LineBreaks::Free => {
            breaks::first_difference(comparison.line_breaks, output, answer)
        }
        found => Ok(found),
    }
}

/// The same for the modes that need both whole. The error says why the answer is unfit for its mode.
pub fn compare_whole(
    comparison: &Comparison,
    output: &[u8],
    answer: &[u8],
) -> Result<Option<Mismatch>, String> {
    match comparison.mode {
        CompareMode::Values => Ok(values::compare(comparison, output, answer)),
        _ => prompts::compare(comparison, output, answer),
    }
}

fn compare_in_blocks(
    comparison: &Comparison,
    mut output: impl Read + Seek,
    mut answer: impl Read + Seek,
    block: usize,
) -> io::Result<Option<Mismatch>> {
    let output = &mut Cursor::new(&mut output, block)?;
    let answer = &mut Cursor::new(&mut answer, block)?;
    let Some(mut difference) = scan::first_difference(comparison, output, answer)? else {
        return Ok(None);
    };
    let counts_space = comparison.space_sensitive && comparison.mode == CompareMode::Tokens;
    let mut comparison = Comparison { space_sensitive: false, ..*comparison };
    if counts_space {
        // A wrong token matters more than the spacing before it, which is shown byte for byte.
        match scan::first_difference(&comparison, output, answer)? {
            Some(in_token) => difference = in_token,
            None => (comparison.mode, comparison.space_sensitive) = (CompareMode::Exact, true),
        }
    }
    let place = place::locate(comparison, difference, output, answer)?;
    Ok(Some(Mismatch {
        message: message::describe(&place, output, answer)?,
        diff: diff::around(&place, output, answer)?,
    }))
}

/// As C's `isspace`; Rust's `is_ascii_whitespace` leaves out VT.
#[inline]
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
