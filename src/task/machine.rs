//! Setting this machine up to run jobs.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::thread::JoinHandle;

use super::status::Stop;
use crate::exec::{Cached, Executor, Local, Steady, Traced};
use crate::model::{Code, Finding};
use crate::sandbox::{Cancel, Tier};
use crate::store::{Cache, Scratch};

/// Two threads of one core slow each other down, which would show in the times measured.
pub fn physical_cores() -> usize {
    let available = std::thread::available_parallelism().map_or(1, usize::from);
    let Ok(allowed) = rustix::thread::sched_getaffinity(None) else { return available };
    let siblings = |cpu| {
        let path = format!("/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list");
        std::fs::read_to_string(path).unwrap_or_else(|_| format!("{cpu}"))
    };
    let cpus = (0..rustix::thread::CpuSet::MAX_CPU).filter(|&cpu| allowed.is_set(cpu));
    cpus.map(siblings).collect::<BTreeSet<_>>().len().clamp(1, available)
}

pub fn open_cache() -> Result<(Arc<Cache>, Arc<Scratch>), Stop> {
    let cache = Arc::new(Cache::open().map_err(Stop::judge)?);
    let scratch = Arc::new(cache.scratch().map_err(Stop::judge)?);
    Ok((cache, scratch))
}

/// The cache, and a sandbox to run jobs in.
pub struct Machine {
    pub cache: Arc<Cache>,
    pub scratch: Arc<Scratch>,
    pub tier: Tier,
    pub executor: Box<dyn Executor>,
    /// Nobody asked for so weak a tier.
    pub warning: Option<Finding>,
}

impl Machine {
    /// In the tier that is `wanted`, or else in the first that works.
    pub fn start(wanted: Option<Tier>, cancel: &Cancel) -> Result<Self, Stop> {
        let (cache, scratch) = open_cache()?;
        let mut refusals = Vec::new();
        for tier in
            Tier::STRONGEST_FIRST.into_iter().filter(|&tier| wanted.is_none_or(|it| it == tier))
        {
            match Local::start(tier, &scratch, cancel) {
                Ok(local) => {
                    let message =
                        "no sandbox works here, so programs run unconfined; see `judge doctor`";
                    let warning = (tier == Tier::None && !refusals.is_empty()).then(|| {
                        Finding::warning(Code::Unconfined, message).with_detail(refusals.join("\n"))
                    });
                    let local = Steady::new(Traced::new(local).map_err(Stop::judge)?);
                    let executor = Box::new(Cached::new(
                        local,
                        tier.name(),
                        Arc::clone(&cache),
                        Arc::clone(&scratch),
                    ));
                    return Ok(Self { cache, scratch, tier, executor, warning });
                }
                Err(error) => {
                    refusals.push(format!("the {} sandbox can't be set up: {error}", tier.name()))
                }
            }
        }
        Err(Stop::judge(format!("{}; see `judge doctor`", refusals.join("; "))))
    }
}

/// A machine that is set up while the problems load.
#[derive(Default)]
pub struct Starting(Cell<Option<JoinHandle<Result<Machine, Stop>>>>);

impl Starting {
    pub fn begin(&self, wanted: Option<Tier>, cancel: Cancel) {
        self.0.set(std::thread::Builder::new().spawn(move || Machine::start(wanted, &cancel)).ok());
    }

    pub fn take(&self) -> Option<Result<Machine, Stop>> {
        self.0.take()?.join().ok()
    }
}

/// One that was never used must still clear its scratch folder.
impl Drop for Starting {
    fn drop(&mut self) {
        self.take();
    }
}
