//! A piece of code, looked for whatever its spacing, and not in comments or strings.

use super::lexer::{TokenKind, tokens};
use crate::model::Syntax;

/// Each token of code with its offset.
fn code_of(source: &str, syntax: Syntax) -> Vec<(usize, &str)> {
    let mut code = Vec::new();
    for token in tokens(source, syntax) {
        if token.kind == TokenKind::Directive {
            code.push((token.start, "#"));
            let inside = tokens(&token.text[1..], syntax).filter(|it| it.is_code());
            code.extend(inside.map(|it| (token.start, it.text)));
        } else if token.is_code() {
            code.push((token.start, token.text));
        }
    }
    code
}

/// The first line of `source` in which `phrase` starts.
pub fn line_with<'a>(source: &'a str, phrase: &str, syntax: Syntax) -> Option<&'a str> {
    let (code, wanted) = (code_of(source, syntax), code_of(phrase, syntax));
    let is_phrase =
        |run: &&[(usize, &str)]| run.iter().map(|it| it.1).eq(wanted.iter().map(|it| it.1));
    let start = code.windows(wanted.len().max(1)).find(is_phrase)?[0].0;
    source[source[..start].rfind('\n').map_or(0, |at| at + 1)..].lines().next()
}
