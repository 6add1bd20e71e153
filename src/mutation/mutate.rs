//! The small slips that contestants make, planted in a right solution.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::table::integer;
use crate::code::{Token, TokenKind, tokens};
use crate::model::Syntax;

#[derive(Debug, Clone)]
pub struct Mutant {
    /// The part of the original that `new` replaces. A copy for each would not fit in memory.
    pub(super) span: Range<usize>,
    pub(super) new: String,
    pub(super) kind: Kind,
    /// The first that differs, from 1.
    pub line: usize,
    /// Such as "`<` made `<=`".
    pub change: String,
}

impl Mutant {
    pub fn text(&self, original: &str) -> String {
        [&original[..self.span.start], &self.new, &original[self.span.end..]].concat()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Narrowed,
    Comparison,
    OffByOne,
    Constant,
}

struct Edit {
    kind: Kind,
    span: Range<usize>,
    new: String,
}

/// One of each kind in turn, so that a search that runs out of time has tried every kind.
pub fn mutants(source: &str, syntax: Syntax) -> Vec<Mutant> {
    let tokens: Vec<Token> = tokens(source, syntax).filter(Token::is_code).collect();
    let narrowings = narrowings(&tokens, syntax);
    let all_narrowed = all_narrowed(source, &narrowings, &tokens);
    let mut kinds = BTreeMap::<Kind, Vec<Edit>>::new();
    let edits =
        [narrowings, comparisons(&tokens, syntax), off_by_one(&tokens, syntax), constants(&tokens)];
    edits.into_iter().flatten().for_each(|edit| kinds.entry(edit.kind).or_default().push(edit));
    let mut edits: Vec<_> = kinds.into_values().flat_map(|it| it.into_iter().enumerate()).collect();
    edits.sort_by_key(|(turn, _)| *turn);
    let line_ends = Vec::from_iter(source.match_indices('\n').map(|(at, _)| at));
    let mutant = |(_, Edit { span, new, kind }): (usize, Edit)| Mutant {
        kind,
        line: line_ends.partition_point(|&end| end < span.start) + 1,
        change: match new.as_str() {
            "" => format!("`{}` left out", source[span.clone()].trim()),
            _ => format!("`{}` made `{new}`", &source[span.clone()]),
        },
        span,
        new,
    };
    let mut seen = HashSet::new();
    let mut single = Vec::from_iter(edits.into_iter().map(mutant));
    single.retain(|it| seen.insert((it.span.clone(), it.new.clone())));
    // With one wide type, narrowing all is the same as narrowing that.
    if all_narrowed
        .as_ref()
        .zip(single.first())
        .is_some_and(|(all, one)| all.new == one.text(source))
    {
        single.remove(0);
    }
    all_narrowed.into_iter().chain(single).collect()
}

fn line_at(source: &str, offset: usize) -> usize {
    source[..offset].matches('\n').count() + 1
}

fn replacing(kind: Kind, token: &Token, new: impl ToString) -> Edit {
    Edit { kind, span: token.start..token.end(), new: new.to_string() }
}

fn narrowings(tokens: &[Token], syntax: Syntax) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let new = match (syntax, token.text) {
            (Syntax::C, "long") if index > 0 && tokens[index - 1].text == "long" => continue,
            (Syntax::C, "long") => {
                let words = tokens[index..]
                    .iter()
                    .take_while(|it| ["long", "int", "double"].contains(&it.text));
                let last = words.last().unwrap_or(token);
                if last.text != "double" {
                    edits.push(Edit {
                        span: token.start..last.end(),
                        ..replacing(Kind::Narrowed, token, "int")
                    });
                }
                continue;
            }
            (Syntax::C, "int64_t") => "int32_t",
            (Syntax::C, "uint64_t") => "uint32_t",
            (Syntax::Java, "long") => "int",
            (Syntax::Rust, "i64") => "i32",
            (Syntax::Rust, "u64") => "u32",
            _ => continue,
        };
        edits.push(replacing(Kind::Narrowed, token, new));
    }
    edits
}

/// One alone seldom compiles in Rust or Java, and in C seldom matches its format.
fn all_narrowed(source: &str, narrowings: &[Edit], tokens: &[Token]) -> Option<Mutant> {
    let line = line_at(source, narrowings.first()?.span.start);
    let along = |token: &Token| {
        let new = match token.text {
            "Long" => "Integer".to_owned(),
            "nextLong" | "parseLong" | "mapToLong" => token.text.replace("Long", "Int"),
            _ if token.kind == TokenKind::Number => {
                token.text.trim_end_matches(['l', 'L']).replace("i64", "i32").replace("u64", "u32")
            }
            _ => return None,
        };
        Some((token.start..token.end(), new))
    };
    let narrowed = narrowings.iter().map(|it| (it.span.clone(), it.new.clone()));
    let mut edits: Vec<_> = narrowed.chain(tokens.iter().filter_map(along)).collect();
    edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    let mut text = source.to_owned();
    edits.into_iter().for_each(|(span, new)| text.replace_range(span, &new));
    for (wide, narrow) in [("%lld", "%d"), ("%llu", "%u"), ("%ld", "%d"), ("%lu", "%u")] {
        text = text.replace(wide, narrow);
    }
    Some(Mutant {
        kind: Kind::Narrowed,
        span: 0..source.len(),
        new: text,
        line,
        change: "every 64-bit type narrowed to 32 bits".to_owned(),
    })
}

/// The `<` and `>` around types, as far as the tokens between them tell.
pub(super) fn brackets(tokens: &[Token]) -> HashSet<usize> {
    let mut brackets = HashSet::new();
    for open in (0..tokens.len()).filter(|&it| tokens[it].text == "<") {
        let (mut depth, mut round) = (0, 0);
        for (index, token) in tokens.iter().enumerate().skip(open) {
            match token.text {
                "<" => depth += 1,
                ">" | ">>" | ">>>" => depth -= token.text.len() as i32,
                "(" | "[" => round += 1,
                ")" | "]" if round > 0 => round -= 1,
                ";" if round > 0 => {}
                "," | "::" | "*" | "?" | "." | "'" => {}
                "&" if tokens.get(index + 1).is_some_and(|it| it.text != "&") => {}
                _ if token.is_alphanumeric() && !["and", "or"].contains(&token.text) => {}
                _ => break,
            }
            if depth <= 0 {
                brackets.extend([open, index]);
                break;
            }
        }
    }
    brackets
}

fn comparisons(tokens: &[Token], syntax: Syntax) -> Vec<Edit> {
    let brackets = if syntax == Syntax::Python { HashSet::new() } else { brackets(tokens) };
    let edit = |(index, token): (usize, &Token)| {
        let pairs =
            [("<", "<="), ("<=", "<"), (">", ">="), (">=", ">"), ("==", "!="), ("!=", "==")];
        let (_, new) =
            pairs.into_iter().find(|it| it.0 == token.text && !brackets.contains(&index))?;
        Some(replacing(Kind::Comparison, token, new))
    };
    tokens.iter().enumerate().filter_map(edit).collect()
}

fn off_by_one(tokens: &[Token], syntax: Syntax) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (index, token) in tokens.iter().enumerate().skip(1) {
        let (before, after) =
            (&tokens[index - 1], |count: usize| tokens.get(index + count).map_or("", |it| it.text));
        let follows_value = before.is_alphanumeric() || [")", "]"].contains(&before.text);
        match (token.text, syntax) {
            ("+" | "-", _) if follows_value && after(1) == "1" && before.text != "return" => {
                let span = before.end()..tokens[index + 1].end();
                edits.push(Edit { kind: Kind::OffByOne, span, new: String::new() });
            }
            ("..", Syntax::Rust) if !["]", ")", "}", ","].contains(&after(1)) => {
                edits.push(replacing(Kind::OffByOne, token, "..="));
            }
            ("..=", Syntax::Rust) => edits.push(replacing(Kind::OffByOne, token, "..")),
            ("range", Syntax::Python) if after(1) == "(" && after(3) == ")" => {
                let (span, end) = (token.start..tokens[index + 3].end(), after(2));
                for new in [format!("range({end} - 1)"), format!("range(1, {end})")] {
                    edits.push(Edit { kind: Kind::OffByOne, span: span.clone(), new });
                }
            }
            _ => {}
        }
    }
    edits
}

fn constants(tokens: &[Token]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (index, token) in tokens.iter().enumerate().skip(1) {
        // Neither a tuple's field, nor an exit status, which any test sees.
        let around =
            [index - 1, index + 1, index + 2].map(|it| tokens.get(it).map_or("", |it| it.text));
        let is_status =
            token.text == "0" && around == ["return", ";", "}"] && index + 3 == tokens.len();
        let value = integer(&token.text.replace(['_', '\''], ""))
            .filter(|_| around[0] != "." && !is_status);
        let others = match value {
            None => continue,
            Some(0) => vec![1],
            Some(value @ ..100) => vec![value - 1, value + 1],
            // An array's size, or a stand-in for infinity.
            Some(value) => vec![value / 2, value - 1],
        };
        edits.extend(others.into_iter().map(|new| replacing(Kind::Constant, token, new)));
    }
    edits
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn changes(source: &str, syntax: Syntax) -> Vec<String> {
        mutants(source, syntax).into_iter().map(|it| it.change.replace('`', "")).collect()
    }

    #[test]
    fn only_code_is_mutated() {
        let cpp =
            "#include <a>\nmap<int, set<T>> m; // a < 1\nf(\"1 < \\\" 2\", '<', a < b && c >= d);";
        assert_eq!(changes(cpp, Syntax::C), ["< made <=", ">= made >"]);
        let python = "'''1 < 2'''\nfor i in range(n): x = i // y # 3";
        let ranges = ["range(n) made range(n - 1)", "range(n) made range(1, n)"];
        assert_eq!(changes(python, Syntax::Python), ranges);
        let rust = "fn f<'a>(v: &'a Vec<(u8, u8)>) { for i in a..b { t.0 = 'x'; } }";
        assert_eq!(changes(rust, Syntax::Rust), [".. made ..="]);
    }

    #[test]
    fn a_narrowed_source_keeps_its_formats_in_step() {
        let source = "long long int a = 0LL; long double b; printf(\"%lld\", a);";
        assert_eq!(
            mutants(source, Syntax::C)[0].text(source),
            "int a = 0; long double b; printf(\"%d\", a);"
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_text_gives_mutants_that_differ(
            source in r#"(long|range|i64|[<>=()'"\\/*#.+ \n01é]){0,30}"#,
            syntax in prop::sample::select(&[Syntax::C, Syntax::Rust, Syntax::Python, Syntax::Java][..]),
        ) {
            prop_assert!(mutants(&source, syntax).iter().all(|mutant| mutant.text(&source) != source));
        }
    }
}
