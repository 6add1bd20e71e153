//! Where a command's jobs run: on this machine, or on workers.

use std::sync::Arc;

use super::args::Judging;
use super::machine::{Machine, Starting, physical_cores};
use super::status::Stop;
use crate::exec::{Attendance, Cached, Executor, Steady, Traced};
use crate::model::{Code, Finding};
use crate::sandbox::Tier;
use crate::store::{Cache, Scratch};

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Workers")]
pub struct Workers {
    /// Run every job on the workers of this NATS server
    #[cfg(feature = "nats")]
    #[arg(long, value_name = "URL")]
    nats: Option<String>,
    /// How long a job waits when no worker can take it, or the server is down
    #[cfg(feature = "nats")]
    #[arg(long, value_name = "TIME", default_value = "60s", requires = "nats", value_parser = crate::units::parse_duration)]
    nats_wait: std::time::Duration,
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

impl Workers {
    pub fn are_used(&self) -> bool {
        #[cfg(feature = "nats")]
        return self.nats.is_some();
        #[cfg(not(feature = "nats"))]
        false
    }
}

impl Placement {
    pub fn new(flags: &Judging, starting: &Starting) -> Result<Self, Stop> {
        #[cfg(feature = "nats")]
        if let Some(url) = &flags.workers.nats {
            return Self::remote(url, flags);
        }
        let started = starting.take().unwrap_or_else(|| Machine::start(flags.running.sandbox));
        let Machine { cache, scratch, tier, local, warning } = started?;
        if let Some(Finding { detail, .. }) = warning.clone().filter(|_| flags.class.is_some()) {
            let message = "no sandbox works here, and contestants' programs would run unconfined; \
                           see `judge doctor`, or accept that with --sandbox none";
            return Err(Stop(vec![Finding {
                detail,
                ..Finding::error(Code::JudgeError, message)
            }]));
        }
        let local = Steady::new(Traced::new(local).map_err(Stop::judge)?);
        let executor =
            Box::new(Cached::new(local, tier.name(), Arc::clone(&cache), Arc::clone(&scratch)));
        let threads = flags.running.jobs.map_or_else(physical_cores, usize::from);
        Ok(Self {
            executor,
            cache,
            scratch,
            threads,
            tier: Some(tier),
            warning,
            attendance: Attendance::default(),
        })
    }

    #[cfg(feature = "nats")]
    fn remote(url: &str, flags: &Judging) -> Result<Self, Stop> {
        use crate::remote::{Coordinator, Link};
        /// Enough for a few workers that have yet to start.
        const FEWEST_THREADS: usize = 8;
        let (cache, scratch) = super::machine::open_cache()?;
        let link = Link::open(url, flags.workers.nats_wait).map_err(Stop::judge)?;
        let full = flags.running.sandbox == super::args::SandboxChoice::Full;
        let coordinator = Coordinator::new(link, full, Arc::clone(&cache), Arc::clone(&scratch))
            .map_err(Stop::judge)?;
        // Twice the slots, so that a worker that finishes finds its next job waiting.
        let threads = flags
            .running
            .jobs
            .map_or_else(|| (2 * coordinator.slots()).max(FEWEST_THREADS), usize::from);
        let place = if full { "workers, full" } else { "workers" };
        let attendance = Attendance::default();
        let traced = Traced::new(coordinator).map_err(Stop::judge)?;
        let executor =
            attendance.over(Cached::new(traced, place, Arc::clone(&cache), Arc::clone(&scratch)));
        Ok(Self { executor, cache, scratch, threads, tier: None, warning: None, attendance })
    }
}
