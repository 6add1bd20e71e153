//! A solver on one test from start to verdict, whatever the kind of problem.

use std::time::Duration;

use super::check::{Check, Mark};
use super::protocol::NEXT_PASS;
use super::{Executable, Judge, JudgeError, Referee, Result, Run};
use crate::model::{Kind, Passes, Problem, Protocol, Test, TestResult, Verdict};
use crate::sandbox::Ending;
use crate::store::{Blob, Files};
use crate::units::{KIB, millis};

/// A program is stopped this far past its time limit, so that a clear `TLE` shows as one.
const OVERTIME: f64 = 1.2;
/// How much of a failed test's standard error a result keeps.
const STDERR_KEPT: usize = 2048;

/// A test, ready to judge.
#[derive(Debug, Clone)]
pub struct Case<'a> {
    pub problem: &'a Problem,
    pub test: &'a Test,
    pub input: Blob,
    /// With none, the solver's own output stands in for it.
    pub answer: Option<Blob>,
    /// The test's further files, for the solver's working folder.
    pub files: Files,
    pub time_limit: Duration,
    /// The program is stopped at this many times the limit.
    pub overtime: f64,
    /// Keep an interaction's transcript, which slows it down.
    pub records: bool,
}

impl<'a> Case<'a> {
    pub fn new(problem: &'a Problem, test: &'a Test, input: Blob, answer: Option<Blob>) -> Self {
        let time_limit = problem.time_limit();
        Self {
            problem,
            test,
            input,
            answer,
            files: Files::new(),
            time_limit,
            overtime: OVERTIME,
            records: false,
        }
    }
}

/// Those of a problem's programs that decide a test, built.
#[derive(Debug, Clone, Default)]
pub struct Jury {
    pub checker: Option<Referee>,
    pub interactor: Option<Referee>,
}

#[derive(Debug, Clone)]
pub struct Trial {
    pub result: TestResult,
    pub ending: Option<Ending>,
    /// What an answer file would hold, if the solver ended cleanly and the problem has such files.
    pub output: Option<Blob>,
    /// One for each pass, if the case asked for them.
    pub transcripts: Vec<Blob>,
}

/// One run of the solver, and what the jury made of it.
pub(super) struct Pass {
    pub run: Run,
    pub check: Check,
    pub transcript: Blob,
}

impl Judge {
    pub fn trial(&self, jury: &Jury, solver: &Executable, case: &Case) -> Result<Trial> {
        let problem = case.problem;
        let passes = problem.kind.most_passes();
        let ends_alone =
            matches!(problem.kind, Kind::Interactive { passes: Passes::LastAlone(_), .. });
        let relays_output =
            jury.interactor.as_ref().is_some_and(|it| it.protocol == Protocol::Testlib);
        let (mut current, mut feedback) = (case.clone(), Files::new());
        let (mut runs, mut transcripts) = (Vec::new(), Vec::new());
        let mut check = loop {
            let is_plain = ends_alone && runs.len() + 1 == passes;
            let Pass { run, mut check, transcript } = match &jury.interactor {
                Some(_) if is_plain => {
                    let run = self.run(solver, &current)?;
                    self.plain_pass(jury, run, case, feedback)?
                }
                Some(interactor) => self.interact(interactor, solver, &current, feedback)?,
                None => {
                    let run = self.run(solver, &current)?;
                    self.plain_pass(jury, run, &current, feedback)?
                }
            };
            transcripts.extend(case.records.then_some(transcript));
            // A testlib interactor passes its output file on, to the next pass or to the checker.
            // One that withholds marks has decided.
            let has_passed = check.verdict == Verdict::Ac
                && matches!(check.mark, None | Some((Mark::Share(1.0), _)));
            let relayed = run.output.clone().filter(|_| relays_output && !is_plain && has_passed);
            runs.push(run);
            let asked = check.feedback.remove(NEXT_PASS);
            let next = asked.or(relayed.clone().filter(|_| runs.len() < passes));
            match (next, check.verdict) {
                (Some(_), Verdict::Wa) => {
                    let message = "the checker rejected, yet asked for another pass";
                    return Err(JudgeError::of_jury(message));
                }
                (Some(_), _) if runs.len() == passes => {
                    let asked = format!("the checker asked for pass {}", passes + 1);
                    return Err(JudgeError::of_jury(format!(
                        "{asked}, but the problem allows {passes}"
                    )));
                }
                (Some(input), _) => (current.input, feedback) = (input, check.feedback),
                (None, _) => match relayed.filter(|_| problem.has_answers()) {
                    Some(output) => {
                        break self.check(jury, case, &output, Files::new())?;
                    }
                    None => break check,
                },
            }
        };
        if passes > 1 && check.verdict != Verdict::Ac {
            check.message = format!("pass {}: {}", runs.len(), check.message);
        }
        let mut result = check.into_result(case.test)?;
        let most = |measure: fn(&Run) -> Duration| runs.iter().map(measure).max().map(millis);
        (result.cpu_ms, result.wall_ms) = (most(|run| run.usage.cpu), most(|run| run.usage.wall));
        result.memory_kib = runs.iter().map(|run| run.usage.memory / KIB).max();
        result.cached = runs.iter().all(|run| run.cached);
        result.worker = runs.last().and_then(|run| run.worker.clone());
        let last = runs.pop();
        if let Some(Run { stderr, .. }) = last.as_ref().filter(|_| result.verdict != Verdict::Ac) {
            result.stderr = stderr[..stderr.floor_char_boundary(STDERR_KEPT)].to_owned();
        }
        let ending = last.as_ref().map(|run| run.ending);
        let answered = last.filter(|run| run.failure.is_none() && problem.has_answers());
        Ok(Trial { result, ending, output: answered.and_then(|run| run.output), transcripts })
    }

    fn plain_pass(&self, jury: &Jury, run: Run, case: &Case, feedback: Files) -> Result<Pass> {
        let problem = case.problem;
        let check = match (&run.failure, &run.output) {
            (Some((verdict, message)), _) => Check::new(*verdict, message),
            (None, Some(output)) => self.check(jury, case, output, feedback)?,
            // No file is as good as an empty one, but it is no answer to save.
            (None, None) => match self.check(jury, case, &Blob::empty(), feedback)? {
                check if check.verdict == Verdict::Ac && case.answer.is_some() => check,
                _ => {
                    let name = problem.kind.io().output.as_deref().unwrap_or_default();
                    Check::new(Verdict::Wa, format!("the program did not write {name}"))
                }
            },
        };
        Ok(Pass { run, check, transcript: Blob::empty() })
    }

    /// The result of an output that no program printed just now.
    pub fn check_output(&self, jury: &Jury, case: &Case, output: &Blob) -> Result<TestResult> {
        self.check(jury, case, output, Files::new())?.into_result(case.test)
    }
}
