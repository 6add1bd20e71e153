//! Untrusted bytes as text that a terminal only displays.

use std::borrow::Cow;
use std::fmt::Write;

/// Controls, and the characters that hide or reorder their neighbours.
fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn push_escaped(text: &mut String, character: char) {
    match character {
        '\n' | '\r' | '\t' | '\0' => text.extend(character.escape_debug()),
        '\0'..='\x7f' if is_unprintable(character) => push_byte(text, character as u8),
        _ if is_unprintable(character) => text.extend(character.escape_unicode()),
        _ => text.push(character),
    }
}

fn push_byte(text: &mut String, byte: u8) {
    let _ = write!(text, "\\x{byte:02x}");
}

/// The characters, and the bytes that are part of none.
fn units(bytes: &[u8]) -> impl Iterator<Item = Result<char, u8>> {
    bytes.utf8_chunks().flat_map(|chunk| {
        chunk.valid().chars().map(Ok).chain(chunk.invalid().iter().copied().map(Err))
    })
}

/// One line, with everything unprintable escaped, line ends too.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.chars().any(is_unprintable) {
        Cow::Owned(excerpt(text.as_bytes(), usize::MAX))
    } else {
        Cow::Borrowed(text)
    }
}

/// The lines of a text, each printable, with tabs as spaces.
pub fn printable_lines(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(|line| printable(&line.replace('\t', "    ")).into_owned())
}

/// One printable line of the first `most` characters, with `…` where more follows.
pub fn excerpt(bytes: &[u8], most: usize) -> String {
    let mut text = String::new();
    for (index, unit) in units(bytes).enumerate() {
        match unit {
            _ if index == most => return text + "…",
            Ok(character) => push_escaped(&mut text, character),
            Err(byte) => push_byte(&mut text, byte),
        }
    }
    text
}

/// A printable word that a shell reads back as `word`.
pub fn shell_word(word: &str) -> String {
    let plain = |character: char| character.is_alphanumeric() || "_-./+:,@".contains(character);
    if !word.is_empty() && word.chars().all(plain) {
        return word.to_owned();
    }
    if !word.chars().any(is_unprintable) {
        return format!("'{}'", word.replace('\'', r"'\''"));
    }
    let mut quoted = String::from("$'");
    for character in word.chars() {
        if is_unprintable(character) || "'\\".contains(character) {
            character.to_string().bytes().for_each(|byte| push_byte(&mut quoted, byte));
        } else {
            quoted.push(character);
        }
    }
    quoted + "'"
}

/// A path as a command's argument, which must not pass for a flag.
pub fn path_argument(path: &std::path::Path) -> String {
    match path.to_string_lossy() {
        text if text.starts_with('-') => format!("./{text}"),
        text => text.into_owned(),
    }
}

/// At most `most` bytes of text, and `…` if there were more. A byte that is no text is escaped.
pub fn shortened(bytes: &[u8], most: usize) -> String {
    let mut text = String::new();
    for chunk in bytes[..bytes.len().min(most + 4)].utf8_chunks() {
        let fitting = chunk.valid().floor_char_boundary(most - text.len());
        text += &chunk.valid()[..fitting];
        if fitting < chunk.valid().len() {
            return text + "…";
        }
        for &byte in chunk.invalid() {
            let before = text.len();
            push_byte(&mut text, byte);
            if text.len() > most {
                text.truncate(before);
                return text + "…";
            }
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn escapes_what_a_terminal_would_obey() {
        assert_eq!(excerpt(b"\x1b[2J\0\xff\n", 99), r"\x1b[2J\0\xff\n");
        assert_eq!(excerpt("李李李".as_bytes(), 2), "李李…");
        assert_eq!(printable("a\u{202e}b"), r"a\u{202e}b");
    }

    #[test]
    fn bash_reads_a_quoted_word_back() {
        for word in ["plain", "", "O'Neil (1).py", "$(id) `id` !x", "a\nb\x1b'\\", "~", "*"] {
            let script = format!("printf %s {}", shell_word(word));
            let output = std::process::Command::new("bash").args(["-c", &script]).output().unwrap();
            assert_eq!(output.stdout, word.as_bytes());
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_excerpt_is_printable_and_bounded(bytes: Vec<u8>, most in 0..20_usize) {
            let text = excerpt(&bytes, most);
            prop_assert!(!text.chars().any(is_unprintable));
            prop_assert!(text.chars().count() <= most * 8 + 1);
        }

        #[test]
        fn a_text_is_shortened_to_the_whole_units_that_fit(
            pieces in prop::collection::vec(prop::sample::select(&["a", "é", "😀", r"\xff"][..]), 0..8),
            most in 0..20_usize,
        ) {
            let as_bytes = |it: &&'static str| if it.starts_with('\\') { &[0xff][..] } else { it.as_bytes() };
            let bytes = Vec::from_iter(pieces.iter().flat_map(as_bytes).copied());
            let fitting = (0..=pieces.len()).rfind(|&it| pieces[..it].concat().len() <= most).unwrap();
            let mark = if fitting < pieces.len() { "…" } else { "" };
            prop_assert_eq!(shortened(&bytes, most), pieces[..fitting].concat() + mark);
        }
    }
}
