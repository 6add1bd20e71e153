//! The names that course sites give to what they were handed.

use super::names::{is_number, key, words};

/// What the name of a file or folder says of it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Label<'a> {
    pub who: &'a str,
    pub id: &'a str,
    /// A later attempt has a higher one.
    pub stamp: u64,
    pub late: bool,
    /// What the contestant called it. Empty for a folder or a receipt that the site made.
    pub file: &'a str,
}

/// `<name>_<id>_assignsubmission_<plugin>[_<file>]`
pub fn moodle(name: &str) -> Option<Label<'_>> {
    let (head, tail) = name.split_once("_assignsubmission_")?;
    let (who, id) = head.rsplit_once('_').filter(|it| is_number(it.1))?;
    let file = tail.split_once('_').map_or("", |it| it.1);
    Some(Label { who: if who.is_empty() { id } else { who }, id, file, ..Label::default() })
}

/// `<name>[_LATE]_<user id>_<attachment id>_<file>`
pub fn canvas(name: &str) -> Option<Label<'_>> {
    name.match_indices('_').find_map(|(at, _)| {
        let (id, tail) = name[at + 1..].split_once('_')?;
        let (stamp, file) = tail.split_once('_').unwrap_or(("", tail));
        let is_id = |text: &str| is_number(text) && !text.starts_with('0');
        // What was typed into the site has no attachment.
        let is_typed = ["text.html", "link.html"].contains(&tail);
        let head = &name[..at];
        let late = head.strip_suffix("_LATE").or_else(|| head.strip_suffix("_late"));
        let who = Some(late.unwrap_or(head)).filter(|it| !it.is_empty()).unwrap_or(id);
        let label =
            Label { who, id, stamp: stamp.parse().unwrap_or(0), late: late.is_some(), file };
        (is_id(id) && (is_id(stamp) || is_typed) && !file.is_empty()).then_some(label)
    })
}

/// `<assignment>_<user>_attempt_<time>[_<file>]`. `who` is the assignment and the user, since one
/// name does not show where they part.
pub fn blackboard(name: &str) -> Option<Label<'_>> {
    const TIME: &str = "0000-00-00-00-00-00";
    name.match_indices("_attempt_").find_map(|(at, mark)| {
        let (time, tail) = name[at + mark.len()..].split_at_checked(TIME.len())?;
        time.replace(|it: char| it.is_ascii_digit(), "0").eq(TIME).then_some(())?;
        let file = if tail == ".txt" || tail.is_empty() { "" } else { tail.strip_prefix('_')? };
        let stamp = time.replace('-', "").parse().ok()?;
        Some(Label { who: &name[..at], stamp, file, ..Label::default() })
    })
}

/// The full name and the user in a Blackboard receipt, which starts `Name: <name> (<user>)`.
pub fn receipt(text: &str) -> Option<(&str, &str)> {
    let line = text.lines().next()?.split_once(':')?.1;
    let (name, user) = line.trim().strip_suffix(')')?.rsplit_once('(')?;
    (!user.is_empty()).then_some((name.trim(), user))
}

/// The starts that all the names share, each ending in `gap`, shortest first.
pub fn shared_starts<'a>(names: &[&'a str], gap: char) -> Vec<&'a str> {
    let Some(first) = names.first() else { return Vec::new() };
    let starts = first.match_indices(gap).map(|(at, _)| &first[..=at]);
    starts
        .take_while(|it| names.iter().all(|name| name.len() > it.len() && name.starts_with(it)))
        .collect()
}

/// The `<assignment>-` before each login, and whether it surely is one. `titles` are what the
/// assignment may be called.
pub fn assignment<'a>(folders: &[&'a str], titles: &[&str]) -> Option<(&'a str, bool)> {
    let mut starts = shared_starts(folders, '-');
    // `student-1` and `student-2` are whole names.
    starts.retain(|start| !folders.iter().all(|it| is_number(&it[start.len()..])));
    let is_title = |start: &str| {
        let start = key(start);
        titles.iter().map(|it| key(it)).any(|it| it == start || it == format!("{start}submissions"))
    };
    if let Some(start) = starts.iter().rfind(|it| is_title(it)) {
        return Some((start, true));
    }
    let start = starts.last()?;
    let kinds = ["hw", "homework", "assignment", "lab", "exercise", "pset", "project", "week"];
    let is_kind = |word: &String| kinds.contains(&word.trim_end_matches(char::is_numeric));
    Some((start, folders.len() > 1 && words(start).iter().any(is_kind)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn each_sites_name_is_read_back(
            who in "[a-zé李][a-k '_-]{0,9}",
            id in "[1-9][0-9]{0,8}",
            stamp in 1..u64::MAX,
            late: bool,
            file in "[a-z0-9_ ()é-]{1,12}\\.py",
        ) {
            let (who, id, file) = (&*who, &*id, &*file);
            let name = format!("{who}_{id}_assignsubmission_file_{file}");
            prop_assert_eq!(moodle(&name), Some(Label { who, id, file, ..Label::default() }));
            let name = format!("{who}{}_{id}_{stamp}_{file}", if late { "_LATE" } else { "" });
            prop_assert_eq!(canvas(&name), Some(Label { who, id, stamp, late, file }));
            let name = format!("{who}_attempt_2025-01-02-03-04-05_{file}");
            let label = Label { who, stamp: 20250102030405, file, ..Label::default() };
            prop_assert_eq!(blackboard(&name), Some(label));
        }

        #[test]
        fn a_label_is_made_of_its_name(name in "(_|_attempt_|_assignsubmission_|[0-9]{1,22}|-|\\PC){0,12}") {
            for label in [moodle(&name), canvas(&name), blackboard(&name)].into_iter().flatten() {
                prop_assert!(name.contains(label.who) && name.ends_with(label.file));
            }
        }
    }
}
