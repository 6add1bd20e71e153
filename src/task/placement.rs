//! Where a task's jobs run: on this machine, or on workers.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::machine::{Machine, Starting, physical_cores};
use super::status::Stop;
use crate::batch::Reproducer;
use crate::exec::{Attendance, Cached, Executor, Traced};
use crate::model::Finding;
use crate::sandbox::{Cancel, Tier};
use crate::store::{Cache, Scratch};

/// What a task is executed with.
pub struct Runtime {
    /// `None` is the strongest that works.
    pub sandbox: Option<Tier>,
    pub jobs: Option<NonZeroUsize>,
    /// Whether runs and checks may come from the cache. Builds always may.
    pub reuses_results: bool,
    pub workers: Option<Workers>,
    /// Where every interaction is written out in full.
    pub transcript: Option<PathBuf>,
    pub reproducer: Box<dyn Reproducer>,
}

pub struct Workers {
    pub url: String,
    /// How long a job waits for a worker, or for the server.
    pub patience: Duration,
}

pub struct Placement {
    pub executor: Box<dyn Executor>,
    pub cache: Arc<Cache>,
    pub scratch: Arc<Scratch>,
    pub threads: usize,
    /// `None` where each worker has its own.
    pub tier: Option<Tier>,
    pub warning: Option<Finding>,
    pub attendance: Attendance,
}

impl Placement {
    pub fn new(runtime: &Runtime, starting: &Starting, cancel: &Cancel) -> Result<Self, Stop> {
        #[cfg(feature = "nats")]
        if let Some(workers) = &runtime.workers {
            return Self::remote(workers, runtime, cancel);
        }
        let started = starting.take().unwrap_or_else(|| Machine::start(runtime.sandbox, cancel));
        let Machine { cache, scratch, tier, executor, warning } = started?;
        let threads = runtime.jobs.map_or_else(physical_cores, usize::from);
        let (tier, attendance) = (Some(tier), Attendance::default());
        Ok(Self { executor, cache, scratch, threads, tier, warning, attendance })
    }

    #[cfg(feature = "nats")]
    fn remote(workers: &Workers, runtime: &Runtime, cancel: &Cancel) -> Result<Self, Stop> {
        use crate::remote::{Coordinator, Link};
        /// Enough for a few workers that have yet to start.
        const FEWEST_THREADS: usize = 8;
        let (cache, scratch) = super::machine::open_cache()?;
        let link =
            Link::open(&workers.url, workers.patience, cancel.clone()).map_err(Stop::judge)?;
        let full = runtime.sandbox == Some(Tier::Full);
        let coordinator = Coordinator::new(link, full, Arc::clone(&cache), Arc::clone(&scratch))
            .map_err(Stop::judge)?;
        // Twice the slots, so that a worker that finishes finds its next job waiting.
        let threads =
            runtime.jobs.map_or_else(|| (2 * coordinator.slots()).max(FEWEST_THREADS), usize::from);
        let place = if full { "workers, full" } else { "workers" };
        let attendance = Attendance::default();
        let traced = Traced::new(coordinator).map_err(Stop::judge)?;
        let executor =
            attendance.over(Cached::new(traced, place, Arc::clone(&cache), Arc::clone(&scratch)));
        Ok(Self { executor, cache, scratch, threads, tier: None, warning: None, attendance })
    }
}
