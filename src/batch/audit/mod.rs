//! What a problem's tests, checker and validator let through.

mod bounds;
mod dialogue;
mod holes;
mod jury;
mod mutants;
mod repeating;
mod sanitizing;
mod solutions;
mod survivors;
mod too_slow;
mod waste;

use std::sync::Arc;
use std::time::Duration;

use super::prepared::Prepared;
use super::search::Example;
use super::session::Session;
use super::submission::{Author, Submission, missing_files};
use crate::judge::{Case, JudgeError, Result};
use crate::model::{Code, Finding, Problem, Program, SubmissionResult, Verdict};

/// It says what it finds through the subject.
type Check = fn(&Subject) -> Result<()>;

const CHECKS: &[Check] = &[
    jury::checker,
    dialogue::interactor,
    jury::validators,
    sanitizing::accepted_solutions,
    too_slow::real_times,
    waste::tests,
];

#[derive(Debug)]
pub struct Audit {
    pub seed: u64,
    /// The most new inputs in each search.
    pub runs: u64,
    /// For those searches and for judging mutants together.
    pub duration: Duration,
}

/// What closes the holes found.
#[derive(Default)]
pub struct Closing {
    pub examples: Vec<Example>,
    /// The solutions that proved wrong.
    pub broken: Vec<Program>,
}

/// A problem whose solutions have been judged on every test.
struct Subject<'a> {
    prepared: &'a Prepared<'a>,
    session: &'a Session<'a>,
    problem: &'a Problem,
    cases: Vec<Case<'a>>,
    /// One for each solution.
    results: Vec<SubmissionResult>,
    duration: Duration,
}

impl<'a> Subject<'a> {
    fn say(&self, finding: Finding) {
        if !self.session.engine.cancel.is_requested() {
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

    fn fail(&self, error: JudgeError) {
        self.say(error.into_finding());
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

fn judge_solutions(prepared: &Arc<Prepared>) -> Option<Vec<SubmissionResult>> {
    let Prepared { session, problem, .. } = **prepared;
    let missing = missing_files(problem);
    let solutions = if missing.is_empty() { &problem.solutions[..] } else { &[] };
    let is_whole = missing.is_empty();
    let mut pieces = prepared.opening(|_| is_whole);
    pieces.push(Box::new(missing));
    for solution in solutions {
        let author = Author::Jury(&solution.expectations);
        pieces.push(Box::new(Submission::new(prepared, &solution.program, author)));
    }
    session.engine.run("judging solutions", pieces);
    if session.engine.cancel.is_requested() {
        return None;
    }
    let mut is_sound = is_whole;
    for unbuilt in prepared.build_findings() {
        session.say(unbuilt);
        is_sound = false;
    }
    let all = &session.engine.events.results.lock().results;
    is_sound.then(|| all.iter().filter(|it| it.problem == problem.name).cloned().collect())
}

pub fn audit(session: &Session, problem: &Problem, settings: &Audit) -> Closing {
    let prepared = Prepared::new(session, problem);
    let Some(results) = judge_solutions(&prepared) else { return Closing::default() };
    let mut subject = Subject {
        prepared: &prepared,
        session,
        problem,
        cases: Vec::new(),
        results,
        duration: settings.duration,
    };
    match (0..problem.tests.len()).map(|index| prepared.case(index)).collect::<Result<Vec<_>, _>>()
    {
        Ok(cases) => subject.cases = cases.into_iter().flatten().collect(),
        Err(error) => {
            subject.fail(error);
            return Closing::default();
        }
    }
    let first_outputs = repeating::first_round(&subject);
    for check in CHECKS {
        check(&subject).unwrap_or_else(|error| subject.fail(error));
    }
    let closing = holes::find(&subject, settings).map_err(|error| subject.fail(error));
    repeating::second_round(&subject, first_outputs);
    closing.unwrap_or_default()
}
