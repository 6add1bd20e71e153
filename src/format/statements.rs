//! Every statement of a problem, told by the names of its files.

use std::path::Path;

use super::package::Entry;
use crate::model::{Markup, Statement, language_code};

/// The files named by one of `stems`, by a stem and a language, or by a language alone. English
/// comes first, and Markdown before LaTeX before PDF.
pub fn among(entries: &[Entry], stems: &[&str]) -> Vec<Statement> {
    let statement = |entry: &Entry| {
        let (stem, extension) = entry.split_name();
        let markup = match &*extension {
            "md" => Markup::Markdown,
            "tex" => Markup::Latex,
            "pdf" => Markup::Pdf,
            _ => return None,
        };
        let stem = stem.to_lowercase();
        let language = match stems.iter().find_map(|it| stem.strip_prefix(it)) {
            Some("") => None,
            Some(rest) => Some(any_language_code(rest.strip_prefix(['.', '_', '-'])?)?),
            None => Some(language_code(&stem)?),
        };
        Some(Statement { language, path: entry.path.clone(), markup, title: None })
    };
    let mut all = Vec::from_iter(entries.iter().filter_map(statement));
    all.sort_by_key(|it| (it.language.as_ref().is_some_and(|it| it != "en"), it.markup));
    all
}

/// After a stem, any two letters are taken for a language.
fn any_language_code(name: &str) -> Option<String> {
    let is_code = name.len() == 2 && name.bytes().all(|it| it.is_ascii_lowercase());
    language_code(name).or(is_code.then(|| name.to_owned()))
}

/// Puts the one that reports show before the others.
pub fn led_by(mut all: Vec<Statement>, shown: Option<&Path>) -> Vec<Statement> {
    all.sort_by_key(|it| Some(&*it.path) != shown);
    all
}
