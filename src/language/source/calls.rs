//! A program whose functions are called by something else.

use super::Source;
use crate::code::{TokenKind, tokens};
use crate::model::Syntax;
use crate::store::Blob;

const CALLER: &str = include_str!("caller.py");

impl Source {
    /// Makes a Python program start in a script that evaluates its input in the author's main file.
    pub(super) fn start_in_caller(&mut self) {
        let included = self.provided.iter().filter(|it| **it != self.main);
        let names = Vec::from_iter(included.chain([&self.main]).cloned());
        let script = format!("{CALLER}\n\nanswer({})\n", serde_json::Value::from(names));
        self.main = "__call__.py".to_owned();
        self.files.insert(self.main.clone(), Blob::from_bytes(script));
    }

    /// Renames a `main` that the author tried their functions with, where the problem brings its own.
    pub(super) fn set_own_main_aside(&mut self) {
        let Some(entry) = self.language().cloned() else { return };
        let has_main = |name: &&String| entry.entry_point().has_main_in(&self.text_of(name));
        if !self.provided.iter().any(|it| has_main(&it)) {
            return;
        }
        let own = self.sources.iter().filter(|it| !self.provided.contains(it)).filter(has_main);
        for (index, name) in Vec::from_iter(own.cloned()).into_iter().enumerate() {
            let Ok(bytes) = self.files[&name].head(super::MOST_BYTES) else { continue };
            // One character for each byte, so that a source in any code page keeps its bytes.
            let text = String::from_iter(bytes.into_iter().map(char::from));
            let renamed = tokens(&text, Syntax::C).map(|it| match (it.kind, it.text) {
                (TokenKind::Word, "main") => format!("own_main_{index}"),
                _ => it.text.to_owned(),
            });
            // Only `main` may end without a `return`.
            let start = "#pragma GCC diagnostic ignored \"-Wreturn-type\"\n#line 1\n".to_owned();
            let text = String::from_iter([start].into_iter().chain(renamed));
            self.files
                .insert(name, Blob::from_bytes(Vec::from_iter(text.chars().map(|it| it as u8))));
        }
    }
}
