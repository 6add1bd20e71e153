//! A solver on one input, under the problem's limits.

use std::time::Duration;

use super::classify::classify;
use super::{Case, Executable, Judge, Result};
use crate::exec::{Collect, Job, JobOutcome, Reuse, Side};
use crate::model::{Limits, TimeLimit, Verdict};
use crate::sandbox::{Caps, Ending, Exceeded, Usage};
use crate::store::Blob;
use crate::units::MIB;

/// Room for a program's own files, beside its output.
const SCRATCH: u64 = 16 * MIB;
const TASKS: usize = 128;
/// For a binary or a script, whose language is unknown.
const OUT_OF_MEMORY: [&str; 3] =
    ["std::bad_alloc", "memory allocation of ", "runtime: out of memory"];

#[derive(Debug, Clone)]
pub struct Run {
    /// The verdict and its reason, unless the output is to decide.
    pub failure: Option<(Verdict, String)>,
    /// `None` when the file that it had to write is not there.
    pub output: Option<Blob>,
    pub ending: Ending,

    /// A file that it wrote unasked.
    pub stray_file: Option<String>,
    pub usage: Usage,
    pub stderr: String,
    pub cached: bool,
    pub worker: Option<String>,
}

/// With no time to spare.
pub fn solver_caps(&Limits { time, memory, output, .. }: &Limits) -> Caps {
    let cpu = time.known().unwrap_or(TimeLimit::USUAL);
    Caps { cpu, wall: cpu, memory, stack: memory, output, disk: output + SCRATCH, tasks: TASKS }
}

impl Judge {
    /// With no input yet.
    pub(super) fn solver_job(&self, solver: &Executable, case: &Case) -> Job {
        let time_limit = case.time_limit.mul_f64(solver.time_factor());
        let (cpu, wall) =
            (time_limit.mul_f64(case.overtime), time_limit * 2 + Duration::from_secs(1));
        let caps = Caps {
            cpu,
            wall: wall.max(cpu + Duration::from_secs(1)),
            ..solver_caps(&case.problem.limits)
        };
        let job = solver.job(Side::Contestant, &case.test.setup.solver_args, caps);
        let io = case.problem.kind.io();
        let streams = Vec::from_iter(io.input.iter().chain(&io.output).map(String::as_str));
        let files = solver.beside_data(case.files.clone(), &streams);
        self.reusing(Reuse::AnyEnding, Job { time_limit: Some(time_limit), files, ..job })
    }

    pub fn run(&self, solver: &Executable, case: &Case) -> Result<Run> {
        let problem = case.problem;
        let mut job = self.solver_job(solver, case);
        match &problem.kind.io().input {
            Some(name) => job.files.extend([(name.clone(), case.input.clone())]),
            None => job.stdin = Some(case.input.clone()),
        }
        job.collect = problem.kind.io().output.clone().map_or(Collect::Names, Collect::Only);
        let mut outcome = self.executor.execute(&job)?;
        let output = match &problem.kind.io().output {
            Some(name) => outcome.files.remove(name),
            None => Some(outcome.stdout.clone()),
        };
        if output.as_ref().is_some_and(|output| output.len() > job.caps.output) {
            outcome.report.exceeded.get_or_insert(Exceeded::Output);
        }
        let stray_file = outcome.files.keys().next().filter(|_| problem.kind.io().output.is_none());
        Ok(Run { output, stray_file: stray_file.cloned(), ..solver.classified(&job, &outcome) })
    }
}

impl Executable {
    pub(super) fn classified(&self, job: &Job, outcome: &JobOutcome) -> Run {
        let report = &outcome.report;
        let signs = match self.spec() {
            _ if report.is_success() => Vec::new(),
            Some(spec) => spec.out_of_memory.clone().unwrap_or_default(),
            None => OUT_OF_MEMORY.map(String::from).to_vec(),
        };
        Run {
            failure: classify(report, &job.caps, job.time_limit.unwrap_or(job.caps.cpu), &signs),
            output: None,
            stray_file: None,
            ending: report.ending,
            usage: report.usage,
            stderr: self.tidy(&report.stderr),
            cached: outcome.cached,
            worker: outcome.worker.as_ref().map(|it| it.name.clone()),
        }
    }
}
