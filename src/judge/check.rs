//! Whether an output is right: by comparison, or by asking the checker.

use super::{Executable, Judge, JudgeError, protocol};
use crate::compare::compare;
use crate::exec::Collect;
use crate::model::{Comparison, DiffLine, Protocol, TestResult, Verdict};
use crate::store::{Blob, Files};

/// A test, ready to judge.
#[derive(Debug, Clone, Copy)]
pub struct Case<'a> {
    pub name: &'a str,
    pub input: &'a Blob,
    pub answer: &'a Blob,
}

#[derive(Debug, Clone)]
pub enum Checker {
    Compare(Comparison),
    Program { executable: Executable, protocol: Protocol, time_limit: std::time::Duration },
}

#[derive(Debug, Clone)]
pub struct Check {
    pub verdict: Verdict,
    pub message: String,
    /// From 0 to 1, where it is not simply all or nothing.
    pub share: Option<f64>,
    pub diff: Vec<DiffLine>,
    /// The standard error of a checker that failed.
    pub detail: String,
}

impl Check {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: message.into(),
            share: None,
            diff: Vec::new(),
            detail: String::new(),
        }
    }

    pub fn into_result(self, test: &str) -> TestResult {
        let result = TestResult::new(test, self.verdict, self.message);
        TestResult {
            share: self.share.or(result.share),
            diff: self.diff,
            stderr: self.detail,
            ..result
        }
    }
}

impl From<JudgeError> for Check {
    fn from(error: JudgeError) -> Self {
        Self { detail: error.detail, ..Self::new(Verdict::Je, error.message) }
    }
}

impl Judge {
    pub fn check(&self, checker: &Checker, case: &Case, output: &Blob) -> Check {
        self.try_check(checker, case, output).unwrap_or_else(Check::from)
    }

    fn try_check(
        &self,
        checker: &Checker,
        case: &Case,
        output: &Blob,
    ) -> Result<Check, JudgeError> {
        match checker {
            Checker::Compare(comparison) => {
                Ok(match compare(comparison, output.reader()?, case.answer.reader()?)? {
                    None => Check::new(Verdict::Ac, ""),
                    Some(found) => {
                        Check { diff: found.diff, ..Check::new(Verdict::Wa, found.message) }
                    }
                })
            }
            Checker::Program { executable, protocol, time_limit } => {
                let mut job = executable.jury_job(&protocol::checker_args(*protocol), *time_limit);
                job.files = Files::from([
                    (protocol::INPUT.to_owned(), case.input.clone()),
                    (protocol::ANSWER.to_owned(), case.answer.clone()),
                ]);
                if *protocol == Protocol::Kattis {
                    job.stdin = Some(output.clone());
                    job.files.insert(format!("{}/", protocol::FEEDBACK), Blob::from_bytes([]));
                    job.collect = Collect::Only(protocol::FEEDBACK.to_owned());
                } else {
                    job.files.insert(protocol::OUTPUT.to_owned(), output.clone());
                }
                let outcome = self.executor.execute(&job)?;
                let status = executable.verdict_status("checker", &job, &outcome)?;
                protocol::read_check(*protocol, status, &outcome)
                    .map_err(|error| error.with_detail(executable.tidy(&outcome.report.stderr)))
            }
        }
    }
}
