//! One person's files into an entry for each problem, and a finding for every file left over.

use std::collections::{BTreeMap, HashSet};

use super::companions::{Gathering, add_named};
use super::driver::{Driver, called_candidates};
use super::item::{Item, Kind};
use super::names::{Problems, bracketed_copy, dashed_copy};
use super::owners::{Person, Upload};
use super::program::{Part, entry_candidates};
use super::purpose::Purposes;
use super::{Intake, Request, stage, unjudged, unread};
use crate::code::DataNames;
use crate::model::{Code, Entry, Finding, Program};
use crate::store::Blob;
use crate::text::key;

const MOST_FILES: usize = 2000;

/// What one attempt holds for one problem.
enum Choice {
    /// The file that it starts in comes first.
    Program(Vec<usize>),
    Outputs(Vec<usize>),
    Project(Vec<usize>),
    Doubt(Vec<usize>),
}

struct Attempt<'a> {
    parts: Vec<Part<'a>>,
    problems: &'a Problems<'a>,
    /// For each file, the problem that its name or folder is for.
    meant: Vec<Option<usize>>,
    /// For each file, the name that was taken for its problem's.
    loose: Vec<Option<String>>,
    has_program: bool,
    /// The files that are judged or have their finding.
    settled: HashSet<usize>,
    findings: Vec<Finding>,
}

pub fn entries(person: &Person, problems: &Problems, request: &Request, intake: &mut Intake) {
    let scratch = request.scratch;
    let mut attempts: BTreeMap<u64, Vec<&Upload>> = BTreeMap::new();
    for file in person.files.iter().filter(|it| !matches!(it.item.kind, Kind::Empty)) {
        attempts.entry(file.attempt).or_default().push(file);
    }
    let mut findings = Vec::new();
    if attempts.is_empty() {
        let message = format!("{} handed in no files", person.name);
        findings.push(Finding::note(Code::NothingHandedIn, message));
    }
    // For each problem, its attempts from the latest, with the entry of each that has one.
    let mut decided: BTreeMap<usize, Vec<Option<Entry>>> = BTreeMap::new();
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
            let choice = attempt.choose(problem);
            let entry = |program, files: &[&Part], fault| Entry {
                contestant: person.name.clone(),
                problem: wanted.name.clone(),
                program,
                late: files.iter().any(|it| it.file.late),
                time: files[0].file.time.and(files.iter().filter_map(|it| it.file.time).max()),
                attempt: 0,
                attempts: 0,
                fault,
            };
            let series = decided.entry(problem).or_default();
            let is_wanted = series.is_empty() || request.every_attempt;
            if let Some(at) = attempt.unread_file(problem, choice.as_ref()).filter(|_| is_wanted) {
                let part = &attempt.parts[at];
                let why =
                    format!("`{}` {}", part.item.shown, part.item.fault().unwrap_or_default());
                series.push(Some(entry(Program::new(&part.item.shown, ""), &[part], Some(why))));
                continue;
            }
            let Some(choice) = choice else { continue };
            let (Choice::Program(chosen)
            | Choice::Outputs(chosen)
            | Choice::Project(chosen)
            | Choice::Doubt(chosen)) = &choice;
            if !is_wanted {
                series.push(None);
                let message = "not judged: a later attempt counts in its place";
                let note = Finding::note(Code::EarlierAttempt, message);
                chosen.iter().for_each(|&at| attempt.say(at, note.clone()));
                continue;
            }
            let parts: Vec<&Part> = chosen.iter().map(|&at| &attempt.parts[at]).collect();

            let program = match choice {
                Choice::Program(_) => Some(stage::program(&parts, wanted, scratch)),
                Choice::Outputs(_) => Some(stage::whole(&parts, &[], scratch)),
                Choice::Project(_) => {
                    let is_empty = |it: &&Upload| {
                        matches!(it.item.kind, Kind::Empty) && it.attempt == parts[0].file.attempt
                    };
                    let empty =
                        Vec::from_iter(person.files.iter().filter(is_empty).map(|it| &it.item));
                    Some(stage::whole(&parts, &empty, scratch))
                }
                Choice::Doubt(_) => None,
            };
            let staged = program.map(|program| match program {
                Ok(program) => entry(program, &parts, None),
                Err(why) => entry(Program::new(&parts[0].item.shown, ""), &parts, Some(why)),
            });
            attempt.explain(problem, &choice, age > 0 && !request.every_attempt);
            series.push(staged);
        }
        // A file that several attempts share is spoken of once.
        let new = Vec::from_iter(
            attempt.finish().into_iter().filter(|it| age == 0 || !findings.contains(it)),
        );
        findings.extend(new);
    }
    for series in decided.into_values() {
        let attempts = series.len();
        let numbered = series.into_iter().rev().zip(1..);
        intake
            .entries
            .extend(numbered.filter_map(|(it, attempt)| Some(Entry { attempt, attempts, ..it? })));
    }
    intake.findings.extend(findings.into_iter().map(|it| it.by(&person.name)));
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
        let parts: Vec<Part> = files.into_iter().map(Part::new).collect();
        let Purposes { meant, loose } = Purposes::of(&parts, problems);
        let (settled, findings) = Default::default();
        Self { parts, problems, meant, loose, settled, findings, has_program: false }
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
        if wanted.is_project {
            return self.project(problem).map(Choice::Project);
        }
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
        let is_named = |at: usize| {
            let stem = self.item(at).stem();
            is_it(stem) || self.loose[at].as_deref() == Some(stem)
        };
        let drivers =
            Driver::all(wanted, &own.iter().map(|&at| &self.parts[at]).collect::<Vec<_>>());
        let mut left = match drivers.is_empty() {
            true => entry_candidates(&self.parts, &own, is_named),
            false => called_candidates(&drivers, &self.parts, &own, is_named),
        };
        self.drop_copies(&mut left);
        let main = match left[..] {
            [] => return None,
            [main] => main,
            _ => return Some(Choice::Doubt(left)),
        };
        own.retain(|at| !self.settled.contains(at));
        let is_free = |at: &usize| match self.meant[*at] {
            Some(other) => other == problem && (own.contains(at) || !self.item(*at).is_program()),
            None => self.item(*at).is_readable(),
        };
        let free: Vec<usize> = (0..self.parts.len()).filter(is_free).collect();
        let driver = drivers.iter().find(|it| it.drives(&self.parts[main]));
        let gathering = Gathering { parts: &self.parts, main, own: &own, free: &free, driver };
        let mut chosen = gathering.code();
        chosen.extend(gathering.data(&chosen, wanted.code_limit));
        chosen.retain(|&at| {
            at == main || self.parts[at].file.problem == self.parts[main].file.problem
        });
        Some(Choice::Program(chosen))
    }

    /// All files, unless some lie in a folder that is named after the problem.
    fn project(&self, problem: usize) -> Option<Vec<usize>> {
        let is_kept = |at: &usize| {
            self.item(*at).is_readable()
                && self.parts[*at].file.problem.is_none_or(|it| it == problem)
        };
        let mut files = Vec::from_iter((0..self.parts.len()).filter(is_kept));
        let folder_of =
            |at: &usize| self.item(*at).folders.iter().find_map(|it| self.problems.called(it));
        let has_folder =
            !self.problems.is_one() && files.iter().any(|at| folder_of(at) == Some(problem));
        files.retain(|at| folder_of(at).map_or(!has_folder, |it| it == problem));
        files
            .iter()
            .any(|&at| self.item(at).is_program() || matches!(self.item(at).kind, Kind::Header))
            .then_some(files)
    }

    /// A file that could not be read, and that could change what is judged for this problem.
    fn unread_file(&self, problem: usize, choice: Option<&Choice>) -> Option<usize> {
        let mut unread =
            (0..self.parts.len()).filter(|&at| self.item(at).fault().is_some()).peekable();
        unread.peek()?;
        let chosen = if let Some(Choice::Program(chosen) | Choice::Project(chosen)) = choice {
            &chosen[..]
        } else {
            &[]
        };
        let text: String = chosen.iter().map(|&at| &*self.parts[at].content().text).collect();
        let mut names = DataNames::default();
        names.read(&text);
        unread.find(|&at| {
            let item = self.item(at);
            let may_be_code = matches!(item.kind, Kind::Unread { may_be_code: true, .. });
            let is_own = match self.meant[at] {
                Some(meant) => meant == problem,
                None => {
                    item.is_unread_folder() || self.problems.fitting(item.stem()) == Some(problem)
                }
            };
            let may_be_work = may_be_code || self.problems.all[problem].takes_output(&item.name);
            (is_own && may_be_work)
                || (!item.name.is_empty() && unread::is_mentioned(item, &names, &text))
        })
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
        let is_alone = |at: usize| {
            let mut found = vec![at];
            add_named(&self.parts, &mut found, 0);
            found.len() == 1
        };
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
        let (Choice::Program(chosen)
        | Choice::Outputs(chosen)
        | Choice::Project(chosen)
        | Choice::Doubt(chosen)) = choice;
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
        self.has_program = true;
        if let Some(own) = &self.loose[chosen[0]] {
            let message = format!("taken for `{name}`, the only problem that `{own}` fits");
            self.findings.push(Finding::note(Code::LooseName, message).at(shown[0]));
        }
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
            if !self.settled.contains(&at) {
                let finding = unjudged::finding(
                    self.item(at),
                    self.meant[at],
                    self.problems,
                    self.has_program,
                );
                self.say(at, finding);
            }
        }
        self.findings
    }
}
