//! A hand-in under tests that start it, or call into it, by themselves.

mod command;
mod functions;
mod java;
mod python;
mod reports;
mod steps;

use std::collections::HashMap;
use std::time::Duration;

use super::classify::classify;
use super::trial::both_ends;
use super::{BuildError, Executable, Judge, Result, solver_caps};
use crate::exec::{Job, JobOutcome};
use crate::model::{
    Framework, Problem, Project, Suite, SuiteTest, TestFunction, TestResult, Verdict,
};
use crate::sandbox::Caps;
use crate::units::{KIB, millis};

const OUT_OF_MEMORY: [&str; 3] = ["MemoryError", "java.lang.OutOfMemoryError", "std::bad_alloc"];

#[derive(Debug, Default)]
pub struct SuiteRun {
    /// One for each of the problem's tests.
    pub results: Vec<TestResult>,
    /// Tests that the framework knows and the problem does not.
    pub unlisted: Vec<String>,
    /// The sources that it had to be built without.
    pub left_out: Vec<String>,
}

/// What every kind of suite works from.
#[derive(Clone, Copy)]
struct Bench<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    project: &'a Project,
    hand_in: &'a Executable,
}

/// By function. Their names are yet to be set.
type Outcomes = HashMap<TestFunction, TestResult>;

impl Judge {
    /// It can't be built if the tests must be compiled with it.
    pub fn run_suite(
        &self,
        problem: &Problem,
        suite: &Suite,
        hand_in: &Executable,
    ) -> Result<SuiteRun, BuildError> {
        let project = &problem.assignment.project.clone().unwrap_or_default();
        let bench = Bench { judge: self, problem, project, hand_in };
        let (mut functions, mut steps) = (Vec::<&TestFunction>::new(), 0);
        for part in problem.tests.iter().flat_map(|it| &it.setup.in_suite) {
            match part {
                SuiteTest::Function(function) => functions.push(function),
                SuiteTest::Step(index) => steps = steps.max(index + 1),
            }
        }
        let mut run = SuiteRun::default();
        let outcomes = match suite.framework.as_ref().filter(|_| !functions.is_empty()) {
            None => Outcomes::new(),
            Some(Framework::Command { command, report }) => {
                bench.run_command(command, *report, &functions, &mut run.unlisted)?
            }
            Some(framework @ (Framework::Junit4 | Framework::Junit5)) => bench.run_functions(
                &bench.java_runner(framework, &mut run.left_out)?,
                &functions,
                &mut run.unlisted,
            )?,
            Some(framework) => bench.run_functions(
                &bench.python_runner(framework)?,
                &functions,
                &mut run.unlisted,
            )?,
        };
        let steps = bench.run_steps(&suite.steps[..steps])?;
        for test in &problem.tests {
            let result = match &test.setup.in_suite {
                Some(SuiteTest::Function(function)) => outcomes.get(function),
                Some(SuiteTest::Step(index)) => steps.get(*index),
                None => None,
            };
            let unreported = || TestResult::new("", Verdict::Rte, "the test did not report");
            run.results.push(TestResult {
                name: test.name.clone(),
                ..result.cloned().unwrap_or_else(unreported)
            });
        }
        run.unlisted.sort();
        run.unlisted.dedup();
        Ok(run)
    }
}

fn wall_limit(time_limit: Duration) -> Duration {
    time_limit * 2 + Duration::from_secs(1)
}

impl Bench<'_> {
    /// For a job that runs this many tests, each of which may take `time_limit`.
    fn caps(&self, time_limit: Duration, tests: usize) -> Caps {
        let tests = tests as u32;
        let own = solver_caps(&self.problem.limits);
        Caps {
            cpu: time_limit.mul_f64(1.2) * tests,
            wall: wall_limit(time_limit) * tests,
            tasks: 4 * own.tasks,
            ..own
        }
    }
}

/// `None` if it ended within its limits, with any status.
fn breakdown(job: &Job, outcome: &JobOutcome) -> Option<TestResult> {
    let limit = job.time_limit.unwrap_or(job.caps.cpu);
    let (verdict, message) =
        classify(&outcome.report, &job.caps, limit, None, &OUT_OF_MEMORY.map(String::from))?;
    Some(measured(outcome, verdict, message))
}

/// A result with the measurements of a whole job.
fn measured(outcome: &JobOutcome, verdict: Verdict, message: String) -> TestResult {
    let usage = &outcome.report.usage;
    TestResult {
        cpu_ms: Some(millis(usage.cpu)),
        wall_ms: Some(millis(usage.wall)),
        memory_kib: Some(usage.memory / KIB),
        cached: outcome.cached,
        worker: outcome.worker.as_ref().map(|it| it.name.clone()),
        stderr: if verdict == Verdict::Ac {
            String::new()
        } else {
            both_ends(&outcome.report.stderr)
        },
        ..TestResult::new("", verdict, message)
    }
}
