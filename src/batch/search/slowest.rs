//! Looking for the valid input on which a program takes longest.

use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

use super::climbing::climb;
use super::{Differential, Drawn, Effort, Example, InputSource, Proof, Quarry, search};
use crate::judge::{Case, Result};
use crate::model::Verdict;
use crate::shape::Scale;
use crate::store::Blob;
use crate::units::{format_decimal, format_millis, millis};

/// A program is stopped at this many times its limit, so that it shows how far off it is.
const OVERTIME: f64 = 2.0;
/// Of the time, where the rest can go to climbing.
const FOR_DRAWING: f64 = 0.35;

pub struct Timed {
    pub proof: Proof,
    pub seed: u64,
    pub cpu_ms: f64,
    limit_ms: f64,
}

impl Timed {
    pub fn is_over(&self) -> bool {
        self.proof.example.result.verdict == Verdict::Tle
    }

    /// As it would follow "it takes".
    pub fn against_limit(&self) -> String {
        let [time, limit] = [self.cpu_ms, self.limit_ms].map(format_millis);
        match self.cpu_ms / self.limit_ms {
            _ if !self.is_over() => format!(
                "{time}, {:.0}% of the limit of {limit}",
                100.0 * self.cpu_ms / self.limit_ms
            ),
            OVERTIME.. => format!("more than {OVERTIME} times the limit of {limit}"),
            ratio @ 1.0.. => {
                format!("{time}, {} times the limit of {limit}", format_decimal(ratio, 2))
            }
            _ => format!("more than the limit of {limit}, mostly in waiting"),
        }
    }
}

impl Differential<'_> {
    fn timed(
        &self,
        quarry: &Quarry,
        drawn: &Drawn,
        answer: Option<&Blob>,
        seed: u64,
    ) -> Result<Timed> {
        let case = Case { overtime: OVERTIME, ..self.case(&drawn.input, answer)? };
        let example = Example::of(&case, self.judge.trial(&self.jury, &quarry.executable, &case)?);
        let cpu_ms = example.result.cpu_ms.unwrap_or(0.0);
        let limit_ms = millis(case.time_limit) * quarry.executable.time_factor();
        Ok(Timed { proof: Proof { example, origin: drawn.origin.clone() }, seed, cpu_ms, limit_ms })
    }

    /// Times an input again, with its answer, if it deserves trust. A lone slow run may be noise.
    fn retimed(&self, quarry: &Quarry, drawn: &Drawn, first: &Timed) -> Option<Timed> {
        let answer = self.answer(&drawn.input).ok()?;
        let is_reference = quarry.program.is_some_and(|it| {
            it.path.canonicalize().ok() == self.reference.0.path.canonicalize().ok()
        });
        let is_vouched_for = self.has_validator() || drawn.origin.is_some();
        let is_answered = answer.is_some() || !self.prepared.problem.has_answers();
        (is_answered || (first.is_over() && (is_reference || is_vouched_for))).then_some(())?;
        let second = self.timed(quarry, drawn, answer.as_ref(), first.seed).ok()?;
        let is_trusted = is_vouched_for
            || !is_answered
            || self.doubt(&second.proof.example, quarry.program).ok()?.is_none();
        (is_trusted && second.is_over() == first.is_over())
            .then_some(Timed { cpu_ms: second.cpu_ms.min(first.cpu_ms), ..second })
    }
}

/// Stops at the first input on which the program is clearly too slow. Also gives how many were timed.
pub fn slowest(
    differential: &Differential,
    inputs: &InputSource,
    quarry: &Quarry,
    effort: Effort,
) -> (Option<Timed>, usize) {
    let (best, seen, timed) =
        (Mutex::new(None::<Timed>), Mutex::new(HashSet::new()), AtomicUsize::new(0));
    let rank = |it: &Timed| (it.is_over(), it.cpu_ms);
    let attempt = |seed: u64| {
        let drawn = inputs.draw(seed, Scale::Largest).ok()??.ok()?;
        let is_new = seen.lock().insert(drawn.input.digest().ok()?);
        (is_new && differential.rejection(&drawn.input).ok()?.is_none()).then_some(())?;
        let first = differential.timed(quarry, &drawn, None, seed).ok()?;
        timed.fetch_add(1, Ordering::Relaxed);
        let is_better =
            |new: &Timed, old: &Option<Timed>| old.as_ref().is_none_or(|it| rank(new) > rank(it));
        is_better(&first, &best.lock()).then_some(())?;
        let second = differential.retimed(quarry, &drawn, &first)?;
        let is_clear = second.is_over() && !(1.0..1.5).contains(&(second.cpu_ms / second.limit_ms));
        let mut best = best.lock();
        if is_better(&second, &best) {
            *best = Some(second);
        }
        is_clear.then_some(())
    };
    let attempt = |seed| attempt(seed).map_or(Continue(()), Break);
    let shape = inputs.buildable_shape();
    let deadline = effort.deadline.part(if shape.is_some() { FOR_DRAWING } else { 1.0 });
    let (session, drawing) = (differential.prepared.session, Effort { deadline, ..effort });
    let (clear, _) = search(session, "seeking a slow input", drawing, |index| {
        attempt(inputs.seed_at(effort.seed, index))
    });
    if let Some(shape) = shape.filter(|_| clear.is_none()) {
        climb(differential, shape, quarry, effort, attempt);
    }
    (best.into_inner(), timed.into_inner())
}
