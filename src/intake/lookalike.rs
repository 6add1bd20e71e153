//! Names that a site seems to have made, though they are not those of any layout.

use std::collections::BTreeSet;

use super::course;
use super::files::Download;
use super::gradescope::METADATA;
use super::item::Item;
use super::layout::Layout;
use super::names::bracketed_copy;
use crate::dates::looks_like_date;
use crate::model::{Code, Finding};
use crate::text::is_number;

/// `layout` is the one that was taken, if any.
pub fn warning(download: &Download, layout: Option<Layout>) -> Option<Finding> {
    let is_site = layout.is_some_and(Layout::is_site);
    if !is_site && is_from_drive(download) {
        let message = "this looks like a download from Google Classroom, where files keep the \
                       names that students gave them, so most do not show whose they are; move \
                       each student's files into a folder named after them";
        return Some(Finding::warning(Code::UnknownNaming, message));
    }
    let is_read = |name: &str| {
        matches!(layout, Some(Layout::Gradescope | Layout::ByProblem))
            || layout.is_some_and(|it| it.label(name).is_some())
    };
    let names: BTreeSet<&str> = download.items.iter().map(Item::top).collect();
    let mut odd =
        names.into_iter().filter(|it| !is_read(it)).filter_map(|it| Some((it, site(it)?)));
    let (name, site) = odd.next()?;
    let others = match odd.count() {
        0 => String::new(),
        count => format!(" (with {count} more)"),
    };
    let message = format!(
        "`{name}`{others} looks like a name from {site}, but is not read as one, so a row may have \
         the wrong name, or be only one of someone's attempts; check the rows, and give each \
         contestant one folder"
    );
    Some(Finding::warning(Code::UnknownNaming, message))
}

fn site(name: &str) -> Option<String> {
    let lower = name.to_lowercase();
    let parts: Vec<&str> = lower.split('_').collect();
    let is_long_number = |it: &&str| is_number(it) && it.len() >= 4;
    let is_brightspaces = name.split_once([' ', '_']).is_some_and(|(ids, rest)| {
        rest.starts_with('-')
            && ids.split_once('-').is_some_and(|it| is_number(it.0) && is_number(it.1))
    });
    let shape = name.replace(|it: char| it.is_ascii_digit(), "0");
    let has_date = looks_like_date(name) && (shape.contains("0000-00-00") || name.contains(" - "));
    Some(match parts[..] {
        _ if lower.contains("assignsubmission") => "Moodle".to_owned(),
        _ if is_brightspaces => "Brightspace".to_owned(),
        [_, .., "attempt", _] | [_, _, "attempt", _, ..] if looks_like_date(name) => {
            "Blackboard".to_owned()
        }
        ["submission", id] if is_number(id) => format!("Gradescope, without its `{METADATA}`"),
        _ if parts.len() > 2 && parts.windows(2).any(|it| it.iter().all(is_long_number)) => {
            "Canvas".to_owned()
        }
        _ if course::canvas(name).is_some_and(|it| it.late) => "Canvas".to_owned(),
        _ if has_date => "a course site".to_owned(),
        _ => return None,
    })
}

/// Google Drive ends an archive's name in `-20240924T212600Z-001`, and numbers namesakes `sum(1).py`.
fn is_from_drive(download: &Download) -> bool {
    let is_drives = |title: &String| {
        let shape = title.replace(|it: char| it.is_ascii_digit(), "0");
        shape.contains("-00000000T000000Z-") || title.starts_with("drive-download")
    };
    let loose = || download.items.iter().filter(|it| it.folders.is_empty() && it.is_program());
    let is_numbered = |it: &&Item| bracketed_copy(it.stem()).is_some() && !it.stem().contains(" (");
    // It also adds the uploader's name to some: `sum - Student One.py`.
    let is_signed = |it: &&Item| it.stem().contains(" - ") && site(&it.name).is_none();
    let marked = loose().filter(|it| is_numbered(it) || is_signed(it)).count();
    (download.titles.iter().any(is_drives) && loose().next().is_some())
        || (marked >= 2 && marked * 2 >= loose().count())
}
