//! Looking for an input on which a program fails, and making it small.
//! `stress`, `audit` and `grade --hack` do so.

mod ambiguity;
mod climbing;
mod differential;
mod generators;
mod hunt;
mod inputs;
mod minimize;
mod modelling;
mod placement;
mod slowest;
mod witnesses;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

pub use differential::{Differential, Example, Tried, exhibit};
pub use generators::{SEED, Template};
pub use hunt::{Hunt, Proof, Quarry};
pub use inputs::{Drawn, InputSource};
pub use minimize::minimize;
pub use modelling::{Learned, learn, probed};
pub use placement::{Objection, model_for, model_tests, objection};
pub use slowest::{Timed, slowest};

use super::session::Session;
use crate::model::Event;
use crate::sandbox::Cancel;
use crate::threads::on_threads;

/// Which inputs to try, and for how long.
#[derive(Debug, Clone, Copy)]
pub struct Effort<'a> {
    pub seed: u64,
    pub runs: Option<u64>,
    pub deadline: Deadline<'a>,
}

/// A time by which to stop. An interruption brings it forward.
#[derive(Debug, Clone, Copy)]
pub struct Deadline<'a>(Option<Instant>, &'a Cancel);

impl<'a> Deadline<'a> {
    pub fn after(time: Option<Duration>, session: &Session<'a>) -> Self {
        Self(time.and_then(|time| Instant::now().checked_add(time)), session.engine.cancel)
    }

    /// When this share of the time that is left has gone by.
    pub fn part(self, share: f64) -> Self {
        let now = Instant::now();
        Self(self.0.map(|end| now + end.saturating_duration_since(now).mul_f64(share)), self.1)
    }

    pub fn allows(self, time: Duration) -> bool {
        self.0.is_none_or(|end| end.saturating_duration_since(Instant::now()) >= time)
    }

    pub fn has_passed(self) -> bool {
        self.1.is_requested() || self.0.is_some_and(|time| Instant::now() >= time)
    }
}

/// Tries 0, 1, 2… side by side until one breaks, and gives the lowest that did, so that threads
/// change nothing. Also gives how many were tried.
pub fn search<T: Send>(
    session: &Session,
    stage: &'static str,
    Effort { runs, deadline, .. }: Effort,
    attempt: impl Fn(u64) -> ControlFlow<T> + Sync,
) -> (Option<(u64, T)>, u64) {
    session.engine.events.emit(Event::Stage { name: stage, steps: runs.unwrap_or(0) as usize });
    let [next, tried, end] = [0, 0, runs.unwrap_or(u64::MAX)].map(AtomicU64::new);
    let found = on_threads(session.engine.threads, || {
        loop {
            let index = (!deadline.has_passed()).then(|| next.fetch_add(1, Ordering::Relaxed));
            let index = index.filter(|&index| index < end.load(Ordering::Relaxed))?;
            let outcome = session.engine.guarded(|| attempt(index))?;
            tried.fetch_add(1, Ordering::Relaxed);
            session.engine.events.emit(Event::Step);
            if let ControlFlow::Break(found) = outcome {
                end.fetch_min(index, Ordering::Relaxed);
                return Some((index, found));
            }
        }
    });
    (found.into_iter().flatten().min_by_key(|it| it.0), tried.into_inner())
}
