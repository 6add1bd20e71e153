//! Outcomes remembered by everything that went into them.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::{ExecError, Executor, Job, JobOutcome, Reuse};
use crate::digest::Digest;
use crate::sandbox::{Report, Tier};
use crate::store::{Cache, Scratch, StoredBlob};

#[derive(Serialize, Deserialize)]
struct Entry {
    report: Report,
    stdout: StoredBlob,
    files: BTreeMap<String, StoredBlob>,
}

pub struct Cached<E> {
    inner: E,
    tier: Tier,
    cache: Arc<Cache>,
    scratch: Arc<Scratch>,
    running: Mutex<HashSet<Digest>>,
    finished: Condvar,
}

/// The right to run one key. Whoever wants the same key waits, and then finds it cached.
struct Claim<'a, E>(&'a Cached<E>, Digest);

impl<E> Drop for Claim<'_, E> {
    fn drop(&mut self) {
        self.0.running.lock().unwrap_or_else(PoisonError::into_inner).remove(&self.1);
        self.0.finished.notify_all();
    }
}

impl<E> Cached<E> {
    pub fn new(inner: E, tier: Tier, cache: Arc<Cache>, scratch: Arc<Scratch>) -> Self {
        Self { inner, tier, cache, scratch, running: Mutex::default(), finished: Condvar::new() }
    }

    fn claim(&self, key: Digest) -> Claim<'_, E> {
        let running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.finished.wait_while(running, |running| !running.insert(key)));
        Claim(self, key)
    }

    fn load(&self, key: Digest) -> Option<JobOutcome> {
        let entry: Entry = self.cache.get(key)?;
        let blob = |stored| self.cache.get_blob(stored, &self.scratch);
        let files = entry.files.into_iter().map(|(name, stored)| Some((name, blob(stored)?)));
        let files = files.collect::<Option<_>>()?;
        Some(JobOutcome { report: entry.report, stdout: blob(entry.stdout)?, files, cached: true })
    }

    fn save(&self, key: Digest, outcome: &JobOutcome) -> io::Result<()> {
        let store = |blob| self.cache.put_blob(blob, &self.scratch);
        let files = outcome.files.iter().map(|(name, blob)| Ok((name.clone(), store(blob)?)));
        let files = files.collect::<io::Result<_>>()?;
        let entry =
            Entry { report: outcome.report.clone(), stdout: store(&outcome.stdout)?, files };
        self.cache.put(key, &entry, &self.scratch)
    }
}

impl<E: Executor> Executor for Cached<E> {
    fn execute(&self, job: &Job) -> Result<JobOutcome, ExecError> {
        if job.reuse == Reuse::Never {
            return self.inner.execute(job);
        }
        let judge = (env!("CARGO_PKG_VERSION"), std::env::consts::ARCH);
        let key = Digest::of_value(&(judge, self.tier, job))?;
        let _claim = self.claim(key);
        if let Some(outcome) = self.load(key) {
            return Ok(outcome);
        }
        let outcome = self.inner.execute(job)?;
        if outcome.status().is_some_and(|status| status == 0 || job.reuse == Reuse::AnyExit) {
            // The outcome is good even if it can't be kept.
            let _ = self.save(key, &outcome);
        }
        Ok(outcome)
    }
}
