//! Setting this machine up to run jobs.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::args::SandboxChoice;
use super::status::Stop;
use crate::exec::Local;
use crate::model::Finding;
use crate::sandbox::Tier;
use crate::store::Scratch;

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

/// The first tier that works, with a warning if nobody asked for so little.
pub fn start(
    choice: SandboxChoice,
    scratch: &Arc<Scratch>,
) -> Result<(Tier, Local, Option<Finding>), Stop> {
    let mut refusals = Vec::new();
    for &tier in choice.tiers() {
        match Local::start(tier, Arc::clone(scratch)) {
            Ok(local) => {
                let message =
                    "no sandbox works here, so programs run unconfined; see `judge doctor`";
                let warning = (tier == Tier::None && !refusals.is_empty()).then(|| {
                    Finding::warning("unconfined", message).with_detail(refusals.join("\n"))
                });
                return Ok((tier, local, warning));
            }
            Err(error) => {
                refusals.push(format!("the {} sandbox can't be set up: {error}", tier.name()))
            }
        }
    }
    Err(Stop::judge(format!("{}; see `judge doctor`", refusals.join("; "))))
}
