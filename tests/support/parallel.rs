//! A test's cases at the same time, so that their waits overlap.

use std::sync::Mutex;
use std::thread;

/// More would starve the programs whose memory and files are sampled.
const AT_ONCE: usize = 4;

/// Gives what `body` makes of each case, in order. Each runs in a thread that is named after its
/// test and its number, so a failure says which it was.
pub fn side_by_side<C: Send, R: Send>(
    cases: impl IntoIterator<Item = C>,
    body: impl Fn(C) -> R + Sync,
) -> Vec<R> {
    let cases = cases.into_iter().enumerate();
    labelled(cases.map(|(index, case)| (format!("case {index}"), case)).collect(), body)
}

/// The same with a label for each case.
pub fn labelled<C: Send, R: Send>(cases: Vec<(String, C)>, body: impl Fn(C) -> R + Sync) -> Vec<R> {
    let test = thread::current().name().unwrap_or_default().to_owned();
    let waiting = Mutex::new(cases.into_iter().enumerate());
    let next = || waiting.lock().unwrap().next();
    let run = |(index, (label, case)): (usize, (String, C))| {
        let named = thread::Builder::new().name(format!("{test}, {label}"));
        (index, thread::scope(|scope| named.spawn_scoped(scope, || body(case)).unwrap().join()))
    };
    let mut done: Vec<_> = thread::scope(|scope| {
        let lane = || std::iter::from_fn(next).map(run).collect::<Vec<_>>();
        let lanes = [(); AT_ONCE].map(|()| scope.spawn(lane));
        lanes.into_iter().flat_map(|lane| lane.join().unwrap()).collect()
    });
    done.sort_by_key(|it| it.0);
    done.into_iter().map(|it| it.1.unwrap_or_else(|it| std::panic::resume_unwind(it))).collect()
}
