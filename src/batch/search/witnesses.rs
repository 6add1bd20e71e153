//! Whether an input that no author made deserves trust, by what the right programs make of it.

use std::sync::OnceLock;

use super::{Differential, Example};
use crate::judge::{Case, Executable, Purpose, ROOM, Result};
use crate::model::{Program, Verdict};
use crate::store::Blob;
use crate::units::KIB;

const MOST_VOTERS: usize = 6;
const LOOKED_AT: u64 = 4 * KIB;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Doubt {
    /// The reference solver does what is undefined, or answers as it does on no test.
    Unclean,
    /// As many accepted solutions fail as pass.
    Tied,
    /// More accepted solutions fail than pass.
    Outvoted,
}

/// Each is built when it is first needed.
#[derive(Default)]
pub struct Witnesses {
    sanitized: OnceLock<Option<Executable>>,
    voters: OnceLock<Vec<(Program, Executable)>>,
    answers: OnceLock<Oddities>,
}

/// What a program prints where a promise about the answer is broken.
#[derive(Clone, Copy, Default)]
struct Oddities {
    is_blank: bool,
    is_negative: bool,
    is_no_number: bool,
    largest: f64,
}

/// As 2³⁰, 10¹⁸ or `0x3f3f3f3f` does, which a search that finds nothing leaves in its result.
fn stands_for_infinity(number: f64) -> bool {
    let is_power = |exponent: f64| (exponent - exponent.round()).abs() < 1e-3;
    let of_bytes = number / f64::from(0x3f3f_3f3f);
    number >= 1e8 && [number.log2(), number.log10(), of_bytes.log2()].into_iter().any(is_power)
}

impl Oddities {
    fn of(answer: &Blob) -> Self {
        let text = answer.text(LOOKED_AT).unwrap_or_default();
        let numbers = || text.split_whitespace().flat_map(str::parse::<f64>);
        Self {
            is_blank: text.trim().is_empty(),
            is_negative: numbers().any(|it| it < 0.0),
            is_no_number: numbers().any(|it| !it.is_finite()),
            largest: numbers().fold(0.0, f64::max),
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            is_blank: self.is_blank || other.is_blank,
            is_negative: self.is_negative || other.is_negative,
            is_no_number: self.is_no_number || other.is_no_number,
            largest: self.largest.max(other.largest),
        }
    }
}

impl Differential<'_> {
    fn runs_cleanly(&self, sanitized: &Executable, input: &Blob) -> Result<bool> {
        let case = self.case(input, None)?;
        let case =
            Case { problem: self.prepared.roomy(), time_limit: case.time_limit * ROOM, ..case };
        let trial = self.judge.trial(&self.jury, sanitized, &case)?;
        // The sanitizers' frames are larger, so a stack that overflows under them proves nothing.
        Ok(trial.result.verdict != Verdict::Rte || trial.stderr.contains("stack-overflow"))
    }

    /// `None` too where they object to a test, since their word means nothing then.
    fn sanitized(&self) -> Option<Executable> {
        let (problem, judge) = (self.prepared.problem, &self.prepared.session.judge);
        let sanitized = judge
            .sanitized(&judge.source(problem, self.reference.0, Purpose::Solution).ok()?)?
            .ok()?;
        let smallest = self.cases().min_by_key(|it| it.input.len())?;
        self.runs_cleanly(&sanitized, &smallest.input).ok()?.then_some(sanitized)
    }

    fn voters(&self) -> Vec<(Program, Executable)> {
        let (problem, judge) = (self.prepared.problem, &self.prepared.session.judge);
        let accepted = problem.solutions.iter().filter(|it| it.must_pass()).map(|it| &it.program);
        let built = |it: &Program| {
            Some((it.clone(), judge.build(problem, it, Purpose::Solution).result.ok()?))
        };
        accepted
            .filter(|it| it.path != self.reference.0.path)
            .filter_map(built)
            .take(MOST_VOTERS)
            .collect()
    }

    fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        (0..self.prepared.problem.tests.len()).filter_map(|it| self.prepared.case(it).ok()?)
    }

    fn is_odd(&self, input: &Blob, answer: &Blob) -> bool {
        let answers = || self.cases().filter_map(|it| Some(Oddities::of(&it.answer?)));
        let usual = *self
            .witnesses
            .answers
            .get_or_init(|| answers().fold(Oddities::default(), Oddities::or));
        let own = Oddities::of(answer);
        (own.is_blank && !usual.is_blank)
            || (own.is_no_number && !usual.is_no_number)
            || (own.largest > 100.0 * usual.largest && stands_for_infinity(own.largest))
            || (own.is_negative && !usual.is_negative && !Oddities::of(input).is_negative)
    }

    /// Each other accepted solution, with whether it passes. `suspect` is the program that failed.
    fn votes(&self, example: &Example, suspect: Option<&Program>) -> Result<Vec<(&Program, bool)>> {
        let real = |program: &Program| program.path.canonicalize().ok();
        let mut votes = Vec::new();
        for (program, voter) in self.witnesses.voters.get_or_init(|| self.voters()) {
            if suspect.is_none_or(|it| real(it) != real(program)) {
                match self.failure(voter, &example.input, example.answer.as_ref())? {
                    // Its speed says nothing of the input.
                    Some(own) if own.result.verdict == Verdict::Tle => {}
                    failure => votes.push((program, failure.is_none())),
                }
            }
        }
        Ok(votes)
    }

    /// The names of the accepted solutions that fail it too.
    pub fn dissenters(&self, example: &Example, suspect: Option<&Program>) -> Vec<&str> {
        let votes = self.votes(example, suspect).unwrap_or_default();
        votes.into_iter().filter(|it| !it.1).map(|it| &*it.0.name).collect()
    }

    /// `suspect` is the program that failed, which has no vote.
    pub fn doubt(&self, example: &Example, suspect: Option<&Program>) -> Result<Option<Doubt>> {
        let Example { input, answer, .. } = example;
        if !self.has_validator() && answer.as_ref().is_some_and(|it| self.is_odd(input, it)) {
            return Ok(Some(Doubt::Unclean));
        }
        if let Some(sanitized) = self.witnesses.sanitized.get_or_init(|| self.sanitized())
            && !self.runs_cleanly(sanitized, input)?
        {
            return Ok(Some(Doubt::Unclean));
        }
        let votes = self.votes(example, suspect)?;
        let lead = 1 + votes.iter().map(|it| if it.1 { 1 } else { -1 }).sum::<i32>();
        Ok(match lead {
            1.. => None,
            0 => Some(Doubt::Tied),
            _ => Some(Doubt::Outvoted),
        })
    }
}
