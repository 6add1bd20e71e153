//! The regularities that all tests show, and that are too much for chance.

use std::collections::BTreeSet;

use super::data::Data;
use super::domain::Domain;
use super::graphs::GraphKind;
use super::layout::{FieldId, Form, Kind, Layout, LoopId, Summary, Term};
use super::phrasing::Phrasing;
use super::rules::{CLOSING, OPENING, Relation, Rule, border, is_prime, mirrored, named_cells};

pub struct Evidence<'a> {
    pub layout: &'a Layout,
    pub domains: &'a [Domain],
    /// The smallest first, so that most guesses fail cheaply.
    pub tests: &'a [Data],
}

impl Evidence<'_> {
    pub fn rules(&self) -> Vec<Rule> {
        let layout = self.layout;
        let mut rules = self.bounds();
        for scope in 0..layout.loops.len() {
            let is_quantity = |&it: &FieldId| {
                matches!(layout.fields[it].kind, Kind::Number(_))
                    && self.domains[it].low < self.domains[it].high
            };
            let numbers = Vec::from_iter(layout.fields_of(scope).filter(is_quantity));
            for (index, &a) in numbers.iter().enumerate() {
                let examples = &self.domains[a].examples;
                if examples.iter().filter(|&&it| it > 3).count() >= 4
                    && examples.iter().all(|&it| is_prime(it))
                {
                    rules.extend(self.kept(Rule::Prime(a)));
                }
                rules.extend(numbers[index + 1..].iter().flat_map(|&b| self.relations(a, b)));
            }
            if layout.is_list(scope) && self.neighbours(scope) >= 4 {
                rules.extend(self.on_list(scope, &numbers));
            }
        }
        rules.extend(self.disjoint_lists(&rules));
        rules.extend((0..layout.fields.len()).flat_map(|it| self.on_cells(it)));
        let is_first = |&(at, rule): &(usize, &Rule)| !rules[..at].contains(rule);
        rules.iter().enumerate().filter(is_first).map(|it| it.1.clone()).collect()
    }

    pub fn pairs(&self, terms: [Term; 2]) -> impl Iterator<Item = (i64, i64)> {
        self.tests.iter().flat_map(move |it| it.paired(self.layout, terms))
    }

    fn kept(&self, rule: Rule) -> Option<Rule> {
        self.tests.iter().all(|it| rule.holds(self.layout, it)).then_some(rule)
    }

    /// How often a round of the loop follows another.
    fn neighbours(&self, scope: LoopId) -> usize {
        self.tests.iter().flat_map(|it| it.runs(scope)).map(|it| it.len().max(1) - 1).sum()
    }

    /// Whether both name a place in one list, as a start and a goal do. Those mostly must differ.
    fn are_places(&self, a: FieldId, b: FieldId) -> bool {
        let layout = self.layout;
        let bounds_both = |size: FieldId| {
            layout.is_size(size)
                && layout.is_within(layout.scope(a), layout.scope(size))
                && [a, b].iter().all(|&it| layout.is_loose(it) && self.is_below(it, size))
        };
        (0..layout.fields.len()).any(bounds_both)
    }

    fn relations(&self, a: FieldId, b: FieldId) -> Vec<Rule> {
        let pairs = || self.pairs([a, b].map(Term::Field)).take(10_000);
        let telling = BTreeSet::from_iter(pairs().filter(|&(a, b)| a > 1 && b > 1 && a != b)).len();
        let ties_by_chance: f64 =
            pairs().map(|(a, b)| 1.0 / (a.abs().max(b.abs()) + 1) as f64).sum();
        let (first, second) = (&self.domains[a], &self.domains[b]);
        let low = first.low;
        let are_alike = first.overlaps(second);
        let are_lowest_often = second.low == low
            && pairs()
                .filter(|it| it.0 == low)
                .count()
                .min(pairs().filter(|it| it.1 == low).count())
                >= 8;
        let guesses = [
            (Relation::Differ, a, b, are_alike && (ties_by_chance >= 2.0 || self.are_places(a, b))),
            (Relation::Coprime, a, b, telling >= 9),
            (Relation::Divides, a, b, telling >= 6),
            (Relation::Divides, b, a, telling >= 6),
            (Relation::NotBoth(low), a, b, are_lowest_often),
        ];
        let likely = guesses.into_iter().filter(|it| it.3);
        let mut rules =
            Vec::from_iter(likely.filter_map(|it| self.kept(Rule::Pair(it.0, it.1, it.2))));
        if rules.contains(&Rule::Pair(Relation::Differ, a, b)) {
            rules.retain(|it| !matches!(it, Rule::Pair(Relation::NotBoth(_), ..)));
        }
        rules
    }

    /// Lists whose own items all differ are often promised to differ from each other's too.
    fn disjoint_lists(&self, known: &[Rule]) -> Vec<Rule> {
        let layout = self.layout;
        let distinct = known.iter().filter_map(|rule| match *rule {
            Rule::Follows { later, earlier, gap: 1, .. } if later == earlier => Some(later),
            Rule::Distinct { ref terms, .. } if let [Term::Field(field)] = terms[..] => Some(field),
            _ => None,
        });
        let lists = Vec::from_iter(distinct.filter(|&it| layout.is_loose(it)));
        let are_alike = |&(a, b): &(FieldId, FieldId)| {
            let [own, other] = [a, b].map(|it| layout.scope(it));
            own < other
                && layout.parent(own) == layout.parent(other)
                && layout.fields[a].kind == layout.fields[b].kind
                && self.domains[a].overlaps(&self.domains[b])
        };
        let pairs = lists.iter().flat_map(|&a| lists.iter().map(move |&b| (a, b)));
        pairs.filter(are_alike).filter_map(|(a, b)| self.kept(Rule::Disjoint(a, b))).collect()
    }

    fn order(&self, later: FieldId, earlier: FieldId, sign: i64) -> Option<Rule> {
        let loosest = self.kept(Rule::Follows { later, earlier, sign, gap: 0 })?;
        self.kept(Rule::Follows { later, earlier, sign, gap: 1 }).or(Some(loosest))
    }

    fn distinct(&self, terms: Vec<Term>) -> Option<Rule> {
        let ordered = self.kept(Rule::Distinct { terms: terms.clone(), is_unordered: false })?;
        (terms.len() == 2)
            .then(|| self.kept(Rule::Distinct { terms, is_unordered: true }))
            .flatten()
            .or(Some(ordered))
    }

    fn on_list(&self, scope: LoopId, numbers: &[FieldId]) -> Vec<Rule> {
        let (layout, mut rules, mut repeating) = (self.layout, Vec::new(), Vec::new());
        for &field in numbers {
            let before = rules.len();
            rules.extend([1, -1].into_iter().filter_map(|sign| self.order(field, field, sign)));
            if !rules[before..].iter().any(|it| matches!(it, Rule::Follows { gap: 1, .. })) {
                match self.distinct(vec![Term::Field(field)]) {
                    Some(rule) => rules.push(rule),
                    None => repeating.push(field),
                }
            }
        }
        for (&a, &b) in numbers.iter().zip(numbers.iter().skip(1)) {
            // Intervals that follow each other.
            if self.order(b, b, 1).is_some()
                && self.pairs([a, b].map(Term::Field)).all(|(a, b)| a <= b)
            {
                rules.extend(self.order(a, b, 1));
            }
            if repeating.contains(&a) && repeating.contains(&b) {
                rules.extend(self.distinct(vec![Term::Field(a), Term::Field(b)]));
            }
            rules.extend(self.graphs([a, b]));
        }
        for word in layout.children(scope).filter(|&it| layout.loops[it].form == Form::Word) {
            let hash = |letter| vec![Term::Over(Summary::Hash, letter, scope)];
            rules.extend(layout.fields_of(word).filter_map(|it| self.distinct(hash(it))));
        }
        if let Some(letter) =
            layout.fields_of(scope).find(|&it| layout.fields[it].kind == Kind::Letter)
        {
            if layout.loops[scope].form == Form::Text {
                let lines = self.tests.iter().flat_map(|test| {
                    test.runs(scope).into_iter().map(|it| &test.columns[letter][it])
                });
                rules.push(Rule::Phrased(letter, Phrasing::of(lines)));
            }
            if self.domains[letter].alphabet == [OPENING, CLOSING] {
                rules.extend(self.kept(Rule::Balanced(letter)));
            }
            if self.neighbours(scope) >= 20 {
                rules.extend(self.distinct(vec![Term::Field(letter)]));
            }
        }
        rules
    }

    fn graphs(&self, ends: [FieldId; 2]) -> Vec<Rule> {
        let (layout, base) =
            (self.layout, self.domains[ends[0]].low.min(self.domains[ends[1]].low));
        let around = layout.parent(layout.scope(ends[0]));
        let highest = self.domains[ends[0]].high.max(self.domains[ends[1]].high);
        let may_count = |&it: &FieldId| {
            layout.places(it) == Some(0)
                && layout.fields[it].kind != Kind::Index
                && layout.is_within(around, layout.scope(it))
                && self.domains[it].high / 2 <= highest
        };
        let graph = |size, kind| self.kept(Rule::Graph { ends, size, base, kind });
        let mut sizes = (0..layout.fields.len()).filter(may_count);
        let size = sizes.find(|&it| (0..=1).contains(&base) && graph(it, GraphKind::Any).is_some());
        let Some(size) = size else { return Vec::new() };
        let mut kinds = vec![GraphKind::Any, GraphKind::Forest, GraphKind::Connected];
        let pairs = || self.pairs(ends.map(Term::Field));
        let is_ordered = pairs().all(|(a, b)| a < b) || pairs().all(|(a, b)| a > b);
        if !is_ordered && graph(size, GraphKind::Forest).is_none() {
            kinds.push(GraphKind::Acyclic);
        }
        kinds.into_iter().filter_map(|kind| graph(size, kind)).collect()
    }

    /// What coordinates point at, and what holds of a table as a whole.
    fn on_cells(&self, field: FieldId) -> Vec<Rule> {
        let (layout, domain, mut rules) = (self.layout, &self.domains[field], Vec::new());
        let lists = Vec::from_iter(
            layout.outward(layout.scope(field)).take_while(|&it| layout.is_list(it)),
        );
        let Some(largest) =
            self.tests.last().filter(|_| layout.is_loose(field) && domain.low < domain.high)
        else {
            return rules;
        };
        let is_letter = layout.fields[field].kind == Kind::Letter;
        for (depth, &list) in (1..=2).zip(&lists).filter(|_| is_letter && self.tests.len() >= 5) {
            let is_coordinate = |&it: &FieldId| layout.is_loose(it) && layout.places(it) == Some(0);
            let numbers =
                Vec::from_iter(layout.fields_of(layout.parent(list)).filter(is_coordinate));
            let mut taken = None;
            for at in numbers.windows(depth) {
                let base = at.iter().map(|&it| self.domains[it].low).min().unwrap_or(1).clamp(0, 1);
                let cell = named_cells(layout, largest, (field, at, base))
                    .and_then(|it| it.first().copied());
                let value =
                    cell.filter(|_| taken != Some(at[0])).map(|it| largest.columns[field][it]);
                if let Some(rule) = value
                    .and_then(|value| self.kept(Rule::Cell { field, at: at.to_vec(), base, value }))
                {
                    taken = at.last().copied();
                    rules.push(rule);
                }
            }
        }
        if lists.len() < 2 || self.neighbours(lists[1]) < 6 {
            return rules;
        }
        rules.extend(self.kept(Rule::Symmetric(field)));
        let corner = mirrored(layout, largest, field).and_then(|it| it.first().copied());
        rules.extend(
            corner.and_then(|it| self.kept(Rule::Diagonal(field, largest.columns[field][it.0]))),
        );
        if is_letter && domain.alphabet.len() <= 8 && layout.length_of(lists[0]).is_none() {
            let mut allowed = BTreeSet::new();
            for test in self.tests {
                let tables = test.tables(layout, field);
                allowed.extend(
                    tables.iter().flat_map(|it| border(it)).map(|it| test.columns[field][it]),
                );
            }
            if allowed.len() < domain.alphabet.len() {
                rules.push(Rule::Border { field, allowed: allowed.into_iter().collect() });
            }
        }
        rules
    }
}
