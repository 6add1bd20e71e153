//! Shrinking a failing input: by its generator's arguments, then by editing it.

use std::time::Duration;

use super::{Deadline, Differential, Example, Template, Tried};
use crate::judge::Executable;
use crate::model::Verdict;
use crate::mutation::{shrink, smaller_arguments};
use crate::store::Blob;
use crate::units::MIB;

const LARGEST_EDITED: u64 = 16 * MIB;

pub struct Minimized {
    pub example: Example,
    /// The command that makes it, unless it was edited since.
    pub origin: Option<(Template, u64)>,
    /// Time ran out before the edits did.
    pub is_unfinished: bool,
}

struct Shrinker<'a> {
    differential: &'a Differential<'a>,
    program: &'a Executable,
    best: Example,
}

impl Shrinker<'_> {
    /// Keeps an input that is valid and fails in the same way.
    fn takes(&mut self, input: &Blob) -> bool {
        match self.differential.try_input(self.program, input, false) {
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
        example.result.verdict != Verdict::Tle
            || self.differential.keeps_margin(self.program, example).unwrap_or(false)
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
    fn by_editing(&mut self, deadline: Deadline) -> bool {
        let input = Some(&self.best.input).filter(|it| it.len() <= LARGEST_EDITED);
        let text = input.and_then(|it| String::from_utf8(it.head(LARGEST_EDITED).ok()?).ok());
        let holds =
            |text: &str| (!deadline.has_passed()).then(|| self.takes(&Blob::from_bytes(text)));
        text.is_some_and(|text| shrink(&text, holds) != text)
    }
}

pub fn minimize(
    differential: &Differential,
    program: &Executable,
    example: Example,
    origin: Option<(Template, u64)>,
    time: Duration,
) -> Minimized {
    let edits = differential.has_validator();
    let after = |time| Deadline::after(Some(time), differential.prepared.session);
    let deadline = after(time);
    let for_arguments = if edits { after(time / 2) } else { deadline };
    let mut shrinker = Shrinker { differential, program, best: example };
    let origin = origin.map(|origin| shrinker.by_arguments(origin, for_arguments));
    let was_edited = edits && shrinker.by_editing(deadline);
    let origin = origin.filter(|_| !was_edited);
    Minimized { example: shrinker.best, origin, is_unfinished: deadline.has_passed() }
}
