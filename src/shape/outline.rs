//! How the tests' lines follow each other: the cheapest layout that reads them all.

use std::collections::{BTreeMap, HashSet};

use super::layout::{Count, FieldId, Form, Kind, Layout, LoopId, Part, ROOT, Term};
use super::line::{Cost, LONG, LineReader, Row, counts, some_of, value_of};
use super::text::is_blank;

const MOST_STEPS: usize = 250;
const MOST_FIELDS: usize = 60;
const LINE: Cost = 10;
const LOOP: Cost = 9;
const CASES: Cost = 30;
const UNANNOUNCED: Cost = 90;

type Lines<'a> = Vec<Vec<&'a str>>;

#[derive(Clone)]
struct Cursor<'a> {
    rest: &'a [Vec<&'a str>],
    known: Vec<i64>,
}

/// A layout of the tests' first lines.
#[derive(Clone)]
struct Start<'a> {
    layout: Layout,
    /// The root, or the loop of cases, of which only the first is looked at.
    scope: LoopId,
    visible: Vec<FieldId>,
    cursors: Vec<Cursor<'a>>,
    cost: Cost,
}

impl<'a> Start<'a> {
    fn with_line(mut self) -> Self {
        let row = |it: &Cursor<'a>| Row {
            tokens: it.rest.first().map_or(&[][..], Vec::as_slice),
            known: it.known.clone(),
        };
        let mut rows = Vec::from_iter(self.cursors.iter().map(row));
        let Self { layout, scope, visible, .. } = &mut self;
        self.cost += LINE + LineReader { layout, scope: *scope, visible, rows: &mut rows }.read();
        for (cursor, row) in self.cursors.iter_mut().zip(rows) {
            *cursor = Cursor { rest: cursor.rest.get(1..).unwrap_or_default(), known: row.known };
        }
        self
    }

    /// With a loop of `period` lines a round, and for each test that many rounds.
    fn with_loop(&self, form: Form, count: Option<Count>, rounds: &[usize], period: usize) -> Self {
        let (mut layout, mut visible) = (self.layout.clone(), self.visible.clone());
        let scope = layout.add_loop(self.scope, form, count);
        visible.push(layout.add_field(scope, Kind::Index));
        let (mut within, mut after) = (Vec::new(), self.cursors.clone());
        for (cursor, &rounds) in after.iter_mut().zip(rounds) {
            let from = |round: usize| cursor.rest.get(round * period..).unwrap_or_default();
            within.extend(some_of(rounds).map(|round| Cursor {
                rest: from(round),
                known: [&cursor.known[..], &[round as i64 + 1]].concat(),
            }));
            cursor.rest = from(rounds);
        }
        let inner = Self { layout, scope, visible, cursors: within, cost: self.cost + LOOP };
        let Self { layout, cost, .. } = (0..period).fold(inner, |it, _| it.with_line());
        Self { layout, scope: self.scope, visible: self.visible.clone(), cursors: after, cost }
    }

    fn costing(mut self, cost: Cost) -> Self {
        self.cost += cost;
        self
    }

    fn announced_loops(&self) -> Vec<Self> {
        let (mut all, mut seen) = (Vec::new(), HashSet::new());
        let previous = self.layout.children(self.scope).last();
        let previous = previous.and_then(|it| self.layout.loops[it].count.term.fields().pop());
        for (count, cost) in counts(&self.visible) {
            let value =
                |it: &Cursor| usize::try_from(value_of(count, &self.visible, &it.known)).ok();
            let Some(rounds) = self.cursors.iter().map(value).collect::<Option<Vec<_>>>() else {
                continue;
            };
            let is_varied = rounds.iter().any(|&it| it != rounds[0]);
            if !(is_varied || (cost == 0 && rounds[0] > 1)) || !seen.insert(rounds.clone()) {
                continue;
            }
            // Lists mostly come in the order of their sizes.
            let cost = cost + usize::from(count.term.fields().pop() < previous);
            for period in 1..=3 {
                // The last line may be empty, and so not be there.
                let fits = |(it, rounds): (&Cursor, &usize)| {
                    rounds.saturating_mul(period) <= it.rest.len() + usize::from(period > 1)
                };
                if self.cursors.iter().zip(&rounds).all(fits) {
                    all.push(
                        self.with_loop(Form::Lines, Some(count), &rounds, period).costing(cost),
                    );
                }
            }
        }
        all
    }

    /// Lines up to the end, whose number is the same everywhere or is not said.
    fn closing_loops(&self) -> Vec<Self> {
        let left = Vec::from_iter(self.cursors.iter().map(|it| it.rest.len()));
        let first = self.cursors[0].rest;
        if left.iter().all(|&it| it == first.len()) {
            let is_table = first.len() >= 3
                && first.iter().all(|it| it.len() == first[0].len())
                && (first[0].len() >= 3
                    || first.iter().flatten().all(|it| it.parse::<f64>().is_err()));
            let count = Count::of(Term::Constant(first.len() as i64));
            let is_loop = is_table || first.len() >= LONG;
            return Vec::from_iter(
                is_loop.then(|| self.with_loop(Form::Lines, Some(count), &left, 1)),
            );
        }
        let mut all = vec![self.with_loop(Form::Lines, None, &left, 1).costing(UNANNOUNCED)];
        if self.ends_alike() {
            let left = Vec::from_iter(left.iter().map(|it| it - 1));
            let cost = UNANNOUNCED - 2 * LINE;
            all.push(self.with_loop(Form::LinesBeforeLast, None, &left, 1).costing(cost));
        }
        all
    }

    fn ends_alike(&self) -> bool {
        let last = self.cursors[0].rest.last();
        last.is_some() && self.cursors.iter().all(|it| it.rest.last() == last)
    }

    /// The rest is cases, each of many lines.
    fn cases(&self) -> Vec<Self> {
        let begin = |form: Form, count: Option<Count>, cost: Cost| {
            let mut start = self.clone().costing(cost);
            if form == Form::LinesBeforeLast {
                start.cursors.retain(|it| it.rest.len() > 1);
            }
            start.scope = start.layout.add_loop(ROOT, form, count);
            start
        };
        let mut all = vec![begin(Form::Lines, None, CASES + UNANNOUNCED)];
        if self.ends_alike() {
            let mut start = begin(Form::LinesBeforeLast, None, CASES + UNANNOUNCED - 2 * LINE);
            let last = self.cursors[0].rest.last().into_iter().flatten();
            for word in last {
                start.layout.add_field(ROOT, Kind::Keyword(vec![(*word).to_owned()]));
            }
            start.layout.loops[ROOT].body.push(Part::Newline);
            all.push(start);
        }
        for (at, &field) in self.visible.iter().enumerate() {
            if self.cursors.iter().all(|it| (1..=it.rest.len() as i64).contains(&it.known[at])) {
                all.push(begin(Form::Lines, Some(Count::of(Term::Field(field))), CASES));
            }
        }
        all.retain(|it| !it.cursors.is_empty());
        all
    }

    fn is_at_end(&self) -> bool {
        self.cursors.iter().all(|it| it.rest.is_empty())
    }

    fn may_be_whole(&self) -> bool {
        if self.scope == ROOT {
            self.is_at_end()
        } else {
            !self.layout.loops[self.scope].body.is_empty()
        }
    }

    fn continuations(&self) -> Vec<Self> {
        if self.is_at_end() || self.layout.fields.len() > MOST_FIELDS {
            return Vec::new();
        }
        let mut all = vec![self.clone().with_line()];
        all.extend(self.announced_loops());
        if self.scope == ROOT {
            all.extend(self.closing_loops().into_iter().chain(self.cases()));
        }
        all
    }
}

fn lines_of(text: &str) -> Lines<'_> {
    let tokens = |line| str::split(line, is_blank).filter(|it| !it.is_empty()).collect();
    text.trim_end().lines().map(tokens).collect()
}

pub fn outline(tests: &[&str]) -> Option<Layout> {
    let lines = Vec::from_iter(tests.iter().map(|it| lines_of(it)));
    let cursors = lines.iter().map(|rest| Cursor { rest, known: Vec::new() }).collect();
    let first =
        Start { layout: Layout::empty(), scope: ROOT, visible: Vec::new(), cursors, cost: 0 };
    let reads_all = |start: &Start| {
        start.may_be_whole() && tests.iter().all(|test| start.layout.read(test).is_some())
    };
    let (mut open, mut made) = (BTreeMap::from([((0, 0), first)]), 0);
    for _ in 0..MOST_STEPS {
        let (_, start) = open.pop_first()?;
        if reads_all(&start) {
            return Some(start.layout).filter(|it| (1..=MOST_FIELDS).contains(&it.fields.len()));
        }
        for next in start.continuations() {
            made += 1;
            open.insert((next.cost, made), next);
        }
        while open.len() > MOST_STEPS {
            open.pop_last();
        }
    }
    None
}
