//! The format's language codes as the judge's languages, and the files included by language.

use super::metadata::Version;
use crate::format::languages::Languages;
use crate::format::package::{Entry, Kind, Package};
use crate::format::values::quoted;
use crate::format::walk::{is_build_folder, walk};
use crate::format::yaml::Node;
use crate::model::{Code, Include, Level};

impl Languages {
    /// Every language of ours that a code covers.
    fn covered(&self, code: &str) -> Vec<String> {
        match self.named(code) {
            Some(name) if name == "python" => vec![name, "pypy".to_owned()],
            name => name.into_iter().collect(),
        }
    }

    /// What `languages` in problem.yaml allows, if not all.
    pub fn allowed(&self, package: &mut Package, node: &Node) -> Option<Vec<String>> {
        let mut names = Vec::new();
        for code in node.words(package) {
            if code.eq_ignore_ascii_case("all") {
                return None;
            }
            let covered = self.covered(&code);
            if covered.is_empty() {
                let message =
                    format!("{} can't be judged until judge.toml defines it", quoted(&code));
                node.report(package, Level::Note, Code::UnknownLanguage, &message);
                names.push(code);
            }
            names.extend(covered);
        }
        Some(names)
    }

    pub fn includes(
        &self,
        package: &mut Package,
        entries: &[Entry],
        version: Version,
    ) -> Vec<Include> {
        let top = package.named(entries, "include", Kind::Folder);
        let mut includes: Vec<Include> = Vec::new();
        // A language's own folder sorts before those of its variants, and so wins.
        for entry in top.map(|top| package.list(&top)).unwrap_or_default() {
            if !version.admits(package, &entry) {
                continue;
            }
            let languages = self.covered(&entry.name);
            if package.kind(&entry) != Some(Kind::Folder) {
                let message =
                    "this is not included; move it into include/default or a language's folder";
                package.warn(Code::UnusedFile, &entry.path, message);
            } else if languages.is_empty() && !entry.is_named("default") {
                let message = "these files are not used, since judge.toml defines no such language";
                package.warn(Code::UnknownLanguage, &entry.path, message);
            } else if includes.iter().all(|it| it.languages != languages) {
                let found = walk(package, &entry.path, is_build_folder);
                let files = (found.into_iter())
                    .filter(|it| version.admits_below(package, it) && it.kind == Kind::File)
                    .map(|it| (it.prefix + &it.entry.name, it.entry.path))
                    .collect();
                includes.push(Include { languages, files, ..Include::default() });
            }
        }
        includes
    }
}
