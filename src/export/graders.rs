//! The files that are built with every submission.

use super::draft::{Aspect, Material, Package, Result};
use super::sources::{read_filled, whole};
use crate::code::is_header;
use crate::model::Include;
use crate::store::Blob;

/// What a submission is called beside a grader, where nothing else is said.
const USUAL_STEMS: [&str; 2] = ["solution", "submission"];

pub struct Grader<'a> {
    /// `None` serves all others.
    pub language: Option<&'a str>,
    pub include: &'a Include,
    pub files: Vec<File>,
}

/// With its name.
type File = (String, Blob);

impl Grader<'_> {
    /// Its one source, and its headers. `None` if it has more than those.
    pub fn split(&self) -> Option<(&File, Vec<&File>)> {
        let (headers, sources): (Vec<_>, Vec<_>) =
            self.files.iter().partition(|it| is_header(&it.0) || it.0.ends_with("lib.pas"));
        let is_flat = self.files.iter().all(|it| !it.0.contains('/'));
        (is_flat && sources.len() == 1 && self.language.is_some()).then(|| (sources[0], headers))
    }

    /// The name by which it takes the submission in, unless it is only linked with it.
    pub fn imported_stem(&self) -> Option<&str> {
        let stem = self.include.submission_stem.as_deref()?;
        let is_linked = matches!(self.language, Some("c" | "cpp"));
        let mention = if is_linked { format!("\"{stem}.c") } else { stem.to_owned() };
        self.files.iter().any(|it| whole(&it.1).contains(&mention)).then_some(stem)
    }

    pub fn own_stem(&self) -> Option<&str> {
        self.imported_stem().filter(|it| !USUAL_STEMS.contains(it))
    }
}

pub fn graders<'a>(material: &Material<'a>) -> Result<Vec<Grader<'a>>> {
    let mut graders = Vec::new();
    for include in &material.problem.includes {
        let read = |(name, path): &(String, std::path::PathBuf)| {
            Ok((name.clone(), read_filled(material, path)?))
        };
        let files = include.files.iter().map(read).collect::<Result<Vec<_>>>()?;
        // PyPy takes Python's.
        let is_implied =
            |it: &str| it == "pypy" && include.languages.iter().any(|it| it == "python");
        let named = include.languages.iter().map(String::as_str).filter(|it| !is_implied(it));
        let languages = named.map(Some).chain(include.languages.is_empty().then_some(None));
        graders.extend(languages.map(|language| Grader {
            language,
            include,
            files: files.clone(),
        }));
    }
    Ok(graders)
}

/// As `include/LANGUAGE/`, where `code` gives the target's name for a language.
pub fn write_folders(graders: &[Grader], code: fn(&str) -> &str, package: &mut Package) {
    for grader in graders {
        let folder = grader.language.map_or("default", code);
        for (name, file) in &grader.files {
            package.files.add(format!("include/{folder}/{name}"), file.clone());
        }
        report_prelude(grader, package);
    }
}

pub fn report_prelude(grader: &Grader, package: &mut Package) {
    if !grader.include.prelude.is_empty() {
        let message =
            "a submission would have to include the grader's header itself, and may have no `main`";
        package.lose(Aspect::Languages, message);
    }
}
