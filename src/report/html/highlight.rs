//! A source in runs of one colour each.

use std::path::Path;

use serde::Serialize;

use super::{line, lines};
use crate::code::{TokenKind, tokens};
use crate::model::{Document, Syntax};
use crate::text::among;

/// By a run's kind. `report.js` has the same list.
const CLASSES: [&str; 5] = ["", "keyword", "literal", "number", "comment"];
const SHARED: &str = "break continue else for if return while";
const C: &str = "auto bool case catch char class const constexpr default delete do double enum extern false float \
    goto inline int long namespace new nullptr operator private protected public short signed sizeof static \
    struct switch template this throw true try typedef typename union unsigned using virtual void";
const JAVA: &str = "abstract async await boolean byte case catch char class const default defer do double enum export \
    extends false final finally float fun func function go implements import in instanceof int interface let long \
    namespace new null object override package private protected public range short static struct super switch \
    this throw throws true try type using val var void when";
const PYTHON: &str = "False None True and as assert async await case class def del do done elif elsif end esac except fi \
    finally from global import in is lambda my nonlocal not or pass raise sub then try unless with yield";
const RUST: &str = "Self as async await const dyn enum false fn impl in let loop match mod move mut pub ref self static \
    struct trait true type unsafe use where";

#[derive(Serialize)]
pub struct Source {
    pub name: String,
    text: String,
    /// Each is a length in characters, times 8, plus a kind.
    runs: Vec<usize>,
}

/// The syntax whose comments and quotes are nearest, and the keywords.
fn language(name: &str) -> Option<(Syntax, &'static str)> {
    let extension = Path::new(name).extension()?.to_str()?.to_lowercase();
    let known = [
        ("c cc cpp cxx c++ h hpp hh d", Syntax::C, C),
        ("java kt cs scala go js mjs ts php", Syntax::Java, JAVA),
        ("py py3 sh bash rb pl", Syntax::Python, PYTHON),
        ("rs", Syntax::Rust, RUST),
    ];
    known.into_iter().find(|it| among(it.0, &extension)).map(|it| (it.1, it.2))
}

impl Source {
    pub fn of(document: &Document) -> Self {
        let (text, mut runs) = (lines(&document.text), Vec::<usize>::new());
        let Some((syntax, keywords)) = language(&document.name) else {
            return Self { name: line(&document.name), runs: vec![text.chars().count() * 8], text };
        };
        for token in tokens(&text, syntax) {
            let kind = match token.kind {
                TokenKind::Word if among(SHARED, token.text) || among(keywords, token.text) => 1,
                TokenKind::Directive => 1,
                TokenKind::Literal => 2,
                TokenKind::Number => 3,
                TokenKind::Comment => 4,
                _ => 0,
            };
            let length = token.text.chars().count() * 8;
            match runs.last_mut() {
                Some(last) if *last % 8 == kind || token.kind == TokenKind::Space => {
                    *last += length
                }
                _ => runs.push(length + kind),
            }
        }
        Self { name: line(&document.name), text, runs }
    }

    /// Each line's pieces, with their classes.
    pub fn lines(&self) -> Vec<Vec<(&'static str, String)>> {
        let (mut characters, mut lines) = (self.text.chars(), Vec::new());
        let mut current = Vec::new();
        for run in &self.runs {
            let text = String::from_iter(characters.by_ref().take(run / 8));
            for (index, piece) in text.split('\n').enumerate() {
                lines.extend((index > 0).then(|| std::mem::take(&mut current)));
                current.extend((!piece.is_empty()).then(|| (CLASSES[run % 8], piece.to_owned())));
            }
        }
        lines.push(current);
        lines
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn colours_lose_no_text(text in r#"(if|[#"'/*\\ \n1a😀<]){0,40}"#, name in r"a\.(c|py|java|rs|txt)") {
            let source = Source::of(&Document { name, text: text.clone() });
            let shown = source.lines().into_iter().map(|it| String::from_iter(it.into_iter().map(|it| it.1)));
            prop_assert_eq!(Vec::from_iter(shown).join("\n"), lines(&text));
        }
    }
}
