//! What the files that were not judged mean for their owner's marks.

use std::collections::HashMap;

use super::item::Kind;
use super::layout::Layout;
use super::names::Problems;
use super::owners::{Person, Upload};
use crate::model::{Code, Entry, Finding, Level};

/// The problems for which the person has no entry, though they handed in work. `entries` and
/// `findings` are theirs. A warning about an attempt that a later one replaced becomes a note.
pub fn weigh(
    person: &Person,
    layout: Layout,
    problems: &Problems,
    entries: &[Entry],
    findings: &mut [Finding],
) -> Vec<String> {
    let files: HashMap<&str, &Upload> =
        person.files.iter().map(|it| (&*it.item.shown, it)).collect();
    let entry = |problem: usize| entries.iter().find(|it| it.problem == problems.all[problem].name);
    let counted = |problem| Some(files.get(&*entry(problem)?.program.name)?.attempt);
    let mut is_unjudged = vec![false; problems.all.len()];
    for finding in findings.iter_mut().filter(|it| it.level == Level::Warning) {
        let Some(file) = finding.path.as_deref().and_then(|it| files.get(it)) else { continue };
        // It is in the folder of a problem that was not asked for.
        if layout == Layout::ByProblem && file.problem.is_none() {
            continue;
        }
        let item = &file.item;
        let mut names = item.folders.iter().map(String::as_str).chain([item.stem()]);
        let named = file.problem.or_else(|| names.find_map(|it| problems.called(it)));
        let mut possible = named.map_or(0..problems.all.len(), |it| it..it + 1);
        // A README beside programs for other problems is no work for this one.
        let is_work = item.is_program() || matches!(item.kind, Kind::BadArchive(_));
        if named.is_some() || is_work || entries.is_empty() {
            possible.clone().for_each(|it| is_unjudged[it] |= entry(it).is_none());
        }
        if possible.all(|it| counted(it).is_some_and(|attempt| attempt > file.attempt)) {
            (finding.level, finding.code) = (Level::Note, Code::EarlierAttempt);
            finding.message = "not judged: a later attempt counts in its place".to_owned();
        }
    }
    problems.all.iter().zip(is_unjudged).filter(|it| it.1).map(|it| it.0.name.clone()).collect()
}
