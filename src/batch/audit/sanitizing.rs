//! Accepted C and C++ solutions under the address and undefined-behaviour sanitizers.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::Subject;
use crate::batch::search::Deadline;
use crate::batch::session::Session;
use crate::judge::{BuildError, Case, Executable, JudgeError, Purpose, ROOM, Result};
use crate::model::{Code, Finding, Problem, Program, Syntax, TestResult, Verdict};
use crate::units::count;

/// However short the audit is.
const LEAST_TIME: Duration = Duration::from_secs(60);
const FEWEST_TESTS: usize = 5;
const SIGNS: [&str; 2] = ["runtime error: ", "ERROR: AddressSanitizer: "];

struct Sanitized<'a> {
    program: &'a Program,
    executable: Executable,
    /// The place, by size, of the smallest test that it was stopped on so far.
    stopped_at: AtomicUsize,
}

pub fn accepted_solutions(subject: &Subject) -> Result<()> {
    let (roomy, jury) = (subject.prepared.roomy(), subject.prepared.jury()?);
    let programs: Vec<&Program> = subject.accepted().map(|(program, _)| program).collect();
    let Session { engine, judge, .. } = subject.session;
    let deadline = Deadline::after(Some(subject.duration.max(LEAST_TIME)), subject.session);
    let mut all = Vec::new();
    let builds = engine.each("sanitizing", &programs, |it| build(subject, roomy, it));
    for (program, built) in programs.into_iter().zip(builds) {
        match built {
            Some(Ok(executable)) => {
                all.push(Sanitized { program, executable, stopped_at: usize::MAX.into() });
            }
            Some(Err(note)) => subject.say_of(program, *note),
            None => {}
        }
    }
    let mut cases = Vec::from_iter(&subject.cases);
    cases.sort_by_key(|it| it.input.len());
    let runs = Vec::from_iter((0..cases.len()).flat_map(|at| all.iter().map(move |it| (at, it))));
    let results = engine.each("sanitizing", &runs, |&(at, it)| {
        if at > it.stopped_at.load(Relaxed) || (at >= FEWEST_TESTS && deadline.has_passed()) {
            return Ok(None);
        }
        let time_limit = cases[at].time_limit * ROOM;
        let case = Case { problem: roomy, time_limit, ..cases[at].clone() };
        let result = judge.trial(&jury, &it.executable, &case)?.result;
        if complaint(&result).is_some() {
            it.stopped_at.fetch_min(at, Relaxed);
        }
        Ok(Some(result))
    });
    let results = results.into_iter().collect::<Result<Vec<_>>>()?;
    for (index, Sanitized { program, .. }) in all.iter().enumerate() {
        let own = Vec::from_iter(results.iter().skip(index).step_by(all.len()).flatten());
        outcome(&own, cases.len()).into_iter().for_each(|it| subject.say_of(program, it));
    }
    Ok(())
}

fn skipped(why: &str) -> Finding {
    Finding::note(Code::Unaudited, format!("this was not checked for undefined behaviour: {why}"))
}

/// `None` for a language that has no sanitizers.
fn build(
    subject: &Subject,
    roomy: &Problem,
    program: &Program,
) -> Option<Result<Executable, Box<Finding>>> {
    let judge = &subject.session.judge;
    let source = judge.source(roomy, program, Purpose::Solution).ok()?;
    source.language().filter(|it| it.spec.syntax == Some(Syntax::C))?;
    let note = match judge.sanitized(&source) {
        Some(Ok(executable)) => return Some(Ok(executable)),
        None => skipped("its build command has no {flags}"),
        Some(Err(BuildError::Compile(detail) | BuildError::Judge(JudgeError { detail, .. }))) => {
            skipped("it can't be built with the sanitizers; install libasan and libubsan")
                .with_detail(detail)
        }
    };
    Some(Err(Box::new(note)))
}

/// What one program's results come to, the smallest test's first.
fn outcome(results: &[&TestResult], tests: usize) -> Option<Finding> {
    if let Some(finding) = results.iter().find_map(|it| complaint(it)) {
        return Some(finding);
    }
    if results.len() < tests {
        let untried = count(tests - results.len(), "larger test");
        let message = format!("{untried} did not meet the sanitizers; raise --duration");
        return Some(Finding::note(Code::Unaudited, message));
    }
    let unfinished = results.iter().find(|it| it.verdict != Verdict::Ac)?;
    let why = format!("under the sanitizers it gets {} on {}", unfinished.verdict, unfinished.name);
    Some(skipped(&why).with_detail(&unfinished.stderr))
}

/// The sanitizers' own frames are larger, so a stack that overflows under them proves nothing.
fn complaint(result: &TestResult) -> Option<Finding> {
    let mut said =
        result.stderr.lines().filter_map(|line| SIGNS.iter().find_map(|it| line.split_once(it)));
    let (place, what) = said.next().filter(|(_, what)| !what.starts_with("stack-overflow"))?;
    let what = what.split(" on address").next().unwrap_or(what);
    let finding = Finding::error(Code::UndefinedBehaviour, format!("on {}: {what}", result.name));
    let line =
        place.split(':').nth(1).and_then(|line| line.parse().ok()).filter(|_| !place.contains('/'));
    Some(Finding { line, ..finding.with_detail(&result.stderr) })
}
