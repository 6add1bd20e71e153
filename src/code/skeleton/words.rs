//! A source's words and comments, read so that one stray quote costs no more than its line.

use super::grammar::Grammar;
use crate::code::{TokenKind, tokens};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WordKind {
    Keyword,
    Name,
    Number,
    /// A string or a character.
    Text,
    Sign,
}

#[derive(Debug, Clone, Copy)]
pub struct Word<'a> {
    pub kind: WordKind,
    pub text: &'a str,
    /// The white space before it.
    pub gap: &'a str,
    /// From 1.
    pub line: u32,
    /// What a name stands for, if the program declares that itself.
    pub symbol: Option<u32>,
}

impl<'a> Word<'a> {
    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    pub fn is_name(&self) -> bool {
        self.kind == WordKind::Name
    }

    pub(super) fn is_word(&self) -> bool {
        matches!(self.kind, WordKind::Name | WordKind::Keyword)
    }

    pub fn starts_line(&self) -> bool {
        self.gap.contains('\n')
    }

    /// One that was not written, on the same line.
    pub(super) fn beside(&self, text: &'a str) -> Self {
        let is_number = text.starts_with(|it: char| it.is_ascii_digit());
        let kind = if is_number { WordKind::Number } else { WordKind::Sign };
        Self { kind, text, gap: "", line: self.line, symbol: None }
    }

    /// How it changes the depth of brackets.
    pub(super) fn nesting(&self) -> i32 {
        match self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Comment<'a> {
    pub text: &'a str,
    pub line: u32,
}

/// Those that the lexer gives in two parts, the longest first.
const JOINED: [&str; 12] =
    ["===", "!==", "//=", ":=", "&&", "||", "*=", "/=", "%=", "|=", "&=", "^="];

fn is_long_text(text: &str) -> bool {
    text.starts_with("\"\"\"") || text.starts_with("'''")
}

/// The kind and length of the token that `rest` starts with. `line` is `rest` up to its first line break.
fn next_token(rest: &str, line: &str, grammar: Grammar) -> Option<(TokenKind, usize)> {
    let first = |text| tokens(text, grammar.syntax()).next().map(|it| (it.kind, it.text.len()));
    match (rest.as_bytes().first()?, grammar) {
        (_, Grammar::Plain(comment)) if rest.starts_with(comment) => {
            Some((TokenKind::Comment, line.len()))
        }
        (b'\'', Grammar::Plain("--" | ";"))
        | (b'(' | b')' | b';' | b',' | b'[' | b']' | b'{' | b'}', _) => {
            Some((TokenKind::Punctuation, 1))
        }
        (b'"' | b'\'', _) if !is_long_text(rest) && grammar != Grammar::Rust => first(line),
        (b'`', Grammar::JavaScript | Grammar::Go) => {
            Some((TokenKind::Literal, rest[1..].find('`').map_or(1, |inside| inside + 2)))
        }
        (b'&' | b'|' | b':' | b'*' | b'/' | b'%' | b'^' | b'=' | b'!', _) => match first(rest)? {
            (TokenKind::Punctuation, length) => {
                let joined = JOINED.iter().find(|it| rest.starts_with(**it));
                Some((TokenKind::Punctuation, joined.map_or(length, |it| it.len())))
            }
            other => Some(other),
        },
        _ => first(rest),
    }
}

pub fn read(source: &str, grammar: Grammar) -> (Vec<Word<'_>>, Vec<Comment<'_>>) {
    let (mut words, mut comments, keywords) = (Vec::<Word>::new(), Vec::new(), grammar.keywords());
    let (mut at, mut line, mut line_end, mut gap) = (0, 1, 0, "\n");
    while at < source.len() {
        if line_end <= at {
            line_end = source[at..].find('\n').map_or(source.len(), |it| at + it);
        }
        let Some((kind, length)) = next_token(&source[at..], &source[at..line_end], grammar) else {
            break;
        };
        let text = &source[at..at + length];
        let kind = match kind {
            TokenKind::Space if text.contains('\n') || !gap.contains('\n') => {
                gap = text;
                None
            }
            TokenKind::Space | TokenKind::Directive => None,
            TokenKind::Literal
                if grammar != Grammar::Python || !is_docstring(text, &words, gap) =>
            {
                Some(WordKind::Text)
            }
            TokenKind::Comment | TokenKind::Literal => {
                comments.push(Comment { text, line });
                None
            }
            TokenKind::Word if keywords.contains(text) => Some(WordKind::Keyword),
            TokenKind::Word => Some(WordKind::Name),
            TokenKind::Number => Some(WordKind::Number),
            TokenKind::Punctuation => Some(WordKind::Sign),
        };
        words.extend(kind.map(|kind| Word {
            kind,
            text,
            gap: std::mem::take(&mut gap),
            line,
            symbol: None,
        }));
        line += text.bytes().filter(|it| *it == b'\n').count() as u32;
        at += length;
    }
    (words, comments)
}

fn is_docstring(text: &str, before: &[Word], gap: &str) -> bool {
    is_long_text(text)
        && gap.contains('\n')
        && before.last().is_none_or(|it| !matches!(it.text, "(" | "[" | "," | "+" | "\\"))
}

/// The words that no bracket holds, with their places. A bracket itself counts as outside.
pub fn outermost<'w, 'a>(words: &'w [Word<'a>]) -> impl Iterator<Item = (usize, &'w Word<'a>)> {
    let mut depth = 0;
    words.iter().enumerate().filter(move |(_, word)| {
        let before = depth;
        depth = (depth + word.nesting()).max(0);
        before == 0 || depth == 0
    })
}

pub fn find_outermost(words: &[Word], is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
    outermost(words).find(|it| is_wanted(it.1.text)).map(|it| it.0)
}

pub fn split_outermost<'w, 'a>(words: &'w [Word<'a>], separator: &str) -> Vec<&'w [Word<'a>]> {
    let ends = outermost(words).filter(|it| it.1.is(separator)).map(|it| it.0).chain([words.len()]);
    let mut start = 0;
    ends.map(|end| &words[std::mem::replace(&mut start, end + 1)..end]).collect()
}

/// Without one pair of round brackets that holds it all.
pub fn unbracketed<'w, 'a>(words: &'w [Word<'a>]) -> &'w [Word<'a>] {
    match words {
        [first, inner @ .., last]
            if first.is("(") && last.is(")") && outermost(words).nth(2).is_none() =>
        {
            inner
        }
        _ => words,
    }
}
