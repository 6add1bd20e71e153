//! Which pairs to score: all in a class of usual size, and else those that share rare traits.

use super::index::Index;

use crate::threads::map_on_threads;

const MOST_PAIRS_SCORED: usize = 50_000;
/// About half of them give a pair for a sample.
const DRAWS: usize = 8000;
/// Pairs that share nothing rare can reach this.
const LOWEST_SEARCHED: f32 = 0.25;
/// How many holders are visited for each work, from its rarest trait on.
const VISITS: usize = 10_000;
/// A work's search ends after this many candidates in a row fall short.
const MOST_MISSES: usize = 8;

#[derive(Debug, Clone, Copy)]
pub struct Scored {
    /// The earlier in the class first.
    pub works: (usize, usize),
    pub similarity: f32,
}

/// The works of a class, with the earlier ones last.
pub struct Field<'a> {
    pub current: usize,
    pub all: usize,
    pub may_pair: &'a (dyn Fn(usize, usize) -> bool + Sync),
    pub threads: usize,
}

impl Field<'_> {
    pub fn pairs(&self) -> usize {
        self.current * self.current.saturating_sub(1) / 2 + self.current * (self.all - self.current)
    }

    fn partners(&self, a: usize) -> impl Iterator<Item = (usize, usize)> {
        (a + 1..self.all).filter(move |&b| (self.may_pair)(a, b)).map(move |b| (a, b))
    }

    /// Pairs among these works, which are in order: the same each time, and all where there are few.
    pub fn sample(&self, among: &[usize]) -> Vec<(usize, usize)> {
        let (current, mut random) =
            (&among[..among.partition_point(|it| *it < self.current)], fastrand::Rng::with_seed(1));
        let mut pairs = match current.len() * among.len() <= DRAWS {
            true => {
                Vec::from_iter(current.iter().flat_map(|&a| among.iter().map(move |&b| (a, b))))
            }
            false => Vec::from_iter((0..DRAWS).map(|_| {
                (current[random.usize(..current.len())], among[random.usize(..among.len())])
            })),
        };
        pairs.retain(|&(a, b)| a < b && (self.may_pair)(a, b));
        pairs
    }

    pub fn is_searched(&self, lowest: f32) -> bool {
        self.pairs() > MOST_PAIRS_SCORED && lowest >= LOWEST_SEARCHED
    }

    /// Every pair, or where the class is searched those that reach `lowest`.
    pub fn scored(
        &self,
        index: &Index,
        similarity: &(dyn Fn(usize, usize) -> f32 + Sync),
        lowest: f32,
    ) -> Vec<Scored> {
        let score =
            |works: (usize, usize)| Scored { works, similarity: similarity(works.0, works.1) };
        let of_work = |a: usize| {
            if !self.is_searched(lowest) {
                return self.partners(a).map(score).collect();
            }
            let (mut found, mut misses) = (Vec::new(), 0);
            let candidates = candidates(index, a).into_iter().map(|b| (a.min(b), a.max(b)));
            for pair in candidates.filter(|it| (self.may_pair)(it.0, it.1)).map(score) {
                misses = if pair.similarity < lowest { misses + 1 } else { 0 };
                match misses {
                    0 => found.push(pair),
                    MOST_MISSES => break,
                    _ => {}
                }
            }
            found
        };
        let mut all = map_on_threads(self.threads, self.current, of_work).concat();
        all.sort_unstable_by(|a, b| {
            b.similarity.total_cmp(&a.similarity).then(a.works.cmp(&b.works))
        });
        all.dedup_by_key(|it| it.works);
        all
    }
}

/// The works that share most of what is rare in this one, for their size, first.
fn candidates(index: &Index, work: usize) -> Vec<usize> {
    let mut traits = Vec::from_iter(index.holders_of(work).filter(|it| it.1 > 0.0));
    traits.sort_by_key(|it| it.0.len());
    let (mut sums, mut visits) = (vec![0.0; index.totals.len()], 0);
    for (holders, rarity) in traits {
        holders.iter().for_each(|it| sums[*it as usize] += rarity);
        visits += holders.len();
        if visits > VISITS {
            break;
        }
    }
    let others = sums.into_iter().enumerate().filter(|it| it.1 > 0.0 && it.0 != work);
    let mut others = Vec::from_iter(
        others.map(|(other, sum)| (other, sum / index.totals[other].iter().sum::<f32>().sqrt())),
    );
    others.sort_by(|a, b| b.1.total_cmp(&a.1));
    others.into_iter().map(|it| it.0).collect()
}
