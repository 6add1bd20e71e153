//! CI for a problem set: valid inputs, current answers, and solutions that earn their verdicts.

use std::sync::{Arc, OnceLock};

use super::engine::{Piece, Pieces, run_pieces};
use super::prepared::{Prepared, Role, Setback};
use super::submission::Submission;
use super::test_data::missing_file;
use super::timing::thin_margin;
use super::{Own, Session};
use crate::compare::compare;
use crate::judge::{JudgeError, Trial};
use crate::model::{
    Code, Comparison, Event, Expectation, Finding, Level, Probe, ProbeKind, Problem, Solution,
    SubmissionResult, Test, Verdict,
};
use crate::score::{Shortfall, Tally, shortfalls};
use crate::store::Blob;

/// With `own`, only those parts of the problems.
pub fn verify(session: &Session, problems: &[Problem], own: Option<&Own>) {
    let mut pieces = Pieces::new();
    for problem in problems {
        let prepared = Prepared::new(session, problem);
        let has_tests = own.is_none_or(|own| own.has(&problem.name));
        pieces.extend(
            prepared.opening(|role| role.decides() || (has_tests && role != Role::Reference)),
        );
        if has_tests {
            let findings =
                (0..problem.tests.len() + problem.probes.len()).map(|_| OnceLock::new()).collect();
            pieces.push(Box::new(TestData { prepared: Arc::clone(&prepared), findings }));
        }
        let is_own = |it: &&Solution| own.is_none_or(|own| own.has_solution(problem, &it.program));
        for solution in problem.solutions.iter().filter(is_own) {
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
                findings.push(problem.place(Finding::warning(Code::TestEncoding, message), path));
            }
        }
        let Some(input) = &files.input else { return Ok(()) };
        let mut setbacks = Vec::from_iter(prepared.validate(test, &input.content).err());
        // Elsewhere a generator is only a note of where an input once came from.
        let recipe = test.recipe.as_ref().filter(|_| problem.exact_answers);
        match recipe.map(|recipe| prepared.generate(test, recipe)) {
            Some(Ok(made)) if !made.same_content(&input.content)? => {
                let message = "its generator now makes another input; run `judge regen`";
                findings
                    .push(problem.place(Finding::error(Code::StaleInput, message), &test.input));
            }
            other => setbacks.extend(other.and_then(Result::err)),
        }
        findings.extend(setbacks.into_iter().filter_map(Setback::into_finding));
        Ok(())
    }

    fn probe(&self, probe: &Probe) -> Result<Option<Finding>, JudgeError> {
        let (prepared, test) = (&self.prepared, &probe.test);
        let content = |path: &std::path::Path| {
            let missing = || {
                JudgeError::new(format!("{} is missing", prepared.problem.relative(path).display()))
            };
            Ok::<_, JudgeError>(prepared.read(path)?.ok_or_else(missing)?.content)
        };
        let fail =
            |code, message, path| Some(prepared.problem.place(Finding::error(code, message), path));
        let (path, is_valid) = match &probe.expects {
            ProbeKind::InvalidOutput(path) => (path, false),
            ProbeKind::ValidOutput(path) => (path, true),
            ProbeKind::ValidInput => {
                return Ok(match prepared.rejection(test, &content(&test.input)?) {
                    Ok(Some(fault)) => {
                        let message = format!("this is declared valid, but {}", fault.message);
                        fail(Code::HarshValidator, message, &test.input)
                    }
                    other => other.err().and_then(Setback::into_finding),
                });
            }
            // As it lies: a BOM or CRLF may be the very fault.
            ProbeKind::InvalidInput => {
                return Ok(match prepared.rejection(test, &Blob::from_path(&test.input)?) {
                    Ok(None) => fail(
                        Code::LaxValidator,
                        "no validator rejects this invalid input".to_owned(),
                        &test.input,
                    ),
                    other => other.err().and_then(Setback::into_finding),
                });
            }
        };
        let case = prepared.case_of(test, content(&test.input)?, Some(content(&test.answer)?))?;
        let output = Blob::from_path(path)?;
        let result = prepared.session.judge.check_output(
            prepared.problem,
            &prepared.jury()?,
            &case,
            &output,
        )?;
        Ok(match (result.verdict == Verdict::Ac, is_valid) {
            (true, false) => {
                fail(Code::LaxChecker, "this invalid output is accepted".to_owned(), path)
            }
            (false, true) => fail(
                Code::HarshChecker,
                format!("this valid output is rejected: {}", result.message),
                path,
            ),
            _ => None,
        })
    }
}

impl Piece for TestData<'_> {
    fn steps(&self) -> usize {
        self.findings.len()
    }

    fn step(&self, index: usize) {
        let mut findings = Vec::new();
        let problem = self.prepared.problem;
        let (test, outcome) =
            match index.checked_sub(problem.tests.len()).map(|it| &problem.probes[it]) {
                Some(probe) => (&probe.test, self.probe(probe).map(|found| findings.extend(found))),
                None => (&problem.tests[index], self.inspect(index, &mut findings)),
            };
        findings.extend(outcome.err().map(|error| self.prepared.judge_error(error, &test.input)));
        let _ = self.findings[index].set(findings);
    }

    fn finish(self: Box<Self>) -> Vec<Event> {
        let problem = self.prepared.problem;
        for role in [Role::Checker, Role::Interactor, Role::Grader] {
            self.prepared.built(role);
        }
        let mut findings: Vec<Finding> = self.prepared.build_findings().collect();
        findings.extend(self.findings.into_iter().filter_map(OnceLock::into_inner).flatten());
        let must_pass =
            |it: &Expectation| it.permitted == [Verdict::Ac] || it.overall == [Verdict::Ac];
        if !problem.solutions.iter().any(|solution| solution.expectations.iter().any(must_pass)) {
            let message = "no accepted solution confirms the answers; add one";
            findings.push(Finding::warning(Code::NoSolution, message).of(&problem.name));
        }
        if problem.validators.is_empty() {
            let message = "the inputs were not checked, since there is no validator";
            findings.push(Finding::note(Code::NoValidator, message).of(&problem.name));
        }
        findings.into_iter().map(Event::Finding).collect()
    }
}

/// A finding if `regen` would change this answer, given the reference solver's run.
pub fn stale_answer(
    prepared: &Prepared,
    test: &Test,
    answer: &Blob,
    trial: &Trial,
) -> Result<Option<Finding>, JudgeError> {
    let Some(output) = trial.output.clone().filter(|_| !test.sample) else {
        return Ok(None);
    };
    let output = prepared.as_test_file(output)?.content;
    if output.same_content(answer)? {
        return Ok(None);
    }
    // A checker may never read the answer, so its acceptance doesn't show that one to be sound.
    let harmless = trial.result.verdict == Verdict::Ac
        && (prepared.problem.checker.is_none()
            || compare(&Comparison::default(), output.reader()?, answer.reader()?)?.is_none());
    let (level, how) = match harmless {
        true => (Level::Warning, "byte for byte what"),
        false => (Level::Error, "what"),
    };
    let message = format!(
        "this is not {how} the reference solver prints; if that is right, run `judge regen`"
    );
    Ok(Some(prepared.problem.place(Finding::new(level, Code::StaleAnswer, message), &test.answer)))
}

/// Sets `as_expected`, and says why not.
pub fn hold_to_expectations(
    prepared: &Prepared,
    expectations: &[Expectation],
    tally: &Tally,
    time_factor: f64,
    result: &mut SubmissionResult,
) -> Vec<Finding> {
    let lacked_a_file =
        result.tests.iter().any(|it| it.verdict == Verdict::Skip && !it.message.is_empty());
    let complete = !prepared.session.selective && !lacked_a_file;
    let found: Vec<Shortfall> = match result.verdict {
        Verdict::Je => Vec::new(),
        Verdict::Ce if expectations.iter().any(|it| it.overall.contains(&Verdict::Ce)) => {
            Vec::new()
        }
        Verdict::Ce => vec![Shortfall::Unmet("does not compile".to_owned())],
        _ => expectations
            .iter()
            .flat_map(|it| shortfalls(it, &result.tests, tally, complete))
            .collect(),
    };
    let fits =
        result.verdict != Verdict::Je && !found.iter().any(|it| matches!(it, Shortfall::Unmet(_)));
    result.as_expected = Some(fits);
    let findings = found.into_iter().map(|shortfall| match shortfall {
        Shortfall::Unmet(why) => Finding::error(Code::UnexpectedVerdict, why),
        Shortfall::Untidy(why) => Finding::warning(Code::MixedVerdicts, why),
    });
    let margins = expectations.iter().filter(|_| fits && complete);
    let margin = margins
        .filter_map(|it| thin_margin(prepared.problem, it, &result.tests, time_factor))
        .next();
    findings.chain(margin).map(|it| it.of(&result.problem).at(&result.submission)).collect()
}
