//! Accepted C and C++ solutions under the address and undefined-behaviour sanitizers.

use std::time::Duration;

use super::Subject;
use crate::batch::search::Deadline;

use crate::judge::{BuildError, Case, JudgeError, Jury, Purpose, ROOM, Result, with_room};

use crate::model::{Code, Finding, Problem, Program, Syntax, TestResult, Verdict};
use crate::units::count;

/// However short the audit is.
const LEAST_TIME: Duration = Duration::from_secs(60);
const FEWEST_TESTS: usize = 5;
const SIGNS: [&str; 2] = ["runtime error: ", "ERROR: AddressSanitizer: "];

pub fn accepted_solutions(subject: &Subject) -> Result<()> {
    let (roomy, jury) = (with_room(subject.problem), subject.prepared.jury()?);
    let programs: Vec<&Program> = subject.accepted().map(|(program, _)| program).collect();
    let engine = &subject.session.engine;
    let deadline = Deadline::after(Some(subject.duration.max(LEAST_TIME)), subject.session);
    let findings =
        engine.each("sanitizing", &programs, |it| sanitize(subject, &roomy, &jury, it, deadline));
    for (program, finding) in programs.into_iter().zip(findings) {
        finding?.into_iter().for_each(|finding| subject.say_of(program, finding));
    }
    Ok(())
}

fn sanitize(
    subject: &Subject,
    roomy: &Problem,
    jury: &Jury,
    program: &Program,
    deadline: Deadline,
) -> Result<Option<Finding>> {
    let judge = &subject.session.judge;
    let Ok(source) = judge.source(roomy, program, Purpose::Solution) else { return Ok(None) };
    if source.language().is_none_or(|it| it.spec.syntax != Some(Syntax::C)) {
        return Ok(None);
    }
    let skipped = |why: &str| {
        let message = format!("this was not checked for undefined behaviour: {why}");
        Finding::note(Code::Unaudited, message)
    };
    let executable = match judge.sanitized(&source) {
        None => return Ok(Some(skipped("its build command has no {flags}"))),
        Some(Ok(executable)) => executable,
        Some(Err(BuildError::Compile(detail) | BuildError::Judge(JudgeError { detail, .. }))) => {
            let why = "it can't be built with the sanitizers; install libasan and libubsan";
            return Ok(Some(skipped(why).with_detail(detail)));
        }
    };
    let mut unfinished = None;
    let mut cases = Vec::from_iter(&subject.cases);
    cases.sort_by_key(|it| it.input.len());
    for (index, case) in cases.iter().copied().enumerate() {
        if index >= FEWEST_TESTS && deadline.has_passed() {
            let untried = count(cases.len() - index, "larger test");
            let message = format!("{untried} did not meet the sanitizers; raise --duration");
            return Ok(Some(Finding::note(Code::Unaudited, message)));
        }
        let case = Case { problem: roomy, time_limit: case.time_limit * ROOM, ..case.clone() };
        let result = judge.trial(jury, &executable, &case)?.result;
        match complaint(&result) {
            Some(finding) => return Ok(Some(finding)),
            None if result.verdict == Verdict::Ac => {}
            None => unfinished = unfinished.or(Some(result)),
        }
    }
    Ok(unfinished.map(|it| {
        skipped(&format!("under the sanitizers it gets {} on {}", it.verdict, it.name))
            .with_detail(it.stderr)
    }))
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
