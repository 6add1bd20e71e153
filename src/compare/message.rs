//! The one line that says what is wrong, with a hint where the cause is easy to miss.

use std::io;

use super::cursor::Cursor;
use super::place::{Kind, Place};
use super::scan::first_difference;
use super::tolerance::{LONGEST_NUMBER, Tolerance, same_number};
use super::window::{Span, window};
use super::{is_space, lookalike};
use crate::model::{CompareMode, Comparison};

const WIDTH: usize = 40;

pub fn describe(place: &Place, output: &mut Cursor, answer: &mut Cursor) -> io::Result<String> {
    let (comparison, unlike) = (&place.comparison, place.unlike);
    let span = match comparison.mode {
        CompareMode::Tokens => Span::Token,
        _ => Span::for_lines(comparison, unlike),
    };
    let found = quote(output, place.output.offset, span, "output")?;
    let expected = quote(answer, place.answer.offset, span, "answer")?;
    let (line, answer_line) = (place.output.line, place.answer.line);
    let statement = match place.kind {
        _ if output.seek(0)?.peek()?.is_none() => {
            format!("the output is empty; expected {expected}")
        }
        Kind::TooShort if place.output.offset == 0 => {
            format!("the output is empty but for whitespace; expected {expected}")
        }
        Kind::TooShort => format!(
            "the output is too short: it ends on line {line}; \
             expected {expected} (line {answer_line} of the answer)"
        ),
        Kind::GoesOn => format!("line {line}: the output goes on after the answer, with {found}"),
        Kind::Unlike if line == answer_line => {
            format!("line {line}: expected {expected}, found {found}")
        }
        Kind::Unlike => format!(
            "line {line}: expected {expected}, found {found} (line {answer_line} of the answer)"
        ),
    };
    Ok(match hint(place, output, answer)? {
        Some(hint) => format!("{statement}; {hint}"),
        None => statement,
    })
}

fn quote(cursor: &mut Cursor, offset: u64, span: Span, file: &str) -> io::Result<String> {
    let text = window(cursor, offset, span, WIDTH)?;
    Ok(if text.is_empty() && cursor.seek(offset)?.peek()?.is_none() {
        format!("the end of the {file}")
    } else {
        format!("\"{text}\"")
    })
}

fn hint(place: &Place, output: &mut Cursor, answer: &mut Cursor) -> io::Result<Option<String>> {
    let comparison = &place.comparison;
    let (mark, expected_mark) = (byte_order_mark(output)?, byte_order_mark(answer)?);
    if let Some(mark) = mark.filter(|_| mark != expected_mark) {
        return Ok(Some(format!("the output starts with {mark}")));
    }
    let found = lookalike::describe(&output.seek(place.output.offset)?.read(4)?, place.unlike[1]);
    let expected =
        lookalike::describe(&answer.seek(place.answer.offset)?.read(4)?, place.unlike[0]);
    if let Some((side, what)) = found.map(|it| ("output", it)).or(expected.map(|it| ("answer", it)))
    {
        return Ok(Some(format!("the {side} has {what} there")));
    }
    if place.kind != Kind::Unlike {
        return Ok(None);
    }
    let mut passes = |mode, ignore_case| {
        let lenient = Comparison { mode, ignore_case, ..Comparison::default() };
        first_difference(&lenient, output, answer).map(|difference| difference.is_none())
    };
    let Comparison { mode, ignore_case, .. } = *comparison;
    if mode == CompareMode::Exact && passes(CompareMode::Lines, ignore_case)? {
        let detail = match place.unlike {
            [Some(b'\r'), Some(b'\n')] => " (CRLF in the output, LF in the answer)",
            [Some(b'\n'), Some(b'\r')] => " (LF in the output, CRLF in the answer)",
            [None, Some(b'\n')] => " (a final newline is missing)",
            [Some(b'\n'), None] => " (a final newline too many)",
            _ => "",
        };
        return Ok(Some(format!("only whitespace at line ends differs{detail}")));
    }
    if comparison.space_sensitive
        || (mode != CompareMode::Tokens && passes(CompareMode::Tokens, ignore_case)?)
    {
        return Ok(Some("only whitespace differs".to_owned()));
    }
    let case_alone = Comparison { ignore_case: true, ..*comparison };
    if !ignore_case && first_difference(&case_alone, output, answer)?.is_none() {
        return Ok(Some("only letter case differs".to_owned()));
    }
    if mode != CompareMode::Tokens {
        return Ok(None);
    }
    let found = token_at(output, place.output.offset)?;
    let expected = token_at(answer, place.answer.offset)?;
    Ok(match Tolerance::of(comparison) {
        Some(tolerance) => tolerance.explain(&found, &expected),
        None => same_number(&found, &expected)
            .then(|| "without a tolerance, numbers are compared as text".to_owned()),
    })
}

fn byte_order_mark(cursor: &mut Cursor) -> io::Result<Option<&'static str>> {
    Ok(match cursor.seek(0)?.read(3)?.as_slice() {
        [0xef, 0xbb, 0xbf] => Some("a BOM (byte order mark)"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Some("a UTF-16 BOM, and must be UTF-8"),
        _ => None,
    })
}

fn token_at(cursor: &mut Cursor, offset: u64) -> io::Result<Vec<u8>> {
    let mut token = Vec::new();
    cursor.seek(offset)?.back_while(|byte| !is_space(byte))?;
    cursor.read_token(&mut token, LONGEST_NUMBER + 1)?;
    Ok(token)
}
