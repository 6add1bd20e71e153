//! The problem that each of a person's files is for.

use std::collections::HashSet;

use super::driver::Driver;
use super::item::Item;
use super::layout::SITES;
use super::names::Problems;
use super::program::Part;
use super::{Request, files};
use crate::text::key;

pub struct Purposes {
    /// For each file, the problem that its name or folder is for.
    pub meant: Vec<Option<usize>>,
    /// For each file, the name that is not its problem's, and was taken for it.
    pub loose: Vec<Option<String>>,
}

fn only(mut problems: impl Iterator<Item = usize>) -> Option<usize> {
    problems.next().filter(|_| problems.next().is_none())
}

impl Purposes {
    pub fn of(parts: &[Part], problems: &Problems) -> Self {
        let mut purposes =
            Self { meant: by_names(parts, problems), loose: vec![None; parts.len()] };
        let programs = (0..parts.len()).filter(|&at| parts[at].item.is_program());
        let (placed, others): (Vec<_>, Vec<_>) =
            programs.partition(|&at| purposes.meant[at].is_some());
        let claimed: HashSet<usize> = placed.iter().filter_map(|&at| purposes.meant[at]).collect();
        for at in others {
            let part = &parts[at];
            // `sum_helpers.py` is no attempt at `sum`.
            if placed.iter().any(|&user| parts[user].needs(part)) {
                continue;
            }
            let is_imported = |problem: &usize| {
                Driver::all(&problems.all[*problem], &[part]).iter().any(|it| it.imports(part))
            };
            let loose = by_loose_name(part, problems);
            let problem =
                loose.map(|it| it.0).or_else(|| only((0..problems.all.len()).filter(is_imported)));
            if problem.is_some_and(|it| !claimed.contains(&it)) {
                purposes.meant[at] = problem;
                purposes.loose[at] = Some(loose.map_or(part.item.stem(), |it| it.1).to_owned());
            }
        }
        purposes
    }
}

/// Whether the programs of a download are named after these problems: after several, or most of
/// them after one.
pub fn are_named_after(request: &Request) -> bool {
    let Ok(download) = files::list(request) else { return false };
    let problems = Problems::new(request.problems);
    let programs: Vec<&Item> = download.items.iter().filter(|it| it.is_program()).collect();
    // For each problem, the folders in which something bears its name, and how many programs surely do.
    let mut uses = vec![(HashSet::new(), 0); problems.all.len()];
    for item in &programs {
        let called = |depth: usize| {
            let name = item.part(depth)?;
            let own = SITES.iter().find_map(|it| it.label(name)).map_or(name, |it| it.file);
            let exact = problems.called(own);
            let is_sure = exact.is_some() && (own != name || !may_be_contestant(own));
            Some((exact.or_else(|| problems.fitting(own))?, &item.folders[..depth], is_sure))
        };
        if let Some((problem, place, is_sure)) = (0..=item.folders.len()).rev().find_map(called) {
            uses[problem].0.insert(place);
            uses[problem].1 += usize::from(is_sure);
        }
    }
    // No contestant's name comes up in two folders.
    uses.retain(|(places, sure)| places.len() > 1 || *sure > 0);
    uses.len() > 1 || uses.iter().any(|(places, sure)| places.len().max(*sure) * 2 > programs.len())
}

/// Both contestants and groups of tests are numbered like this.
fn may_be_contestant(name: &str) -> bool {
    ["", "s", "t", "g"].contains(&key(name).trim_end_matches(char::is_numeric))
}

fn by_names(parts: &[Part], problems: &Problems) -> Vec<Option<usize>> {
    let by_folder = |item: &Item| item.folders.iter().rev().find_map(|it| problems.called(it));
    let by_name = |item: &Item| problems.called(item.stem());
    let programs = || parts.iter().map(|it| it.item).filter(|it| it.is_program());
    let filled: HashSet<usize> = programs()
        .filter_map(|it| by_name(it).filter(|&named| by_folder(it) == Some(named)))
        .collect();
    let claimed: HashSet<usize> =
        programs().filter_map(|it| by_folder(it).or(by_name(it))).collect();
    let meant = |part: &Part| {
        let item = part.item;
        let takers =
            (0..problems.all.len()).filter(|&it| problems.all[it].takes_output(&item.name));
        let named = match (by_folder(item), by_name(item)) {
            // `sum.zip` with both `sum.py` and `sort.py` is only named after its first file.
            (Some(folder), Some(name)) if filled.contains(&folder) && !claimed.contains(&name) => {
                Some(name)
            }
            (folder, name) => folder.or(name),
        };
        part.file.problem.or(named).or(only(takers)).or(problems.is_one().then_some(0))
    };
    parts.iter().map(meant).collect()
}

/// With the name that fits, provided that none of the file's other names fits another problem.
fn by_loose_name<'a>(part: &Part<'a>, problems: &Problems) -> Option<(usize, &'a str)> {
    let folders = part.item.folders.iter().rev().map(String::as_str);
    let names = [part.item.stem()].into_iter().chain(folders);
    let mut fits = names.filter_map(|name| Some((problems.fitting(name)?, name)));
    fits.next().filter(|first| !part.is_test() && fits.all(|it| it.0 == first.0))
}
