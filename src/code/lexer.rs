//! A source as tokens. Any text has them, and together they are the whole of it.

use crate::model::Syntax;

/// The longest first.
const OPERATORS: [&str; 19] = [
    "<<=", ">>=", "..=", "<=>", ">>>", "<<", ">>", "<=", ">=", "==", "!=", "->", "=>", "::", "..",
    "++", "--", "+=", "-=",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    Punctuation,
    /// A string or a character, with its quotes.
    Literal,
    Comment,
    /// From a `#` to the end of its line. Not a `#define`, whose body is code.
    Directive,
    Space,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_alphanumeric(&self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Number)
    }

    pub fn is_code(&self) -> bool {
        self.is_alphanumeric() || self.kind == TokenKind::Punctuation
    }
}

pub fn tokens(source: &str, syntax: Syntax) -> impl Iterator<Item = Token<'_>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end;
        let (kind, length) = first_token(&source[start..], syntax)?;
        end += length;
        Some(Token { kind, text: &source[start..end], start })
    })
}

pub(super) fn in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn first_token(text: &str, syntax: Syntax) -> Option<(TokenKind, usize)> {
    use TokenKind::{Comment, Directive, Literal, Number, Punctuation, Space, Word};
    let starts = |with| text.starts_with(with);
    let line = || text.find(['\n', '\r']).unwrap_or(text.len());
    let is_python = syntax == Syntax::Python;
    let is_lifetime = || syntax == Syntax::Rust && text.chars().nth(2) != Some('\'');
    // Java's names may hold currency signs and combining accents.
    let in_name = |it: char| {
        in_word(it) || (syntax == Syntax::Java && (it == '$' || it > '\x7f') && !it.is_whitespace())
    };
    Some(match text.chars().next()? {
        space if space.is_whitespace() => (Space, text.len() - text.trim_start().len()),
        '#' if is_python => (Comment, line()),
        '#' if !text[1..].trim_start().starts_with("define") => (Directive, line()),
        '/' if !is_python && starts("//") => (Comment, line()),
        '/' if !is_python && starts("/*") => {
            (Comment, text[2..].find("*/").map_or(text.len(), |inside| inside + 4))
        }
        '"' | '\'' if syntax != Syntax::C && (starts("\"\"\"") || starts("'''")) => {
            (Literal, literal_length(text, &text[..3]))
        }
        '\'' if is_lifetime() && !starts("'\\") => (Punctuation, 1),
        '"' | '\'' => (Literal, literal_length(text, &text[..1])),
        '0'..='9' => (Number, number_length(text)),
        first if in_name(first) => (Word, text.len() - text.trim_start_matches(in_name).len()),
        other => {
            let operator = OPERATORS.into_iter().find(|it| starts(it));
            (Punctuation, operator.map_or(other.len_utf8(), str::len))
        }
    })
}

/// One that never closes takes the rest of the text.
fn literal_length(text: &str, quote: &str) -> usize {
    let (bytes, mut at) = (text.as_bytes(), quote.len());
    while at < bytes.len() && !bytes[at..].starts_with(quote.as_bytes()) {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    (at + quote.len()).min(bytes.len())
}

/// With its fraction, separators and suffix: `1'000.5f`.
fn number_length(text: &str) -> usize {
    let is_before_digit = |at: usize| text[at + 1..].starts_with(|it: char| it.is_ascii_digit());
    let goes_on = |at, it| in_word(it) || (".'".contains(it) && is_before_digit(at));
    text.char_indices().find(|&(at, it)| !goes_on(at, it)).map_or(text.len(), |(at, _)| at)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Syntax::{C, Java, Python, Rust};
    use super::TokenKind::{Comment, Directive, Literal, Number, Punctuation, Space, Word};
    use super::*;

    const SAMPLES: &[(&[Syntax], TokenKind, &[&str])] = &[
        (&[C, Java, Python, Rust], Word, &["größe_1"]),
        (&[C, Java, Python, Rust], Number, &["1'000.5f", "0x1F"]),
        (&[C, Java, Python, Rust], Punctuation, &["<<=", "..", "/"]),
        (&[C, Java, Python, Rust], Literal, &[r#""\" // # é""#, r"'\''", "'\"'"]),
        (&[C, Java, Rust], Comment, &["// it's", "/*/ \"\n */"]),
        (&[C, Rust], Directive, &["#include <it's>", "#[test]"]),
        (&[Java, Python], Literal, &["\"\"\" \" \n\"\"\""]),
        (&[Java], Word, &["$e\u{301}"]),
        (&[Python], Comment, &["#define it's"]),
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_is_its_tokens_end_to_end(
            source in r#"("""|'''|define|[<=.'"\\/*#$ \r\n1aé€\u{a0}]){0,40}"#,
            syntax in prop::sample::select(&[C, Java, Python, Rust][..]),
        ) {
            prop_assert!(tokens(&source, syntax).all(|it| !it.text.is_empty()));
            prop_assert_eq!(&String::from_iter(tokens(&source, syntax).map(|it| it.text)), &source);
        }

        #[test]
        fn a_token_keeps_its_kind_beside_any_other(
            picks in prop::collection::vec((prop::sample::select(SAMPLES), 0..6_usize), 0..12),
            syntax in prop::sample::select(&[C, Java, Python, Rust][..]),
        ) {
            let own = picks.iter().filter(|((syntaxes, ..), _)| syntaxes.contains(&syntax));
            let written = own.map(|((_, kind, texts), at)| (*kind, texts[at % texts.len()]));
            let source = String::from_iter(written.clone().flat_map(|(_, text)| [text, "\n"]));
            let read = tokens(&source, syntax).filter(|it| it.kind != Space);
            prop_assert!(read.map(|it| (it.kind, it.text)).eq(written), "{source}");
        }
    }
}
