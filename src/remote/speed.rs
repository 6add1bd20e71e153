//! How quick a worker is, since a verdict near the time limit turns on it.

use std::hint::black_box;
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

use crate::model::Worker;
use crate::sandbox::Tier;
use crate::units::millis;

const LAPS: usize = 9;

/// Arithmetic, branches and a table that fits a core's own cache, as in a typical solution.
fn lap() -> Duration {
    let clock = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
    let (start, mut random) = (clock(), fastrand::Rng::with_seed(1));
    let mut numbers: Vec<u32> = (0..1 << 16).map(|_| random.u32(..)).collect();
    numbers.sort_unstable();
    let step = |sum: u64, &it| (sum * 31 + u64::from(it)) % black_box(1_000_000_007);
    black_box(numbers.iter().fold(1, step));
    clock().saturating_sub(start)
}

/// The best lap counts, since other work only ever adds to one.
pub fn describe_machine(name: String, tier: Tier) -> Worker {
    let cpus = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = cpus.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    Worker {
        name,
        sandbox: tier.name().to_owned(),
        processor: model.map_or(std::env::consts::ARCH, |it| it.1).to_owned(),
        lap_ms: millis((0..LAPS).map(|_| lap()).min().unwrap_or_default()),
    }
}
