//! Which workers the outcomes of a run came from, cached ones too.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::{ExecError, Executor, Job, JobOutcome};
use crate::model::Worker;

#[derive(Clone, Default)]
pub struct Attendance(Arc<Mutex<BTreeMap<String, Arc<Worker>>>>);

struct Counted<E>(E, Attendance);

impl Attendance {
    pub fn over(&self, inner: impl Executor + 'static) -> Box<dyn Executor> {
        Box::new(Counted(inner, self.clone()))
    }

    pub fn workers(&self) -> Vec<Worker> {
        let seen = self.0.lock();
        seen.values().map(|worker| Worker::clone(worker)).collect()
    }
}

impl<E: Executor> Executor for Counted<E> {
    fn execute(&self, job: &Job) -> Result<JobOutcome, ExecError> {
        let outcome = self.0.execute(job)?;
        if let Some(worker) = &outcome.worker {
            let mut seen = self.1.0.lock();
            seen.insert(worker.name.clone(), Arc::clone(worker));
        }
        Ok(outcome)
    }
}
