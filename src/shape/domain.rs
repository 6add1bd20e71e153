//! The values that one field may take.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use num_integer::Integer;

use super::layout::{Kind, LARGEST_VALUE};

/// A pattern that chance would give more often than this is no regularity.
pub const BY_CHANCE: f64 = 0.01;
pub const CLASSES: [RangeInclusive<i64>; 3] = [48..=57, 65..=90, 97..=122];
const MOST_KEPT: usize = 64;

#[derive(Debug, Clone, PartialEq)]
pub struct Domain {
    pub low: i64,
    pub high: i64,
    /// Every value lies a multiple of this above `low`.
    pub step: i64,
    pub skips_zero: bool,
    /// In order. Only a letter has one.
    pub alphabet: Vec<i64>,
    /// Some of the tests' values.
    pub examples: Vec<i64>,
}

impl Domain {
    pub fn of<'a>(kind: &Kind, columns: impl Iterator<Item = &'a [i64]> + Clone) -> Self {
        let values = || columns.clone().flatten().copied();
        let (low, high) = (values().min().unwrap_or(0), values().max().unwrap_or(0));
        let mut examples =
            Vec::from_iter(columns.clone().flat_map(|it| it.iter().take(8)).copied());
        examples.sort_unstable();
        examples.dedup();
        let step = step_of(values(), low);
        let is_stepped = (step as f64).powi(1 - examples.len() as i32) < BY_CHANCE
            && examples.len() >= 4
            && matches!(kind, Kind::Number(_) | Kind::Length);
        let stride = examples.len().div_ceil(MOST_KEPT).max(1);
        Self {
            low,
            high,
            step: if is_stepped { step } else { 1 },
            skips_zero: low < 0
                && high > 0
                && values().all(|it| it != 0)
                && values().filter(|it| it.abs() <= 3).count() >= 20,
            alphabet: if *kind == Kind::Letter { alphabet_of(values()) } else { Vec::new() },
            examples: examples.into_iter().step_by(stride).collect(),
        }
    }

    pub fn holds(&self, value: i64) -> bool {
        if !self.alphabet.is_empty() {
            return self.alphabet.binary_search(&value).is_ok();
        }
        (self.low..=self.high).contains(&value)
            && (self.step == 1 || (value - self.low) % self.step == 0)
            && !(self.skips_zero && value == 0)
    }

    pub fn admit(&mut self, value: i64) {
        if self.holds(value) {
            return;
        }
        if let Err(at) = self.alphabet.binary_search(&value)
            && !self.alphabet.is_empty()
        {
            self.alphabet.insert(at, value);
        }
        self.step = self.step.gcd(&(value - self.low));
        self.skips_zero &= value != 0;
        (self.low, self.high) = (self.low.min(value), self.high.max(value));
    }

    /// Makes room for values that take a third more to write, unless the largest looks like a limit
    /// that somebody chose.
    pub fn stretch(&mut self, is_size: bool) {
        let is_chosen = self.high % 10 == 0 || self.high.to_string().bytes().all(|it| it == b'9');
        if self.low >= self.high || self.high < 3 || is_chosen {
            return;
        }
        let longer = match is_size {
            true => self.high + self.high / 3,
            false => (self.high as f64).powf(4.0 / 3.0) as i64,
        };
        let word = if self.high <= i32::MAX.into() { i32::MAX.into() } else { LARGEST_VALUE };
        self.high = self.snap(longer, (self.low, word));
    }

    /// Takes all digits, or all letters of one case, where it has many of them.
    pub fn complete_alphabet(&mut self) {
        for class in CLASSES {
            if self.alphabet.iter().filter(|it| class.contains(it)).count() >= 10 {
                class.for_each(|it| self.admit(it));
            }
        }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.low.max(other.low) < self.high.min(other.high)
    }

    /// A letter is drawn as its place in the alphabet, and any other value as itself.
    pub fn value_at(&self, place: i64) -> i64 {
        match &self.alphabet[..] {
            [] => place,
            alphabet => alphabet[place.clamp(0, alphabet.len() as i64 - 1) as usize],
        }
    }

    /// A value of the domain near this one, between the limits if there is one.
    pub fn snap(&self, value: i64, (low, high): (i64, i64)) -> i64 {
        let mut value = value.min(high).max(low);
        if self.step > 1 {
            value -= value.saturating_sub(self.low).rem_euclid(self.step);
            value += if value < low { self.step } else { 0 };
        }
        match value {
            0 if self.skips_zero && high >= self.step => self.step,
            0 if self.skips_zero => -self.step,
            _ => value,
        }
    }
}

fn step_of(values: impl Iterator<Item = i64>, low: i64) -> i64 {
    let mut step = 0;
    for value in values {
        step = step.gcd(&(value - low));
        if step == 1 {
            break;
        }
    }
    step.max(1)
}

/// Letters that occur only once show that the tests are too short to hold the whole alphabet.
/// The gaps between the letters of their class are filled then.
fn alphabet_of(letters: impl Iterator<Item = i64>) -> Vec<i64> {
    let mut tallies = BTreeMap::<i64, usize>::new();
    letters.for_each(|it| *tallies.entry(it).or_default() += 1);
    let mut alphabet = Vec::from_iter(tallies.keys().copied());
    for class in CLASSES {
        let seen = Vec::from_iter(tallies.range(class));
        if seen.len() >= 6 && seen.iter().filter(|it| *it.1 == 1).count() >= 2 {
            alphabet.extend(*seen[0].0..*seen[seen.len() - 1].0);
        }
    }
    alphabet.sort_unstable();
    alphabet.dedup();
    alphabet
}
