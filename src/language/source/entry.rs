//! Where a program starts, and which of its files go to the compiler.

use std::collections::HashSet;
use std::path::Path;

use super::companions::resolve;
use super::{Result, Source, file_name, folder_of, stem_of, unfit};
use crate::code::{Inclusion, Mentions, imported_files, kotlin_main_class, narrow_down};
use crate::language::Language;
use crate::model::Syntax;
use crate::text::is_draft;

fn ocaml_module(file: &str) -> String {
    let mut name = stem_of(file);
    name.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    name
}

impl Source {
    /// `driver` outranks `entry`, the file or class that was named, which outranks a guess.
    pub(super) fn settle_entry(
        &mut self,
        driver: Option<String>,
        entry: Option<&str>,
        program: &str,
    ) -> Result<()> {
        let Some(language) = self.language().cloned() else { return Ok(()) };
        let takes_class = language.spec.run.as_ref().is_some_and(|run| run.uses("class"));
        let is_named = driver.is_some() || entry.is_some();
        if self.syntax() == Some(Syntax::C) {
            self.drop_included_sources();
        }
        match (driver, entry) {
            (Some(driver), _) => self.main = driver,
            (None, Some(entry)) => match self.source_called(entry) {
                Some(main) if !takes_class || language.claims(entry) => self.main = main,
                _ if takes_class || language.runs_jar() => {
                    self.class = Some(entry.to_owned());
                    if self.is_lone && language.runs_jar() {
                        // Kotlin names the class after the file.
                        self.rename_lone(&stem_of(&self.shown.1));
                    }
                    return Ok(());
                }
                _ => return unfit(format!("the entry point {entry} is not among its sources")),
            },
            (None, None) if self.is_lone => {}
            (None, None) => self.main = self.entry_among(&self.sources, &language, program)?,
        }
        if !self.is_lone {
            self.shown = (self.main.clone(), file_name(Path::new(&self.main)));
        }
        let text = self.text_of(&self.main);
        if takes_class && is_named {
            let stem = stem_of(&self.main);
            self.class = text.contains(&format!("class {stem}")).then_some(stem);
        } else if language.runs_jar() && self.sources.len() > 1 {
            self.class = kotlin_main_class(Path::new(&self.main), &text);
        }
        Ok(())
    }

    pub(super) fn source_called(&self, entry: &str) -> Option<String> {
        if self.is_lone
            && [&self.shown.1, &stem_of(&self.shown.1)].contains(&&file_name(Path::new(entry)))
        {
            return Some(self.main.clone());
        }
        let wanted = resolve(Path::new(&self.folder), entry)?;
        let is_it = |name: &&String| {
            Path::new(name) == wanted || Path::new(name).with_extension("") == wanted
        };
        self.sources.iter().find(is_it).cloned()
    }

    /// A source that another one `#include`s would be defined twice.
    fn drop_included_sources(&mut self) {
        let mut included: HashSet<String> = HashSet::new();
        for name in &self.sources {
            let text = self.text_of(name);
            let others = Inclusion::all(&text).filter_map(|it| self.included(name, it));
            included.extend(others.filter(|other| *other != name).cloned());
        }
        if self.sources.iter().any(|name| !included.contains(name)) {
            self.sources.retain(|name| !included.contains(name));
        }
    }

    /// Go is given the files of one folder, and finds other packages through `go.mod`.
    pub(super) fn keep_to_go_package(&mut self) {
        if self.language().is_some_and(|it| it.name == "go") && self.sources.contains(&self.main) {
            self.sources.retain(|name| folder_of(name) == folder_of(&self.main));
        }
    }

    /// OCaml's compiler wants each module after those that it names, and after its interface.
    pub(super) fn order_ocaml_modules(&mut self) {
        if self.language().is_none_or(|it| it.name != "ocaml") {
            return;
        }
        let describe = |name: String| {
            (Mentions::of_classes(&self.text_of(&name)).names, ocaml_module(&name), name)
        };
        let mut left = Vec::from_iter(self.sources.iter().cloned().map(describe));
        left.sort_by_key(|(.., name)| (!name.ends_with(".mli"), *name == self.main));
        self.sources.clear();
        while !left.is_empty() {
            let is_ready = |(names, own, _): &(HashSet<_>, _, _)| {
                left.iter().all(|(_, other, _)| other == own || !names.contains(other))
            };
            let next = left.iter().position(is_ready).unwrap_or(0);
            self.sources.push(left.remove(next).2);
        }
    }

    /// Narrows the sources down, by name and then by content, until one is left.
    pub(super) fn entry_among(
        &self,
        sources: &[String],
        language: &Language,
        folder: &str,
    ) -> Result<String> {
        let imports = |name: &String| imported_files(&self.text_of(name), self.syntax());
        let imported: Vec<String> = sources.iter().flat_map(imports).collect();
        let is_module = |name: &str| {
            let (stem, text) = (stem_of(name).to_lowercase(), |it: &String| self.text_of(it));
            let mut others = sources.iter().filter(|it| *it != name && self.syntax().is_none());
            others.any(|it| Mentions::in_any_case(&text(it)).names.contains(&stem))
        };
        let preferences: [&dyn Fn(_) -> bool; 9] = [
            &|name| language.entry_point().has_main_in(&self.text_of(name)),
            &|name| stem_of(name).eq_ignore_ascii_case("__main__"),
            &|name| stem_of(name).eq_ignore_ascii_case("main"),
            &|name| stem_of(name).eq_ignore_ascii_case(folder),
            &|name| !is_draft(&stem_of(name)),
            &|name| !imported.iter().any(|it| Path::new(name).ends_with(it)),
            &|name| language.entry_point().is_marked_in(&self.text_of(name)),
            &|name| !name.contains('/'),
            &|name| !is_module(name),
        ];
        let left = narrow_down(sources.iter().map(String::as_str).collect(), &preferences);
        let commands = [&language.spec.build, &language.spec.run];
        match left[..] {
            [] => unfit(format!("the folder holds no {} source", language.name)),
            [main] => Ok(main.to_owned()),
            [first, second, ..] if commands.into_iter().flatten().any(|it| it.uses("main")) => {
                unfit(format!(
                    "the program could start in {first} or in {second}; call the right one main"
                ))
            }
            _ => Ok(String::new()),
        }
    }
}
