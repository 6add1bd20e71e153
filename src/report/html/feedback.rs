//! A page for each contestant, with no script in it.

use std::collections::HashMap;
use std::io;

use askama::Template;

use super::STYLE;
use super::sheet::Sheet;
use crate::digest::Digest;
use crate::marks::Gradebook;
use crate::model::Verdict;

#[derive(Template)]
#[template(path = "feedback.html", config = "src/report/html/askama.toml")]
struct Page {
    sheet: Sheet,
}

pub(super) fn render(sheet: Sheet) -> io::Result<String> {
    Page { sheet }.render().map_err(io::Error::other)
}

/// Hands each page to `write`, with its file's name.
pub fn pages(
    book: &Gradebook,
    mut write: impl FnMut(&str, &str) -> io::Result<()>,
) -> io::Result<()> {
    let names =
        file_names(&book.rows.iter().map(|row| row.contestant.name.as_str()).collect::<Vec<_>>());
    let each = book.rows.iter().zip(names).map(|(row, name)| {
        let page = render(Sheet::of(book, row))?;
        write(&name, &page).map_err(|error| io::Error::other(format!("{name}: {error}")))
    });
    // One page that can't be written does not cost the others.
    each.collect::<Vec<_>>().into_iter().collect()
}

/// In bytes, well within what a file system allows.
const LONGEST_STEM: usize = 120;

/// Windows's devices, and names that a web server or the teacher has another use for.
fn is_reserved(stem: &str) -> bool {
    let word = stem.split('.').next().unwrap_or_default().trim_end();
    let unnumbered = word.strip_suffix(|it: char| it.is_ascii_digit());
    ["con", "prn", "aux", "nul", "index", "report"].contains(&word)
        || matches!(unnumbered, Some("com" | "lpt"))
}

/// A name that can't be a file's as it is gets its digest added, not a number, so that grading
/// part of the class again never puts one contestant's page in another's place.
fn file_names(names: &[&str]) -> Vec<String> {
    let mut spellings: HashMap<String, usize> = HashMap::new();
    names.iter().for_each(|name| *spellings.entry(name.to_lowercase()).or_default() += 1);
    let file_name = |name: &&str| {
        let safe = |(at, it): (usize, char)| match it.is_alphanumeric()
            || at > 0 && " -_.,@".contains(it)
        {
            true => it,
            false => '_',
        };
        let mut stem: String = name.char_indices().map(safe).collect();
        stem.truncate(stem.floor_char_boundary(LONGEST_STEM));
        let folded = name.to_lowercase();
        if stem == *name && !stem.is_empty() && spellings[&folded] == 1 && !is_reserved(&folded) {
            return format!("{stem}.html");
        }
        let digest = Digest::of_bytes(name.as_bytes()).to_string();
        format!("{}~{}.html", stem.replace('.', "_"), &digest[..12])
    };
    names.iter().map(file_name).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn file_names_are_safe_and_differ_in_any_letter_case() {
        let long = ["李".repeat(200), "李".repeat(201)];
        let names = [
            "student-1",
            "李 2",
            "a/b",
            "a:b",
            "a_b",
            "../x",
            "-x",
            "",
            "Ab",
            "aB",
            "NUL",
            "com1.x",
            &long[0],
            &long[1],
        ];
        let files = file_names(&names);
        assert_eq!(files[..2], ["student-1.html", "李 2.html"]);
        assert_eq!(
            files.iter().map(|it| it.to_lowercase()).collect::<HashSet<_>>().len(),
            names.len()
        );
        for file in &files {
            assert!(!file.contains(['/', ':']) && !file.starts_with(['.', '-']), "{file}");
            assert!(file.len() < 255 && !is_reserved(&file.to_lowercase()), "{file}");
        }
        assert_eq!(file_names(&["a:b"])[0], files[3]);
    }
}
