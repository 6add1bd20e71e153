//! Asking a testlib scorer what a submission's tests are worth together.

use super::jury::describe_jury_ending;
use super::protocol::brief;
use super::{Executable, Judge, JudgeError, Result};
use crate::exec::{Job, Reuse};
use crate::model::{Problem, Test, TestResult, Verdict};
use crate::score::Outcome;
use crate::store::Blob;

/// As testlib's `deserializeTestResult` reads it. The test's texts are left empty.
fn line(problem: &Problem, number: usize, test: &Test, result: &TestResult) -> String {
    let escaped = |text: &str| text.replace('\\', "\\\\").replace(';', "\\;").replace('\n', "\\n");
    let verdict = match result.verdict {
        Verdict::Ac => "OK",
        // Partly right.
        Verdict::Wa if result.share > Some(0.0) => "OK",
        Verdict::Wa | Verdict::Ole => "WRONG_ANSWER",
        Verdict::Tle => "TIME_LIMIT_EXCEEDED",
        Verdict::Mle => "MEMORY_LIMIT_EXCEEDED",
        Verdict::Rte => "RUNTIME_ERROR",
        Verdict::Ce => "COMPILATION_ERROR",
        Verdict::Je => "FAILED",
        Verdict::Skip => "SKIPPED",
    };
    let (group, comment) = (escaped(&problem.groups[test.group].name), escaped(&result.message));
    let (points, time) = (Outcome::of_test(test, result).score, result.cpu_ms.unwrap_or(0.0));
    let memory = result.memory_kib.unwrap_or(0) * 1024;
    format!("{number};tests;{group};{verdict};{points:.3};{time:.0};{memory};;;;0;{comment}\n")
}

impl Judge {
    pub fn score(
        &self,
        problem: &Problem,
        scorer: &Executable,
        results: &[TestResult],
    ) -> Result<f64> {
        let lines = problem
            .tests
            .iter()
            .zip(results)
            .zip(1..)
            .map(|((test, result), number)| line(problem, number, test, result));
        let job = Job {
            stdin: Some(Blob::from_bytes(lines.collect::<String>())),
            ..self.reusing(Reuse::SUCCESS, scorer.jury_job(&[], problem.limits.jury_time))
        };
        let outcome = self.executor.execute(&job)?;
        let said = outcome.stdout.text(4096)?;
        let message = match said.trim().parse::<f64>() {
            _ if !outcome.report.is_success() => {
                format!(
                    "the scorer {}",
                    describe_jury_ending(&outcome.report, &job, &problem.limits)
                )
            }
            Ok(score) if score.is_finite() => return Ok(score),
            _ => format!("the scorer printed \"{}\", not a score", brief(&said)),
        };
        Err(JudgeError::of_jury(message).with_detail(scorer.tidy(&outcome.report.stderr)))
    }
}
