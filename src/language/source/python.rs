//! What Python programs need: the right major version, and a package around relative imports.

use std::path::Path;

use super::{Form, Source, folder_of};
use crate::code::{has_relative_import, needs_python2, python_modules};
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
        let is_start = |name: &mut String| *name == self.main || *name == self.shown.0;
        let mut used: Vec<String> = self.sources.extract_if(.., is_start).collect();
        let mut next = 0;
        while let Some(user) = used.get(next) {
            next += 1;
            let modules = python_modules(&self.text_of(user));
            let is_imported = |name: &mut String| {
                let path = Path::new(name).with_extension("");
                let path = if path.ends_with("__init__") { path.parent() } else { Some(&*path) };
                path.is_some_and(|path| modules.iter().any(|it| path.ends_with(it)))
            };
            used.extend(self.sources.extract_if(.., is_imported));
        }
        used.sort();
        self.sources = used;
    }

    /// Whether it starts in a subfolder, and imports from the top as an IDE lets it.
    fn imports_from_top(&self) -> bool {
        let folder = folder_of(&self.main);
        let lies_in = |folder: &str, module: &str| {
            let path = format!("{folder}{module}");
            self.files.keys().any(|it| {
                it.strip_prefix(&path).is_some_and(|it| it == ".py" || it.starts_with('/'))
            })
        };
        let mut modules = self.sources.iter().flat_map(|it| python_modules(&self.text_of(it)));
        !folder.is_empty() && modules.any(|it| lies_in("", &it) && !lies_in(folder, &it))
    }

    /// A relative import works only in a module that was itself imported from a package.
    pub(super) fn start_as_package(&mut self) {
        let folder = folder_of(&self.main);
        let mut beside = self.sources.iter().filter(|it| folder_of(it) == folder);
        let is_relative =
            beside.any(|it| has_relative_import(&self.text_of(it))) || self.imports_from_top();
        let Some(module) = self.main.strip_suffix(".py").filter(|_| is_relative) else {
            return;
        };
        let quoted = |text: String| serde_json::Value::from(text).to_string();
        let launcher = format!(
            "import os, runpy, sys\nsys.path.insert(1, os.path.join(sys.path[0], {}))\n\
             sys.path.append(os.path.join(sys.path[0], '{PACKAGE}'))\n\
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
