//! Work on several threads at once.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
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

/// What `work` gives for each number below `count`, in their order.
pub fn map_on_threads<T: Send>(
    threads: usize,
    count: usize,
    work: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let numbers = || {
        std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|it| *it < count)
    };
    let shares =
        on_threads(threads.min(count), || Vec::from_iter(numbers().map(|it| (it, work(it)))));
    let mut done = Vec::from_iter(shares.into_iter().flatten());
    done.sort_unstable_by_key(|it| it.0);
    done.into_iter().map(|it| it.1).collect()
}
