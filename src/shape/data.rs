//! One input's values, field by field.

use std::borrow::Cow;
use std::ops::Range;

use super::layout::{FieldId, Layout, LoopId, ROOT, Summary, Term};

/// What stands for the first or last value of an empty list.
pub const NOTHING: i64 = i64::MIN;

#[derive(Debug, Clone)]
pub struct Data {
    pub columns: Vec<Vec<i64>>,
    /// For each loop, how many rounds it has run after each round of its parent.
    pub ends: Vec<Vec<usize>>,
}

impl Summary {
    fn of(self, values: &[i64]) -> i64 {
        let all = || values.iter().copied();
        match self {
            Self::Length => values.len() as i64,
            Self::Total => all().fold(0, i64::saturating_add),
            Self::Span => all().max().unwrap_or(0) - all().min().unwrap_or(0),
            Self::First => all().next().unwrap_or(NOTHING),
            Self::Last => all().next_back().unwrap_or(NOTHING),
            Self::Tally(value) => all().filter(|&it| it == value).count() as i64,
            Self::Hash => all().fold(1, |hash, it| (hash ^ it).wrapping_mul(0x100_0000_01b3)),
        }
    }
}

impl Data {
    pub fn empty(layout: &Layout) -> Self {
        let mut ends = vec![Vec::new(); layout.loops.len()];
        ends[ROOT].push(1);
        Self { columns: vec![Vec::new(); layout.fields.len()], ends }
    }

    pub fn rounds(&self, id: LoopId) -> usize {
        self.ends[id].last().copied().unwrap_or(0)
    }

    pub fn add_run(&mut self, id: LoopId, rounds: usize) {
        let end = self.rounds(id) + rounds;
        self.ends[id].push(end);
    }

    fn start(&self, id: LoopId, run: usize) -> usize {
        run.checked_sub(1).map_or(0, |before| self.ends[id][before])
    }

    /// The rounds of a loop within one round of its parent.
    pub fn run(&self, id: LoopId, run: usize) -> Range<usize> {
        self.start(id, run)..self.ends[id][run]
    }

    pub fn runs(&self, id: LoopId) -> Vec<Range<usize>> {
        (0..self.ends[id].len()).map(|run| self.run(id, run)).collect()
    }

    /// For each round of `outer`, the rounds of `inner` within it.
    pub fn groups(&self, layout: &Layout, inner: LoopId, outer: LoopId) -> Vec<Range<usize>> {
        let path = Vec::from_iter(layout.outward(inner).take_while(|&it| it != outer));
        let inward = |round: usize| path.iter().rev().fold(round, |at, &id| self.start(id, at));
        (0..self.rounds(outer)).map(|round| inward(round)..inward(round + 1)).collect()
    }

    /// The term's value for each round of `scope`, which is its own loop or lies within that.
    pub fn aligned(&self, layout: &Layout, term: Term, scope: LoopId) -> Cow<'_, [i64]> {
        let own = layout.scope_of(term);
        let values = self.column(layout, term, own);
        if own == scope {
            return values;
        }
        let mut spread = Vec::with_capacity(self.rounds(scope));
        for (group, &value) in self.groups(layout, scope, own).into_iter().zip(&*values) {
            spread.resize(group.end, value);
        }
        spread.into()
    }

    fn column(&self, layout: &Layout, term: Term, scope: LoopId) -> Cow<'_, [i64]> {
        match term {
            Term::Field(field) => Cow::Borrowed(&self.columns[field]),
            Term::Over(summary, field, _) => {
                let groups = self.groups(layout, layout.scope(field), scope).into_iter();
                groups.map(|group| summary.of(&self.columns[field][group])).collect()
            }
            _ => {
                let fields = term.fields();
                let aligned = |&field: &FieldId| self.aligned(layout, Term::Field(field), scope);
                let columns = Vec::from_iter(fields.iter().map(aligned));
                let at = |round: usize| {
                    term.value(|field| {
                        columns[fields.iter().take_while(|&&it| it != field).count()][round]
                    })
                };
                (0..self.rounds(scope)).map(at).collect()
            }
        }
    }

    /// Both terms' values side by side, in the inner of their loops.
    pub fn paired(&self, layout: &Layout, terms: [Term; 2]) -> impl Iterator<Item = (i64, i64)> {
        let scope = layout.scope_of(terms[0]).max(layout.scope_of(terms[1]));
        let [left, right] = terms.map(|term| self.aligned(layout, term, scope));
        (0..left.len()).map(move |round| (left[round], right[round]))
    }

    /// For each table that the field fills, the places of each of its rows.
    pub fn tables(&self, layout: &Layout, field: FieldId) -> Vec<Vec<Range<usize>>> {
        let cells = layout.scope(field);
        let table = |rows: Range<usize>| rows.map(|row| self.run(cells, row)).collect();
        self.runs(layout.parent(cells)).into_iter().map(table).collect()
    }
}
