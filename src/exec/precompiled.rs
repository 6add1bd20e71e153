//! Files that make a job quicker and never change its outcome: a precompiled header.

use std::collections::HashMap;

use parking_lot::Mutex;

use super::{Cached, Executor, Job, JobOutcome, PROGRAM_FOLDER, Result};
use crate::digest::Digest;
use crate::store::Bundle;

/// Precompiling takes about as long as this many jobs lose without it. So it is made once that
/// many have gone without, in this run or in earlier ones.
const WORTH_AFTER: u32 = 4;

#[derive(Debug, Clone)]
pub struct Precompiled {
    /// Leaves the files.
    pub maker: Job,
    /// Tells the job their folder.
    pub variable: String,
    /// Many more jobs will want it.
    pub is_in_demand: bool,
}

/// By the maker's key. `None` while it is being made, or if that failed.
pub(super) type Headers = Mutex<HashMap<Digest, Option<Bundle>>>;

impl<E: Executor> Cached<E> {
    /// Only a success counts with a precompiled header, so that a failure's message is that of the plain job.
    pub(super) fn run(&self, job: &Job) -> Result<JobOutcome> {
        if let Some(precompiled) = job.precompiled.as_deref().filter(|_| !self.inner.precompiles())
            && let Some(files) = self.files_of(precompiled)
        {
            let mut quick = Job { program: Some(files), precompiled: None, ..job.clone() };
            quick.env.insert(precompiled.variable.clone(), PROGRAM_FOLDER.to_owned());
            let outcome = self.inner.execute(&quick)?;
            if outcome.report.is_success() {
                return Ok(outcome);
            }
        }
        self.inner.execute(job)
    }

    /// Never waits for another thread to make them: going without is work done.
    fn files_of(&self, precompiled: &Precompiled) -> Option<Bundle> {
        let key = self.key(&precompiled.maker).ok()?;
        let mut known = self.headers.lock();
        if let Some(files) = known.get(&key) {
            return files.clone();
        }
        let (log, tally) = (self.cache.log(key), Digest::of_value(&("wanted", key)).ok()?);
        let gone_without: u32 = log.get(tally).unwrap_or(0);
        if let Some(made) = self.load(&log, key) {
            return known.entry(key).or_insert(bundle(made)).clone();
        }
        if gone_without < WORTH_AFTER && !precompiled.is_in_demand {
            let _ = log.put(tally, &(gone_without + 1));
            return None;
        }
        known.insert(key, None);
        drop(known);
        let files = self.execute(&precompiled.maker).ok().and_then(bundle);
        self.headers.lock().insert(key, files.clone());
        files
    }
}

fn bundle(made: JobOutcome) -> Option<Bundle> {
    made.report.is_success().then(|| Bundle::new(made.files))
}
