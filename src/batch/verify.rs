//! CI for a problem set: valid inputs, current answers, and solutions that earn their verdicts.

use std::sync::{Arc, OnceLock};

use super::Session;
use super::engine::{Piece, Pieces, run_pieces};
use super::prepared::{Prepared, Role, Setback, missing_file};
use super::submission::Submission;
use crate::compare::compare;
use crate::judge::{JudgeError, Run};
use crate::model::{
    Comparison, Event, Expectation, Finding, Level, Problem, SubmissionResult, Test, TestResult,
    Verdict,
};
use crate::score::unmet;
use crate::store::Blob;

pub fn verify(session: &Session, problems: &[Problem]) {
    let mut pieces = Pieces::new();
    for problem in problems {
        let prepared = Prepared::new(session, problem);
        pieces.extend(prepared.opening(|role| role != Role::Reference));
        let findings = problem.tests.iter().map(|_| OnceLock::new()).collect();
        pieces.push(Box::new(TestData { prepared: Arc::clone(&prepared), findings }));
        for solution in &problem.solutions {
            let expectations = Some(&solution.expectations[..]);
            pieces.push(Box::new(Submission::new(&prepared, &solution.program, expectations)));
        }
    }
    run_pieces("verifying", pieces, session.threads, session.sink);
}

/// All that can be said of a problem's tests without running a solution.
struct TestData<'a> {
    prepared: Arc<Prepared<'a>>,
    findings: Vec<OnceLock<Vec<Finding>>>,
}

impl TestData<'_> {
    fn inspect(&self, index: usize, findings: &mut Vec<Finding>) -> Result<(), JudgeError> {
        let prepared = &self.prepared;
        let (problem, test) = (prepared.problem, &prepared.problem.tests[index]);
        findings.extend(missing_file(problem, test));
        let files = prepared.files(index)?;
        for (file, path) in [(&files.input, &test.input), (&files.answer, &test.answer)] {
            if let Some(file) = file.as_ref().filter(|file| !file.quirks.is_clean()) {
                let message = format!(
                    "this file has {}; it is read as plain UTF-8 with LF, so save it that way",
                    file.quirks
                );
                findings.push(problem.place(Finding::warning("test-encoding", message), path));
            }
        }
        let Some(input) = &files.input else { return Ok(()) };
        let mut setbacks = Vec::from_iter(prepared.validate(test, &input.content).err());
        match test.recipe.as_ref().map(|recipe| prepared.generate(test, recipe)) {
            Some(Ok(made)) if !made.same_content(&input.content)? => {
                let message = "its generator now makes another input; run `judge regen`";
                findings.push(problem.place(Finding::error("stale-input", message), &test.input));
            }
            other => setbacks.extend(other.and_then(Result::err)),
        }
        findings.extend(setbacks.into_iter().filter_map(Setback::into_finding));
        Ok(())
    }
}

impl Piece for TestData<'_> {
    fn steps(&self) -> usize {
        self.findings.len()
    }

    fn step(&self, index: usize) {
        let mut findings = Vec::new();
        if let Err(error) = self.inspect(index, &mut findings) {
            findings
                .push(self.prepared.judge_error(error, &self.prepared.problem.tests[index].input));
        }
        let _ = self.findings[index].set(findings);
    }

    fn finish(self: Box<Self>) -> Vec<Event> {
        let problem = self.prepared.problem;
        self.prepared.built(Role::Checker);
        let mut findings: Vec<Finding> = self.prepared.build_findings().collect();
        findings.extend(self.findings.into_iter().filter_map(OnceLock::into_inner).flatten());
        let must_pass = |it: &Expectation| it.permitted == [Verdict::Ac];
        if !problem.solutions.iter().any(|solution| solution.expectations.iter().any(must_pass)) {
            let message = "no accepted solution confirms the answers; add one";
            findings.push(Finding::warning("no-solution", message).of(&problem.name));
        }
        if problem.validators.is_empty() {
            let message = "the inputs were not checked, since there is no validator";
            findings.push(Finding::note("no-validator", message).of(&problem.name));
        }
        findings.into_iter().map(Event::Finding).collect()
    }
}

/// A finding if `regen` would change this answer, given the reference solver's run.
pub fn stale_answer(
    prepared: &Prepared,
    test: &Test,
    answer: &Blob,
    run: &Run,
    result: &TestResult,
) -> Result<Option<Finding>, JudgeError> {
    let Some(output) = run.output.clone().filter(|_| !test.sample && run.failure.is_none()) else {
        return Ok(None);
    };
    let output = prepared.as_test_file(output)?.content;
    if output.same_content(answer)? {
        return Ok(None);
    }
    // A checker may never read the answer, so its acceptance doesn't show that one to be sound.
    let harmless = result.verdict == Verdict::Ac
        && (prepared.problem.checker.is_none()
            || compare(&Comparison::default(), output.reader()?, answer.reader()?)?.is_none());
    let (level, how) = match harmless {
        true => (Level::Warning, "byte for byte what"),
        false => (Level::Error, "what"),
    };
    let message = format!(
        "this is not {how} the reference solver prints; if that is right, run `judge regen`"
    );
    Ok(Some(prepared.problem.place(Finding::new(level, "stale-answer", message), &test.answer)))
}

/// Sets `as_expected`, and says why not.
pub fn hold_to_expectations(
    prepared: &Prepared,
    expectations: &[Expectation],
    result: &mut SubmissionResult,
) -> Vec<Finding> {
    let complete = !prepared.session.selective;
    let reasons: Vec<String> = match result.verdict {
        Verdict::Je => Vec::new(),
        Verdict::Ce => vec!["does not compile".to_owned()],
        _ => expectations.iter().filter_map(|it| unmet(it, &result.tests, complete)).collect(),
    };
    result.as_expected = Some(reasons.is_empty() && result.verdict != Verdict::Je);
    let finding = |reason| {
        Finding::error("unexpected-verdict", reason).of(&result.problem).at(&result.submission)
    };
    reasons.into_iter().map(finding).collect()
}
