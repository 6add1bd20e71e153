//! The problem's files that are built with a submission: a library, or a driver that calls it.

use std::path::Path;

use super::{Result, Setting, Source, SourceError, constants, plain_text, snapshot, stem_of};
use crate::code::{EntryPoint, imports_file, is_header};
use crate::language::Catalog;
use crate::model::{Include, Syntax};
use crate::store::Blob;

const DRIVER_NAMES: [&str; 3] = ["grader", "driver", "stub"];

impl Source {
    /// The language's own include, else one for its family, else the one for all others.
    fn include<'a>(&self, includes: &'a [Include], catalog: &Catalog) -> Option<&'a Include> {
        let naming = |language: &str| {
            includes.iter().find(|it| it.languages.iter().any(|it| catalog.means(it, language)))
        };
        let own = self.language().and_then(|it| naming(&it.name).or_else(|| naming(it.family())));
        own.or_else(|| includes.iter().find(|it| it.languages.is_empty()))
    }

    /// Returns the driver, if there is one.
    pub(super) fn add_includes(&mut self, setting: &Setting) -> Result<Option<String>> {
        let catalog = setting.catalog;
        let Some(include) = self.include(setting.includes, catalog) else { return Ok(None) };
        if self.is_lone && self.language().is_some() {
            let own = stem_of(&self.shown.1);
            let mut stem = include.submission_stem.clone().unwrap_or(own);
            // Were it replaced, nothing of the submission would be judged.
            while include.files.iter().any(|(name, _)| *name == self.lone_name(&stem)) {
                stem.push('_');
            }
            self.rename_lone(&stem);
        }
        let (own, mut added) = (self.sources.clone(), Vec::new());
        for (name, path) in &include.files {
            let is_source = self.language().is_some_and(|language| language.reads(name, catalog));
            let is_code = is_source || is_header(name);
            // A fault in the problem's files is not the contestant's.
            let read = |bytes: Vec<u8>| if is_code { plain_text(name, &bytes) } else { Ok(bytes) };
            let bytes = snapshot(path).and_then(read).map_err(|error| {
                SourceError::Unknown(format!("the problem's included file {name}: {error}"))
            })?;
            let file = constants::fill(&Blob::from_bytes(bytes), setting.constants)?;
            if !is_code {
                self.data.insert(name.clone(), file.clone());
            }
            let name = format!("{}{name}", self.folder);
            self.files.insert(name.clone(), file);
            if is_source {
                self.sources.retain(|other| *other != name);
                self.sources.push(name.clone());
                added.push(name);
            }
        }
        let own: Vec<String> = own.into_iter().filter(|name| !added.contains(name)).collect();
        Ok(self.driver(&added, &own))
    }

    fn driver(&self, added: &[String], own: &[String]) -> Option<String> {
        let entry = self.language()?.entry_point();
        let imports =
            |from: &str, to: &str| imports_file(&self.text_of(from), self.syntax(), Path::new(to));
        let is_called =
            |name: &str, stems: &[&str]| stems.contains(&&*stem_of(name).to_lowercase());
        let is_library = |name: &str| own.iter().any(|it| imports(it, name));
        let is_marked = matches!(entry, EntryPoint::MarkedMain(_));
        let may_start = |name: &str| !is_marked || entry.has_main_in(&self.text_of(name));
        let rules: [&dyn Fn(&str) -> bool; 5] = [
            &|name| is_called(name, &["__main__"]),
            &|name| is_called(name, &["main"]) && may_start(name),
            &|name| may_start(name) && own.iter().any(|it| imports(name, it)),
            &|name| is_called(name, &DRIVER_NAMES) && !is_library(name) && may_start(name),
            &|name| is_marked && may_start(name) && !own.iter().any(|it| may_start(it)),
        ];
        let at_top = |name: &&String| !name[self.folder.len()..].contains('/');
        rules.iter().find_map(|rule| added.iter().filter(at_top).find(|name| rule(name))).cloned()
    }

    /// With the extension under which other files can import it.
    fn lone_name(&self, stem: &str) -> String {
        let usual = self.language().and_then(|language| language.extensions().first());
        let extension = match (self.syntax(), usual) {
            (Some(Syntax::Python), _) => "py",
            (Some(Syntax::C), Some(usual)) => usual,
            _ => self.main.rsplit('.').next().unwrap_or_default(),
        };
        format!("{stem}.{extension}")
    }

    pub(super) fn rename_lone(&mut self, stem: &str) {
        let (old, new) = (self.main.clone(), format!("{}{}", self.folder, self.lone_name(stem)));
        self.rename(&old, &new);
    }
}
