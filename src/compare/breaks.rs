//! Whether two texts with the same tokens also end their lines in the same places.

use std::io::{self, BufRead, BufReader, Read, Seek};

use super::{BLOCK, Mismatch, is_space};
use crate::model::LineBreaks;

/// Moves past the next token, and gives the number of line ends before it.
fn breaks_before_token(text: &mut impl BufRead) -> io::Result<Option<usize>> {
    let (mut breaks, mut is_inside) = (0, false);
    loop {
        let block = text.fill_buf()?;
        if block.is_empty() {
            return Ok(is_inside.then_some(breaks));
        }
        let end = block.iter().position(|&byte| {
            let has_ended = is_inside && is_space(byte);
            breaks += usize::from(!is_inside && byte == b'\n');
            is_inside |= !is_space(byte);
            has_ended
        });
        let len = end.unwrap_or(block.len());
        text.consume(len);
        if end.is_some() {
            return Ok(Some(breaks));
        }
    }
}

pub fn first_difference(
    rule: LineBreaks,
    mut output: impl Read + Seek,
    mut answer: impl Read + Seek,
) -> io::Result<Option<Mismatch>> {
    output.rewind().and_then(|()| answer.rewind())?;
    let (mut output, mut answer) =
        (BufReader::with_capacity(BLOCK, output), BufReader::with_capacity(BLOCK, answer));
    let (mut line, mut tokens) = (1, 0);
    while let Some((got, wanted)) =
        breaks_before_token(&mut output)?.zip(breaks_before_token(&mut answer)?)
    {
        let message = match (got, wanted) {
            _ if got == wanted => None,
            (0, _) if tokens > 0 => {
                Some(format!("line {line} goes on after token {tokens}, where it should end"))
            }
            (_, 0) if tokens > 0 => {
                Some(format!("line {line} ends after token {tokens}, where it should go on"))
            }
            _ if rule == LineBreaks::SameButBlank => None,
            _ if got > wanted => {
                Some(format!("line {} is blank, and should not be", line + wanted))
            }
            _ => Some(format!("a blank line is missing before line {}", line + got)),
        };
        if let Some(message) = message {
            return Ok(Some(Mismatch { message, diff: Vec::new() }));
        }
        (line, tokens) = (line + got, if got > 0 { 1 } else { tokens + 1 });
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn agrees_with_splitting_into_lines(gaps in prop::collection::vec(["[ \n]{1,3}", "[ \n]{1,3}"], 1..4)) {
            let [output, answer] = [0, 1].map(|side| Vec::from_iter(gaps.iter().map(|it| &*it[side])).join("ab"));
            for rule in [LineBreaks::Same, LineBreaks::SameButBlank] {
                let shape = |text: &str| {
                    let counts = text.trim_end().lines().map(|it| it.split_whitespace().count());
                    Vec::from_iter(counts.filter(|&it| it > 0 || rule == LineBreaks::Same))
                };
                let found = first_difference(rule, io::Cursor::new(&output), io::Cursor::new(&answer))?;
                prop_assert_eq!(found.is_none(), shape(&output) == shape(&answer));
            }
        }
    }
}
