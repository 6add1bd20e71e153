//! The stretches in which two programs take the same steps.

use std::collections::HashMap;
use std::ops::Range;

use super::traits::{Step, order_id};

/// So many steps that don't match may lie within a passage.
const WIDEST_GAP: usize = 3;
const SHORTEST: usize = 3;
/// Of the places where two steps follow each other, in a program that repeats itself.
const MOST_TRIED: usize = 16;

/// Steps that match one by one.
#[derive(Debug, Clone, Copy)]
pub struct Run {
    pub a: usize,
    pub b: usize,
    pub length: usize,
}

/// Runs that follow each other in both.
pub struct Passage(pub Vec<Run>);

impl Passage {
    pub fn steps(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.iter().flat_map(|run| (0..run.length).map(move |it| (run.a + it, run.b + it)))
    }

    pub fn extent(&self) -> [Range<usize>; 2] {
        let (first, last) = (self.0[0], self.0[self.0.len() - 1]);
        [first.a..last.a + last.length, first.b..last.b + last.length]
    }
}

/// The longest first.
fn runs(a: &[Step], b: &[Step]) -> Vec<Run> {
    let mut starts: HashMap<_, Vec<usize>> = HashMap::new();
    for (at, two) in b.windows(2).enumerate() {
        starts.entry(order_id(&two[0], &two[1])).or_default().push(at);
    }
    let goes_on = |i: usize, j: usize| {
        i > 0
            && j > 0
            && a[i - 1].shape == b[j - 1].shape
            && a[i - 1].owner == a[i].owner
            && b[j - 1].owner == b[j].owner
    };
    let mut runs = Vec::new();
    for (i, two) in a.windows(2).enumerate() {
        let others = starts.get(&order_id(&two[0], &two[1])).into_iter().flatten().take(MOST_TRIED);
        for &j in others.filter(|&&j| !goes_on(i, j)) {
            let is_alike = |(x, y): &(&Step, &Step)| {
                (x.shape, x.owner, y.owner) == (y.shape, a[i].owner, b[j].owner)
            };
            runs.push(Run {
                a: i,
                b: j,
                length: a[i..].iter().zip(&b[j..]).take_while(is_alike).count(),
            });
        }
    }
    runs.sort_by_key(|it| std::cmp::Reverse(it.length));
    runs
}

/// No step is in two. They come in the order of `a`.
pub fn passages(a: &[Step], b: &[Step]) -> Vec<Passage> {
    let (mut taken_a, mut taken_b, mut tiles) =
        (vec![false; a.len()], vec![false; b.len()], Vec::new());
    for run in runs(a, b) {
        let is_free = |it: &usize| !taken_a[run.a + it] && !taken_b[run.b + it];
        let Some(skipped) = (0..run.length).find(is_free) else { continue };
        let length = (skipped..run.length).take_while(is_free).count();
        let tile = Run { a: run.a + skipped, b: run.b + skipped, length };
        if length > 1 {
            taken_a[tile.a..][..length].fill(true);
            taken_b[tile.b..][..length].fill(true);
            tiles.push(tile);
        }
    }
    tiles.sort_by_key(|it| it.a);
    let follows = |steps: &[Step], (start, length): (usize, usize), next: usize| {
        (start + length..=start + length + WIDEST_GAP).contains(&next)
            && (steps[start].owner, steps[start].place.file)
                == (steps[next].owner, steps[next].place.file)
    };
    let joined =
        tiles.chunk_by(|x, y| follows(a, (x.a, x.length), y.a) && follows(b, (x.b, x.length), y.b));
    joined.map(|it| Passage(it.to_vec())).filter(|it| it.steps().count() >= SHORTEST).collect()
}
