//! The format's language codes as the judge's languages, and the files included by language.

use std::path::{Path, PathBuf};

use super::metadata::Version;
use super::values::quoted;
use crate::format::package::{Entry, Kind, Package};
use crate::format::walk::{is_build_folder, walk};
use crate::format::yaml::Node;
use crate::language::Catalog;
use crate::model::{Code, Include, Level, Program};
use crate::text::file_name;

/// Codes for a language with a library, and the code of the language alone.
const VARIANTS: [(&str, &str); 4] =
    [("cgmp", "c"), ("cppgmp", "cpp"), ("javaalgs4", "java"), ("python3numpy", "python3")];
/// Quickest first.
const COMPILED: [&str; 6] = ["cpp", "c", "rust", "go", "java", "kotlin"];

/// `None` if the set's languages are at fault, which the commands that build report.
pub struct Languages(Option<Catalog>);

fn plain(code: &str) -> &str {
    VARIANTS.iter().find(|it| it.0 == code).map_or(code, |it| it.1)
}

/// A file itself, or those below a folder.
pub fn files_of(package: &mut Package, path: &Path) -> Vec<(String, PathBuf)> {
    if !path.is_dir() {
        let name = file_name(path);
        return vec![(name.into_owned(), path.to_owned())];
    }
    let files = walk(package, path, is_build_folder).into_iter().filter(|it| it.kind == Kind::File);
    files.map(|it| (it.prefix + &it.entry.name, it.entry.path)).collect()
}

impl Languages {
    pub fn new(package: &Package) -> Self {
        Self(Catalog::new(&package.languages).ok())
    }

    /// Our name for a code.
    pub fn named(&self, code: &str) -> Option<String> {
        let catalog = self.0.as_ref()?;
        Some(catalog.named(code).or_else(|_| catalog.named(plain(code))).ok()?.name.clone())
    }

    /// Every language of ours that a code covers.
    fn covered(&self, code: &str) -> Vec<String> {
        match self.named(code) {
            Some(name) if name == "python" => vec![name, "pypy".to_owned()],
            name => name.into_iter().collect(),
        }
    }

    fn of(&self, package: &mut Package, program: &Program) -> Option<String> {
        let by_extension =
            |(name, _): (String, _)| Some(self.0.as_ref()?.of_file(&name)?.name.clone());
        match &program.language {
            Some(code) => self.named(code),
            None => files_of(package, &program.path).into_iter().find_map(by_extension),
        }
    }

    pub fn can_run(&self, package: &mut Package, program: &Program) -> bool {
        let path = &program.path;
        let runs_itself = match path.is_dir() {
            true => path.join("build").is_file() || path.join("run").is_file(),
            false => path.extension().is_none(),
        };
        (runs_itself && program.language.is_none()) || self.of(package, program).is_some()
    }

    /// Lower for a program that is likely to be quicker.
    pub fn slowness(&self, package: &mut Package, program: &Program) -> usize {
        let language = self.of(package, program);
        COMPILED.iter().position(|it| Some(*it) == language.as_deref()).unwrap_or(COMPILED.len())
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
                includes.push(Include { languages, files, submission_stem: None });
            }
        }
        includes
    }
}
