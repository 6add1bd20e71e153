//! A solver on one input, under the problem's limits.

use std::time::Duration;

use super::check::{Case, Check, Checker};
use super::classify::classify;
use super::{Executable, Judge, JudgeError};
use crate::exec::{Collect, Job, Side};
use crate::model::{Problem, TestResult, Verdict};
use crate::sandbox::{Caps, Exceeded, Usage};
use crate::store::Blob;
use crate::units::{KIB, MIB, millis};

/// A program is stopped this far past its time limit, so that a clear `TLE` shows as one.
const OVERTIME: f64 = 1.2;
/// Room for a program's own files, beside its output.
const SCRATCH: u64 = 16 * MIB;
const TASKS: usize = 128;
/// How much of a failed test's standard error a result keeps.
const STDERR_KEPT: usize = 2048;
/// For a binary or a script, whose language is unknown.
const OUT_OF_MEMORY: [&str; 3] =
    ["std::bad_alloc", "memory allocation of ", "runtime: out of memory"];

#[derive(Debug, Clone)]
pub struct Run {
    /// The verdict and its reason, unless the output is to decide.
    pub failure: Option<(Verdict, String)>,
    /// `None` when the file that it had to write is not there.
    pub output: Option<Blob>,
    pub usage: Usage,
    pub stderr: String,
    pub cached: bool,
}

fn solver_job(problem: &Problem, solver: &Executable, input: &Blob, time_limit: Duration) -> Job {
    let limits = problem.limits;
    let caps = Caps {
        cpu: time_limit.mul_f64(OVERTIME),
        wall: time_limit * 2 + Duration::from_secs(1),
        memory: limits.memory,
        stack: limits.memory,
        output: limits.output,
        disk: limits.output + SCRATCH,
        tasks: TASKS,
    };
    let mut job = solver.job(Side::Contestant, &[], caps);
    job.time_limit = Some(time_limit);
    match &problem.io.input {
        Some(name) => job.files.extend([(name.clone(), input.clone())]),
        None => job.stdin = Some(input.clone()),
    }
    job.collect = problem.io.output.clone().map_or(Collect::Nothing, Collect::Only);
    job
}

impl Judge {
    pub fn run(
        &self,
        problem: &Problem,
        solver: &Executable,
        input: &Blob,
    ) -> Result<Run, JudgeError> {
        let time_limit = problem.limits.time.mul_f64(solver.time_factor());
        let job = solver_job(problem, solver, input, time_limit);
        let mut outcome = self.executor.execute(&job)?;
        let output = match &problem.io.output {
            Some(name) => outcome.files.remove(name),
            None => Some(outcome.stdout),
        };
        let mut report = outcome.report;
        if output.as_ref().is_some_and(|output| output.len() > job.caps.output) {
            report.exceeded.get_or_insert(Exceeded::Output);
        }
        let signs = match solver.spec() {
            Some(spec) => spec.out_of_memory.clone().unwrap_or_default(),
            None if report.ending == crate::sandbox::Ending::Exit(0) => Vec::new(),
            None => OUT_OF_MEMORY.map(String::from).to_vec(),
        };
        Ok(Run {
            failure: classify(&report, &job.caps, time_limit, &signs),
            output,
            usage: report.usage,
            stderr: solver.tidy(&report.stderr),
            cached: outcome.cached,
        })
    }

    /// The result of a test on which a solver has run.
    pub fn conclude(
        &self,
        problem: &Problem,
        checker: &Checker,
        case: &Case,
        run: &Run,
    ) -> TestResult {
        let check = match (&run.failure, &run.output) {
            (Some((verdict, message)), _) => Check::new(*verdict, message),
            (None, Some(output)) => self.check(checker, case, output),
            (None, None) => {
                let mut check = self.check(checker, case, &Blob::from_bytes([]));
                if let (Verdict::Wa, Some(name)) = (check.verdict, &problem.io.output) {
                    check = Check::new(Verdict::Wa, format!("the program did not write {name}"));
                }
                check
            }
        };
        let mut result = check.into_result(case.name);
        result.cpu_ms = Some(millis(run.usage.cpu));
        result.wall_ms = Some(millis(run.usage.wall));
        result.memory_kib = Some(run.usage.memory / KIB);
        result.cached = run.cached;
        if !matches!(result.verdict, Verdict::Ac | Verdict::Je) {
            result.stderr = run.stderr[..run.stderr.floor_char_boundary(STDERR_KEPT)].to_owned();
        }
        result
    }
}
