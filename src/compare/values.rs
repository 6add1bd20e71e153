//! Python's literals, compared as its `==` would. The answer never enters a program's sandbox.

use super::Mismatch;
use super::decimal::Decimal;
use super::prompts::both_ends;
use super::tolerance::{Tolerance, same_number};
use crate::code::{Token, TokenKind, tokens};
use crate::model::{Comparison, Syntax};
use crate::text::excerpt;

const DEEPEST: usize = 200;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Value {
    /// With its place among the numbers, so that `1` and `1.0` sort alike.
    Number(i64, String),
    /// With whether it is bytes.
    Text(bool, String),
    /// `None`, `inf` and the like.
    Name(String),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    /// Sorted.
    Set(Vec<Value>),
    /// Pairs, sorted.
    Dict(Vec<Value>),
}

pub fn compare(comparison: &Comparison, output: &[u8], answer: &[u8]) -> Option<Mismatch> {
    let [found, expected] = [output, answer].map(<[u8]>::trim_ascii);
    let tolerance = Tolerance::of(comparison);
    // An object that has no literal is known by its `repr`.
    let is_equal = found == expected
        || parse(found)
            .zip(parse(expected))
            .is_some_and(|(a, b)| equal(&a, &b, tolerance.as_ref()));
    let message = format!("expected `{}`, found `{}`", excerpt(expected, 60), excerpt(found, 60));
    (!is_equal).then(|| Mismatch { message, diff: both_ends(output, answer) })
}

fn equal(found: &Value, expected: &Value, tolerance: Option<&Tolerance>) -> bool {
    use Value::{Dict, List, Number, Set, Tuple};
    match (found, expected) {
        (Number(_, a), Number(_, b)) => {
            let (a, b) = (a.as_bytes(), b.as_bytes());
            same_number(a, b) || tolerance.is_some_and(|it| it.accepts(a, b))
        }
        (List(a), List(b)) | (Tuple(a), Tuple(b)) | (Set(a), Set(b)) | (Dict(a), Dict(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b, tolerance))
        }
        _ => found == expected,
    }
}

fn parse(text: &[u8]) -> Option<Value> {
    let text = str::from_utf8(text).ok()?;
    let is_read = |it: &Token| !matches!(it.kind, TokenKind::Space | TokenKind::Comment);
    let mut rest = Vec::from_iter(tokens(text, Syntax::Python).filter(is_read));
    rest.reverse();
    let mut parser = Parser { rest };
    let (items, has_comma) = parser.items("", 0)?;
    grouped(items, has_comma).filter(|_| !text.is_empty())
}

fn grouped(mut items: Vec<Value>, has_comma: bool) -> Option<Value> {
    if items.len() == 1 && !has_comma { items.pop() } else { Some(Value::Tuple(items)) }
}

fn number(text: &str) -> Option<Value> {
    let text = text.replace('_', "");
    Decimal::parse(text.as_bytes())?;
    let bits = (text.parse::<f64>().ok()? + 0.0).to_bits() as i64;
    Some(Value::Number(if bits < 0 { bits ^ i64::MAX } else { bits }, text))
}

fn string(is_bytes: bool, quoted: &str) -> Option<Value> {
    let quote = if quoted.len() >= 6 && ["\"\"\"", "\'\'\'"].iter().any(|it| quoted.starts_with(it))
    {
        3
    } else {
        1
    };
    let mut letters = quoted[quote..].strip_suffix(&quoted[..quote])?.chars();
    let mut text = String::new();
    while let Some(letter) = letters.next() {
        let Some(escaped) = (letter == '\\').then(|| letters.next()).flatten() else {
            text.push(letter);
            continue;
        };
        let mut coded = |digits| {
            char::from_u32(
                u32::from_str_radix(&String::from_iter(letters.by_ref().take(digits)), 16).ok()?,
            )
        };
        text.push(match escaped {
            'n' => '\n',
            't' => '\t',
            'r' => '\r',
            'x' => coded(2)?,
            'u' => coded(4)?,
            'U' => coded(8)?,
            '\\' | '\'' | '"' => escaped,
            _ => return None,
        });
    }
    Some(Value::Text(is_bytes, text))
}

struct Parser<'a> {
    /// The next comes last.
    rest: Vec<Token<'a>>,
}

impl Parser<'_> {
    /// The empty text stands for the end.
    fn takes(&mut self, text: &str) -> bool {
        let is_next = self.rest.last().map_or("", |it| it.text) == text;
        self.rest.truncate(self.rest.len() - usize::from(is_next && !text.is_empty()));
        is_next
    }

    /// Up to `close`, and whether a comma is among them. `key: value` is a dictionary of one pair.
    fn items(&mut self, close: &str, depth: usize) -> Option<(Vec<Value>, bool)> {
        let (mut items, mut has_comma) = (Vec::new(), false);
        while !self.takes(close) {
            let item = self.value(depth + 1)?;
            items.push(match close == "}" && self.takes(":") {
                true => Value::Dict(vec![item, self.value(depth + 1)?]),
                false => item,
            });
            if !self.takes(",") {
                return self.takes(close).then_some((items, has_comma));
            }
            has_comma = true;
        }
        Some((items, has_comma))
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        let Token { kind, text, .. } = self.rest.pop().filter(|_| depth <= DEEPEST)?;
        match (kind, text) {
            (_, "[") => Some(Value::List(self.items("]", depth)?.0)),
            (_, "(") => {
                self.items(")", depth).and_then(|(items, has_comma)| grouped(items, has_comma))
            }
            (_, "{") => {
                let mut items = self.items("}", depth)?.0;
                items.sort();
                let is_dict = items.iter().all(|it| matches!(it, Value::Dict(_)));
                Some(if is_dict { Value::Dict(items) } else { Value::Set(items) })
            }
            (_, "-") => match self.value(depth + 1)? {
                Value::Number(_, digits) => number(&format!("-{digits}")),
                Value::Name(name) => Some(Value::Name(format!("-{name}"))),
                _ => None,
            },
            (_, "True") => number("1"),
            (_, "False") => number("0"),
            (_, "set") => (self.takes("(") && self.takes(")")).then_some(Value::Set(Vec::new())),
            (_, "b") => {
                string(true, self.rest.pop().filter(|it| it.kind == TokenKind::Literal)?.text)
            }
            (_, ".") => number(&format!(".{}", self.rest.pop()?.text)),
            (TokenKind::Literal, _) => string(false, text),
            (TokenKind::Number, _) if text.ends_with(['e', 'E']) => {
                number(&format!("{text}{}{}", self.rest.pop()?.text, self.rest.pop()?.text))
            }
            (TokenKind::Number, _) => {
                self.takes(".");
                number(text)
            }
            (TokenKind::Word, _) => Some(Value::Name(text.to_owned())),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn is_equal(found: &str, expected: &str) -> bool {
        compare(&Comparison::default(), found.as_bytes(), expected.as_bytes()).is_none()
    }

    #[test]
    fn values_are_equal_where_python_says_so() {
        for (found, expected) in [
            ("{'a': 1, 'b': [2.0]}", "{\"b\": [2,], \"a\": True}"),
            ("{3, 10, -1}", "{-1.0, 10, 3}"),
            ("(1, 2)", "1, 2"),
            ("1e-05", ".00001"),
            ("'é\\n'", "\"\\xe9\\n\""),
            ("<Node 1>", "<Node 1>\n"),
        ] {
            assert!(is_equal(found, expected), "{found}");
        }
        for (found, expected) in [
            ("[1]", "(1,)"),
            ("(1,)", "(1)"),
            ("set()", "{}"),
            ("'1'", "1"),
            ("b'a'", "'a'"),
            ("None", "0"),
            ("[1, 2]", "[2, 1]"),
            ("{1: 2}", "{2: 1}"),
            ("", "()"),
            ("9007199254740993", "9007199254740992"),
        ] {
            assert!(!is_equal(found, expected), "{found}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_text_is_read_the_same_in_brackets(text in r#"([\[\](){},:'"\\.1eé -]|set|b){0,12}"#) {
            if parse(text.as_bytes()).is_some() && !text.trim().is_empty() {
                let bracketed = format!("({text})");
                prop_assert!(is_equal(&bracketed, &text));
            }
        }
    }
}
