//! Making a drawn input keep the rules that drawing it field by field could not.

use std::ops::Range;

use super::data::NOTHING;
use super::draft::Draft;
use super::layout::{FieldId, LoopId, Summary, Term};
use super::rules::{CLOSING, OPENING, Relation, Rule, border, is_prime, mirrored, named_cells};
use super::values::{Pick, spread};

const MOST_PASSES: usize = 8;

impl Draft<'_> {
    /// Whether it is a valid input in the end.
    pub fn repair(&mut self) -> bool {
        let shape = self.shape;
        for pass in 0..MOST_PASSES {
            let mut was_whole = true;
            for rule in &shape.rules {
                if !rule.holds(&shape.layout, &self.data) {
                    was_whole = false;
                    if self.mend(rule, pass).is_none() {
                        return false;
                    }
                }
            }
            if was_whole {
                return shape.is_in_range(&self.data);
            }
        }
        false
    }

    /// `None` if there is no way to.
    fn mend(&mut self, rule: &Rule, pass: usize) -> Option<()> {
        let layout = &self.shape.layout;
        let data = &mut self.data;
        match *rule {
            Rule::AtMost { left, right, slack } => self.mend_bound(left, right, slack)?,
            Rule::Follows { later, earlier, gap, .. } if later != earlier => {
                self.chain(later, earlier, gap)?
            }
            Rule::Follows { .. } | Rule::Graph { .. } => return None,
            Rule::Prime(field) => {
                layout.is_loose(field).then_some(())?;
                for value in &mut data.columns[field] {
                    *value = (2..=*value).rev().find(|&it| is_prime(it)).unwrap_or(2);
                }
            }
            Rule::Pair(Relation::Divides, a, b) if layout.is_loose(b) => {
                for round in 0..data.columns[a].len() {
                    let (by, value) = (data.columns[a][round], data.columns[b][round]);
                    data.columns[b][round] = (value - value.checked_rem(by)?).max(by);
                }
            }
            Rule::Disjoint(_, later) => {
                let offenders = rule.offenders(layout, data);
                self.redraw(later, &offenders, Pick::Small(4 << (3 * pass)));
            }
            Rule::Pair(..) | Rule::Distinct { .. } => self.redraw_offenders(rule, pass)?,
            Rule::Cell { field, ref at, base, value } => {
                for cell in named_cells(layout, data, (field, at, base))? {
                    data.columns[field][cell] = value;
                }
            }
            Rule::Border { field, ref allowed } => {
                for cell in data.tables(layout, field).iter().flat_map(|it| border(it)) {
                    if !allowed.contains(&data.columns[field][cell]) {
                        data.columns[field][cell] = *self.random.choice(allowed)?;
                    }
                }
            }
            Rule::Symmetric(field) => {
                for (cell, image) in mirrored(layout, data, field)? {
                    data.columns[field][cell] = data.columns[field][image];
                }
            }
            Rule::Diagonal(field, value) => {
                for (cell, _) in
                    mirrored(layout, data, field)?.into_iter().filter(|it| it.0 == it.1)
                {
                    data.columns[field][cell] = value;
                }
            }
            Rule::Phrased(field, ref phrasing) => {
                for run in data.runs(layout.scope(field)) {
                    let line = &mut data.columns[field][run];
                    if !phrasing.allows(line) {
                        phrasing.mend(line, &self.shape.domains[field].alphabet, self.random)?;
                    }
                }
            }
            Rule::Balanced(field) => {
                for run in data.runs(layout.scope(field)) {
                    balance(&mut data.columns[field][run]);
                }
            }
        }
        Some(())
    }

    fn redraw_offenders(&mut self, rule: &Rule, pass: usize) -> Option<()> {
        let layout = &self.shape.layout;
        let offenders = rule.offenders(layout, &self.data);
        let mut fields = rule.fields();
        fields.retain(|&it| layout.is_loose(it));
        fields.last()?;
        // Small values stay small for as long as that can work.
        let pick =
            if pass < 2 && offenders.len() < 8 { Pick::Small(4 << pass) } else { Pick::Uniform };
        for &field in fields.iter().rev().take(if pass == 0 { 1 } else { 2 }) {
            let scope = match rule {
                Rule::Distinct { terms, .. } => layout.scope_of(terms[0]),
                _ => layout.scope(field),
            };
            let groups = self.data.groups(layout, layout.scope(field), scope);
            let rounds = Vec::from_iter(offenders.iter().flat_map(|&it| groups[it].clone()));
            self.redraw(field, &rounds, pick);
        }
        Some(())
    }

    /// Puts the starts and ends of intervals in one order.
    fn chain(&mut self, start: FieldId, end: FieldId, gap: i64) -> Option<()> {
        let layout = &self.shape.layout;
        (layout.is_loose(start) && layout.is_loose(end)).then_some(())?;
        let (limits, gap) = (self.limits(end), gap.max(self.random.i64(..=1)));
        for run in self.data.runs(layout.scope(start)).into_iter().filter(|it| !it.is_empty()) {
            let columns = &mut self.data.columns;
            let mut all = [&columns[start][run.clone()], &columns[end][run.clone()]].concat();
            all.sort_unstable();
            spread(&mut all, gap, limits[run.start].1);
            for (round, pair) in run.zip(all.chunks(2)) {
                (columns[start][round], columns[end][round]) = (pair[0], pair[1]);
            }
        }
        Some(())
    }

    fn mend_bound(&mut self, left: Term, right: Term, slack: i64) -> Option<()> {
        let layout = &self.shape.layout;
        let scope = layout.scope_of(left).max(layout.scope_of(right));
        let can_move = |term: Term| {
            matches!(term, Term::Field(it) | Term::Over(_, it, _) if layout.is_loose(it))
                && layout.scope_of(term) == scope
        };
        let is_lowered = match (can_move(left), can_move(right)) {
            (false, false) => return None,
            (true, true) => self.random.bool(),
            (left, _) => left,
        };
        let pairs = Vec::from_iter(self.data.paired(layout, [left, right]).enumerate());
        let broken =
            pairs.into_iter().filter(|&(_, (a, b))| b != NOTHING && a > b.saturating_add(slack));
        let goals = broken.map(|(round, (a, b))| match is_lowered {
            true => (round, a, b.saturating_add(slack)),
            false => (round, b, a.saturating_sub(slack)),
        });
        match if is_lowered { left } else { right } {
            Term::Over(summary, field, _) => {
                self.move_lists(summary, (field, scope), goals.collect())
            }
            term => {
                goals.for_each(|(round, _, goal)| self.data.columns[term.fields()[0]][round] = goal)
            }
        }
        Some(())
    }

    /// Each goal is a round of the loop, what its list sums up to now, and what it should.
    fn move_lists(
        &mut self,
        summary: Summary,
        (field, scope): (FieldId, LoopId),
        goals: Vec<(usize, i64, i64)>,
    ) {
        let (layout, domain) = (&self.shape.layout, &self.shape.domains[field]);
        let groups = self.data.groups(layout, layout.scope(field), scope);
        for (round, now, goal) in goals {
            let Range { start, end } = groups[round];
            let values = &mut self.data.columns[field][start..end];
            let mut order = Vec::from_iter(0..values.len());
            self.random.shuffle(&mut order);
            match summary {
                Summary::First => values.iter_mut().take(1).for_each(|it| *it = goal),
                Summary::Last => values.iter_mut().rev().take(1).for_each(|it| *it = goal),
                Summary::Span => {
                    let least = values[order[0]].min(domain.high - goal);
                    values.iter_mut().for_each(|it| *it = least + it.rem_euclid(goal + 1));
                }
                Summary::Total => {
                    let mut missing = goal.saturating_sub(now);
                    for (left, at) in (1..=order.len() as i64)
                        .rev()
                        .zip(order.clone())
                        .chain(order.iter().map(|&it| (1, it)))
                    {
                        let new = values[at]
                            .saturating_add(missing / left)
                            .clamp(domain.low, domain.high);
                        missing =
                            missing.saturating_sub(new - std::mem::replace(&mut values[at], new));
                    }
                }
                Summary::Tally(letter) => {
                    let others =
                        Vec::from_iter(domain.alphabet.iter().copied().filter(|&it| it != letter));
                    order.retain(|&at| (values[at] == letter) == (goal < now));
                    for at in order.into_iter().take(now.abs_diff(goal) as usize) {
                        values[at] = self
                            .random
                            .choice(&others)
                            .filter(|_| goal < now)
                            .map_or(letter, |it| *it);
                    }
                }
                Summary::Length | Summary::Hash => {}
            }
        }
    }
}

/// Turns as few brackets as it takes, from the left.
fn balance(brackets: &mut [i64]) {
    let mut depth = 0;
    for (left, bracket) in (1..=brackets.len()).rev().zip(brackets) {
        let opens = depth == 0 || (*bracket == OPENING && depth < left);
        (*bracket, depth) = if opens { (OPENING, depth + 1) } else { (CLOSING, depth - 1) };
    }
}
