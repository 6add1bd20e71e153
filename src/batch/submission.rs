//! One program on all of a problem's tests.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use super::Session;
use super::engine::{Piece, lock, run_pieces};
use super::prepared::{Prepared, Role, TestFiles, missing_file};
use super::verify::{hold_to_expectations, stale_answer};
use crate::exec::Side;
use crate::judge::{Build, BuildError, Case, Executable, JudgeError};
use crate::model::{
    Event, Expectation, Finding, Problem, Program, SubmissionResult, TestResult, Verdict,
};
use crate::score::{Decider, deciding, group_result};
use crate::text::shell_word;

/// Returns false, having judged nothing, if a test lacks a file.
pub fn run(session: &Session, problem: &Problem, programs: &[Program]) -> bool {
    let prepared = Prepared::new(session, problem);
    let missing = missing_files(problem);
    let complete = missing.is_empty();
    let mut pieces = prepared.opening(|role| complete && role == Role::Checker);
    pieces.push(Box::new(missing));
    for program in programs.iter().filter(|_| complete) {
        pieces.push(Box::new(Submission::new(&prepared, program, None)));
    }
    run_pieces("judging", pieces, session.threads, session.sink);
    complete
}

pub fn missing_files(problem: &Problem) -> Vec<Event> {
    problem
        .tests
        .iter()
        .filter_map(|test| missing_file(problem, test))
        .map(Event::Finding)
        .collect()
}

pub struct Submission<'a> {
    prepared: Arc<Prepared<'a>>,
    program: &'a Program,
    /// Given under `verify`.
    expectations: Option<&'a [Expectation]>,
    build: OnceLock<Build>,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    results: Vec<Option<TestResult>>,
    findings: Vec<(usize, Finding)>,
    decider: Decider,
}

impl<'a> Submission<'a> {
    pub fn new(
        prepared: &Arc<Prepared<'a>>,
        program: &'a Program,
        expectations: Option<&'a [Expectation]>,
    ) -> Self {
        let prepared = Arc::clone(prepared);
        Self { prepared, program, expectations, build: OnceLock::new(), progress: Mutex::default() }
    }

    fn build(&self) -> &Build {
        let Prepared { session, problem, .. } = &*self.prepared;
        let is_jurys = || problem.solutions.iter().any(|it| it.program.path == self.program.path);
        let home = || is_jurys().then_some(problem.root.as_path());
        self.build.get_or_init(|| session.judge.build(self.program, home(), Side::Contestant))
    }

    /// Whether a solution fits its folder depends on every test.
    fn is_lazy(&self) -> bool {
        !self.prepared.session.all_tests && self.expectations.is_none()
    }

    fn judge_test(&self, solver: &Executable, index: usize) -> Result<TestResult, JudgeError> {
        let Prepared { session, problem, .. } = &*self.prepared;
        let test = &problem.tests[index];
        let TestFiles { input: Some(input), answer: Some(answer) } = self.prepared.files(index)?
        else {
            return Ok(TestResult::new(
                &test.name,
                Verdict::Skip,
                "its input or answer is missing",
            ));
        };
        let case = Case { name: &test.name, input: &input.content, answer: &answer.content };
        let checker = self.prepared.checker()?;
        let run = session.judge.run(problem, solver, case.input)?;
        let result = session.judge.conclude(problem, &checker, &case, &run);
        if self.expectations.is_some() && problem.reference.as_ref() == Some(self.program) {
            let stale = stale_answer(&self.prepared, test, case.answer, &run, &result)?;
            lock(&self.progress).findings.extend(stale.map(|finding| (index, finding)));
        }
        Ok(result)
    }

    fn command(&self, test: Option<&str>) -> String {
        let Prepared { session, problem, .. } = &*self.prepared;
        let path = |path: &Path| match path.to_string_lossy() {
            text if text.starts_with('-') => format!("./{text}"),
            text => text.into_owned(),
        };
        let mut words =
            vec!["judge".into(), "run".into(), path(&problem.root), path(&self.program.path)];
        words.extend(
            self.program.language.iter().flat_map(|name| ["--language".into(), name.clone()]),
        );
        match test {
            Some(name) if name.starts_with('-') => words.push(format!("--test={name}")),
            Some(name) => words.extend(["--test".into(), name.to_owned()]),
            None => {}
        }
        words
            .iter()
            .chain(&session.flags)
            .map(|word| shell_word(word))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Tests after the deciding one are `SKIP` even if they ran, so that threads change nothing.
    fn settled_tests(&self, mut results: Vec<Option<TestResult>>) -> Vec<TestResult> {
        let problem = self.prepared.problem;
        let mut decider = Decider::default();
        results.resize(problem.tests.len(), None);
        let settle = |(index, result): (usize, Option<TestResult>)| {
            let name = &problem.tests[index].name;
            if self.build().result.is_err() || (self.is_lazy() && !decider.needs(index)) {
                return TestResult::new(name, Verdict::Skip, "");
            }
            let lost =
                || TestResult::new(name, Verdict::Je, "judge has a bug, and lost this result");
            let mut result = result.unwrap_or_else(lost);
            result.reproduce = result.verdict.is_failure().then(|| self.command(Some(name)));
            decider.record(problem, index, &result);
            result
        };
        results.into_iter().enumerate().map(settle).collect()
    }
}

impl Piece for Submission<'_> {
    fn warm_up(&self) {
        self.build();
    }

    fn steps(&self) -> usize {
        self.prepared.problem.tests.len()
    }

    fn step(&self, index: usize) {
        let Ok(solver) = &self.build().result else { return };
        if self.is_lazy() && !lock(&self.progress).decider.needs(index) {
            return;
        }
        let problem = self.prepared.problem;
        let result = self.judge_test(solver, index).unwrap_or_else(|error| TestResult {
            stderr: error.detail,
            ..TestResult::new(&problem.tests[index].name, Verdict::Je, error.message)
        });
        let mut progress = lock(&self.progress);
        progress.decider.record(problem, index, &result);
        progress.results.resize(problem.tests.len(), None);
        progress.results[index] = Some(result);
    }

    fn finish(self: Box<Self>) -> Vec<Event> {
        let Progress { results, mut findings, .. } = std::mem::take(&mut *lock(&self.progress));
        let tests = self.settled_tests(results);
        let mut result = submission_result(self.prepared.problem, &self.program.name, tests);
        result.language.clone_from(&self.build().language);
        if let Err(error) = &self.build().result {
            (result.verdict, result.score, result.message) = match error {
                BuildError::Compile(words) => (Verdict::Ce, Some(0.0), words.clone()),
                BuildError::Judge(JudgeError { message, detail }) => {
                    (Verdict::Je, None, format!("{message}\n{detail}").trim_end().to_owned())
                }
            };
            result.groups.iter_mut().for_each(|group| group.score = result.score);
            result.reproduce = Some(self.command(None));
        }
        findings.sort_by_key(|(test, _)| *test);
        let mut findings: Vec<Finding> = findings.into_iter().map(|(_, finding)| finding).collect();
        if let Some(expectations) = self.expectations {
            findings.extend(hold_to_expectations(&self.prepared, expectations, &mut result));
        }
        [Event::Result(result)]
            .into_iter()
            .chain(findings.into_iter().map(Event::Finding))
            .collect()
    }
}

pub fn submission_result(
    problem: &Problem,
    name: &str,
    tests: Vec<TestResult>,
) -> SubmissionResult {
    let whole = group_result(&problem.groups[0], &tests);
    let groups = problem.groups[1..].iter().filter(|group| !group.tests.is_empty());
    let decider = deciding(&tests);
    SubmissionResult {
        problem: problem.name.clone(),
        submission: name.to_owned(),
        contestant: None,
        language: None,
        verdict: whole.verdict,
        score: whole.score,
        max_score: whole.max_score,
        as_expected: None,
        message: decider.map(|test| format!("{}: {}", test.name, test.message)).unwrap_or_default(),
        reproduce: decider.and_then(|test| test.reproduce.clone()),
        groups: groups.map(|group| group_result(group, &tests)).collect(),
        tests,
    }
}
