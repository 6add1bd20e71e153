//! Runs pieces of work on a fixed number of threads, and emits their events in the pieces' order.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use crate::model::{Code, Event, Finding, Recorder};
use crate::sandbox::Cancel;
use crate::threads::on_threads;

/// How many pieces a slow one may overtake. With no bound, the first results would come late.
const HEAD_START: usize = 64;

pub trait Piece: Send + Sync {
    /// Slow work that the steps will wait for, such as a build. It starts some pieces ahead.
    fn warm_up(&self) {}

    /// Its warming up is so slow that, begun last, it would leave the other threads idle.
    fn starts_early(&self) -> bool {
        false
    }

    fn steps(&self) -> usize {
        0
    }

    /// Steps start in order, and run side by side.
    fn step(&self, _index: usize) {}

    /// Called once, after all the steps.
    fn finish(self: Box<Self>) -> Vec<Event>;
}

/// Events that only need their place in the order.
impl Piece for Vec<Event> {
    fn finish(self: Box<Self>) -> Vec<Event> {
        *self
    }
}

/// Work that has only to be started early.
pub struct WarmUp<F>(pub F);

impl<F: Fn() + Send + Sync> Piece for WarmUp<F> {
    fn warm_up(&self) {
        self.0();
    }

    fn finish(self: Box<Self>) -> Vec<Event> {
        Vec::new()
    }
}

pub type Pieces<'a> = Vec<Box<dyn Piece + 'a>>;

/// Whoever drops the last handle finishes the piece.
type Handle<'a> = Arc<(usize, Box<dyn Piece + 'a>)>;

enum Task {
    WarmUp,
    Step(usize),
    /// The queue's own handle.
    Release,
}

/// A piece that has steps still to start.
struct Open<'a> {
    piece: Handle<'a>,
    next_step: usize,
    is_warm: bool,
    workers: usize,
}

struct Queue<'a> {
    cold: std::vec::IntoIter<(usize, Box<dyn Piece + 'a>)>,
    open: Vec<Open<'a>>,
    look_ahead: usize,
}

impl<'a> Queue<'a> {
    /// For a worker that has just done a task of the piece `last`.
    fn next(&mut self, last: Option<usize>) -> Option<(Handle<'a>, Task)> {
        if let Some(open) = self.open.iter_mut().find(|open| Some(open.piece.0) == last) {
            open.is_warm = true;
            open.workers -= 1;
        }
        if let Some(done) = self.open.iter().position(|it| it.next_step == it.piece.1.steps()) {
            return Some((self.open.remove(done).piece, Task::Release));
        }
        let is_stalled = !self.open.iter().any(|open| open.is_warm);
        if (self.open.len() < self.look_ahead || is_stalled)
            && let Some(piece) = self.cold.next().map(Arc::new)
        {
            self.open.push(Open {
                piece: Arc::clone(&piece),
                next_step: 0,
                is_warm: false,
                workers: 1,
            });
            return Some((piece, Task::WarmUp));
        }
        // Workers keep apart while they can. In one piece they would wait for its build, or run
        // tests that an earlier one is about to make needless.
        let open = self.open.iter_mut().min_by_key(|open| (!open.is_warm, open.workers))?;
        open.next_step += 1;
        open.workers += 1;
        Some((Arc::clone(&open.piece), Task::Step(open.next_step - 1)))
    }
}

#[derive(Default)]
struct Finished {
    next: usize,
    waiting: BTreeMap<usize, Vec<Event>>,
}

pub struct Engine<'a> {
    pub threads: usize,
    pub events: &'a Recorder<'a>,
    pub cancel: &'a Cancel,
}

impl Engine<'_> {
    pub fn guarded<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let panic = match catch_unwind(AssertUnwindSafe(work)) {
            Ok(value) => return Some(value),
            Err(panic) => panic,
        };
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        let message = format!("judge has a bug, and some work is missing: {text}");
        self.events.emit(Event::Finding(Finding::error(Code::JudgeError, message)));
        None
    }

    /// Returns early when it is cancelled, and then emits nothing of unfinished pieces.
    pub fn run(&self, stage: &'static str, pieces: Pieces) {
        let steps = pieces.iter().map(|piece| piece.steps()).sum();
        self.events.emit(Event::Stage { name: stage, steps });
        let threads = self.threads.min(steps + pieces.len()).max(1);
        let mut cold = Vec::from_iter(pieces.into_iter().enumerate());
        if threads > 1 {
            cold.sort_by_cached_key(|(at, it)| at + if it.starts_early() { 0 } else { HEAD_START });
        }
        let cold = cold.into_iter();
        let queue = Mutex::new(Queue { cold, open: Vec::new(), look_ahead: 2 * threads + 1 });
        let finished = Mutex::new(Finished::default());
        let next_task = |last| queue.lock().next(last).filter(|_| !self.cancel.is_requested());
        let work = || {
            let mut last = None;
            while let Some((piece, task)) = next_task(last) {
                last = Some(piece.0);
                self.guarded(|| match task {
                    Task::WarmUp => piece.1.warm_up(),
                    Task::Step(index) => {
                        piece.1.step(index);
                        self.events.emit(Event::Step);
                    }
                    Task::Release => {}
                });
                if let Some((index, piece)) =
                    Arc::into_inner(piece).filter(|_| !self.cancel.is_requested())
                {
                    let events = self.guarded(|| piece.finish()).unwrap_or_default();
                    let Finished { next, waiting } = &mut *finished.lock();
                    waiting.insert(index, events);
                    while let Some(events) = waiting.remove(next) {
                        for event in events {
                            self.guarded(|| self.events.emit(event));
                        }
                        *next += 1;
                    }
                }
            }
        };
        on_threads(threads, work);
    }

    /// What `work` gives for each item, in order, up to the first that an interruption or a panic cost.
    pub fn each<T: Sync, R: Send + Sync>(
        &self,
        stage: &'static str,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
        let steps =
            Steps(items.len(), |index: usize| drop(results[index].set(work(&items[index]))));
        self.run(stage, vec![Box::new(steps)]);
        results.into_iter().map_while(OnceLock::into_inner).collect()
    }
}

struct Steps<F>(usize, F);

impl<F: Fn(usize) + Send + Sync> Piece for Steps<F> {
    fn steps(&self) -> usize {
        self.0
    }

    fn step(&self, index: usize) {
        self.1(index);
    }

    fn finish(self: Box<Self>) -> Vec<Event> {
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Unheard;

    impl crate::model::Sink for Unheard {
        fn emit(&self, _: &Event) {}
    }

    struct Counting {
        steps: usize,
        panics_at: Option<usize>,
        done: Mutex<usize>,
    }

    impl Piece for Counting {
        fn steps(&self) -> usize {
            self.steps
        }

        fn step(&self, index: usize) {
            let mut done = self.done.lock();
            assert!(Some(index) != self.panics_at, "planted");
            *done += 1;
        }

        fn finish(self: Box<Self>) -> Vec<Event> {
            vec![Event::Finding(Finding::note(Code::Usage, self.done.lock().to_string()))]
        }
    }

    fn messages(threads: usize, pieces: &[(usize, Option<usize>)]) -> Vec<String> {
        let piece = |&(steps, panics_at)| -> Box<dyn Piece> {
            Box::new(Counting { steps, panics_at, done: Mutex::new(0) })
        };
        let (events, cancel) = (Recorder::new(&Unheard), Cancel::new().unwrap());
        Engine { threads, events: &events, cancel: &cancel }
            .run("test", pieces.iter().map(piece).collect());
        events.results.into_inner().findings.into_iter().map(|it| it.message).collect()
    }

    #[test]
    fn events_keep_the_order_of_the_pieces() {
        for threads in [1, 2, 16] {
            let sizes = [(5000, None), (0, None), (1, None), (70, None)];
            assert_eq!(messages(threads, &sizes), ["5000", "0", "1", "70"]);
        }
    }

    #[test]
    fn a_panic_in_one_worker_is_reported_and_the_rest_goes_on() {
        for threads in [1, 4] {
            let messages = messages(threads, &[(10, Some(3)), (7, None)]);
            assert!(messages[0].contains("bug") && messages[0].contains("planted"));
            assert_eq!(messages[1..], ["9", "7"]);
        }
    }
}
