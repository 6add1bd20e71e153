//! Every input that is small enough.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::Shape;
use super::draft::Draft;
use super::draw::{Chooser, fill};
use super::layout::{FieldId, ROOT};
use super::values::Limits;

const MOST_INPUTS: usize = 300;
const MOST_TRIED: usize = 4000;
const MOST_ROUNDS: usize = 40;
/// How many sizes and how many values a field goes through, for as long as that is few enough.
const LEVELS: [(i64, i64); 14] = [
    (1, 2),
    (2, 2),
    (2, 3),
    (3, 3),
    (4, 3),
    (4, 4),
    (4, 5),
    (4, 7),
    (4, 10),
    (4, 13),
    (4, 17),
    (4, 40),
    (4, 100),
    (4, 300),
];

/// Goes through all sequences of choices, as an odometer does.
struct Odometer {
    level: (i64, i64),
    /// Each choice so far, and how many there were to choose from.
    choices: Vec<(i64, i64)>,
    next: usize,
}

impl Odometer {
    fn turn(&mut self) -> bool {
        self.choices.truncate(std::mem::take(&mut self.next));
        while let Some((choice, count)) = self.choices.pop() {
            if choice + 1 < count {
                self.choices.push((choice + 1, count));
                return true;
            }
        }
        false
    }
}

impl Chooser for Odometer {
    fn choose(&mut self, draft: &mut Draft, field: FieldId, limits: Vec<Limits>) -> Option<()> {
        let domain = &draft.shape.domains[field];
        let most = if draft.shape.layout.is_size(field) { self.level.0 } else { self.level.1 };
        for (low, high) in limits {
            let count = ((high - low) / domain.step + 1).min(most);
            let first = (-(count / 2) * domain.step).clamp(low, high - (count - 1) * domain.step);
            if self.next == self.choices.len() {
                self.choices.push((0, count));
            }
            let place = first + self.choices[self.next].0 * domain.step;
            draft.data.columns[field].push(domain.value_at(domain.snap(place, (low, high))));
            self.next += 1;
        }
        Some(())
    }
}

/// The shortest first.
pub fn tiny_inputs(shape: &Shape) -> Vec<String> {
    let (mut all, mut random) = (BTreeSet::new(), Rng::with_seed(0));
    for level in LEVELS {
        let (mut odometer, mut found) =
            (Odometer { level, choices: Vec::new(), next: 0 }, all.clone());
        let is_complete = (0..MOST_TRIED).any(|_| {
            let mut draft = Draft::empty(shape, &mut random);
            if fill(&mut draft, &mut odometer, ROOT, &mut MOST_ROUNDS.clone()).is_some()
                && shape.holds(&draft.data)
            {
                let text = shape.layout.write(&draft.data);
                found.insert((text.len(), text));
            }
            !odometer.turn()
        });
        if !is_complete || found.len() > MOST_INPUTS {
            break;
        }
        all = found;
    }
    all.into_iter().map(|it| it.1).collect()
}
