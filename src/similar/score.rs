//! How much more two works share than is usual in their class, from 0 to 1.
//!
//! The constants were fitted on the training parts that `docs/similar.md` names.

use std::array::from_fn;
use std::cmp::Ordering;

use super::index::{ByKind, Index, Overlap};
use super::search::Field;
use super::traits::Kind;
use crate::code::Grammar;

// In the order of `Kind`: shape, order, flow, phrase, wording, name, constant, comment, layout,
// spacing, indent, output.
/// On a short task honest programs have the same structure, and differ on the surface.
const SHORT: ByKind = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.3, 0.22, 0.17, 0.06, 0.25, 0.0];
const LONG: ByKind = [0.05, 0.12, 0.05, 0.05, 0.1, 0.2, 0.03, 0.15, 0.05, 0.15, 0.1, 0.0];
/// What is left of a copy whose whole surface was changed.
const STRUCTURE: ByKind = [0.18, 0.36, 0.28, 0.18, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
/// What honest pairs share. It stands in for the class's own figure where there are few pairs.
const BACKGROUND: ByKind = [0.22, 0.1, 0.1, 0.33, 0.08, 0.1, 0.3, 0.02, 0.1, 0.42, 0.25, 0.0];
const BACKGROUND_PAIRS: f32 = 3.0;

/// The most that the same rare wrong output adds.
const SAME_OUTPUT: f32 = 0.12;

/// Where honest pairs share nearly all of a kind, as after a formatter, the rest is only noise.
const LEAST_ROOM: f32 = 0.35;

pub struct Scale<'a> {
    index: &'a Index,
    /// For each language.
    norms: Vec<Norm>,
}

struct Norm {
    /// The share of each kind that a pair has on average.
    usual: ByKind,
    /// From 0 to 1: how far the task leaves no room to differ.
    shortness: f32,
    /// From 0 to 1: how far it is so short that honest programs meet in a rare structure too.
    tininess: f32,
}

/// For each kind, the share that a pair has in common, and the most that it could have.
fn shares(index: &Index, (a, b): (usize, usize), overlap: &Overlap) -> [ByKind; 2] {
    // Nearer the smaller, since a copy may be padded.
    let size = |kind: usize| {
        let (one, other) = (index.totals[a][kind], index.totals[b][kind]);
        one.min(other).powf(0.7) * one.max(other).powf(0.3)
    };
    let sizes: ByKind = from_fn(size);
    [from_fn(|it| overlap.weight[it] / (sizes[it] + 0.5)), sizes.map(|it| it / (it + 0.5))]
}

/// From 0 to 1, and a half at `half`.
fn saturated(amount: f32, half: f32) -> f32 {
    amount * amount / (amount * amount + half * half)
}

/// The higher one, where there are two.
pub fn median<T: PartialOrd + Copy>(mut values: Vec<T>) -> Option<T> {
    values.sort_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
    values.get(values.len() / 2).copied()
}

impl Norm {
    /// `sizes` are the statements of every work.
    fn of(language: usize, index: &Index, field: &Field, sizes: &[usize]) -> Self {
        let mut works =
            Vec::from_iter((0..sizes.len()).filter(|it| index.languages[*it] == language));
        let size = median(works.iter().map(|it| sizes[*it]).collect()).unwrap_or(0);
        // Work that was hardly begun shares little with any, and says nothing of what is usual.
        works.retain(|it| (size / 4..=size * 4).contains(&sizes[*it]));
        let sample = Vec::from_iter(
            field
                .sample(&works)
                .into_iter()
                .map(|it| shares(index, it, &index.overlap(it.0, it.1))[0]),
        );
        let usual: ByKind = from_fn(|kind| {
            let own = Vec::from_iter(sample.iter().map(|it| it[kind]));
            let mean = (own.iter().sum::<f32>() + BACKGROUND[kind] * BACKGROUND_PAIRS)
                / (own.len() as f32 + BACKGROUND_PAIRS);
            mean.max(median(own).filter(|_| sample.len() >= 3).unwrap_or(0.0))
        });
        let is_below = |statements: usize| 1.0 / (1.0 + (size as f32 / statements as f32).powi(8));
        let is_uniform = 1.0 / (1.0 + (0.08 / usual[Kind::Order as usize]).powi(4));
        Self { usual, shortness: is_below(24) * is_uniform, tininess: is_below(15) }
    }
}

impl<'a> Scale<'a> {
    pub fn new(index: &'a Index, field: &Field, sizes: &[usize]) -> Self {
        Self {
            index,
            norms: (0..Grammar::FAMILIES).map(|it| Norm::of(it, index, field, sizes)).collect(),
        }
    }

    pub fn similarity(&self, a: usize, b: usize) -> f32 {
        let [one, other] = [a, b].map(|it| &self.norms[self.index.languages[it]]);
        let (usual, short): (ByKind, _) =
            (from_fn(|it| one.usual[it].max(other.usual[it])), one.shortness.max(other.shortness));
        let overlap = self.index.overlap(a, b);
        let [shared, most] = shares(self.index, (a, b), &overlap);
        let beyond = |shares: &ByKind, kind: usize| {
            (shares[kind] - usual[kind]) / (1.0 - usual[kind]).max(LEAST_ROOM)
        };
        // A kind of which there is little, such as comments where there are none, counts half.
        let mean = |weights: &ByKind| {
            let weighed = |of: &dyn Fn(usize) -> f32| {
                weights.iter().enumerate().map(|(kind, weight)| weight * of(kind)).sum::<f32>()
            };
            weighed(&|it| beyond(&shared, it))
                / weighed(&|it| 0.5 + 0.5 * beyond(&most, it).max(0.0))
        };
        let rare =
            |kinds: &[Kind]| kinds.iter().map(|it| overlap.rarity[*it as usize]).sum::<f32>();

        let overall = mean(&from_fn(|it| short * SHORT[it] + (1.0 - short) * LONG[it]));
        let structure = 0.85 * (1.0 - 0.45 * one.tininess.max(other.tininess)) * mean(&STRUCTURE);
        let is_telling =
            if structure > 0.0 { saturated(rare(&[Kind::Order, Kind::Flow]), 10.0) } else { 0.0 };
        let mut score =
            overall + (1.0 - short * (1.0 - is_telling)) * (structure - overall).max(0.0);
        if score > 0.0 {
            let evidence =
                rare(&[Kind::Order, Kind::Flow, Kind::Name, Kind::Constant, Kind::Comment]);
            score *= 0.3 + 0.7 * saturated(evidence, 4.0 + 2.0 * short);
        }
        score += SAME_OUTPUT * saturated(rare(&[Kind::Output]), 0.7);
        // Those that share less than usual keep their order, just above 0.
        (0.07 * (score / 0.07).exp().ln_1p() / 0.92).min(1.0)
    }
}
