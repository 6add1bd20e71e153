//! A source's tokens, as far as mutation needs them: no comments, texts or directives.

use crate::model::Syntax;

/// The longest first.
const OPERATORS: [&str; 19] = [
    "<<=", ">>=", "..=", "<=>", ">>>", "<<", ">>", "<=", ">=", "==", "!=", "->", "=>", "::", "..",
    "++", "--", "+=", "-=",
];

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(is_letter)
    }
}

fn is_letter(it: char) -> bool {
    it.is_alphanumeric() || it == '_'
}

/// Up to and with `close`, which a backslash hides if `escapes`.
fn through(text: &str, open: usize, close: &str, escapes: bool) -> usize {
    let (bytes, mut at) = (text.as_bytes(), open);
    while at < bytes.len() && !bytes[at..].starts_with(close.as_bytes()) {
        at += if escapes && bytes[at] == b'\\' { 2 } else { 1 };
    }
    (at + close.len()).min(bytes.len())
}

/// The length of what is not code at the start of `text`.
fn passed_over(text: &str, syntax: Syntax) -> Option<usize> {
    let starts = |with| text.starts_with(with);
    let is_python = syntax == Syntax::Python;
    // `#define ll long long` is worth mutating, and `#include <vector>` is not.
    let is_directive = starts("#") && !text[1..].trim_start().starts_with("define");
    let is_lifetime = syntax == Syntax::Rust && !starts("'\\") && text.chars().nth(2) != Some('\'');
    Some(match text.chars().next()? {
        space if space.is_whitespace() => space.len_utf8(),
        '#' if is_python || is_directive => through(text, 1, "\n", false),
        '/' if !is_python && starts("//") => through(text, 2, "\n", false),
        '/' if !is_python && starts("/*") => through(text, 2, "*/", false),
        '"' | '\'' if syntax != Syntax::C && (starts("\"\"\"") || starts("'''")) => {
            through(text, 3, &text[..3], true)
        }
        '\'' if is_lifetime => 1,
        '"' | '\'' => through(text, 1, &text[..1], true),
        _ => return None,
    })
}

fn token_length(text: &str) -> usize {
    let is_number = text.starts_with(|it: char| it.is_ascii_digit());
    let goes_on = |&(at, it): &(usize, char)| {
        let joins =
            || ".'".contains(it) && text[at + 1..].starts_with(|it: char| it.is_ascii_digit());
        is_letter(it) || (is_number && joins())
    };
    let word = text.char_indices().find(|it| !goes_on(it)).map_or(text.len(), |it| it.0);
    let operator = OPERATORS.iter().find(|it| text.starts_with(**it)).map(|it| it.len());
    if word > 0 { word } else { operator.unwrap_or(text.ceil_char_boundary(1)) }
}

pub fn tokens(source: &str, syntax: Syntax) -> Vec<Token<'_>> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while start < source.len() {
        let rest = &source[start..];
        start += passed_over(rest, syntax).unwrap_or_else(|| {
            let text = &rest[..token_length(rest)];
            tokens.push(Token { text, start });
            text.len()
        });
    }
    tokens
}
