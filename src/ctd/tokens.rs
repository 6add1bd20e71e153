//! A script's text as tokens.

use std::ops::Range;

use super::Flaw;
use super::number::Value;

/// Where one starts another, the longer comes first. Keywords need no space between them.
pub const WORDS: [&str; 47] = [
    "SPACE",
    "NEWLINE",
    "EOF",
    "INT",
    "FLOATP",
    "FLOAT",
    "STRING",
    "REGEX",
    "ASSERT",
    "SET",
    "UNSET",
    "REPI",
    "REP",
    "WHILEI",
    "WHILE",
    "IF",
    "ELSE",
    "END",
    "ISEOF",
    "MATCH",
    "UNIQUE",
    "INARRAY",
    "STRLEN",
    "FIXED",
    "SCIENTIFIC",
    "&&",
    "||",
    "<=",
    ">=",
    "==",
    "!=",
    "<",
    ">",
    "=",
    "!",
    "(",
    ")",
    "[",
    "]",
    ",",
    "+",
    "-",
    "*",
    "/",
    "%",
    "^",
    END_OF_SCRIPT,
];
pub const END_OF_SCRIPT: &str = "";

#[derive(Debug, Clone)]
pub enum Token<'a> {
    Word(&'static str),
    Name(&'a str),
    Constant(Value),
}

fn run_of(bytes: &[u8], belongs: impl Fn(&u8) -> bool) -> &[u8] {
    &bytes[..bytes.iter().position(|it| !belongs(it)).unwrap_or(bytes.len())]
}

#[inline]
pub fn digits(bytes: &[u8]) -> &[u8] {
    run_of(bytes, u8::is_ascii_digit)
}

/// The last is [`END_OF_SCRIPT`].
pub fn tokens(text: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, Flaw> {
    const MOST_NUMBER_BYTES: usize = 1 << 20;
    let (mut found, mut at, mut held) = (Vec::new(), 0, 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let read = match first {
            '#' => Ok((None, rest.find('\n').unwrap_or(rest.len()))),
            _ if first.is_whitespace() => Ok((None, first.len_utf8())),
            '"' => string(rest.as_bytes()).map(|(value, len)| (Some(Token::Constant(value)), len)),
            '0'..='9' => {
                number(rest.as_bytes()).map(|(value, len)| (Some(Token::Constant(value)), len))
            }
            'a'..='z' => {
                let len =
                    run_of(rest.as_bytes(), |it| it.is_ascii_lowercase() || it.is_ascii_digit())
                        .len();
                Ok((Some(Token::Name(&rest[..len])), len))
            }
            _ => match WORDS.iter().find(|it| rest.starts_with(**it) && !it.is_empty()) {
                Some(word) => Ok((Some(Token::Word(word)), word.len())),
                None => Err("this is no command or name; write commands in capitals, and names \
                             in small letters and digits"
                    .to_owned()),
            },
        };
        let (token, len) = read.map_err(|why| (why, at..at + first.len_utf8()))?;
        if let Some(Token::Constant(value)) = &token
            && !value.is_text()
        {
            held += value.weight();
            if held > MOST_NUMBER_BYTES {
                return Err((
                    "the numbers up to here are too long together; SET each once".to_owned(),
                    at..at + len,
                ));
            }
        }
        found.extend(token.map(|token| (token, at..at + len)));
        at += len;
    }
    found.push((Token::Word(END_OF_SCRIPT), at..at));
    Ok(found)
}

fn number(bytes: &[u8]) -> Result<(Value, usize), String> {
    const LONGEST_EXPONENT: usize = 6;
    let whole = digits(bytes);
    let part = bytes[whole.len()..].strip_prefix(b".").map(digits);
    let len = whole.len() + part.map_or(0, |it| it.len() + 1);
    let exponent = match &bytes[len..] {
        [b'e' | b'E', after @ ..] => {
            let sign = usize::from(matches!(after, [b'+' | b'-', ..]));
            let count = digits(&after[sign..]).len();
            if count > LONGEST_EXPONENT {
                return Err(format!(
                    "an exponent has at most {LONGEST_EXPONENT} digits; write a power with ^"
                ));
            }
            &after[..if count == 0 { 0 } else { sign + count }]
        }
        _ => &[],
    };
    let value = match (part, exponent) {
        (None, []) => Value::integer(false, whole),
        _ => Value::float(false, whole, part.unwrap_or_default(), exponent),
    };
    let len = len + exponent.len() + usize::from(!exponent.is_empty());
    Ok((value.map_err(|it| it.1 + "; shorten it")?, len))
}

fn string(bytes: &[u8]) -> Result<(Value, usize), String> {
    let (mut text, mut rest) = (Vec::new(), &bytes[1..]);
    loop {
        let (byte, len) = match *rest {
            [] => return Err("this string has no end; close it with \"".to_owned()),
            [b'"', ..] => return Ok((Value::text(text), bytes.len() - rest.len() + 1)),
            [b'\\', b'\n', ..] => (None, 2),
            [b'\\', b'0'..=b'7', ..] => {
                let octal = run_of(&rest[1..rest.len().min(4)], |it| (b'0'..=b'7').contains(it));
                let code = octal.iter().fold(0, |code, digit| code * 8 + u32::from(digit - b'0'));
                let byte = u8::try_from(code)
                    .map_err(|_| "an escape in this string is no byte; write \\377 or less")?;
                (Some(byte), octal.len() + 1)
            }
            [b'\\', letter, ..] => match b"ntrbf\"\\".iter().position(|&it| it == letter) {
                Some(index) => (Some(b"\n\t\r\x08\x0c\"\\"[index]), 2),
                None => (Some(b'\\'), 1),
            },
            [byte, ..] => (Some(byte), 1),
        };
        text.extend(byte);
        rest = &rest[len..];
    }
}
