//! The statement that can be shown, and the title in it.

use std::path::{Path, PathBuf};

use crate::format::package::{Entry, Kind, Package};
use crate::model::LARGEST_STATEMENT;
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
