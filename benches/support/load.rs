use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// The load ends by itself after this long, should the work hang.
const LONGEST: Duration = Duration::from_secs(300);
/// Each thread sweeps this much memory, so that it competes for the caches too.
const SWEPT: usize = 8 << 20;

struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Runs `work` while one busy thread is pinned to each core.
pub fn on_every_core<T>(work: impl FnOnce() -> T) -> T {
    let (stop, start) = (&AtomicBool::new(false), Instant::now());
    let allowed = sched_getaffinity(None).expect("the cores can be listed");
    std::thread::scope(|scope| {
        let _stop = StopOnDrop(stop);
        for core in (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)) {
            scope.spawn(move || {
                let mut own = CpuSet::new();
                own.set(core);
                sched_setaffinity(None, &own).expect("a thread can be pinned");
                let mut memory = vec![0_u8; SWEPT];
                while !stop.load(Ordering::Relaxed) && start.elapsed() < LONGEST {
                    memory.iter_mut().step_by(64).for_each(|byte| *byte = byte.wrapping_add(1));
                    black_box(&mut memory);
                }
            });
        }
        work()
    })
}
