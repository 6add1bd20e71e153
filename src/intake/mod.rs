//! Finds who handed in what, in a folder or an archive.
//!
//! `files` lists the download, `layout` tells its shape, `owners` and `sites` give each file to a
//! person, `roster` names them, `attempts` orders their files, and `choose` makes those into
//! entries and findings. `times` and `adjust` read what the teacher adds.

mod adjust;
mod attempts;
mod choose;
mod companions;
mod course;

mod driver;
mod files;
mod gradescope;
mod item;
mod layout;
mod leftovers;
mod lookalike;
mod loose;
mod names;
mod owners;
mod program;
mod purpose;
mod reply;
mod roster;
mod sites;
mod stage;
mod times;
mod unjudged;
mod unread;
mod whole;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::dates::Clock;
use crate::language::Catalog;
use crate::model::{Code, Contestant, Entry, Finding, Include, Problem, Result, Stop};
use crate::store::Scratch;
use crate::text::{nearest, suggest};
pub use layout::{Layout, top_folders};
pub use purpose::are_named_after;
pub use roster::{Moodle, Roster, read as read_roster};

/// A problem that submissions may be for.
#[derive(Debug)]
pub struct Wanted {
    pub name: String,
    pub title: String,
    /// If it is output-only, the last part of each test's name, in lower case.
    outputs: HashSet<String>,
    /// Its folder is nobody's work, even where it lies among the submissions.
    root: Option<PathBuf>,
    includes: Vec<Include>,
    code_limit: Option<u64>,
    /// A hand-in is all of its files.
    is_project: bool,
    /// It stands for whatever was handed in, since no problem was named.
    pub is_anything: bool,
}

impl Wanted {
    /// One that did not load is known by its name alone.
    pub fn new(name: &str, problem: Option<&Problem>) -> Self {
        let tests = problem.iter().filter(|it| it.kind.is_output_only()).flat_map(|it| &it.tests);
        let last_parts = tests.flat_map(|it| it.name.rsplit('/').next());
        Self {
            name: name.to_owned(),
            title: problem.map_or(name, |it| &it.title).to_owned(),
            outputs: last_parts.map(str::to_lowercase).collect(),
            root: problem.and_then(|it| {
                it.archive().map_or(it.selector(), |_| &it.root).canonicalize().ok()
            }),
            includes: problem.map(|it| it.includes.clone()).unwrap_or_default(),
            code_limit: problem.and_then(|it| it.limits.code),
            is_project: problem.is_some_and(|it| it.assignment.project.is_some()),
            is_anything: false,
        }
    }

    pub fn anything(name: &str) -> Self {
        Self { is_project: true, is_anything: true, ..Self::new(name, None) }
    }

    /// Whether a file of this name is the output for one of its tests.
    fn takes_output(&self, file: &str) -> bool {
        let file = file.to_lowercase();
        let stem = [".out", ".ans", ".txt", ".a"].iter().find_map(|it| file.strip_suffix(it));
        let stem = stem.unwrap_or(&file);
        let numbered = stem.rsplit_once("output").map(|it| it.1.trim_start_matches(['_', '-']));
        self.outputs.contains(stem) || numbered.is_some_and(|it| self.outputs.contains(it))
    }
}

/// The teacher's sheets.
#[derive(Debug, Default)]
pub struct Sheets {
    pub roster: Option<PathBuf>,
    pub teams: Option<PathBuf>,
    pub times: Option<PathBuf>,
    pub adjust: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub path: &'a Path,
    pub problems: &'a [Wanted],
    pub layout: Option<Layout>,
    pub sheets: &'a Sheets,
    /// Each attempt is an entry, and not only the latest.
    pub every_attempt: bool,
    pub clock: &'a Clock,
    /// A time that can't be read is worth a warning.
    pub needs_times: bool,
    /// Whether a name is that of a problem which is not graded now.
    pub is_elsewhere: &'a dyn Fn(&str) -> bool,
    pub languages: &'a Catalog,
    /// It outlives the grading.
    pub scratch: &'a Scratch,
}

#[derive(Debug, Clone)]
pub struct Intake {
    /// In the gradebook's order.
    pub contestants: Vec<Contestant>,
    /// In the contestants' order, and a contestant's attempts from the earliest.
    pub entries: Vec<Entry>,
    /// For each contestant who works with others, their team, even if each hands in alone.
    pub teams: HashMap<String, String>,
    /// The layout, and each file that is not judged. None is an error.
    pub findings: Vec<Finding>,
}

impl Intake {
    pub fn check_names(&self, chosen: &[String]) -> Result<()> {
        let names = || self.contestants.iter().map(|it| it.name.as_str());
        let Some(unknown) = chosen.iter().find(|name| !names().any(|it| it == *name)) else {
            return Ok(());
        };
        let advice = suggest(nearest(unknown, names()), "`judge grade --dry-run` lists them");
        Err(Stop::usage(format!("there is no contestant `{unknown}`; {advice}")))
    }
}

pub fn find(request: &Request) -> Result<Intake> {
    let mut roster = request.sheets.roster.as_deref().map(roster::read).transpose()?;
    if let (Some(roster), Some(teams)) = (&mut roster, &request.sheets.teams) {
        roster.add_teams(roster::read(teams)?)?;
    }
    let problems = names::Problems::new(request.problems);
    let mut download = files::list(request)?;
    let unread: Vec<_> =
        download.items.iter().filter(|it| it.is_unread_folder()).cloned().collect();
    let settled = layout::settle(&mut download, request, &problems);
    // Whoever names a plain layout has seen the names.
    let lookalike = lookalike::warning(&download, settled.as_ref().ok().copied())
        .filter(|_| request.layout.is_none_or(Layout::is_site));
    let layout = settled.map_err(|stop| Stop(lookalike.iter().cloned().chain(stop.0).collect()))?;
    let mut findings = vec![Finding::note(Code::Layout, layout.statement(&download))];
    findings.extend(lookalike);
    let mut people = owners::divide(download, layout, &problems, &mut findings)?;
    unread::check_owned(&unread, &people)?;
    if let Some(roster) = roster {
        people = roster::enrol(people, roster, &mut findings);
    }
    if people.is_empty() {
        let message = format!("no contestant's work is here; {}", findings[0].message);
        return Err(Finding::error(Code::NoSubmissions, message).at(request.path).into());
    }
    let listed = roster::Listed::of(&people);
    owners::tell_apart(&mut people);
    let directory = listed.directory(&people);
    for person in &mut people {
        attempts::number(person, layout, &problems, &mut findings);
    }
    times::read_written(&mut people, request, &mut findings);
    let times = times::Times::read(request, &directory, &problems, &mut findings)?;
    adjust::apply(&mut people, request, &directory, &problems, &mut findings)?;
    let has_teams = people.iter().any(|it| it.team.is_some());
    let mut intake =
        Intake { contestants: Vec::new(), entries: Vec::new(), teams: HashMap::new(), findings };
    let mut faults = Vec::new();
    for (index, mut person) in people.into_iter().enumerate() {
        faults.extend(times.give_to_files(index, &mut person, &problems, &mut intake.findings));
        let before = (intake.entries.len(), intake.findings.len());
        choose::entries(&person, &problems, request, &mut intake);
        let (entries, findings) =
            (&mut intake.entries[before.0..], &mut intake.findings[before.1..]);
        let unjudged = leftovers::weigh(&person, layout, &problems, entries, findings);
        faults.extend(times.give_to_entries(index, &person, entries, &mut intake.findings));
        let page = reply::page(&person, layout, has_teams);
        let owners::Person { name, ids, team, listed_team, adjustments, .. } = person;
        intake.teams.extend(team.clone().or(listed_team).map(|it| (name.clone(), it)));
        intake.contestants.push(Contestant { name, ids, team, unjudged, adjustments, page });
    }
    if faults.is_empty() { Ok(intake) } else { Err(Stop(faults)) }
}
