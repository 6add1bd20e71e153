//! What a clause declares, told from its shape alone.

use super::grammar::Grammar;
use super::words::{Word, WordKind, find_outermost, outermost, split_outermost};

const LONGEST_TYPE: usize = 60;

#[derive(Debug)]
pub struct Declarator<'w, 'a> {
    pub names: Vec<Word<'a>>,
    /// Those of its type, and the sizes of its arrays.
    pub kind: Vec<Word<'a>>,
    pub value: &'w [Word<'a>],
}

/// The length of the `<…>` that `words` start with, if that can be part of a type.
fn type_arguments(words: &[Word]) -> Option<usize> {
    let mut depth = 0;
    for (at, word) in words.iter().enumerate().take(LONGEST_TYPE) {
        match word.text {
            "<" => depth += 1,
            ">" | ">>" | ">>>" => depth -= word.text.len() as i32,
            "," | "::" | "." | "?" | "[" | "]" | "*" | "&" | "(" | ")" | "+" => {}
            _ if word.kind == WordKind::Sign => return None,
            _ => {}
        }
        if depth <= 0 {
            return Some(at + 1);
        }
    }
    None
}

/// The place of `x` in `static List<int[]> x …`.
fn name_after_type(words: &[Word]) -> Option<usize> {
    if matches!(
        words.first()?.text,
        "return" | "throw" | "delete" | "goto" | "new" | "case" | "else" | "assert"
    ) {
        return None;
    }
    let (mut at, mut name, mut has_type) = (0, None, false);
    while let Some(word) = words.get(at) {
        at += match word.text {
            "<" if has_type => type_arguments(&words[at..])?,
            "[" if words.get(at + 1).is_some_and(|it| it.is("]")) => 2,
            "*" | "&" | "&&" | "?" if has_type => 1,
            "." | "::" => {
                name = None;
                2
            }
            _ if word.is_word() => {
                name = (has_type && word.is_name()).then_some(at);
                has_type = true;
                1
            }
            _ => break,
        };
    }
    name.filter(|_| {
        words.get(at).is_none_or(|it| matches!(it.text, "=" | "," | "[" | "(" | "{" | ":"))
    })
}

pub fn names_in<'a>(words: &[Word<'a>]) -> Vec<Word<'a>> {
    words.iter().filter(|it| it.is_name()).copied().collect()
}

/// Commas inside `new Map<A, B>()` part nothing.
fn declarator_lists<'w, 'a>(words: &'w [Word<'a>]) -> Vec<&'w [Word<'a>]> {
    let (mut parts, mut start, mut type_end) = (Vec::new(), 0, 0);
    for (at, word) in outermost(words) {
        if word.is("<") && at >= type_end {
            type_end = at + type_arguments(&words[at..]).unwrap_or(0);
        } else if word.is(",") && at >= type_end {
            parts.push(&words[std::mem::replace(&mut start, at + 1)..at]);
        }
    }
    parts.push(&words[start..]);
    parts
}

fn after_type<'w, 'a>(words: &'w [Word<'a>]) -> Option<Vec<Declarator<'w, 'a>>> {
    let (kind, rest) = words.split_at(name_after_type(words)?);
    let declarator = |part: &'w [Word<'a>]| {
        let at = part.iter().position(Word::is_name)?;
        let (name, rest) = (part[at], &part[at + 1..]);
        let end = find_outermost(rest, |it| matches!(it, "=" | "(" | "{")).unwrap_or(rest.len());
        let value = &rest[end + usize::from(rest.get(end).is_some_and(|it| it.is("=")))..];
        let kind = kind.iter().take(LONGEST_TYPE).chain(&rest[..end]).copied().collect();
        Some(Declarator { names: vec![name], kind, value })
    };
    Some(declarator_lists(rest).into_iter().filter_map(declarator).collect())
}

/// `x: T = value`, `(a, b) = value` or Go's `a, b int`.
fn before_type<'w, 'a>(words: &'w [Word<'a>], grammar: Grammar) -> Declarator<'w, 'a> {
    let end = find_outermost(words, |it| it == "=" || it == ":=").unwrap_or(words.len());
    let left = &words[..end];
    let names = match grammar {
        Grammar::Go => (1..left.len()).step_by(2).find(|&at| !left[at].is(",")),
        _ => find_outermost(left, |it| it == ":"),
    };
    let (names, kind) = left.split_at(names.unwrap_or(left.len()));
    Declarator {
        names: names_in(names),
        kind: kind.to_vec(),
        value: words.get(end + 1..).unwrap_or_default(),
    }
}

/// `None` if the words declare no variable.
pub fn variables<'w, 'a>(
    words: &'w [Word<'a>],
    grammar: Grammar,
) -> Option<Vec<Declarator<'w, 'a>>> {
    let keywords = words.iter().take_while(|it| it.kind == WordKind::Keyword).count();
    let is_declared = words[..keywords]
        .iter()
        .any(|it| matches!(it.text, "let" | "var" | "val" | "const" | "static"));
    let rest = &words[keywords..];
    let found = match grammar {
        Grammar::Plain(_) => return None,
        _ if grammar.puts_type_first() => after_type(words)?,
        Grammar::JavaScript if is_declared => {
            split_outermost(rest, ",").into_iter().map(|it| before_type(it, grammar)).collect()
        }
        _ if is_declared => vec![before_type(rest, grammar)],
        Grammar::Go | Grammar::Python if keywords == 0 => {
            let sign = if grammar == Grammar::Go { ":=" } else { "=" };
            let left = &words[..find_outermost(words, |it| it == sign)?];
            let names = &left[..find_outermost(left, |it| it == ":").unwrap_or(left.len())];
            let is_pattern =
                names.iter().all(|it| it.is_name() || matches!(it.text, "," | "(" | ")" | "*"));
            is_pattern.then(|| vec![before_type(words, grammar)])?
        }
        _ => return None,
    };
    Some(found).filter(|all| !all.is_empty() && all.iter().all(|it| !it.names.is_empty()))
}

/// The names that the head of a loop such as `for (T x : all)` or `for a, b in all` gives.
pub fn bound_names<'a>(pattern: &[Word<'a>], grammar: Grammar) -> Vec<Word<'a>> {
    match grammar.puts_type_first() && pattern.last().is_some_and(Word::is_name) {
        true => pattern[pattern.len() - 1..].to_vec(),
        false => names_in(pattern),
    }
}

pub fn type_name<'a>(head: &[Word<'a>]) -> Option<Word<'a>> {
    let is_kind = |it: &Word| {
        matches!(
            it.text,
            "class"
                | "struct"
                | "enum"
                | "interface"
                | "trait"
                | "impl"
                | "object"
                | "record"
                | "union"
                | "type"
        )
    };
    let start =
        head.first().filter(|it| it.is("template")).and_then(|_| type_arguments(&head[1..]));
    let head = &head[start.map_or(0, |it| it + 1)..];
    let at = head.iter().take_while(|it| !matches!(it.text, "(" | "=")).position(is_kind)?;
    // C's `struct node *insert(…)` is a function.
    if head.get(at + 1).is_some_and(|it| it.is("("))
        || (head[at].is("struct") && head.iter().any(|it| it.is("(")))
    {
        return None;
    }
    let mut rest = &head[at + 1..];
    rest = &rest
        [rest.first().filter(|it| it.is("<")).and_then(|_| type_arguments(rest)).unwrap_or(0)..];
    rest = &rest[rest.iter().position(|it| it.is("for")).unwrap_or(0)..];
    Some(rest.iter().find(|it| it.is_name()).copied().unwrap_or(head[at]))
}

/// A function's name and its parameters.
pub fn function<'a>(head: &[Word<'a>], grammar: Grammar) -> Option<(Word<'a>, Vec<Word<'a>>)> {
    let name_before = |open: usize| {
        let mut before = head[..open].iter().rev();
        let is_generic = head[open - 1].is(">");
        let name =
            if is_generic { before.skip_while(|it| !it.is("<")).nth(1) } else { before.next() };
        let operator = head[open.saturating_sub(3)..open].iter().find(|it| it.is("operator"));
        operator.or(name.filter(|it| it.is_name()))
    };
    let opens = outermost(head).filter(|(at, it)| it.is("(") && *at > 0).map(|it| it.0);
    let (open, name) = opens.take(3).find_map(|open| Some((open, name_before(open)?)))?;
    let close = outermost(&head[open..]).nth(1).map_or(head.len(), |it| open + it.0);
    let parameter = |words: &[Word<'a>]| {
        let end = find_outermost(words, |it| it == "=").unwrap_or(words.len());
        let mut names = outermost(&words[..end]).map(|it| *it.1).filter(Word::is_name);
        if grammar.puts_type_first() { names.last() } else { names.next() }
    };
    Some((
        *name,
        declarator_lists(&head[open + 1..close]).into_iter().filter_map(parameter).collect(),
    ))
}
