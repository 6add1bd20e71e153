//! One spelling for expressions that have several.

use super::grammar::Grammar;
use super::words::{Word, find_outermost, split_outermost, unbracketed};

/// `x++`, `++x` and `x = x + 1` as `x += 1`.
pub fn as_assignment(words: Vec<Word>) -> Vec<Word> {
    let is_count = |it: &Word| matches!(it.text, "++" | "--");
    match &words[..] {
        [sign, target @ ..] | [target @ .., sign]
            if is_count(sign) && find_outermost(target, |it| it.ends_with('=')).is_none() =>
        {
            return [
                target,
                &[sign.beside(if sign.is("++") { "+=" } else { "-=" }), sign.beside("1")],
            ]
            .concat();
        }
        _ => {}
    }
    let Some(at) = find_outermost(&words, |it| it == "=") else { return words };
    let (target, value) = (&words[..at], &words[at + 1..]);
    let repeats = value.len() > at + 1 && target.iter().zip(value).all(|(a, b)| a.text == b.text);
    let signs = ["+=", "-=", "*=", "/=", "%="];
    match signs.into_iter().find(|sign| repeats && sign[..1] == *value[at].text) {
        Some(sign) => [target, &[words[at].beside(sign)], &value[at + 1..]].concat(),
        None => words,
    }
}

/// With no `!` in front, and `a > b` as `b < a`.
pub fn as_condition<'a>(mut words: &[Word<'a>]) -> Vec<Word<'a>> {
    // `!false` must not pass for dead code.
    if let [not, rest @ ..] = words
        && matches!(not.text, "!" | "not")
        && !matches!(unbracketed(rest), [only] if !only.is_name())
    {
        words = unbracketed(rest);
    }
    let is_joined =
        find_outermost(words, |it| matches!(it, "&&" | "||" | "and" | "or" | "<")).is_some();
    match find_outermost(words, |it| it == ">" || it == ">=").filter(|_| !is_joined) {
        Some(at) => [
            &words[at + 1..],
            &[words[at].beside(if words[at].is(">") { "<" } else { "<=" })],
            &words[..at],
        ]
        .concat(),
        None => words.to_vec(),
    }
}

pub struct Range<'w, 'a> {
    /// Empty for 0.
    pub from: &'w [Word<'a>],
    /// How a counter compares with the end.
    pub sign: &'static str,
    pub to: &'w [Word<'a>],
}

/// `range(a, b)`, `a..b` or `a until b`.
pub fn as_range<'w, 'a>(words: &'w [Word<'a>], grammar: Grammar) -> Option<Range<'w, 'a>> {
    if let [name, open, inside @ .., close] = words
        && name.is("range")
        && open.is("(")
        && close.is(")")
    {
        return match split_outermost(inside, ",")[..] {
            [to] => Some(Range { from: &[], sign: "<", to }),
            [from, to] => Some(Range { from, sign: "<", to }),
            _ => None,
        };
    }
    let at = find_outermost(words, |it| matches!(it, ".." | "..=" | "until"))?;
    let is_closed = words[at].is("..=") || (words[at].is("..") && grammar == Grammar::Kotlin);
    Some(Range {
        from: &words[..at],
        sign: if is_closed { "<=" } else { "<" },
        to: &words[at + 1..],
    })
}
