//! Test functions under a runner of our own, which prints a line of JSON as each starts and ends.
//!
//! They share one process, as under the framework alone. A test that ends it gets the blame, and
//! the rest go on in a new one.

use serde::Deserialize;

use super::{Bench, Outcomes, breakdown, measured, wall_limit};
use crate::exec::{Job, JobOutcome, Reuse};
use crate::judge::trial::both_ends;
use crate::judge::{JudgeError, Result};
use crate::model::{TestFunction, TestResult, Verdict};
use crate::sandbox::Ending;
use crate::store::Blob;
use crate::text::excerpt;
use crate::units::{format_duration, millis};

const LONGEST_MESSAGE: usize = 300;

pub struct Runner {
    /// With no input or caps yet.
    pub job: Job,
    /// What it calls a function, in fields that tabs part.
    pub describe: Box<dyn Fn(&TestFunction) -> String>,
}

/// A test is named by its line among the tests of the runner's input, from 0.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Record {
    /// The code that these tests need starts to load.
    Load(Vec<usize>),
    Begin(usize),
    End {
        test: usize,
        verdict: Verdict,
        message: String,
        detail: String,
        cpu_ms: f64,
        wall_ms: f64,
    },
    Unlisted(String),
    /// No hand-in could be judged.
    Fault {
        message: String,
        detail: String,
    },
}

impl Bench<'_> {
    pub(super) fn run_functions(
        &self,
        runner: &Runner,
        functions: &[&TestFunction],
        unlisted: &mut Vec<String>,
    ) -> Result<Outcomes> {
        let (mut outcomes, mut left) = (Outcomes::new(), functions.to_vec());
        let mut seen = std::collections::HashSet::new();
        left.retain(|it| seen.insert(*it));
        while !left.is_empty() {
            let (job, outcome) = self.attempt(runner, &left)?;
            let (before, mut open) = (outcomes.len(), Vec::new());
            for line in outcome.stdout.text(outcome.stdout.len())?.lines() {
                match serde_json::from_str(line) {
                    Ok(Record::Load(tests)) => open = tests,
                    Ok(Record::Begin(test)) => open = vec![test],
                    Ok(Record::End { test, verdict, message, detail, cpu_ms, wall_ms }) => {
                        let Some(&function) = left.get(test) else { continue };
                        let result = measured(
                            &outcome,
                            verdict,
                            excerpt(message.as_bytes(), LONGEST_MESSAGE),
                        );
                        let result = TestResult {
                            cpu_ms: Some(cpu_ms),
                            wall_ms: Some(wall_ms),
                            stderr: both_ends(&detail),
                            ..result
                        };
                        // Overloaded methods share a name.
                        if outcomes.get(function).is_none_or(|it| it.verdict == Verdict::Ac) {
                            outcomes.insert(function.clone(), result);
                        }
                        open.retain(|it| *it != test);
                    }
                    Ok(Record::Unlisted(name)) => unlisted.push(name),
                    Ok(Record::Fault { message, detail }) => {
                        return Err(JudgeError::of_jury(message).with_detail(detail));
                    }
                    Err(_) => {}
                }
            }
            // A test that passed a cap after others may only have inherited their memory or files.
            if outcomes.len() == before || outcome.report.exceeded.is_none() {
                let result = self.ending(&job, &outcome);
                for &function in open.iter().filter_map(|&it| left.get(it)) {
                    outcomes.entry(function.clone()).or_insert_with(|| result.clone());
                }
            }
            if outcomes.len() == before {
                return Err(JudgeError::new("the framework ended before it ran a test")
                    .with_detail(outcome.report.stderr));
            }
            left.retain(|it| !outcomes.contains_key(it));
        }
        Ok(outcomes)
    }

    fn attempt(&self, runner: &Runner, functions: &[&TestFunction]) -> Result<(Job, JobOutcome)> {
        let limit = self.problem.time_limit();
        // On a busy machine a test may wait for a core for longer than it may sleep.
        for patience in [1, 4] {
            let limits = format!("{}\t{}\n", millis(limit), millis(wall_limit(limit) * patience));
            let plan = limits
                + &String::from_iter(functions.iter().map(|it| (runner.describe)(it) + "\n"));
            // Loading each file may take as long as a test.
            let caps = self.caps(limit, 2 * functions.len() + 4);
            let job = Job {
                stdin: Some(Blob::from_bytes(plan)),
                caps,
                records: true,
                ..runner.job.clone()
            };
            let mut job = self.judge.reusing(Reuse::AnyEnding, job);
            job.anew |= patience > 1;
            let outcome = self.judge.executor.execute(&job)?;
            if !(has_overslept(&outcome) && outcome.report.usage.starved > limit * patience) {
                return Ok((job, outcome));
            }
        }
        Err(crate::exec::ExecError::Overloaded.into())
    }

    /// For the tests that were under way when the runner ended.
    fn ending(&self, job: &Job, outcome: &JobOutcome) -> TestResult {
        let limit = self.problem.time_limit();
        let stopped = |message: String| TestResult {
            cpu_ms: None,
            wall_ms: None,
            ..measured(outcome, Verdict::Tle, message)
        };
        if outcome.report.ending == Ending::Signal(libc::SIGPROF)
            || outcome.report.stderr.contains("judge: out of CPU time")
        {
            let result =
                stopped(format!("stopped at the limit of {} of CPU time", format_duration(limit)));
            return TestResult { cpu_ms: Some(millis(limit)), ..result };
        }
        if has_overslept(outcome) {
            return stopped(format!(
                "passed the wall time limit of {}",
                format_duration(wall_limit(limit))
            ));
        }
        let left_early = || {
            let status = outcome.report.status().unwrap_or_default();
            measured(
                outcome,
                Verdict::Rte,
                format!("exited with status {status} before the test had ended"),
            )
        };
        TestResult {
            cpu_ms: None,
            wall_ms: None,
            ..breakdown(job, outcome).unwrap_or_else(left_early)
        }
    }
}

/// These are the words of Python's `faulthandler`, which the Java runner uses too.
fn has_overslept(outcome: &JobOutcome) -> bool {
    outcome.report.status() == Some(1) && outcome.report.stderr.contains("Timeout (")
}
