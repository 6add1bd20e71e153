//! An input in the making, and what the values so far leave open for the next.

use fastrand::Rng;

use super::Shape;
use super::data::{Data, NOTHING};
use super::layout::{FieldId, Summary, Term};
use super::rules::Rule;
use super::values::{Limits, Pick};

pub struct Draft<'a> {
    pub shape: &'a Shape,
    pub data: Data,
    /// For each field, whether it has its values.
    pub is_drawn: Vec<bool>,
    pub random: &'a mut Rng,
}

impl<'a> Draft<'a> {
    pub fn empty(shape: &'a Shape, random: &'a mut Rng) -> Self {
        let is_drawn = vec![false; shape.layout.fields.len()];
        Self { shape, data: Data::empty(&shape.layout), is_drawn, random }
    }

    pub fn of(shape: &'a Shape, data: Data, random: &'a mut Rng) -> Self {
        Self { shape, data, is_drawn: vec![true; shape.layout.fields.len()], random }
    }

    /// The term's value in each round of the field's loop, if that is settled without the field.
    fn beside(&self, term: Term, field: FieldId) -> Option<Vec<i64>> {
        let (layout, scope) = (&self.shape.layout, self.shape.layout.scope(field));
        let is_settled = term.fields().iter().all(|&it| it != field && self.is_drawn[it]);
        (is_settled && layout.is_within(scope, layout.scope_of(term)))
            .then(|| self.data.aligned(layout, term, scope).into_owned())
    }

    /// The most that the field may be in each round, for `term` to be at most `bounds`.
    fn solved(&self, term: Term, field: FieldId, mut bounds: Vec<i64>) -> Option<Vec<i64>> {
        let partner = |a, b| Term::Field(if a == field { b } else { a });
        let (others, solve): (_, fn(i64, i64) -> i64) = match term {
            Term::Field(_) => return Some(bounds),
            Term::Sum(a, b) if a == b => return Some(bounds.iter().map(|it| it / 2).collect()),
            Term::Sum(a, b) => (self.beside(partner(a, b), field)?, i64::saturating_sub),
            Term::Product(a, b) => (self.beside(partner(a, b), field)?, |all, by| all / by.max(1)),
            // Each round gets an even share.
            Term::Over(Summary::Total, _, scope) if self.shape.layout.is_size(field) => {
                let layout = &self.shape.layout;
                for group in self.data.groups(layout, layout.scope(field), scope) {
                    let rounds = group.len() as i64;
                    bounds[group]
                        .iter_mut()
                        .for_each(|it| *it = it.saturating_add(rounds - 1) / rounds);
                }
                return Some(bounds);
            }
            _ => return None,
        };
        Some(bounds.into_iter().zip(others).map(|(all, other)| solve(all, other)).collect())
    }

    /// The field that counts the vertices, if that is settled for each of this one's counts of edges.
    pub fn vertices_in_sight(&self, field: FieldId) -> Option<FieldId> {
        let layout = &self.shape.layout;
        self.shape.vertices_for(field).filter(|&it| {
            self.is_drawn[it] && layout.is_within(layout.scope(field), layout.scope(it))
        })
    }

    /// For each round of the field's loop. A letter's are places in its alphabet.
    pub fn limits(&self, field: FieldId) -> Vec<Limits> {
        let Shape { layout, domains, rules, .. } = self.shape;
        let (domain, rounds) = (&domains[field], self.data.rounds(layout.scope(field)));
        if !domain.alphabet.is_empty() {
            return vec![(0, domain.alphabet.len() as i64 - 1); rounds];
        }
        let mut limits = vec![(domain.low, domain.high); rounds];
        for rule in rules {
            let &Rule::AtMost { left, right, slack } = rule else { continue };
            if left.fields().contains(&field)
                && let Some(bounds) = self.beside(right, field)
            {
                let with_slack =
                    |it: i64| if it == NOTHING { i64::MAX } else { it.saturating_add(slack) };
                let highs = self.solved(left, field, bounds.into_iter().map(with_slack).collect());
                for (own, high) in limits.iter_mut().zip(highs.unwrap_or_default()) {
                    own.1 = own.1.min(high).max(domain.low);
                }
            } else if right == Term::Field(field) {
                for (own, low) in
                    limits.iter_mut().zip(self.beside(left, field).unwrap_or_default())
                {
                    own.0 = own.0.max(low.saturating_sub(slack)).min(domain.high);
                }
            }
        }
        limits
    }

    /// Values that the field may echo: some of the others', a sum of some, and the tests' own.
    pub fn echoes(&mut self, field: FieldId) -> Vec<i64> {
        let (layout, mut all) = (&self.shape.layout, Vec::new());
        for (other, column) in self.data.columns.iter().enumerate() {
            if layout.places(other) == layout.places(field) && !column.is_empty() {
                all.extend((0..2).map(|_| column[self.random.usize(..column.len())]));
                let is_whole = self.random.bool();
                let some = column.iter().take(50).filter(|_| is_whole || self.random.bool());
                all.push(some.fold(0, |sum, &it| it.saturating_add(sum)));
            }
        }
        all.extend(self.random.choice(&self.shape.domains[field].examples));
        all
    }

    pub fn redraw(&mut self, field: FieldId, rounds: &[usize], pick: Pick) {
        let (domain, limits, others) =
            (&self.shape.domains[field], self.limits(field), self.echoes(field));
        for &round in rounds {
            let value = pick.draw(limits[round], &others, self.random);
            self.data.columns[field][round] = domain.value_at(domain.snap(value, limits[round]));
        }
    }

    /// Changes one value of one of `fields`, or swaps two.
    pub fn edit(&mut self, fields: &[FieldId]) {
        let Some(&field) = self.random.choice(fields) else { return };
        let count = self.data.columns[field].len();
        if count == 0 {
            return;
        }
        let [round, other] = [(); 2].map(|()| self.random.usize(..count));
        match self.random.u8(..5) {
            0 if round != other => self.data.columns[field].swap(round, other),
            1 | 2 => self.redraw(field, &[round], Pick::Echo),
            _ => self.redraw(field, &[round], Pick::Mixed),
        }
    }
}
