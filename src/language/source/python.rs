//! What Python programs need: the right major version, and a package around relative imports.

use std::collections::HashSet;
use std::path::Path;

use super::{Form, Source, file_name, stem_of};
use crate::code::{has_relative_import, needs_python2, words_beside_import};
use crate::language::{Catalog, binary};
use crate::store::Blob;

const PACKAGE: &str = "__program__";

impl Source {
    /// Goes by the `#!` lines. Old problems name no version, so theirs is told from the code.
    pub(super) fn choose_python(&mut self, is_jurys: bool, catalog: &Catalog) {
        if self.language().is_none_or(|language| language.name != "python") {
            return;
        }
        let texts: Vec<String> = self.sources.iter().map(|name| self.text_of(name)).collect();
        let lines = texts.iter().filter_map(|text| binary::interpreter(text.as_bytes()));
        let mut stated = lines.filter(|(program, _)| program != "python");
        let mut language = stated.find_map(|(program, _)| catalog.of_interpreter(&program));
        if language.is_none() && is_jurys && !self.main.ends_with(".py3") {
            self.seems_python2 = texts.iter().any(|text| needs_python2(text));
            language = catalog.named("python2").ok().filter(|_| self.seems_python2);
        }
        if let Some(language) = language.filter(|it| it.spec.syntax == self.syntax()) {
            self.form = Form::Language(language.clone());
        }
    }

    /// Only what the program can reach must be well-formed: a folder may hold a broken draft.
    pub(super) fn drop_unused_modules(&mut self) {
        let texts: Vec<String> = self.sources.iter().map(|name| self.text_of(name)).collect();
        let words: HashSet<&str> = texts.iter().flat_map(|it| words_beside_import(it)).collect();
        self.sources.retain(|name| {
            *name == self.main || *name == self.shown.0 || words.contains(&*stem_of(name))
        });
    }

    /// A relative import works only in a module that was itself imported from a package.
    pub(super) fn start_as_package(&mut self) {
        let folder = self.main.strip_suffix(&file_name(Path::new(&self.main))).unwrap_or_default();
        let is_beside =
            |name: &&String| name.strip_prefix(folder).is_some_and(|it| !it.contains('/'));
        let is_relative =
            self.sources.iter().filter(is_beside).any(|it| has_relative_import(&self.text_of(it)));
        let Some(module) = self.main.strip_suffix(".py").filter(|_| is_relative) else {
            return;
        };
        let quoted = |text: String| serde_json::Value::from(text).to_string();
        let launcher = format!(
            "import os, runpy, sys\nsys.path.insert(1, os.path.join(sys.path[0], {}))\n\
             runpy.run_module({}, run_name='__main__', alter_sys=True)\n",
            quoted(format!("{PACKAGE}/{folder}")),
            quoted(format!("{PACKAGE}.{}", module.replace('/', "."))),
        );
        let inside = |name: &String| format!("{PACKAGE}/{name}");
        self.files = self.files.iter().map(|(name, file)| (inside(name), file.clone())).collect();
        self.files.entry(format!("{PACKAGE}/__init__.py")).or_insert_with(Blob::empty);
        self.sources = self.sources.iter().map(inside).collect();
        self.main = "__start__.py".to_owned();
        self.files.insert(self.main.clone(), Blob::from_bytes(launcher));
    }
}
