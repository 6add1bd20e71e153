//! Asking a validator which of the tests' regularities are the problem's own.

use fastrand::Rng;

use super::Shape;
use super::data::Data;
use super::domain::CLASSES;
use super::draw::{MOST_ROUNDS, Plan};
use super::layout::{FieldId, Kind, LARGEST_VALUE, Term};
use super::rules::Rule;
use super::values::Pick;

/// So that a validator that is slow to start takes seconds, not minutes.
const MOST_QUESTIONS: usize = 600;
/// A validator that takes a size like this sets no limit to it.
const LARGEST_SIZE: i64 = MOST_ROUNDS as i64 / 2;
/// Limits that a validator may compute, and so not spell out.
const USUAL: [i64; 12] = [
    0,
    1,
    2,
    100,
    1000,
    100_000,
    200_000,
    1_000_000,
    1_000_000_000,
    1_000_000_000_000,
    1_000_000_000_000_000,
    1_000_000_000_000_000_000,
];

struct Prober<'a> {
    shape: Shape,
    spelled: &'a [i64],
    is_valid: &'a dyn Fn(&str) -> bool,
    random: Rng,
    questions: usize,
}

fn cap_of(rule: &Rule, shape: &Shape) -> Option<(Term, i64)> {
    match *rule {
        Rule::AtMost { left, right: Term::Constant(cap), .. }
            if left.fields().iter().all(|&it| shape.layout.is_size(it)) =>
        {
            Some((left, cap))
        }
        _ => None,
    }
}

impl Prober<'_> {
    fn ask(&mut self, data: &Data) -> bool {
        self.questions += 1;
        self.questions <= MOST_QUESTIONS && (self.is_valid)(&self.shape.layout.write(data))
    }

    /// Whether the validator takes one of a few inputs of `shape` that break `rule`. `None` if no
    /// such input was found, as where other rules imply this one.
    fn may_break(&mut self, shape: &Shape, rule: &Rule) -> Option<bool> {
        let mut asked = 0;
        for attempt in 0..120 {
            let plan = Plan::any(Some(3 + attempt / 8), &mut self.random);
            if let Some(data) =
                plan.draw(shape, &mut self.random).filter(|it| !rule.holds(&shape.layout, it))
            {
                asked += 1;
                if self.ask(&data) {
                    return Some(true);
                }
            }
            if asked == 3 {
                break;
            }
        }
        (asked > 0).then_some(false)
    }

    /// Returns whether any gave way.
    fn loosen_rules(&mut self) -> bool {
        let (before, mut implied) = (self.shape.rules.clone(), Vec::new());
        // Rules that imply each other can be broken only together, so such a one is set aside at first.
        for rule in &before {
            implied.extend(self.loosen(rule.clone()));
        }
        for rule in implied.into_iter().rev() {
            self.shape.rules.push(rule.clone());
            let still_implied = self.loosen(rule);
            self.shape.rules.extend(still_implied);
        }
        self.shape
            .rules
            .sort_by_key(|rule| before.iter().position(|it| it.fields() == rule.fields()));
        before.iter().any(|it| !self.shape.rules.contains(it))
    }

    /// Weakens a rule as far as the validator allows. If what is left can't be broken, that is taken
    /// out and returned.
    fn loosen(&mut self, mut rule: Rule) -> Option<Rule> {
        cap_of(&rule, &self.shape).is_none().then_some(())?;
        loop {
            let at = self.shape.rules.iter().position(|it| *it == rule)?;
            let (mut looser, weaker) = (self.shape.clone(), rule.loosened());
            looser.rules.splice(at..=at, weaker.clone());
            let gives_way = self.may_break(&looser, &rule);
            if gives_way == Some(true) {
                self.shape.rules = looser.rules;
                rule = weaker?;
                continue;
            }
            // Where `a < b` is only `a ≠ b`, the step to `a ≤ b` is refused, and a longer one is not.
            let is_void = weaker.and_then(|weaker| {
                looser.rules.remove(at);
                self.may_break(&looser, &weaker)
            });
            return match (gives_way, is_void) {
                (_, Some(true)) => {
                    self.shape.rules.remove(at);
                    None
                }
                (None, None) => Some(self.shape.rules.remove(at)),
                _ => None,
            };
        }
    }

    /// The shape with room for the value, and for what that forces on other fields.
    fn with_room(&self, field: FieldId, value: i64) -> Shape {
        let mut shape = self.shape.clone();
        shape.domains[field].admit(value);
        shape.rules.retain(|it| cap_of(it, &self.shape).is_none());
        let is_size = shape.layout.is_size(field);
        for rule in &self.shape.rules {
            let fields = rule.fields();
            let needs_many =
                is_size && matches!(rule, Rule::Distinct { .. } | Rule::Follows { gap: 1, .. });
            for &other in
                fields.iter().filter(|&&it| it != field && (needs_many || fields.contains(&field)))
            {
                let domain = &mut shape.domains[other];
                if shape.layout.places(other).is_some() && value > domain.high && domain.step == 1 {
                    domain.high = value + 1;
                }
                // A size of 1 leaves no room for an index of 2.
                if shape.layout.places(other).is_some()
                    && domain.step == 1
                    && value < self.shape.domains[field].low
                {
                    domain.low = domain.low.min((value - 1).max(0));
                }
            }
            if let Rule::AtMost { left: Term::Field(left), right: Term::Field(right), slack } =
                *rule
                && left == field
                && shape.layout.fields[right].kind != Kind::Index
            {
                let domain = &mut shape.domains[right];
                domain.low =
                    domain.snap(value - slack, (domain.low.max(value - slack), domain.high));
            }
        }
        shape
    }

    /// Whether the validator takes an input with this value. The shape takes it too then.
    fn takes(&mut self, field: FieldId, value: i64) -> bool {
        let shape = self.with_room(field, value);
        let mut asked = 0;
        for attempt in 0..12 {
            let any = Plan::any(Some(2 + attempt * attempt * attempt), &mut self.random);
            let plan =
                if attempt == 0 { Plan { mood: Pick::Lowest, strays: 0, ..any } } else { any };
            let data = Plan { demand: Some((field, value)), ..plan }.draw(&shape, &mut self.random);
            let is_large = shape.layout.is_size(field) && value > 20_000;
            if let Some(data) = data.filter(|it| it.columns[field].contains(&value)) {
                if self.ask(&data) {
                    self.shape.admit_values(&data);
                    self.shape.raise_caps(&data);
                    return true;
                }
                asked += 1;
            }
            if asked == if is_large { 2 } else { 3 } || (is_large && attempt == 3) {
                break;
            }
        }
        false
    }

    /// Moves one end of a field's range out as far as the validator goes. `sign` says which.
    fn widen(&mut self, field: FieldId, sign: i64) {
        let before = self.shape.clone();
        let (domain, is_size) = (&before.domains[field], before.layout.is_size(field));
        let (end, step) = (sign * if sign > 0 { domain.high } else { domain.low }, domain.step);
        let farthest = match (is_size, sign > 0) {
            (true, true) => LARGEST_SIZE,
            // Many validators let an empty word through that their statement forbids.
            (true, false) if before.layout.fields[field].kind == Kind::Length => -1,
            (true, false) => 0,
            (false, _) => LARGEST_VALUE,
        };
        if end + step > farthest || !self.takes(field, sign * (end + step)) {
            return;
        }
        let scale = 10_i64.saturating_pow(before.layout.places(field).unwrap_or(0) as u32);
        let round = self
            .spelled
            .iter()
            .chain(&USUAL)
            .flat_map(|it| [1, -1].map(|sign| it.saturating_mul(sign * scale)));
        let mut marks = Vec::from_iter(
            round.filter(|it| (end + step + 1..farthest).contains(it)).chain([farthest]),
        );
        marks.iter_mut().for_each(|it| *it -= (*it - end) % step);
        marks.sort_unstable();
        marks.dedup();
        // Upward one by one for a size, since a large input costs more than many small ones.
        let mut takes = |it: i64| self.takes(field, sign * it);
        let taken = match is_size {
            true => marks.iter().take_while(|&&it| takes(it)).count(),
            false => marks.partition_point(|&it| takes(it)),
        };
        let Some(&(mut refused)) = marks.get(taken) else {
            // A validator with no limit says nothing of the statement's.
            if farthest > 0 {
                self.shape = before;
            }
            return;
        };
        let mut good = taken.checked_sub(1).map_or(end + step, |it| marks[it]);
        for turn in 0..if is_size && refused > 20_000 { 2 } else { 64 } {
            let next = match turn {
                0 => good + step,
                1 => refused - step,
                _ => good + (refused - good) / step / 2 * step,
            };
            if next <= good || next >= refused {
                break;
            }
            *(if takes(next) { &mut good } else { &mut refused }) = next;
        }
    }

    /// A value that the tests push to a size's limit, such as an index, follows that size.
    fn follows_size(&mut self, field: FieldId) -> bool {
        let Some((size, slack)) = self.shape.size_above(field) else { return false };
        let high = self.shape.domains[size].high + slack;
        let domain = &mut self.shape.domains[field];
        domain.high = domain.high.max(domain.snap(high, (domain.low, high)));
        true
    }

    fn widen_field(&mut self, field: FieldId) {
        let domain = self.shape.domains[field].clone();
        match self.shape.layout.fields[field].kind {
            Kind::Index | Kind::Keyword(_) => {}
            Kind::Letter => {
                for class in CLASSES
                    .into_iter()
                    .filter(|it| domain.alphabet.iter().any(|letter| it.contains(letter)))
                {
                    let missing = Vec::from_iter(class.filter(|it| !domain.alphabet.contains(it)));
                    let tried = [missing.last(), missing.first(), missing.get(missing.len() / 2)];
                    if tried.into_iter().flatten().all(|&it| self.takes(field, it)) {
                        missing.into_iter().for_each(|it| self.shape.domains[field].admit(it));
                    }
                }
            }
            Kind::Number(_) | Kind::Length => {
                let gaps = [(domain.step > 1, domain.low + 1), (domain.skips_zero, 0)];
                for (_, value) in gaps.into_iter().filter(|it| it.0) {
                    self.takes(field, value);
                }
                self.widen(field, -1);
                if !self.follows_size(field) {
                    self.widen(field, 1);
                }
            }
        }
    }

    /// Raises each limit on a product or a total of sizes, through the numbers that are spelled out.
    fn raise_caps(&mut self) {
        for index in 0..self.shape.rules.len() {
            let Some((term, cap)) = cap_of(&self.shape.rules[index], &self.shape) else { continue };
            let highs = term.value(|it| self.shape.domains[it].high);
            let marks = self.spelled.iter().chain(&USUAL).chain([&highs]).copied();
            let mut marks =
                Vec::from_iter(marks.filter(|it| (cap + 1..=LARGEST_SIZE).contains(it)));
            marks.sort_unstable();
            marks.dedup();
            let mut reached = cap;
            for mark in marks {
                let mut shape = self.shape.clone();
                shape.rules[index] =
                    Rule::AtMost { left: term, right: Term::Constant(mark), slack: 0 };
                let is_beyond = |data: &Data| {
                    data.paired(&shape.layout, [term; 2]).any(|it| it.0 > reached.midpoint(mark))
                };
                let mut draws = (0..6).filter_map(|_| {
                    Plan::any(None, &mut self.random).draw(&shape, &mut self.random)
                });
                if !draws.find(is_beyond).is_some_and(|it| self.ask(&it)) {
                    break;
                }
                (self.shape, reached) = (shape, mark);
            }
        }
    }
}

impl Shape {
    /// The shape that the validator allows. `spelled` are the numbers in its source.
    pub fn probed(&self, spelled: &[i64], is_valid: &dyn Fn(&str) -> bool) -> Self {
        let random = Rng::with_seed(0);
        let mut prober = Prober { shape: self.clone(), spelled, is_valid, random, questions: 0 };
        let mut fields = Vec::from_iter(0..self.layout.fields.len());
        fields.sort_by_key(|&it| !self.layout.is_size(it));
        prober.loosen_rules();
        fields.iter().for_each(|&it| prober.widen_field(it));
        // Wider ranges can break rules that the tests' could not, and then widen again.
        if prober.shape.domains != self.domains && prober.loosen_rules() {
            fields.iter().for_each(|&it| prober.widen_field(it));
        }
        prober.raise_caps();
        prober.shape
    }

    /// A size that bounds the field from above, with the slack.
    pub(super) fn size_above(&self, field: FieldId) -> Option<(FieldId, i64)> {
        self.rules.iter().find_map(|rule| match *rule {
            Rule::AtMost { left, right: Term::Field(size), slack }
                if left == Term::Field(field)
                    && !self.layout.is_size(field)
                    && (self.layout.is_size(size)
                        || self.layout.scope(size) != self.layout.scope(field)
                        || self.layout.fields[size].kind == Kind::Index) =>
            {
                Some((size, slack))
            }
            _ => None,
        })
    }
}
