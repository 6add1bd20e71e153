//! Climbing towards the make-up of input that a program finds hardest, on miniatures.
//!
//! One input of the largest size takes as long as dozens of those.

use std::ops::ControlFlow::{self, Continue};

use fastrand::Rng;
use parking_lot::Mutex;

use super::{Differential, Effort, Quarry, search};
use crate::shape::{Blueprint, Shape};
use crate::store::Blob;

/// These are all made up anew, and none is built in full before they are over.
const FIRST_TRIES: u64 = 24;
/// A miniature must take this many times as long as the best, or the difference may be noise.
const TO_LEAD: f64 = 1.1;
/// And this many times as long as the last that was built in full.
const TO_BE_BUILT: f64 = 1.4;

#[derive(Default)]
struct Lead {
    blueprint: Option<Blueprint>,
    cpu_ms: f64,
    built_at_ms: f64,
}

impl Lead {
    fn take_for_building(&mut self) -> Option<Blueprint> {
        (self.cpu_ms > self.built_at_ms * TO_BE_BUILT).then_some(())?;
        self.built_at_ms = self.cpu_ms;
        self.blueprint
    }
}

/// Gives `try_in_full` the seed of each input that promises to be much slower than the last.
pub fn climb(
    differential: &Differential,
    shape: &Shape,
    quarry: &Quarry,
    effort: Effort,
    try_in_full: impl Fn(u64) -> ControlFlow<()> + Sync,
) {
    let lead = Mutex::new(Lead::default());
    let cpu_ms = |input: &Blob| {
        let case = differential.case(input, None).ok()?;
        differential.judge.trial(&differential.jury, &quarry.executable, &case).ok()?.result.cpu_ms
    };
    let challenge = |blueprint: Blueprint| {
        let input = Blob::from_bytes(blueprint.miniature(shape)?);
        let leads = |it: &f64| *it > lead.lock().cpu_ms * TO_LEAD;
        let first = cpu_ms(&input).filter(leads)?;
        differential.rejection(&input).ok()?.is_none().then_some(())?;
        let least = cpu_ms(&input)?.min(first);
        let mut lead = lead.lock();
        if least > lead.cpu_ms {
            (lead.blueprint, lead.cpu_ms) = (Some(blueprint), least);
        }
        Some(())
    };
    search(differential.prepared.session, "refining a slow input", effort, |index| {
        let random = &mut Rng::with_seed(effort.seed.wrapping_add(index));
        let is_early = index < FIRST_TRIES;
        let parent = lead.lock().blueprint.filter(|_| !is_early && random.bool());
        challenge(match parent {
            Some(parent) => parent.varied(shape, random),
            None => Blueprint::any(random),
        });
        let promising = if is_early { None } else { lead.lock().take_for_building() };
        promising.map_or(Continue(()), |it| try_in_full(it.seed()))
    });
}
