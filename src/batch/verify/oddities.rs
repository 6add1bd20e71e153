//! What in a test's text is read differently by different languages.

use std::io::{self, Read};

use serde::{Deserialize, Serialize};

const BLOCK: u64 = 64 * 1024;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Oddities {
    /// The first odd character, with its line. `None` stands for bytes that are not UTF-8.
    pub character: Option<(usize, Option<char>)>,
    pub lacks_final_newline: bool,
}

/// Some languages split at these or stop at them, and others take them for part of a word.
fn is_odd(character: char) -> bool {
    !matches!(character, ' ' | '\t' | '\n')
        && (character.is_control() || character.is_whitespace() || character == '\u{feff}')
}

fn is_plain(bytes: &[u8]) -> bool {
    // With no early exit, this is vectorised.
    bytes.iter().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~' | b'\t' | b'\n'))
}

/// Where the first oddity is, or else how much is known to have none.
fn first_odd(bytes: &[u8], is_last: bool) -> (usize, Option<Option<char>>) {
    let Some(chunk) = bytes.utf8_chunks().next().filter(|_| !is_plain(bytes)) else {
        return (bytes.len(), None);
    };
    let (valid, invalid) = (chunk.valid(), chunk.invalid());
    if let Some((at, character)) = valid.char_indices().find(|it| is_odd(it.1)) {
        return (at, Some(Some(character)));
    }
    // A block may end in the middle of a character.
    let may_go_on = !is_last && valid.len() + invalid.len() == bytes.len();
    (valid.len(), (!invalid.is_empty() && !may_go_on).then_some(None))
}

pub fn scan(mut reader: impl Read) -> io::Result<Oddities> {
    let (mut found, mut block, mut line) = (Oddities::default(), Vec::new(), 1);
    loop {
        let is_last = reader.by_ref().take(BLOCK).read_to_end(&mut block)? == 0;
        if let Some(&last) = block.last() {
            found.lacks_final_newline = last != b'\n';
        }
        let mut done = block.len();
        if found.character.is_none() {
            let (at, odd) = first_odd(&block, is_last);
            line += memchr::memchr_iter(b'\n', &block[..at]).count();
            found.character = odd.map(|character| (line, character));
            done = at;
        }
        if is_last {
            return Ok(found);
        }
        block.drain(..done);
    }
}

pub fn describe(character: Option<char>) -> String {
    match character {
        None => "bytes that are not UTF-8".to_owned(),
        Some('\r') => "a CR that no LF follows".to_owned(),
        Some('\u{a0}') => "a no-break space (U+00A0)".to_owned(),
        Some('\u{feff}') => "a BOM (U+FEFF)".to_owned(),
        Some(other) if other.is_control() => {
            format!("the control character U+{:04X}", other as u32)
        }
        Some(other) => format!("the unusual space U+{:04X}", other as u32),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_oddity_is_found_wherever_a_block_ends(
            padding in BLOCK as usize - 12..BLOCK as usize,
            before in "[a é李😀\n]{0,8}",
            odd in 0..5_usize,
            end in "\n?",
        ) {
            let odds: [(&[u8], _); 5] = [
                (b"", None),
                (b"\r", Some(Some('\r'))),
                ("\u{2028}".as_bytes(), Some(Some('\u{2028}'))),
                (b"\xe9", Some(None)),
                (b"\xf0\x9f", Some(None)),
            ];
            let (bytes, character) = odds[odd];
            let text = [&b"7".repeat(padding), before.as_bytes(), bytes, end.as_bytes()].concat();
            let expected = Oddities {
                character: character.map(|it| (before.split('\n').count(), it)),
                lacks_final_newline: !text.ends_with(b"\n"),
            };
            prop_assert_eq!(scan(&text[..])?, expected);
        }
    }
}
