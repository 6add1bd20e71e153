//! Ordering, matching and passing over the names of files and keys.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::path::Path;

/// Whether a system or an editor left this file or folder, not a person.
pub fn is_litter(name: &str) -> bool {
    const NAMES: [&str; 5] = ["__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r"];
    const ENDINGS: [&str; 7] = ["~", ".bak", ".orig", ".swp", ".swo", ".tmp", ":zone.identifier"];
    let ends_with = |ending: &&str| {
        let start = name.len().checked_sub(ending.len());
        start.is_some_and(|it| name.as_bytes()[it..].eq_ignore_ascii_case(ending.as_bytes()))
    };
    name.starts_with('.')
        || name.starts_with("~$")
        || (name.starts_with('#') && name.ends_with('#'))
        || NAMES.iter().any(|it| name.eq_ignore_ascii_case(it))
        // task-maker keeps its config under such a name.
        || (ENDINGS.iter().any(ends_with) && !name.eq_ignore_ascii_case("task.yaml.orig"))
}

pub fn is_test_folder(name: &str) -> bool {
    ["test", "tests", "__tests__"].iter().any(|it| name.eq_ignore_ascii_case(it))
}

/// Whether a file is named as tests are: `test_lab.py`, `LabTest.java`, `run-tests`, but not `contest.c`.
pub fn is_test_name(name: &str) -> bool {
    let mut words = name.split(|it: char| !it.is_alphabetic());
    words.any(|it| is_test_folder(it) || ["Test", "Tests"].iter().any(|end| it.ends_with(end)))
}

/// Orders runs of digits by their value, so that 2 comes before 10.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| match run[0] {
            b'0'..=b'9' => {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                (b'0', digits.len(), digits)
            }
            other => (other, 0, &[][..]),
        })
    }
    pieces(left).cmp(pieces(right)).then_with(|| left.cmp(right))
}

/// The known name that `typed` most likely stands for, if any is close.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let rated = |name: &'a str| (strsim::jaro_winkler(&typed, &name.to_lowercase()), name);
    let rated = known.into_iter().map(rated);
    rated.filter(|it| it.0 > 0.7).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

/// Whether at most two slips of the hand part a name from a known one.
pub fn is_near(name: &str, known: &str) -> bool {
    name.chars().count().abs_diff(known.len()) <= 2
        && strsim::damerau_levenshtein(&name.to_lowercase(), known) <= 2
}

/// The advice for a name that is not known.
pub fn suggest(meant: Option<&str>, otherwise: impl Into<String>) -> String {
    meant.map_or(otherwise.into(), |meant| format!("did you mean `{meant}`?"))
}

pub fn file_name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value() {
        let mut names = ["a10", "10", "2", "a2", "02", "1b", "99999999999999999999999", "a"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["1b", "02", "2", "10", "99999999999999999999999", "a", "a2", "a10"]);
    }
}
