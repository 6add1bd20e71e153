//! One person's files into an entry for each problem, and a finding for every file left over.

use std::collections::{BTreeMap, HashSet};

use super::item::{Item, Kind};
use super::names::{Problems, bracketed_copy, dashed_copy, key};
use super::owners::{Person, Upload};
use super::program::{Part, entry_candidates, with_companions};
use super::{Intake, stage};
use crate::model::{Code, Entry, Finding, Result};
use crate::store::{Blob, Scratch};

const MOST_FILES: usize = 2000;

/// What one attempt holds for one problem.
enum Choice {
    /// The file that it starts in comes first.
    Program(Vec<usize>),
    Outputs(Vec<usize>),
    Doubt(Vec<usize>),
}

struct Attempt<'a> {
    parts: Vec<Part<'a>>,
    problems: &'a Problems<'a>,
    /// For each file, the problem that its name or folder is for.
    meant: Vec<Option<usize>>,
    /// The files that are judged or have their finding.
    settled: HashSet<usize>,
    findings: Vec<Finding>,
}

pub fn entries(
    person: &Person,
    problems: &Problems,
    scratch: &Scratch,
    intake: &mut Intake,
) -> Result<()> {
    let mut attempts: BTreeMap<u64, Vec<&Upload>> = BTreeMap::new();
    for file in person.files.iter().filter(|it| !matches!(it.item.kind, Kind::Empty)) {
        attempts.entry(file.attempt).or_default().push(file);
    }
    let mut findings = Vec::new();
    if attempts.is_empty() {
        let message = format!("{} handed in no files", person.name);
        findings.push(Finding::note(Code::NothingHandedIn, message));
    }
    let mut decided: BTreeMap<usize, Option<Entry>> = BTreeMap::new();
    for (age, files) in attempts.into_values().rev().enumerate() {
        if files.len() > MOST_FILES {
            let why = format!(
                "not judged: it is one of {} files, and an attempt may have {MOST_FILES}",
                files.len()
            );
            findings.extend(
                files.iter().map(|it| Finding::warning(Code::NotJudged, &why).at(&it.item.shown)),
            );
            continue;
        }
        let mut attempt = Attempt::new(files, problems);
        for (problem, wanted) in problems.all.iter().enumerate() {
            let Some(choice) = attempt.choose(problem) else { continue };
            let (Choice::Program(chosen) | Choice::Outputs(chosen) | Choice::Doubt(chosen)) =
                &choice;
            if decided.contains_key(&problem) {
                let message = "not judged: a later attempt counts in its place";
                let note = Finding::note(Code::EarlierAttempt, message);
                chosen.iter().for_each(|&at| attempt.say(at, note.clone()));
                continue;
            }
            let parts: Vec<&Part> = chosen.iter().map(|&at| &attempt.parts[at]).collect();
            let late = parts.iter().any(|it| it.file.late);
            let program = match choice {
                Choice::Program(_) => Some(stage::program(&parts, scratch)?),
                Choice::Outputs(_) => Some(stage::outputs(&parts, scratch)?),
                Choice::Doubt(_) => None,
            };
            attempt.explain(problem, &choice, age > 0);
            let (contestant, name) = (person.name.clone(), wanted.name.clone());
            let entry = program.map(|program| Entry { contestant, problem: name, program, late });
            decided.insert(problem, entry);
        }
        findings.extend(attempt.finish());
    }
    intake.entries.extend(decided.into_values().flatten());
    intake.findings.extend(findings.into_iter().map(|it| it.by(&person.name)));
    Ok(())
}

fn copy_number(item: &Item) -> (&str, u32) {
    let stem = item.stem();
    bracketed_copy(stem).or(dashed_copy(stem)).unwrap_or((stem, 0))
}

fn is_same_program(a: &Item, b: &Item) -> bool {
    let content = |it: &Item| Blob::from_path(&it.real).and_then(|it| it.digest()).ok();
    a.split_name().1 == b.split_name().1 && content(a).is_some_and(|it| Some(it) == content(b))
}

impl<'a> Attempt<'a> {
    fn new(files: Vec<&'a Upload>, problems: &'a Problems<'a>) -> Self {
        let by_folder = |item: &Item| item.folders.iter().rev().find_map(|it| problems.called(it));
        let by_name = |item: &Item| problems.called(item.stem());
        let filled: HashSet<usize> = files
            .iter()
            .map(|it| &it.item)
            .filter(|it| it.is_program())
            .filter_map(|it| by_name(it).filter(|&named| by_folder(it) == Some(named)))
            .collect();
        let programs = (files.iter().map(|it| &it.item)).filter(|it| it.is_program());
        let claimed: HashSet<usize> =
            programs.filter_map(|it| by_folder(it).or(by_name(it))).collect();
        let meant = files.iter().map(|Upload { item, problem, .. }| {
            let mut takers =
                (0..problems.all.len()).filter(|&it| problems.all[it].takes_output(&item.name));
            let by_output = takers.next().filter(|_| takers.next().is_none());
            let named = match (by_folder(item), by_name(item)) {
                // `sum.zip` with both `sum.py` and `sort.py` is only named after its first file.
                (Some(folder), Some(name))
                    if filled.contains(&folder) && !claimed.contains(&name) =>
                {
                    Some(name)
                }
                (folder, name) => folder.or(name),
            };
            problem.or(named).or(by_output).or(problems.is_one().then_some(0))
        });
        let meant = meant.collect();
        let parts = files.into_iter().map(Part::new).collect();
        Self { parts, problems, meant, settled: HashSet::new(), findings: Vec::new() }
    }

    fn item(&self, at: usize) -> &'a Item {
        self.parts[at].item
    }

    fn say(&mut self, at: usize, finding: Finding) {
        if self.settled.insert(at) {
            self.findings.push(finding.at(&self.item(at).shown));
        }
    }

    fn choose(&mut self, problem: usize) -> Option<Choice> {
        let (problems, wanted) = (self.problems, &self.problems.all[problem]);
        let mut own: Vec<usize> = (0..self.parts.len())
            .filter(|&at| self.meant[at] == Some(problem) && self.item(at).is_readable())
            .collect();
        let is_output =
            |at: &usize| !self.item(*at).is_program() && wanted.takes_output(&self.item(*at).name);
        let outputs: Vec<usize> = own.iter().copied().filter(is_output).collect();
        if !outputs.is_empty() {
            return Some(Choice::Outputs(outputs));
        }
        own.retain(|&at| self.item(at).is_program());
        // With one problem, its folder outranks whatever else was handed in.
        let is_it = |name: &str| problems.called(name) == Some(problem);
        let in_folder = |at: &usize| self.item(*at).folders.iter().any(|it| is_it(it));
        if own.iter().any(in_folder) {
            own.retain(|at| in_folder(at) || is_it(self.item(*at).stem()));
        }
        let mut left = entry_candidates(&self.parts, &own, |item| is_it(item.stem()));
        self.drop_copies(&mut left);
        let main = match left[..] {
            [] => return None,
            [main] => main,
            _ => return Some(Choice::Doubt(left)),
        };
        own.retain(|at| !self.settled.contains(at));
        let mut chosen = with_companions(&self.parts, main, &own);
        chosen.retain(|&at| {
            at == main || self.parts[at].file.problem == self.parts[main].file.problem
        });
        Some(Choice::Program(chosen))
    }

    /// Leaves one of several files that are the same, or that are numbered copies of one name.
    fn drop_copies(&mut self, left: &mut Vec<usize>) {
        let Some(&last) = left.iter().max_by_key(|&&at| copy_number(self.item(at)).1) else {
            return;
        };
        let kept = self.item(last);
        let (base, number) = copy_number(kept);
        let is_earlier = |item: &Item| {
            let (own_base, own_number) = copy_number(item);
            (key(own_base), &item.folders, item.split_name().1)
                == (key(base), &kept.folders, kept.split_name().1)
                && own_number < number
        };
        let others: Vec<usize> = left.iter().copied().filter(|&at| at != last).collect();
        // A file that imports others may be the same and still make another program.
        let is_alone = |at: usize| with_companions(&self.parts, at, left).len() == 1;
        let is_twin =
            |at: usize| is_same_program(self.item(at), kept) && is_alone(at) && is_alone(last);
        if !others.iter().all(|&at| is_earlier(self.item(at)) || is_twin(at)) {
            return;
        }
        for at in others {
            let why = match is_earlier(self.item(at)) {
                true => "has a higher number, and counts as the latest attempt",
                false => "is the same, and counts in its place",
            };
            let message = format!("not judged: `{}` {why}", kept.shown);
            self.say(at, Finding::warning(Code::EarlierAttempt, message));
        }
        *left = vec![last];
    }

    /// Says whatever about a choice a reader could not take for granted.
    fn explain(&mut self, problem: usize, choice: &Choice, is_earlier: bool) {
        let name = &self.problems.all[problem].name;
        let (Choice::Program(chosen) | Choice::Outputs(chosen) | Choice::Doubt(chosen)) = choice;
        let shown: Vec<&str> = chosen.iter().map(|&at| &*self.item(at).shown).collect();
        if let Choice::Doubt(_) = choice {
            for (place, &at) in chosen.iter().enumerate() {
                let other = shown[usize::from(place == 0)];
                let why = format!(
                    "not judged: both this and `{other}` could be the program for `{name}`; keep one"
                );
                self.say(at, Finding::warning(Code::TwoCandidates, why));
            }
            return;
        }
        self.settled.extend(chosen);
        if is_earlier {
            let message = format!(
                "this earlier attempt counts, since no later one has a program for `{name}`"
            );
            self.findings.push(Finding::note(Code::EarlierAttempt, message).at(shown[0]));
        }
        if let (Choice::Program(_), [main, others @ ..]) = (choice, &shown[..]) {
            if !others.is_empty() {
                let message = "the program starts here, and is built with:";
                let note = Finding::note(Code::SeveralFiles, message);
                self.findings.push(note.at(main).with_detail(others.join("\n")));
            }
            let rivals: Vec<usize> = (0..self.parts.len())
                .filter(|&at| self.meant[at] == Some(problem) && self.item(at).is_program())
                .filter(|at| !self.settled.contains(at))
                .collect();
            let why =
                format!("not judged: `{main}` is the program for `{name}`, and does not use it");
            rivals.into_iter().for_each(|at| self.say(at, Finding::warning(Code::NotJudged, &why)));
        }
    }

    /// The findings, with one for each file that has none yet.
    fn finish(mut self) -> Vec<Finding> {
        for at in 0..self.parts.len() {
            if self.settled.contains(&at) {
                continue;
            }
            let item = self.item(at);
            let takes_outputs =
                self.meant[at].is_some_and(|it| !self.problems.all[it].outputs.is_empty());
            let (code, why) = match (&item.kind, self.meant[at]) {
                (Kind::BadArchive(why), _) => {
                    (Code::BadArchive, format!("it can't be unpacked: {why}"))
                }
                (Kind::Unusable(why), _) => (Code::NotJudged, format!("it {why}")),
                (Kind::Header, _) => {
                    (Code::NotJudged, "no program that is judged includes it".to_owned())
                }
                _ if takes_outputs => {
                    (Code::NotJudged, "it is named after no test of its problem".to_owned())
                }
                (Kind::Other, _) => (Code::NotJudged, what_it_is(item)),
                (_, None) => (Code::UnknownProblem, self.problems.unknown(item.stem())),
                (_, Some(_)) => {
                    (Code::NotJudged, "it is part of no program that is judged".to_owned())
                }
            };
            self.say(at, Finding::warning(code, format!("not judged: {why}")));
        }
        self.findings
    }
}

fn what_it_is(item: &Item) -> String {
    let what = match &*item.split_name().1.to_lowercase() {
        ".pdf" => "a PDF",
        ".doc" | ".docx" | ".odt" | ".rtf" | ".pages" | ".md" | ".html" => "a document",
        ".png" | ".jpg" | ".jpeg" | ".gif" | ".heic" => "a picture",
        ".ipynb" => return "it is a notebook; export it as a source file".to_owned(),
        ".rar" | ".7z" | ".jar" => return "this kind of archive is not opened; pack the sources as a ZIP".to_owned(),
        _ => return "its name shows no known language; if it is a source, give it the usual extension".to_owned(),
    };
    format!("it is {what}, not a program")
}
