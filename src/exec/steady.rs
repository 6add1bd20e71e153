//! Keeps other jobs from deciding a verdict that turns on time.

use std::sync::{PoisonError, RwLock};

use super::{ExecError, Executor, Job, JobOutcome};
use crate::sandbox::{Exceeded, Report};

/// A time this close to the limit, as a share of it, is measured again.
const CLOSE: f64 = 0.1;

/// Runs a doubtful job again with nothing beside it. Only that run counts.
pub struct Steady<E> {
    inner: E,
    machine: RwLock<()>,
}

impl<E> Steady<E> {
    pub fn new(inner: E) -> Self {
        Self { inner, machine: RwLock::new(()) }
    }
}

fn is_doubtful(job: &Job, report: &Report) -> bool {
    let usage = &report.usage;
    let share = |limit| usage.cpu.div_duration_f64(limit);
    match job.time_limit {
        Some(limit) if (share(limit) - 1.0).abs() <= CLOSE => true,
        Some(limit) if share(limit) > 1.0 => false,
        // One that hardly ran and hardly waited for a core was asleep, and would be again.
        _ => {
            let awake = (usage.cpu + usage.starved).div_duration_f64(job.caps.wall);
            report.exceeded == Some(Exceeded::Wall) && awake > CLOSE
        }
    }
}

/// It hit the wall limit while waiting for a core most of the time.
fn is_starved(job: &Job, report: &Report) -> bool {
    report.exceeded == Some(Exceeded::Wall)
        && job.time_limit.is_none_or(|limit| report.usage.cpu <= limit)
        && report.usage.wall.saturating_sub(report.usage.starved) < job.caps.wall
}

impl<E: Executor> Executor for Steady<E> {
    fn execute(&self, job: &Job) -> Result<JobOutcome, ExecError> {
        let shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        let first = self.inner.execute(job)?;
        drop(shared);
        if !is_doubtful(job, &first.report) {
            return Ok(first);
        }
        let _alone = self.machine.write().unwrap_or_else(PoisonError::into_inner);
        let second = self.inner.execute(job)?;
        if is_starved(job, &second.report) { Err(ExecError::Overloaded) } else { Ok(second) }
    }
}
