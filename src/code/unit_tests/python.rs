//! pytest's and `unittest`'s functions.

use super::{TestClass, TestMethod};
use crate::code::{TokenKind, tokens};
use crate::model::Syntax;

/// Each logical line's indentation, and its tokens of code.
fn statements(source: &str) -> Vec<(usize, Vec<&str>)> {
    let (mut lines, mut depth, mut indent) = (Vec::<(usize, Vec<&str>)>::new(), 0_usize, Some(0));
    for token in tokens(source, Syntax::Python).filter(|it| it.kind != TokenKind::Comment) {
        if token.kind == TokenKind::Space {
            let is_joined = lines.last().is_some_and(|it| it.1.last() == Some(&"\\"));
            if let Some((_, last)) =
                token.text.rsplit_once('\n').filter(|_| depth == 0 && !is_joined)
            {
                indent = Some(last.len());
            }
            continue;
        }
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        lines.extend(indent.take().map(|it| (it, Vec::new())));
        lines.last_mut().into_iter().for_each(|it| it.1.push(token.text));
    }
    lines
}

/// The top of the file comes first.
pub fn python_classes(source: &str) -> Vec<TestClass> {
    let mut classes = vec![TestClass::default()];
    // Each one's indentation, and its place among the classes unless it is a function or lies in one.
    let mut open: Vec<(usize, Option<usize>)> = Vec::new();
    let mut decorators: Vec<&str> = Vec::new();
    for (indent, words) in statements(source) {
        open.retain(|it| it.0 < indent);
        let around = open.last().map_or(Some(0), |it| it.1);
        let is_disabled = decorators.contains(&"skip");
        match words.strip_prefix(&["async"]).unwrap_or(&words) {
            ["@", rest @ ..] => {
                decorators.extend(rest.iter().take_while(|it| **it != "(").last());
                continue;
            }
            ["class", name, rest @ ..] => {
                open.push((indent, around.map(|_| classes.len())));
                if let Some(around) = around {
                    let pairs = rest.windows(2).take_while(|it| it[0] != ":");
                    classes.push(TestClass {
                        path: [classes[around].path.clone(), vec![name.to_string()]].concat(),
                        bases: pairs
                            .filter(|it| [",", ")"].contains(&it[1]))
                            .map(|it| it[0].to_owned())
                            .collect(),
                        is_disabled: is_disabled || classes[around].is_disabled,
                        ..TestClass::default()
                    });
                }
            }
            ["def", name, ..] => {
                open.push((indent, None));
                if let Some(around) =
                    around.filter(|_| name.starts_with("test") && !decorators.contains(&"fixture"))
                {
                    classes[around].tests.retain(|it| it.name != *name);
                    classes[around].tests.push(TestMethod { name: name.to_string(), is_disabled });
                }
            }
            ["__test__", "=", "False"] => {
                around.into_iter().for_each(|it| classes[it].is_abstract = true)
            }
            _ => {}
        }
        decorators.clear();
    }
    classes
}
