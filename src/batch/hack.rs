//! A class's accepted hand-ins on new inputs. What it finds changes no result.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::Duration;

use super::prepared::Prepared;
use super::search::{
    Deadline, Differential, Effort, Example, Hunt, InputSource, Quarry, Tried, exhibit, minimize,
};
use super::session::Session;
use crate::judge::{JudgeError, Purpose, Result};
use crate::model::{Code, Entry, Finding, Problem, Verdict};
use crate::units::count;

/// The same each time, so that a second run tries the same inputs.
const SEED: u64 = 1;

/// Of the time, for inputs within the tests' ranges.
const LIKE_TESTS: f64 = 0.7;
const BEYOND: &str = "beyond the tests' ranges";
/// Where there is no reference solver, so many hand-ins vote on each answer.
const PANEL: std::ops::RangeInclusive<usize> = 3..=9;
const SHRINKING: Duration = Duration::from_secs(1);
/// An input up to this size is easy to read as it is.
const SMALL: u64 = 40;

/// Hand-ins with the same content.
struct Work<'a> {
    entries: Vec<&'a Entry>,
    quarry: Quarry<'a>,
}

fn accepted<'a>(session: &Session, problem: &Problem, entries: &'a [Entry]) -> Vec<Work<'a>> {
    let mut alike = BTreeMap::<_, Vec<&Entry>>::new();
    let recorded = session.engine.events.results.lock();
    let passed = recorded
        .results
        .iter()
        .filter(|it| it.problem == problem.name && it.verdict == Verdict::Ac);
    let digests =
        BTreeMap::from_iter(passed.map(|it| ((it.contestant.as_deref(), it.attempt), it.digest)));
    for (index, entry) in entries.iter().enumerate().filter(|it| it.1.problem == problem.name) {
        if let Some(&digest) = digests.get(&(Some(&entry.contestant), Some(entry.attempt))) {
            alike.entry(digest.ok_or(index)).or_default().push(entry);
        }
    }
    drop(digests);
    drop(recorded);
    let alike = Vec::from_iter(alike.into_values());
    let built = session.engine.each("building", &alike, |it| {
        session.judge.build(problem, &it[0].program, Purpose::Submission).result
    });
    let work = |(entries, built): (Vec<&'a Entry>, Result<_, _>)| {
        Some(Work { quarry: Quarry::new(built.ok()?, Some(&entries[0].program)), entries })
    };
    alike.into_iter().zip(built).filter_map(work).collect()
}

/// Picks the input that catches the most, then the most of the rest, and so on.
fn fewest(catches: &[Vec<usize>]) -> Vec<usize> {
    let (mut chosen, mut caught) = (Vec::new(), HashSet::new());
    loop {
        let gain = |&it: &usize| catches[it].iter().filter(|it| !caught.contains(*it)).count();
        let Some(best) = (0..catches.len()).rev().max_by_key(gain).filter(|it| gain(it) > 0) else {
            return chosen;
        };
        caught.extend(catches[best].iter().copied());
        chosen.push(best);
    }
}

struct Hack<'a> {
    session: &'a Session<'a>,
    problem: &'a Problem,
    differential: &'a Differential<'a>,
}

impl Hack<'_> {
    fn say(&self, finding: Finding) {
        self.session.say(finding.of(&self.problem.name));
    }

    fn is_beyond_tests(&self, example: &Example) -> bool {
        !self.differential.has_validator() && !self.differential.excess(example).is_empty()
    }

    /// The inputs that broke something, made small, the fairest first and each once.
    fn examples(&self, broken: &[&Work], deadline: Deadline) -> Vec<Example> {
        let examples = self.session.engine.each("shrinking", broken, |Work { quarry, .. }| {
            let proof = quarry.proof.get()?.clone();
            let is_worth_it = proof.example.input.len() > SMALL
                && proof.example.result.verdict != Verdict::Tle
                && self.problem.reference.is_some()
                && !deadline.has_passed();
            Some(if is_worth_it {
                minimize(self.differential, quarry, proof, SHRINKING).example
            } else {
                proof.example
            })
        });
        let (mut examples, mut seen) =
            (Vec::from_iter(examples.into_iter().flatten()), HashSet::new());
        examples.sort_by_cached_key(|it| {
            (self.is_beyond_tests(it), it.input.len(), it.input.digest().ok())
        });
        examples.retain(|it| it.input.digest().is_ok_and(|it| seen.insert(it)));
        examples
    }

    /// For each example, how the work fails on it. Only its own time-out is tried again.
    fn failures(&self, Work { quarry, .. }: &Work, examples: &[Example]) -> Vec<Option<Example>> {
        let own = quarry.proof.get().map(|it| &it.example);
        let mut has_timed_out = false;
        let failure = |example: &Example| {
            let is_own =
                own.is_some_and(|it| it.input.same_content(&example.input).unwrap_or(false));
            (is_own || !has_timed_out).then_some(())?;
            let tried = self.differential.against(
                &quarry.executable,
                &example.input,
                example.answer.as_ref(),
            );
            let Ok(Tried::Failed(failure)) = tried else { return None };
            let is_slow = failure.result.verdict == Verdict::Tle;
            has_timed_out |= is_slow;
            (is_own || !is_slow).then_some(failure)
        };
        examples.iter().map(failure).collect()
    }

    fn report_work(&self, work: &Work, example: &Example) {
        let (verdict, why) = (example.result.verdict, &example.result.message);
        let mut message = format!(
            "this passes every test, yet gets {verdict} on a new input: {why}; its mark stands"
        );
        message.extend(
            self.problem
                .reference
                .is_none()
                .then_some("; the expected output is what most of the class prints"),
        );
        message.extend(
            (!self.differential.has_validator()).then_some("; no validator vouches for the input"),
        );
        message.extend(self.is_beyond_tests(example).then(|| format!(", which is {BEYOND}")));
        for entry in &work.entries {
            let finding = Finding::warning(Code::Hacked, &message)
                .by(&entry.contestant)
                .at(&entry.program.name);
            self.say(self.differential.about(example, finding));
        }
    }

    /// Returns the fewest inputs that catch them all.
    fn report(&self, works: &[Work], inputs: usize, deadline: Deadline) -> Vec<Example> {
        let mut broken = Vec::from_iter(works.iter().filter(|it| it.quarry.proof.get().is_some()));
        broken.sort_by_key(|it| &it.entries[0].contestant);
        let examples = self.examples(&broken, deadline);
        let failures =
            self.session.engine.each("choosing tests", &broken, |it| self.failures(it, &examples));
        let mut hacked = 0;
        for (work, failures) in broken.iter().zip(&failures) {
            // One that can't be shown again is not claimed.
            if let Some(smallest) = failures.iter().flatten().next() {
                self.report_work(work, smallest);
                hacked += work.entries.len();
            }
        }
        let caught_by = |example: usize| {
            Vec::from_iter((0..failures.len()).filter(|&it| failures[it][example].is_some()))
        };
        let catches = Vec::from_iter((0..examples.len()).map(caught_by));
        let chosen = fewest(&catches);
        let all = count(works.iter().map(|it| it.entries.len()).sum(), "accepted hand-in");
        let mut message = format!("{} broke {hacked} of {all}", count(inputs, "new input"));
        if hacked > 0 {
            message += &format!(
                "; {} would catch them all, which --save-hacks writes",
                count(chosen.len(), "more test")
            );
        }
        if works.len() >= *PANEL.start() && 3 * broken.len() > 2 * works.len() {
            message += "; that is most of the class, so first see whether the assignment allows these inputs";
        }
        let (mut lines, mut exhibits) = (Vec::new(), Vec::new());
        for (number, &example) in (1..).zip(&chosen) {
            let names = catches[example]
                .iter()
                .flat_map(|&it| &broken[it].entries)
                .map(|it| &*it.contestant);
            let caveat = self.is_beyond_tests(&examples[example]).then(|| format!(", {BEYOND},"));
            lines.push(format!(
                "input {number}{} breaks {}",
                caveat.unwrap_or_default(),
                Vec::from_iter(BTreeSet::from_iter(names)).join(", ")
            ));
            exhibits.push(exhibit(&format!("input {number}"), &examples[example].input));
        }
        self.say(Finding {
            exhibits,
            ..Finding::note(Code::HackTests, message).with_detail(lines.join("\n"))
        });
        chosen.into_iter().map(|it| examples[it].clone()).collect()
    }
}

fn try_hack(
    session: &Session,
    problem: &Problem,
    entries: &[Entry],
    runs: u64,
    duration: Duration,
) -> Result<Vec<Example>> {
    if problem.kind.suite().is_some() || problem.kind.is_output_only() {
        return Err(JudgeError::new("its hand-ins read no input"));
    }
    let (prepared, works) = (Prepared::new(session, problem), accepted(session, problem, entries));
    let Some(first) = works.first() else { return Err(JudgeError::new("none passes every test")) };
    let mut panel = Vec::new();
    let differential = &match &problem.reference {
        Some(_) => Differential::of_reference(&prepared)?,
        None if works.len() < *PANEL.start() => {
            let why = format!(
                "there is no reference solver, and a vote takes {} different accepted ones; add one",
                PANEL.start()
            );
            return Err(JudgeError::new(why));
        }
        None => {
            panel.extend(works.iter().take(*PANEL.end()).map(|it| &it.quarry.executable));
            Differential::new(&prepared, (&first.entries[0].program, &first.quarry.executable))?
        }
    };
    let (inputs, notes) = InputSource::of_problem(differential)?;
    notes.into_iter().for_each(|note| session.say(note));
    if inputs.is_empty() {
        return Err(JudgeError::new("the tests have no layout in common; add a generator"));
    }
    let after = |time| Deadline::after(Some(time), session);
    let deadline = after(duration);
    let hunt = |inputs: &InputSource, share: f64| {
        let effort = Effort { seed: SEED, runs: Some(runs), deadline: deadline.part(share) };
        let unbroken = works.iter().map(|it| &it.quarry).filter(|it| it.proof.get().is_none());
        Hunt { panel: &panel, ..Hunt::new(differential, inputs) }.run(
            "hacking",
            &Vec::from_iter(unbroken),
            effort,
        )
    };
    let tried = hunt(&inputs, LIKE_TESTS);
    let tried = tried + inputs.stretched().map_or(0, |it| hunt(&it, 1.0));
    let hack = Hack { session, problem, differential };
    differential
        .unsure_note()
        .into_iter()
        .for_each(|it| hack.say(Finding { exhibits: Vec::new(), ..it }));
    Ok(hack.report(&works, tried, after(duration / 2)))
}

/// Gives the fewest inputs that catch all that it broke.
pub fn hack(
    session: &Session,
    problem: &Problem,
    entries: &[Entry],
    runs: u64,
    duration: Duration,
) -> Vec<Example> {
    try_hack(session, problem, entries, runs, duration).unwrap_or_else(|error| {
        let finding = Finding::warning(
            Code::NotHacked,
            format!("no hand-in was tried on new inputs: {error}"),
        );
        session.say(finding.with_detail(error.detail).of(&problem.name));
        Vec::new()
    })
}
