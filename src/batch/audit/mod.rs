//! What a problem's tests, checker and validator let through.

mod holes;
mod jury;
mod mutants;
mod repeating;
mod sanitizing;
mod waste;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::Session;
use super::engine::run_pieces;
use super::prepared::Prepared;
use super::search::Example;
use super::submission::{Submission, missing_files};
use crate::judge::{Case, JudgeError};
use crate::model::{Code, Event, Finding, Problem, Program, Sink, SubmissionResult, Verdict};
use crate::sandbox::interrupted;

pub struct Audit {
    pub seed: u64,
    /// The most inputs that the mutants which pass every test are tried on.
    pub runs: u64,
    /// For judging mutants and for that search together.
    pub duration: Duration,
}

/// A problem whose solutions have been judged on every test.
struct Subject<'a> {
    prepared: &'a Prepared<'a>,
    session: &'a Session<'a>,
    problem: &'a Problem,
    cases: Vec<Case<'a>>,
    /// One for each solution.
    results: Vec<SubmissionResult>,
}

impl<'a> Subject<'a> {
    fn say(&self, finding: Finding) {
        if !interrupted() {
            self.session.say(finding.of(&self.problem.name));
        }
    }

    fn say_of(&self, program: &Program, finding: Finding) {
        self.say(self.problem.place(finding, &program.path));
    }

    /// Says that a part of the audit was not done, and why.
    fn skip(&self, why: impl Into<String>) {
        self.say(Finding::note(Code::Unaudited, why));
    }

    fn fail(&self, JudgeError { message, detail }: JudgeError) {
        self.say(Finding::error(Code::JudgeError, message).with_detail(detail));
    }

    /// The solutions that pass every test and are meant to.
    fn accepted(&self) -> impl Iterator<Item = (&'a Program, &SubmissionResult)> {
        let solutions = self.problem.solutions.iter().map(|it| &it.program).zip(&self.results);
        solutions.filter(|(_, result)| {
            result.as_expected == Some(true)
                && result.tests.iter().all(|it| it.verdict == Verdict::Ac && it.cpu_ms.is_some())
        })
    }
}

/// Passes events on, and keeps the results.
struct Keeping<'a>(&'a dyn Sink, Mutex<Vec<SubmissionResult>>);

impl Sink for Keeping<'_> {
    fn emit(&self, event: Event) {
        if let Event::Result(result) = &event {
            self.1.lock().push(result.clone());
        }
        self.0.emit(event);
    }
}

fn judge_solutions(prepared: &Arc<Prepared>) -> Option<Vec<SubmissionResult>> {
    let Prepared { session, problem, .. } = **prepared;
    let missing = missing_files(problem);
    let solutions = if missing.is_empty() { &problem.solutions[..] } else { &[] };
    let is_whole = missing.is_empty();
    let mut pieces = prepared.opening(|_| is_whole);
    pieces.push(Box::new(missing));
    for solution in solutions {
        pieces.push(Box::new(Submission::new(
            prepared,
            &solution.program,
            Some(&solution.expectations),
        )));
    }
    let keeping = Keeping(session.sink, Mutex::default());
    run_pieces("judging solutions", pieces, session.threads, &keeping);
    let unbuilt: Vec<Finding> = prepared.build_findings().collect();
    let is_sound = is_whole && unbuilt.is_empty() && !interrupted();
    unbuilt.into_iter().filter(|_| !interrupted()).for_each(|finding| session.say(finding));
    is_sound.then(|| std::mem::take(&mut *keeping.1.lock()))
}

/// Gives inputs that close the holes found.
pub fn audit(session: &Session, problem: &Problem, settings: &Audit) -> Vec<Example> {
    let prepared = Prepared::new(session, problem);
    let Some(results) = judge_solutions(&prepared) else { return Vec::new() };
    let mut subject = Subject { prepared: &prepared, session, problem, cases: Vec::new(), results };
    match (0..problem.tests.len()).map(|index| prepared.case(index)).collect::<Result<Vec<_>, _>>()
    {
        Ok(cases) => subject.cases = cases.into_iter().flatten().collect(),
        Err(error) => {
            subject.fail(error);
            return Vec::new();
        }
    }
    let first_outputs = repeating::first_round(&subject);
    let parts = [jury::checker, jury::validators, sanitizing::accepted_solutions, waste::tests];
    for part in parts {
        part(&subject).unwrap_or_else(|error| subject.fail(error));
    }
    let closing = holes::find(&subject, settings).map_err(|error| subject.fail(error));
    repeating::second_round(&subject, first_outputs);
    closing.unwrap_or_default()
}
