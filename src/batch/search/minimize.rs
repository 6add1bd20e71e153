//! Shrinking a failing input: by its generator's arguments or by smaller draws, then by editing it.

use std::time::Duration;

use fastrand::Rng;

use super::{Deadline, Differential, Example, Proof, Quarry, Template, Tried};
use crate::model::Verdict;
use crate::mutation::{shrink, smaller_arguments};
use crate::shape::{Scale, Shape};
use crate::store::Blob;
use crate::units::MIB;

const LARGEST_EDITED: u64 = 16 * MIB;
const REACHES: [i64; 4] = [3, 8, 30, 200];
/// At each of those.
const DRAWS: usize = 16;

pub struct Minimized {
    pub example: Example,
    /// The command that makes it, unless it was edited since.
    pub origin: Option<(Template, u64)>,
    /// Time ran out before the edits did.
    pub is_unfinished: bool,
}

struct Shrinker<'a> {
    differential: &'a Differential<'a>,
    quarry: &'a Quarry<'a>,
    /// No generator made the input, so each smaller one must earn trust as it did.
    is_modelled: bool,
    best: Example,
}

impl Shrinker<'_> {
    /// Keeps an input that is valid and fails in the same way.
    fn takes(&mut self, input: &Blob) -> bool {
        match self.differential.try_input(&self.quarry.executable, input, false) {
            Ok(Tried::Failed(example))
                if example.fails_as(&self.best) && self.is_clear(&example) =>
            {
                self.best = example
            }
            _ => return false,
        }
        true
    }

    fn is_clear(&self, example: &Example) -> bool {
        let Quarry { executable, program, .. } = self.quarry;
        let is_clear = match self.is_modelled {
            true => self.differential.confirms(executable, *program, example),
            false if example.result.verdict == Verdict::Tle => {
                self.differential.keeps_margin(executable, example)
            }
            false => Ok(true),
        };
        is_clear.unwrap_or(false)
    }

    /// A tree or a permutation stays one far more often in a new draw than under an edit.
    fn by_drawing(&mut self, shape: &Shape, deadline: Deadline) {
        let mut random = Rng::with_seed(0);
        for reach in REACHES {
            for _ in (0..DRAWS).take_while(|_| !deadline.has_passed()) {
                let text = shape.draw(Scale::Within(reach), &mut random);
                let smaller = text.filter(|it| 2 * it.len() < self.best.input.len() as usize);
                if smaller.is_some_and(|it| self.takes(&Blob::from_bytes(it))) {
                    return;
                }
            }
        }
    }

    /// One argument made smaller. Smaller inputs fail less often, so each gets several seeds.
    fn smaller_command(
        &mut self,
        (template, seed): &(Template, u64),
        index: usize,
        deadline: Deadline,
    ) -> Option<(Template, u64)> {
        // With no validator, 0 is too often outside the limits, and no edit follows.
        let (least, seeds) = if self.differential.has_validator() { (0, 6) } else { (1, 16) };
        for args in smaller_arguments(&template.args, index, least) {
            let smaller = Template { args, ..*template };
            for seed in (0..seeds)
                .map(|step| seed.wrapping_add(step))
                .take_while(|_| !deadline.has_passed())
            {
                let Ok(Ok(input)) = smaller.make(self.differential, seed, true) else { break };
                if input.len() < self.best.input.len() && self.takes(&input) {
                    return Some((smaller, seed));
                }
            }
        }
        None
    }

    fn by_arguments(&mut self, mut origin: (Template, u64), deadline: Deadline) -> (Template, u64) {
        loop {
            let before = self.best.input.len();
            for index in 0..origin.0.args.len() {
                while let Some(smaller) = self.smaller_command(&origin, index, deadline) {
                    origin = smaller;
                }
            }
            if self.best.input.len() == before {
                return origin;
            }
        }
    }

    /// Returns whether anything changed.
    fn by_editing(&mut self, shape: Option<&Shape>, deadline: Deadline) -> bool {
        let input = Some(&self.best.input).filter(|it| it.len() <= LARGEST_EDITED);
        let text = input.and_then(|it| String::from_utf8(it.head(LARGEST_EDITED).ok()?).ok());
        let holds = |text: &str| {
            let is_allowed = || shape.is_none_or(|it| it.allows(text));
            (!deadline.has_passed()).then(|| is_allowed() && self.takes(&Blob::from_bytes(text)))
        };
        text.is_some_and(|text| shrink(&text, holds) != text)
    }
}

pub fn minimize(
    differential: &Differential,
    quarry: &Quarry,
    Proof { example, origin }: Proof,
    time: Duration,
) -> Minimized {
    let is_modelled = origin.is_none();
    let shape = is_modelled.then(|| differential.input_model()).flatten().map(|it| &it.shape);
    let edits = differential.has_validator() || shape.is_some();
    let deadline = Deadline::after(Some(time), differential.prepared.session);
    let at_first = if edits { deadline.part(0.5) } else { deadline };
    let mut shrinker = Shrinker { differential, quarry, is_modelled, best: example };
    let origin = origin.map(|origin| shrinker.by_arguments(origin, at_first));
    shape.into_iter().for_each(|shape| shrinker.by_drawing(shape, at_first));
    let was_edited =
        edits && shrinker.by_editing(shape.filter(|_| !differential.has_validator()), deadline);
    let origin = origin.filter(|_| !was_edited);
    Minimized { example: shrinker.best, origin, is_unfinished: deadline.has_passed() }
}
