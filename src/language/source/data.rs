//! A program's own data files, which it finds in its working folder.

use std::collections::HashMap;
use std::path::Path;

use super::companions::resolve;
use super::{MOST_BYTES, MOST_FILES, Result, Source, folder_of, snapshot};
use crate::code::{
    DataNames, is_header, is_named_as_test, java_package, path_parts, shared_ending,
};
use crate::language::Catalog;
use crate::model::Syntax;
use crate::store::{Blob, Files, is_in_the_way};

impl Source {
    fn is_code(&self, name: &str) -> bool {
        is_header(name)
            || name == self.main
            || self.sources.iter().any(|it| it == name)
            || self.language().is_some_and(|it| it.claims(name))
    }

    fn data_names(&self) -> DataNames {
        let mut names = DataNames::default();
        // These are long, and open only the files that they are given.
        let is_library = |name: &str| {
            name != self.main
                && matches!(path_parts(name).next_back(), Some("judge.rs" | "testlib.h"))
        };
        let code = self.files.keys().filter(|it| self.is_code(it) && !is_library(it));
        code.for_each(|it| names.read(&self.text_of(it)));
        names
    }

    /// Adds the files that a lone program of the jury's names, and that lie beside it in `home`.
    /// No solver gets this, since it could name an answer.
    pub(super) fn add_neighbours(
        &mut self,
        folder: &Path,
        home: &Path,
        catalog: &Catalog,
    ) -> Result<()> {
        for path in self.data_names().paths {
            let Some(name) = plain_path(&path) else { continue };
            let path = folder.join(&name);
            let place = format!("{}{name}", self.folder);
            if name.contains('.')
                && path.is_file()
                && !is_named_as_test(&name)
                && catalog.of_file(&name).is_none()
                && let Ok(real) = path.canonicalize()
                && real.starts_with(home)
                && is_free(&self.files, &place)
            {
                self.files.insert(place, Blob::from_bytes(snapshot(&real)?));
            }
        }
        Ok(())
    }

    /// The jury's program gets all its files that are not code, and a solver those that it may
    /// open. Each is also put where the program's text looks for it, since its author may have
    /// started it in any folder, on a disk that ignores letter case.
    pub(super) fn gather_data(&mut self, is_jury: bool) {
        if self.files.keys().all(|it| self.is_code(it)) {
            return;
        }
        let names = self.data_names();
        let is_opened = |name: &str| is_jury || (names.may_open(name) && !is_named_as_test(name));
        let own: Vec<(&String, &Blob)> =
            self.files.iter().filter(|(name, _)| !self.is_code(name) && is_opened(name)).collect();
        let mut by_part: HashMap<String, Vec<(&str, &str, &Blob)>> = HashMap::new();
        let mut places = Vec::new();
        for &(name, file) in &own {
            let mut end = 0;
            for part in name.split('/') {
                end += part.len();
                let (start, rest) = name.split_at(end);
                by_part.entry(part.to_lowercase()).or_default().push((start, rest, file));
                end += 1;
            }
            places.push((name.strip_prefix(&self.folder).unwrap_or(name).to_owned(), file));
        }
        let beside_main =
            |name: &String| Some(name.strip_prefix(folder_of(&self.main))?.to_owned());
        places.extend(own.iter().filter_map(|&(name, file)| Some((beside_main(name)?, file))));
        for path in names.paths.iter().filter_map(|it| plain_path(it)) {
            let last = path_parts(&path).next_back().unwrap_or_default().to_lowercase();
            let mut meant = by_part.get(&last).cloned().unwrap_or_default();
            meant.sort_by_key(|it| std::cmp::Reverse(shared_ending(&path, it.0)));
            let room = (4 * MOST_FILES).saturating_sub(places.len());
            places.extend(
                meant.iter().take(room).map(|&(_, rest, file)| (path.clone() + rest, file)),
            );
        }
        let (mut data, mut room) = (Files::new(), MOST_BYTES);
        for (place, file) in places {
            if file.len() <= room && is_free(&data, &place) {
                room -= file.len();
                data.insert(place, file.clone());
            }
        }
        self.data = data;
        self.add_java_resources();
    }

    /// `getResource` looks beside the classes, where an IDE copies them from a source folder.
    fn add_java_resources(&mut self) {
        let loads = |name: &String| self.text_of(name).contains("getResource");
        if self.syntax() != Some(Syntax::Java) || !self.sources.iter().any(loads) {
            return;
        }
        let packages: Vec<String> =
            self.sources.iter().map(|it| java_folder(&self.text_of(it))).collect();
        for (name, file) in &self.data {
            for folder in ["", &packages[0]] {
                let place = format!("classes/{folder}{name}");
                if is_free(&self.files, &place) {
                    self.files.insert(place, file.clone());
                }
            }
        }
    }
}

pub fn java_folder(source: &str) -> String {
    java_package(source).split('.').filter(|it| !it.is_empty()).flat_map(|it| [it, "/"]).collect()
}

fn is_free(files: &Files, place: &str) -> bool {
    !files.keys().any(|it| is_in_the_way(it, place))
}

/// `None` if no file inside a folder can have this path.
fn plain_path(written: &str) -> Option<String> {
    let path = resolve(Path::new(""), written)?.into_os_string().into_string().ok()?;
    (!path.is_empty() && !path.contains('\0')).then_some(path)
}
