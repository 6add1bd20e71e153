//! Files that make a job quicker and never change its outcome: a precompiled header.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Cached, ExecError, Executor, Job, JobOutcome, PROGRAM_FOLDER};
use crate::digest::Digest;
use crate::store::Bundle;

/// Making an aid takes about as long as this many jobs lose without it. So it is made once that
/// many have gone without, in this run or in earlier ones.
const WORTH_AFTER: u32 = 4;

#[derive(Debug, Clone)]
pub struct Aid {
    /// Leaves the files.
    pub maker: Job,
    /// Tells the job their folder.
    pub variable: String,
    /// Many more jobs will want it.
    pub is_in_demand: bool,
}

/// By the maker's key. `None` while it is being made, or if that failed.
#[derive(Default)]
pub(super) struct Aids(Mutex<HashMap<Digest, Option<Bundle>>>);

impl Aids {
    fn known(&self) -> MutexGuard<'_, HashMap<Digest, Option<Bundle>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<E: Executor> Cached<E> {
    /// Only a success counts with an aid, so that a failure's message is that of the plain job.
    pub(super) fn run(&self, job: &Job) -> Result<JobOutcome, ExecError> {
        if let Some(aid) = job.aid.as_deref().filter(|_| !self.inner.makes_aids())
            && let Some(files) = self.files_of(aid)
        {
            let mut aided = Job { program: Some(files), aid: None, ..job.clone() };
            aided.env.insert(aid.variable.clone(), PROGRAM_FOLDER.to_owned());
            let outcome = self.inner.execute(&aided)?;
            if outcome.report.is_success() {
                return Ok(outcome);
            }
        }
        self.inner.execute(job)
    }

    /// Never waits for another thread to make them: going without is work done.
    fn files_of(&self, aid: &Aid) -> Option<Bundle> {
        let key = self.key(&aid.maker).ok()?;
        let mut known = self.aids.known();
        if let Some(files) = known.get(&key) {
            return files.clone();
        }
        let (book, tally) = (self.cache.book(key), Digest::of_value(&("wanted", key)).ok()?);
        let gone_without: u32 = book.get(tally).unwrap_or(0);
        if let Some(made) = self.load(&book, key) {
            return known.entry(key).or_insert(bundle(made)).clone();
        }
        if gone_without < WORTH_AFTER && !aid.is_in_demand {
            let _ = book.put(tally, &(gone_without + 1));
            return None;
        }
        known.insert(key, None);
        drop(known);
        let files = self.execute(&aid.maker).ok().and_then(bundle);
        self.aids.known().insert(key, files.clone());
        files
    }
}

fn bundle(made: JobOutcome) -> Option<Bundle> {
    made.report.is_success().then(|| Bundle::new(made.files))
}
