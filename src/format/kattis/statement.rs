//! The statement that can be shown, and the title in it.

use std::path::{Path, PathBuf};

use super::metadata::Metadata;
use crate::format::package::{Entry, Kind, Package, entries};
use crate::format::statements::{among, led_by};
use crate::model::{LARGEST_STATEMENT, Markup, ShownSamples, Statements};
use crate::text::read_text;

/// English before other languages, and Markdown before LaTeX.
pub fn find(package: &mut Package, entries: &[Entry]) -> Option<PathBuf> {
    let folders = ["statement", "problem_statement"];
    let folder = folders.iter().find_map(|name| package.named(entries, name, Kind::Folder))?;
    let inside = package.list(&folder);
    let rank = |entry: &Entry| {
        let (stem, extension) = entry.split_name();
        let stem = stem.to_lowercase();
        let language = if stem == "problem" { "en" } else { stem.strip_prefix("problem.")? };
        let kind = ["md", "tex"].iter().position(|it| *it == extension)?;
        Some((language != "en", kind))
    };
    let (_, entry) = inside.iter().filter_map(|it| Some((rank(it)?, it))).min_by_key(|it| it.0)?;
    (package.kind(entry)? == Kind::File).then(|| entry.path.clone())
}

/// In every language. DOMjudge's PDF, which lies at the top, comes after any source.
pub fn all(
    root: &Path,
    metadata: &Metadata,
    shown: Option<&Path>,
    name: Option<&str>,
    data: &Path,
) -> Statements {
    let listed = |folder: &Path| {
        let mut inside = entries(folder).unwrap_or_default();
        inside.retain(|it| it.name.to_lowercase().starts_with("problem"));
        inside.sort_by(|a, b| a.name.cmp(&b.name));
        among(&inside, &["problem"])
    };
    let mut all = match shown.and_then(Path::parent) {
        Some(folder) => listed(folder),
        None => ["statement", "problem_statement"]
            .iter()
            .flat_map(|it| listed(&root.join(it)))
            .collect(),
    };
    all.extend(listed(root).into_iter().filter(|it| it.markup == Markup::Pdf));
    for statement in &mut all {
        let language = statement.language.get_or_insert_with(|| "en".to_owned());
        let names = metadata.get("name").map_or(&[][..], |it| it.pairs());
        let own = names.iter().find(|it| it.0.as_str().eq_ignore_ascii_case(language));
        // LaTeX has its own, and Markdown has none.
        let usual = name
            .or(root.file_name().and_then(|it| it.to_str()))
            .filter(|_| statement.markup != Markup::Latex);
        statement.title = own.map(|it| it.1.as_str()).or(usual).map(str::to_owned);
    }
    Statements {
        all: led_by(all, shown),
        samples: ShownSamples::Kattis(data.join("sample")),
        ..Statements::default()
    }
}

pub fn title(path: &Path) -> Option<String> {
    let text = read_text(path, LARGEST_STATEMENT).ok()?;
    let plain = text.lines().find_map(|line| line.trim().strip_prefix("%% plainproblemname:"));
    let typeset = || {
        let mut lines = text.lines().filter(|line| !line.trim_start().starts_with('%'));
        let rest = lines.find_map(|line| line.split_once("\\problemname{"))?.1;
        let mut depth = 1;
        let closes = |letter| {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            depth == 0
        };
        Some(&rest[..rest.find(closes)?])
    };
    Some(plain.or_else(typeset)?.trim().to_owned()).filter(|title| !title.is_empty())
}
