//! A queue holds the jobs that need the same things of a worker. It is a consumer of the jobs'
//! stream, whose description says what those are.

use std::collections::BTreeSet;
use std::time::Duration;

use async_nats::jetstream::consumer::pull;
use serde::{Deserialize, Serialize};

use super::link::{JOBS, KEPT};
use crate::digest::Digest;
use crate::exec::Job;
use crate::store::BUILD;

/// A job whose worker has been silent for this long goes to another.
pub const SILENCE: Duration = Duration::from_secs(5);
/// A job is given up once this many workers have taken it and given no outcome.
pub const MOST_TRIES: i64 = 3;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Needs {
    /// Judge's build, and the processor's architecture.
    pub judge: String,
    pub full_sandbox: bool,
    /// Each one's name and identity.
    pub toolchains: BTreeSet<(String, Digest)>,
}

impl Needs {
    pub fn of(job: &Job, full_sandbox: bool) -> Self {
        let toolchains =
            [job].into_iter().chain(job.peer.as_deref()).flat_map(|job| &job.toolchain);
        let toolchains = toolchains.map(|it| (it.name.clone(), it.identity)).collect();
        Self { judge: BUILD.clone(), full_sandbox, toolchains }
    }

    fn description(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn queue(&self) -> String {
        format!("{:016x}", Digest::of_bytes(self.description().as_bytes()).short())
    }

    pub fn subject(&self) -> String {
        format!("{JOBS}.{}", self.queue())
    }

    pub fn consumer(&self) -> pull::Config {
        pull::Config {
            durable_name: Some(self.queue()),
            description: Some(self.description()),
            filter_subject: self.subject(),
            ack_wait: SILENCE,
            max_ack_pending: -1,
            max_waiting: 65_536,
            inactive_threshold: KEPT,
            ..pull::Config::default()
        }
    }

    /// As it would follow "with".
    pub fn in_words(&self) -> String {
        let toolchains =
            self.toolchains.iter().map(|(name, _)| format!("this machine's version of {name}"));
        let sandbox = self.full_sandbox.then(|| "the full sandbox".to_owned());
        toolchains.chain(sandbox).chain([self.judge.clone()]).collect::<Vec<_>>().join(" and ")
    }
}
