//! Many programs on the same new inputs, each until it fails.

use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use parking_lot::Mutex;

use super::witnesses::Doubt;
use super::{Deadline, Differential, Drawn, Effort, Example, InputSource, Template, Tried, search};
use crate::judge::Executable;
use crate::model::{Program, Verdict};
use crate::shape::Scale;
use crate::store::Blob;

#[derive(Clone)]
pub struct Proof {
    pub example: Example,
    pub origin: Option<(Template, u64)>,
}

pub struct Quarry<'a> {
    pub executable: Executable,
    /// Unless it is a mutant.
    pub program: Option<&'a Program>,
    pub proof: OnceLock<Proof>,
}

impl<'a> Quarry<'a> {
    pub fn new(executable: Executable, program: Option<&'a Program>) -> Self {
        Self { executable, program, proof: OnceLock::new() }
    }
}

pub struct Hunt<'a> {
    pub differential: &'a Differential<'a>,
    pub inputs: &'a InputSource<'a>,
    /// Where there is no reference solver, programs of which most are taken to be right.
    pub panel: &'a [&'a Executable],
    /// A valid input on which the reference solver fails.
    pub unanswered: OnceLock<Example>,
    /// One on which most accepted solutions answer otherwise, with one of their outputs.
    pub outvoted: OnceLock<Example>,
}

impl<'a> Hunt<'a> {
    pub fn new(differential: &'a Differential<'a>, inputs: &'a InputSource<'a>) -> Self {
        Self {
            differential,
            inputs,
            panel: &[],
            unanswered: OnceLock::new(),
            outvoted: OnceLock::new(),
        }
    }

    /// The output that more than two thirds of the panel agree with.
    fn agreed_answer(&self, input: &Blob) -> Option<Blob> {
        let answers = self.panel.iter().take(self.panel.len() / 3 + 1);
        answers.filter_map(|it| self.differential.answer_by(it, input).ok()?).find(|answer| {
            let agrees = |it: &&&Executable| {
                matches!(self.differential.failure(it, input, Some(answer)), Ok(None))
            };
            3 * self.panel.iter().filter(agrees).count() >= 2 * self.panel.len()
        })
    }

    fn is_proof(&self, quarry: &Quarry, example: &Example, drawn: &Drawn) -> Option<bool> {
        let (differential, executable) = (self.differential, &quarry.executable);
        if drawn.origin.is_none() && self.panel.is_empty() {
            match differential.doubt(example, quarry.program).ok()? {
                None => {}
                Some(Doubt::Outvoted) if example.result.verdict == Verdict::Wa => {
                    self.outvoted.set(example.clone()).ok();
                    return None;
                }
                // Two accepted solutions that disagree on a valid input can't both be right.
                Some(Doubt::Tied) if differential.has_validator() && quarry.program.is_some() => {}
                Some(_) => return None,
            }
        }
        Some(
            example.result.verdict != Verdict::Tle
                || differential.keeps_margin(executable, example).ok()?,
        )
    }

    /// `None` if the input does not count, or would take more than this share of the time left.
    fn try_on(
        &self,
        quarries: &[&Quarry],
        drawn: &Drawn,
        deadline: Deadline,
        share: f64,
    ) -> Option<()> {
        let (differential, input) = (self.differential, &drawn.input);
        (!differential.is_too_large(input) && differential.rejection(input).ok()?.is_none())
            .then_some(())?;
        let started = Instant::now();
        let answer = match self.panel {
            [] => differential.answer(input).ok()?,
            _ => Some(self.agreed_answer(input)?),
        };
        let open = || quarries.iter().filter(|it| it.proof.get().is_none());
        let cost = started.elapsed().mul_f64(open().count().saturating_sub(1) as f64);
        deadline.part(share).allows(cost).then_some(())?;
        for quarry in open() {
            let tried = match self.panel {
                [] => differential.contest(&quarry.executable, input, answer.as_ref()),
                _ => differential.against(&quarry.executable, input, answer.as_ref()),
            };
            match tried {
                Ok(Tried::Failed(example)) if self.is_proof(quarry, &example, drawn)? => {
                    quarry.proof.set(Proof { example, origin: drawn.origin.clone() }).ok();
                }
                Ok(Tried::Unanswered(example)) => {
                    if differential.has_validator() || drawn.origin.is_some() {
                        self.unanswered.set(example).ok();
                    }
                    return None;
                }
                _ if deadline.has_passed() => return None,
                _ => {}
            }
        }
        Some(())
    }

    /// Holds an input that another search came by to the same terms as its own.
    pub fn confirm(&self, quarry: &Quarry, Proof { example, origin }: Proof) {
        let drawn = Drawn { input: example.input, origin, is_trusted: false };
        let whenever = Deadline::after(None, self.differential.prepared.session);
        self.try_on(&[quarry], &drawn, whenever, 1.0);
    }

    /// Small inputs come first, since they are quick and find the most. Returns how many different
    /// valid inputs were tried.
    pub fn run(&self, stage: &'static str, quarries: &[&Quarry], effort: Effort) -> usize {
        let (seen, valid) = (Mutex::new(HashSet::new()), AtomicUsize::new(0));
        let is_done = || quarries.iter().all(|it| it.proof.get().is_some());
        let round = |scale: Scale, effort: Effort, only_generated: bool| {
            // Many quick inputs find more than one slow one.
            let share = if scale == Scale::Small { 0.2 } else { 4.0 };
            search(self.differential.prepared.session, stage, effort, |index| {
                if is_done() {
                    return Break(());
                }
                let seed = match only_generated {
                    true => effort.seed.wrapping_add(index),
                    false => self.inputs.seed_at(effort.seed, index),
                };
                let drawn = self.inputs.draw(seed, scale);
                if let Ok(Some(Ok(drawn))) = drawn
                    && drawn.input.digest().is_ok_and(|it| seen.lock().insert(it))
                    && self.try_on(quarries, &drawn, effort.deadline, share).is_some()
                {
                    valid.fetch_add(1, Ordering::Relaxed);
                }
                Continue(())
            })
            .1
        };
        let has_model = self.inputs.has_model();
        // With no validator, only a generator's input proves a hole beyond doubt.
        let generators_lead = self.inputs.has_generators() && !self.differential.has_validator();
        let rounds = [
            (has_model && generators_lead).then_some((Scale::Any, true, 0.3, 0.3)),
            has_model.then_some((Scale::Small, false, 0.4, 0.5)),
            Some((Scale::Any, false, 0.6, 0.9)),
            // Sums overflow and arrays end only in the largest, which are few since they are slow.
            Some((Scale::Largest, false, 1.0, 1.0)),
        ];
        let mut left = effort;
        for (scale, only_generated, time, runs) in rounds.into_iter().flatten() {
            let runs = left.runs.map(|it| (it as f64 * runs) as u64);
            let tried = round(
                scale,
                Effort { runs, deadline: left.deadline.part(time), ..left },
                only_generated,
            );
            (left.seed, left.runs) =
                (left.seed.wrapping_add(tried), left.runs.map(|it| it - tried));
        }
        valid.into_inner()
    }
}
