//! Tests that are declared by a macro or a call: GoogleTest's, Catch2's and those of Node's runner.

use crate::code::{Token, TokenKind, tokens};
use crate::model::{Filter, Syntax, TestFunction};

/// `None` for one whose text is only known when the tests run.
fn unquoted(literal: &str) -> Option<String> {
    let quote = literal.chars().next().filter(|it| ['"', '\''].contains(it))?;
    let text = literal[1..].strip_suffix(quote)?.replace(&format!("\\{quote}"), &quote.to_string());
    (!text.contains('\\')).then_some(text)
}

pub fn called_tests(file: &str, source: &str) -> Vec<TestFunction> {
    let is_script = [".js", ".mjs", ".cjs"].iter().any(|it| file.ends_with(it));
    if is_script && !source.contains("node:test") {
        return Vec::new();
    }
    let is_read = |it: &Token| it.is_code() || it.kind == TokenKind::Literal;
    let mut words = vec![";"];
    words.extend(tokens(source, Syntax::C).filter(is_read).map(|it| it.text));
    let at = |start: usize| {
        let (filter, class, name) = match (is_script, &words[start..]) {
            (_, [".", ..]) => return None,
            (true, [_, "test" | "it", "(", name, ",", ..]) => (Filter::Node, None, unquoted(name)?),
            (
                false,
                [_, "TEST" | "TEST_F" | "TEST_P" | "TYPED_TEST", "(", suite, ",", name, ")", ..],
            ) => {
                let is_on = [suite, name].iter().all(|it| !it.starts_with("DISABLED_"));
                (Filter::GoogleTest, Some(suite.to_string()), is_on.then(|| name.to_string())?)
            }
            (
                false,
                [_, "TEST_CASE", "(", name, ..] | [_, "TEST_CASE_METHOD", "(", _, ",", name, ..],
            ) => (Filter::Catch, None, unquoted(name)?),
            (false, [_, "SCENARIO", "(", name, ..]) => {
                (Filter::Catch, None, format!("Scenario: {}", unquoted(name)?))
            }
            _ => return None,
        };
        // doctest has Catch2's macros, but not its command line.
        let filter = if source.contains("doctest") { Filter::None } else { filter };
        Some(TestFunction { file: file.to_owned(), classes: Vec::from_iter(class), name, filter })
    };
    (0..words.len()).filter_map(at).collect()
}
