//! Resources that are built with a submission, or lie beside it when it runs.

use std::collections::BTreeMap;
use std::path::PathBuf;

use roxmltree::Node;

use super::manifest::Manifest;
use super::sources::languages_of_mask;
use super::xml::{attribute, below};
use crate::model::{Code, Include, Level, Problem};

type Files = Vec<(String, PathBuf)>;

/// Loads the includes, and gives the files for a running solver's folder.
pub fn load(manifest: &mut Manifest, top: Node, problem: &mut Problem) -> Files {
    let mut by_language: BTreeMap<&str, Files> = BTreeMap::new();
    let mut at_run = Files::new();
    for node in below(top, "files/resources/file") {
        let names = |path| {
            below(node, path).into_iter().filter_map(|it| attribute(it, "name")).collect::<Vec<_>>()
        };
        let (stages, assets) = (names("stages/stage"), names("assets/asset"));
        let has = |all: &[&str], name| all.iter().any(|it| it.eq_ignore_ascii_case(name));
        // The jury's programs find their headers and modules in files/ by themselves.
        if has(&stages, "run") && (has(&assets, "checker") || has(&assets, "interactor")) {
            let message = "a resource for a running checker or interactor is not supported; \
                           build it into that program";
            manifest.report(Level::Error, Code::Unsupported, node, message);
        }
        if !has(&assets, "solution") {
            continue;
        }
        let Some(file) = file(manifest, node) else { continue };
        if has(&stages, "run") {
            at_run.push(file.clone());
        }
        if has(&stages, "compile") || stages.is_empty() {
            let mask = attribute(node, "for-types").or(attribute(node, "for-type")).unwrap_or("*");
            let languages = languages_of_mask(mask);
            if languages.is_empty() {
                let message = format!("no built-in language fits `{mask}`, so this is not used");
                manifest.report(Level::Warning, Code::UnknownLanguage, node, message);
            }
            for language in languages {
                by_language.entry(language).or_default().push(file.clone());
            }
        }
    }
    let include = |(language, files): (&str, Files)| Include {
        languages: vec![language.to_owned()],
        files,
        // A Python grader has to import the submission by some name.
        submission_stem: language.starts_with("py").then(|| "solution".to_owned()),
        ..Include::default()
    };
    problem.includes = by_language.into_iter().map(include).collect();
    at_run
}

fn file(manifest: &mut Manifest, node: Node) -> Option<(String, PathBuf)> {
    let written = manifest.required_attribute(node, "path")?;
    let path = manifest.locate(node, written)?;
    if !path.exists() {
        let message = format!("{written} is missing, and submissions need it; restore it");
        manifest.report(Level::Error, Code::MissingSource, node, message);
    }
    let name = match attribute(node, "location") {
        Some(location) => manifest.inside(node, location)?.join("/"),
        None => manifest.inside(node, written)?.pop()?.to_owned(),
    };
    Some((name, path))
}
