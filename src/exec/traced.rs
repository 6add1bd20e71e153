//! A line for each job that really ran, to see where the time goes.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::time::Instant;

use super::{Executor, Job, JobOutcome, Result};
use crate::units::millis;

const VARIABLE: &str = "JUDGE_TRACE";

pub struct Traced<E> {
    inner: E,
    file: Option<File>,
    began: Instant,
}

impl<E> Traced<E> {
    /// Appends to the file that `JUDGE_TRACE` names, if any.
    pub fn new(inner: E) -> io::Result<Self> {
        let path = std::env::var_os(VARIABLE).filter(|path| !path.is_empty());
        let file = path.map(|path| OpenOptions::new().append(true).create(true).open(path));
        let named = |error| io::Error::other(format!("can't write to {VARIABLE}: {error}"));
        Ok(Self { inner, file: file.transpose().map_err(named)?, began: Instant::now() })
    }
}

impl<E: Executor> Executor for Traced<E> {
    fn precompiles(&self) -> bool {
        self.inner.precompiles()
    }

    fn execute(&self, job: &Job) -> Result<JobOutcome> {
        let Some(mut file) = self.file.as_ref() else { return self.inner.execute(job) };
        let start = self.began.elapsed();
        let outcome = self.inner.execute(job)?;
        let usage = outcome.report.usage;
        let peer = outcome.peer.as_ref().map(|peer| peer.report.usage.cpu).unwrap_or_default();
        let shown = |word: &String| word.replace('\0', "$");
        let line = serde_json::json!({
            "start_ms": millis(start),
            "end_ms": millis(self.began.elapsed()),
            "cpu_ms": millis(usage.cpu + peer),
            "wall_ms": millis(usage.wall),
            "command": job.argv.iter().map(shown).collect::<Vec<_>>(),
            "variables": job.env.keys().collect::<Vec<_>>(),
        });
        file.write_all(format!("{line}\n").as_bytes())?;
        Ok(outcome)
    }
}
