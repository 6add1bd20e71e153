//! The judge's languages, as far as a loader needs to know them.

use std::path::{Path, PathBuf};

use super::package::{Kind, Package};
use super::walk::{is_build_folder, walk};
use crate::language::Catalog;
use crate::model::{Code, Program};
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

    pub fn of(&self, package: &mut Package, program: &Program) -> Option<String> {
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

    /// Whether a solution can be judged. One that can't gets a warning.
    pub fn admits(&self, package: &mut Package, solution: &Program) -> bool {
        let runs = self.can_run(package, solution);
        if !runs {
            let message = "this submission is left out, since its language is unknown; to judge \
               it, define the language in judge.toml";
            package.warn(Code::UnknownLanguage, &solution.path, message);
        }
        runs
    }
}
