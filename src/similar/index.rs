//! Who holds each trait, and so what sharing it is worth.

use super::traits::{KINDS, Kind, TraitId};
use crate::code::Grammar;

/// A trait that this share of the works holds is no evidence at all.
const COMMON: f32 = 0.6;

pub type ByKind = [f32; KINDS];

/// A trait that at least two works hold.
struct Shared {
    id: TraitId,
    /// Where its holders end among all holders.
    end: usize,
    weight: f32,
    rarity: f32,
}

pub struct Index {
    /// By id.
    shared: Vec<Shared>,
    holders: Vec<u32>,
    /// For each work, the places of its traits in `shared`, and the weight of all its traits.
    held: Vec<Vec<u32>>,
    pub totals: Vec<ByKind>,
    /// Of each work.
    pub languages: Vec<usize>,
}

/// What two works share.
#[derive(Default)]
pub struct Overlap {
    pub weight: ByKind,
    pub rarity: ByKind,
}

/// The weight and the rarity of a trait that `holders` of `works` hold. Both are 1 for a pair's own.
fn worth(id: TraitId, holders: usize, works: usize) -> (f32, f32) {
    let (others, works) = (holders.saturating_sub(2) as f32, works as f32);
    let surprise = ((works + 1.0) / (others + 1.0)).ln() / (works + 1.0).ln();
    // Honest people meet in a name or a comment far less often than in a statement.
    let is_free_choice = [Kind::Name, Kind::Comment].iter().any(|it| *it as usize == id.kind());
    let weight = if is_free_choice { surprise } else { 1.0 - others / (works + 1.0) };
    (weight, surprise * (1.0 - others / (COMMON * works)).max(0.0))
}

impl Index {
    /// `traits` are each work's, without repeats.
    pub fn new(traits: Vec<Vec<TraitId>>, languages: Vec<usize>) -> Self {
        let works = traits.len();
        let mut writers = [0; Grammar::FAMILIES];
        languages.iter().for_each(|it| writers[*it] += 1);
        let mut holdings = Vec::with_capacity(traits.iter().map(Vec::len).sum());
        for (own, work) in traits.into_iter().zip(0_u32..) {
            holdings.extend(own.into_iter().map(|id| (id, work)));
        }
        holdings.sort_unstable();
        let mut index = Self {
            shared: Vec::new(),
            holders: Vec::new(),
            held: vec![Vec::new(); works],
            totals: vec![[0.0; KINDS]; works],
            languages,
        };
        for holding in holdings.chunk_by(|a, b| a.0 == b.0) {
            let (id, holders) = (holding[0].0, holding.iter().map(|it| it.1));
            // What all who write Python hold is not rare because the others write C.
            let mut uncounted = writers;
            let peers = holders
                .clone()
                .map(|it| std::mem::take(&mut uncounted[index.languages[it as usize]]))
                .sum();
            let (weight, rarity) = worth(id, holding.len(), peers);
            holders.clone().for_each(|it| index.totals[it as usize][id.kind()] += weight);
            if holding.len() > 1 {
                holders
                    .clone()
                    .for_each(|it| index.held[it as usize].push(index.shared.len() as u32));
                index.holders.extend(holders);
                index.shared.push(Shared { id, end: index.holders.len(), weight, rarity });
            }
        }
        index
    }

    fn holders_at(&self, place: usize) -> &[u32] {
        let start = place.checked_sub(1).map_or(0, |it| self.shared[it].end);
        &self.holders[start..self.shared[place].end]
    }

    /// For a trait that a pair shares: how many others hold it, and its rarity. `None` for the starter code's.
    pub fn others(&self, id: TraitId) -> Option<(usize, f32)> {
        let place = self.shared.binary_search_by_key(&id, |it| it.id).ok()?;
        Some((self.holders_at(place).len() - 2, self.shared[place].rarity))
    }

    /// The holders and the rarity of each trait that a work shares with any other.
    pub fn holders_of(&self, work: usize) -> impl Iterator<Item = (&[u32], f32)> {
        self.held[work]
            .iter()
            .map(|&it| (self.holders_at(it as usize), self.shared[it as usize].rarity))
    }

    /// Code that everyone was given has nothing rare, even where two hand it in untouched.
    pub fn shares_anything_rare(&self, a: usize, b: usize) -> bool {
        self.overlap(a, b).rarity.iter().sum::<f32>() >= 3.0
    }

    pub fn overlap(&self, a: usize, b: usize) -> Overlap {
        let (a, b, mut overlap) = (&self.held[a], &self.held[b], Overlap::default());
        let (mut left, mut right) = (0, 0);
        while let (Some(&one), Some(&other)) = (a.get(left), b.get(right)) {
            if one == other {
                let shared = &self.shared[one as usize];
                overlap.weight[shared.id.kind()] += shared.weight;
                overlap.rarity[shared.id.kind()] += shared.rarity;
            }
            left += usize::from(one <= other);
            right += usize::from(other <= one);
        }
        overlap
    }
}
