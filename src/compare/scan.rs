//! The verdict. Every mode skips what both files share, and looks closer only where they part.

use std::io;

use super::cursor::Cursor;
use super::is_space;
use super::tolerance::{LONGEST_NUMBER, Tolerance};
use crate::model::{CompareMode, Comparison};

/// The offsets of the first bytes that differ and matter; a file's length if it has ended.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Difference {
    pub output: u64,
    pub answer: u64,
}

impl Difference {
    #[inline]
    fn at(output: &Cursor, answer: &Cursor) -> Self {
        Self { output: output.offset(), answer: answer.offset() }
    }
}

pub fn first_difference(
    comparison: &Comparison,
    output: &mut Cursor,
    answer: &mut Cursor,
) -> io::Result<Option<Difference>> {
    output.seek(0)?;
    answer.seek(0)?;
    match comparison.mode {
        CompareMode::Exact => {
            let next = skip_shared(output, answer, comparison.ignore_case)?;
            Ok((next != (None, None)).then(|| Difference::at(output, answer)))
        }
        CompareMode::Lines => in_lines(output, answer, comparison.ignore_case),
        _ => in_tokens(output, answer, comparison),
    }
}

fn in_lines(
    output: &mut Cursor,
    answer: &mut Cursor,
    ignore_case: bool,
) -> io::Result<Option<Difference>> {
    let is_padding = |byte| byte != b'\n' && is_space(byte);
    loop {
        skip_shared(output, answer, ignore_case)?;
        let difference = Difference::at(output, answer);
        let equal = match (output.skip_while(is_padding)?, answer.skip_while(is_padding)?) {
            (Some(b'\n'), Some(b'\n')) => continue,
            (None, _) => answer.skip_while(is_space)?.is_none(),
            (_, None) => output.skip_while(is_space)?.is_none(),
            _ => false,
        };
        return Ok((!equal).then_some(difference));
    }
}

fn in_tokens(
    output: &mut Cursor,
    answer: &mut Cursor,
    comparison: &Comparison,
) -> io::Result<Option<Difference>> {
    let tolerance = Tolerance::of(comparison);
    let (mut found, mut expected) = (Vec::new(), Vec::new());
    let is_text = |byte: Option<u8>| byte.is_some_and(|byte| !is_space(byte));
    loop {
        let next = skip_shared(output, answer, comparison.ignore_case)?;
        if next == (None, None) {
            return Ok(None);
        }
        let difference = Difference::at(output, answer);
        let mut in_space = true;
        if is_text(next.0) || is_text(next.1) {
            let in_token = |byte| !is_space(byte);
            let shared = if is_text(next.0) {
                difference.output - output.back_while(in_token)?
            } else {
                difference.answer - answer.back_while(in_token)?
            };
            in_space = shared == 0 && [next.0, next.1].into_iter().flatten().any(is_space);
            if !in_space {
                let Some(tolerance) = &tolerance else { return Ok(Some(difference)) };
                let most = LONGEST_NUMBER + 1;
                output.seek(difference.output - shared)?.read_token(&mut found, most)?;
                answer.seek(difference.answer - shared)?.read_token(&mut expected, most)?;
                if !tolerance.accepts(&found, &expected) {
                    return Ok(Some(difference));
                }
            }
        }
        if !comparison.space_sensitive {
            output.skip_while(is_space)?;
            answer.skip_while(is_space)?;
            if in_space {
                skip_respaced(output, answer, comparison.ignore_case)?;
            }
        } else if in_space {
            return Ok(Some(difference));
        }
    }
}

/// Files that differ in spacing once mostly do so all along. This moves both past such a stretch of
/// the blocks at hand, which is quicker than going through the cursors for each token.
fn skip_respaced(output: &mut Cursor, answer: &mut Cursor, ignore_case: bool) -> io::Result<()> {
    let (found, expected) = (output.ahead()?, answer.ahead()?);
    let gap = |bytes: &[u8]| bytes.iter().position(|&byte| !is_space(byte)).filter(|&it| it > 0);
    let (mut left, mut right) = (found, expected);
    loop {
        let shared = shared_length(left, right, ignore_case);
        (left, right) = (&left[shared..], &right[shared..]);
        let (Some(left_gap), Some(right_gap)) = (gap(left), gap(right)) else { break };
        (left, right) = (&left[left_gap..], &right[right_gap..]);
    }
    let passed = (found.len() - left.len(), expected.len() - right.len());
    output.advance(passed.0);
    answer.advance(passed.1);
    Ok(())
}

/// Moves both past the bytes they share, and returns the next byte of each.
#[inline(always)]
fn skip_shared(
    output: &mut Cursor,
    answer: &mut Cursor,
    ignore_case: bool,
) -> io::Result<(Option<u8>, Option<u8>)> {
    loop {
        let (found, expected) = (output.ahead()?, answer.ahead()?);
        let shared = shared_length(found, expected, ignore_case);
        let next = (found.get(shared).copied(), expected.get(shared).copied());
        output.advance(shared);
        answer.advance(shared);
        if shared == 0 || (next.0.is_some() && next.1.is_some()) {
            return Ok(next);
        }
    }
}

/// A word at a time, since where files differ in spacing the next difference is near; by `memcmp`
/// once a stretch has proved long.
#[inline(always)]
fn shared_length(left: &[u8], right: &[u8], ignore_case: bool) -> usize {
    const LONG_STRETCH: usize = 64;
    let mut length = 0;
    while let (Some(a), Some(b)) = (left[length..].first_chunk(), right[length..].first_chunk()) {
        let mut unlike = u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b);
        if unlike != 0 && ignore_case {
            let lowered = |word: &[u8; 8]| u64::from_le_bytes(word.map(|c| c.to_ascii_lowercase()));
            unlike = lowered(a) ^ lowered(b);
        }
        if unlike != 0 {
            return length + unlike.trailing_zeros() as usize / 8;
        }
        length += 8;
        if length == LONG_STRETCH {
            length += shared_chunks_length(&left[length..], &right[length..], ignore_case);
        }
    }
    let tails = left[length..].iter().zip(&right[length..]);
    length + tails.take_while(|(a, b)| a == b || (ignore_case && a.eq_ignore_ascii_case(b))).count()
}

fn shared_chunks_length(left: &[u8], right: &[u8], ignore_case: bool) -> usize {
    const CHUNK: usize = 1024;
    let chunks = left.chunks_exact(CHUNK).zip(right.chunks_exact(CHUNK));
    CHUNK * chunks.take_while(|(a, b)| a == b || (ignore_case && a.eq_ignore_ascii_case(b))).count()
}
