//! The names that course sites give to what they were handed.

use crate::dates::looks_like_date;
use crate::text::{is_number, key, words};

/// What the name of a file or folder says of it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Label<'a> {
    pub who: &'a str,
    pub id: &'a str,
    /// A later attempt has a higher one.
    pub stamp: u64,
    /// As the site wrote it. It may take the whole download to show how to read it.
    pub date: &'a str,
    pub late: bool,
    /// What the contestant called it. Empty for a folder or a receipt that the site made.
    pub file: &'a str,
}

impl<'a> Label<'a> {
    /// The name and id that all of one owner's attempts share. In Brightspace, a team's name is
    /// followed by that of the member who uploaded.
    pub fn owner(&self) -> (&'a str, &'a str) {
        (self.who.rsplit_once(" - ").map_or(self.who, |it| it.0), self.id)
    }
}

/// `<name>_<id>_assignsubmission_<plugin>[_<file>]`. The team of those in no group has no id.
pub fn moodle(name: &str) -> Option<Label<'_>> {
    let (head, tail) = name.split_once("_assignsubmission_")?;
    let (who, id) = match head.rsplit_once('_') {
        Some(parts) => Some(parts).filter(|it| is_number(it.1))?,
        None => (Some(head).filter(|it| !it.is_empty())?, ""),
    };
    let file = tail.split_once('_').map_or("", |it| it.1);
    Some(Label { who: if who.is_empty() { id } else { who }, id, file, ..Label::default() })
}

/// `<name>[_LATE]_<user id>_<attachment id>_<file>`, or with anonymous grading
/// `[LATE_]anon_<code>_<attachment id>_<file>`, which gives no id.
pub fn canvas(name: &str) -> Option<Label<'_>> {
    let on_time = name.strip_prefix("LATE_").unwrap_or(name);
    if let Some((code, tail)) = on_time.strip_prefix("anon_").and_then(|it| it.split_once('_'))
        && code.len() == 5
        && let Some(label) = attachment(tail)
    {
        let who = &on_time[.."anon_".len() + code.len()];
        return Some(Label { who, late: on_time != name, ..label });
    }
    let mut readings = name.match_indices('_').filter_map(|(at, _)| {
        let (id, tail) = name[at + 1..].split_once('_').filter(|it| is_canvas_id(it.0))?;
        let head = &name[..at];
        let late = head.strip_suffix("_LATE").or_else(|| head.strip_suffix("_late"));
        let late = late.or((head == "LATE").then_some(""));
        let who = Some(late.unwrap_or(head)).filter(|it| !it.is_empty()).unwrap_or(id);
        Some(Label { who, id, late: late.is_some(), ..attachment(tail)? })
    });
    let first = readings.next()?;
    // In `team_1_<user id>_…` the first number belongs to the name.
    let is_team = first.id.len() <= 2 && ["team", "group"].iter().any(|it| first.who.ends_with(it));
    readings.next().filter(|_| is_team && !first.late).or(Some(first))
}

fn is_canvas_id(text: &str) -> bool {
    is_number(text) && !text.starts_with('0')
}

/// `<attachment id>_<file>`. What was typed into Canvas has no attachment.
fn attachment(text: &str) -> Option<Label<'_>> {
    if ["text.html", "link.html"].contains(&text) {
        return Some(Label { file: text, ..Label::default() });
    }
    let (stamp, file) = text.split_once('_').filter(|it| is_canvas_id(it.0) && !it.1.is_empty())?;
    Some(Label { stamp: stamp.parse().unwrap_or(0), file, ..Label::default() })
}

/// From the eighth upload of a name on, Canvas adds a random id to it in place of a count.
pub fn without_uuid(stem: &str) -> Option<&str> {
    const UUID: &str = "-00000000-0000-0000-0000-000000000000";
    let (base, end) = stem.split_at_checked(stem.len().checked_sub(UUID.len())?)?;
    (!base.is_empty() && end.replace(|it: char| it.is_ascii_hexdigit(), "0") == UUID)
        .then_some(base)
}

/// `<user id>-<folder id> - <name> - <date>[ - <file>]`
pub fn brightspace(name: &str) -> Option<Label<'_>> {
    const GAP: &str = " - ";
    let (ids, rest) = name.split_once(GAP)?;
    let (id, _) = ids.split_once('-').filter(|it| is_number(it.0) && is_number(it.1))?;
    rest.match_indices(GAP).find_map(|(at, _)| {
        let (who, tail) = (rest[..at].trim(), &rest[at + GAP.len()..]);
        let (date, file) = tail.split_once(GAP).unwrap_or((tail, ""));
        let label = Label { who, id, date, file, ..Label::default() };
        (!who.is_empty() && looks_like_date(date)).then_some(label)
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
        Some(Label { who: &name[..at], stamp, date: time, file, ..Label::default() })
    })
}

/// The assignment and the user in `who`, and the user's full name, by a Blackboard receipt. That
/// starts `Name: <name> (<user>)`, or for a team `Name: <team>`.
pub fn receipt<'a, 'b>(text: &'b str, who: &'a str) -> Option<(&'a str, &'b str, &'b str)> {
    let line = text.lines().next()?.split_once(':')?.1.trim();
    let person = line.strip_suffix(')').and_then(|it| it.rsplit_once('('));
    person.into_iter().chain([("", line)]).find_map(|(name, user)| {
        let assignment = who.strip_suffix(user).filter(|it| it.ends_with('_'))?;
        (!user.is_empty()).then_some((assignment, user, name.trim()))
    })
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
            prop_assert_eq!(canvas(&name), Some(Label { who, id, stamp, late, file, date: "" }));
            let name = format!("{}anon_aB3d9_{stamp}_{file}", if late { "LATE_" } else { "" });
            let label = Label { who: "anon_aB3d9", stamp, late, file, ..Label::default() };
            prop_assert_eq!(canvas(&name), Some(label));
            let (plain, date) = (who.trim_end_matches([' ', '-']), "Sep 24, 2024 926 PM");
            let name = format!("{id}-77 - {plain} - {date} - {file}");
            let label = Label { who: plain, id, date, file, ..Label::default() };
            prop_assert_eq!(brightspace(&name), Some(label));
            let name = format!("{who}_attempt_2025-01-02-03-04-05_{file}");
            let label = Label { who, stamp: 20250102030405, date: "2025-01-02-03-04-05", file, ..Label::default() };
            prop_assert_eq!(blackboard(&name), Some(label));
        }

        #[test]
        fn a_label_is_made_of_its_name(name in "(_|anon_|1-2 - | - |2024 |_attempt_|_assignsubmission_|[0-9]{1,22}|-|\\PC){0,12}") {
            for label in [moodle(&name), canvas(&name), blackboard(&name), brightspace(&name)].into_iter().flatten() {
                prop_assert!(name.contains(label.who) && name.ends_with(label.file));
            }
        }
    }
}
