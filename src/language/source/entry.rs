//! Where a program starts, and which of its files go to the compiler.

use std::collections::HashSet;
use std::path::Path;

use super::companions::resolve;
use super::{Result, Source, file_name, folder_of, stem_of, unfit};
use crate::code::{Inclusion, imported_files, kotlin_main_class, narrow_down};
use crate::language::Language;
use crate::model::Syntax;
use crate::text::is_draft;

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
        if self.is_lone && [&self.shown.1, &stem_of(&self.shown.1)].contains(&&file_name(Path::new(entry))) {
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

    /// Narrows the sources down, by name and then by content, until one is left.
    pub(super) fn entry_among(&self, sources: &[String], language: &Language, folder: &str) -> Result<String> {
        let imports = |name: &String| imported_files(&self.text_of(name), self.syntax());
        let imported: Vec<String> = sources.iter().flat_map(imports).collect();
        let preferences: [&dyn Fn(_) -> bool; 8] = [
            &|name| language.entry_point().has_main_in(&self.text_of(name)),
            &|name| stem_of(name).eq_ignore_ascii_case("__main__"),
            &|name| stem_of(name).eq_ignore_ascii_case("main"),
            &|name| stem_of(name).eq_ignore_ascii_case(folder),
            &|name| !is_draft(&stem_of(name)),
            &|name| !imported.iter().any(|it| it == name),
            &|name| language.entry_point().is_marked_in(&self.text_of(name)),
            &|name| !name.contains('/'),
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
