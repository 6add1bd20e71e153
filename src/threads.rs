//! Work on several threads at once.

use std::panic::resume_unwind;
use std::thread::ScopedJoinHandle;

/// With fewer threads than asked for, the results are the same.
pub fn on_threads<T: Send>(threads: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let start = |_| std::thread::Builder::new().spawn_scoped(scope, &work).ok();
        let others: Vec<_> = (1..threads).filter_map(start).collect();
        let finish =
            |it: ScopedJoinHandle<T>| it.join().unwrap_or_else(|panic| resume_unwind(panic));
        [work()].into_iter().chain(others.into_iter().map(finish)).collect()
    })
}
