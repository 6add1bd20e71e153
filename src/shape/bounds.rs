//! The bounds that values set each other in all tests.

use std::collections::BTreeSet;

use super::data::NOTHING;
use super::domain::CLASSES;
use super::induce::Evidence;
use super::layout::{FieldId, Kind, LoopId, Summary, Term};
use super::rules::Rule;

/// Only so many of the numbers in sight are combined into sums and products.
const MOST_COMBINED: usize = 7;

/// How one term stands to another in all tests.
struct Gap {
    /// The most by which the first exceeds the second.
    most: i64,
    /// Up to a few of the values at which they come close.
    meetings: BTreeSet<i64>,
    rounds: usize,
}

fn at_most(left: Term, right: Term, slack: i64) -> Rule {
    Rule::AtMost { left, right, slack }
}

/// Just below a number such as 200000, as the largest test is below a stated limit.
fn is_near_round(value: i64) -> bool {
    let unit = 10_i64.pow(value.max(1).ilog10());
    value >= 1000
        && [1, 2, 3, 5, 10]
            .iter()
            .any(|it| (0..=unit / 100).contains(&(unit.saturating_mul(*it) - value)))
}

impl Evidence<'_> {
    /// `None` if the first exceeds the second by more than `tolerated`, or they never meet.
    fn gap(&self, terms: [Term; 2], tolerated: i64) -> Option<Gap> {
        let mut gap = Gap { most: i64::MIN, meetings: BTreeSet::new(), rounds: 0 };
        for (a, b) in self.pairs(terms).filter(|it| it.0 != NOTHING && it.1 != NOTHING) {
            let excess = Some(a.saturating_sub(b)).filter(|&it| it <= tolerated)?;
            gap.most = gap.most.max(excess);
            if b > 1 && excess >= -b / 16 - i64::from(b > 4) && gap.meetings.len() < 4 {
                gap.meetings.insert(b);
            }
            gap.rounds += 1;
        }
        Some(gap).filter(|it| it.rounds > 0)
    }

    fn extent(&self, term: Term) -> Option<(i64, i64, usize)> {
        let values = self.pairs([term; 2]).map(|it| it.0).filter(|&it| it != NOTHING);
        let widen =
            |(low, high, count): (i64, i64, usize), it: i64| (low.min(it), high.max(it), count + 1);
        Some(values.fold((i64::MAX, i64::MIN, 0), widen)).filter(|it| it.2 > 0)
    }

    fn is_index(&self, field: FieldId) -> bool {
        self.layout.fields[field].kind == Kind::Index
    }

    /// The quantities like `field` that have a value throughout a round of `scope`.
    fn in_sight(&self, field: FieldId, scope: LoopId) -> Vec<FieldId> {
        let layout = self.layout;
        let is_seen = |&it: &FieldId| {
            it != field
                && !self.is_index(it)
                && layout.places(it) == layout.places(field)
                && layout.is_within(scope, layout.scope(it))
        };
        (0..layout.fields.len()).filter(is_seen).collect()
    }

    fn by_field(&self, left: FieldId, right: FieldId) -> Option<Rule> {
        let (a, b) = (&self.domains[left], &self.domains[right]);
        let terms = [left, right].map(Term::Field);
        if self.is_index(left) || self.is_index(right) {
            let gap = self
                .gap(terms, 2)
                .filter(|it| it.most >= -2 && it.rounds >= 8 && it.meetings.len() >= 3)?;
            return Some(at_most(terms[0], terms[1], gap.most));
        }
        let band = (a.high - a.low).min(b.high - b.low) / 32;
        let are_sizes = self.layout.is_size(left) && self.layout.is_size(right);
        let gap = self.gap(terms, band.max(i64::from(are_sizes)))?;
        // A little above the other is a limit only if it is never far below it either.
        let is_band = || gap.rounds >= 6 && self.gap([terms[1], terms[0]], band).is_some();
        // A size is below a far larger quantity by itself.
        if self.layout.is_size(left) && gap.most < -1 && a.high < b.high / 8 {
            return None;
        }
        let slack = match gap.most {
            -2 if gap.meetings.len() >= 3 => -2,
            ..0 => -1,
            0 => 0,
            1 if gap.rounds >= 3 && are_sizes => 1,
            most if is_band() => most,
            _ => return None,
        };
        Some(at_most(terms[0], terms[1], slack))
    }

    pub fn is_below(&self, left: FieldId, right: FieldId) -> bool {
        self.gap([left, right].map(Term::Field), 0).is_some()
    }

    /// Only a bound that some test comes close to, since many hold by chance.
    fn if_tight(&self, left: Term, right: Term) -> Option<Rule> {
        let gap = self.gap([left, right], 0).filter(|it| it.rounds >= 4)?;
        (gap.meetings.len() >= 2 || gap.meetings.last() >= Some(&100)).then_some(())?;
        Some(at_most(left, right, gap.most.max(-1)))
    }

    /// Whether the field is exactly the term of two others, too often or at too large a value for
    /// chance. It does not count where one of the two does all the work.
    fn meets(&self, field: FieldId, term: Term, plus: i64) -> bool {
        let (scope, mut met) = (self.layout.scope(field), BTreeSet::new());
        for test in self.tests {
            let column = |it: Term| test.aligned(self.layout, it, scope);
            let (own, whole) = (column(Term::Field(field)), column(term));
            let parts = Vec::from_iter(term.fields().into_iter().map(Term::Field).map(column));
            let is_met = |&at: &usize| {
                own[at] + plus == whole[at] && parts.iter().all(|it| whole[at] > it[at] + 1)
            };
            met.extend((0..own.len()).filter(is_met).take(3).map(|at| own[at]));
        }
        met.len() >= 3 || met.last() >= Some(&50)
    }

    fn by_two_fields(&self, field: FieldId) -> Vec<Rule> {
        let mut others = self.in_sight(field, self.layout.scope(field));
        others.retain(|&it| self.domains[it].low >= 0 && self.domains[it].high > 1);
        others.truncate(MOST_COMBINED);
        let (own, mut rules) = (Term::Field(field), Vec::new());
        let above = Vec::from_iter(others.iter().copied().filter(|&it| !self.is_below(field, it)));
        let below = Vec::from_iter(others.iter().copied().filter(|&it| self.is_below(it, field)));
        if let Some(volume) = above.first_chunk().map(|&it| Term::Volume(it))
            && self.gap([own, volume], 0).is_some_and(|it| it.most == 0)
        {
            rules.push(at_most(own, volume, 0));
        }
        for (parts, is_upper) in [(above, true), (below, false)] {
            for (index, &a) in parts.iter().enumerate() {
                let both =
                    parts[index..].iter().flat_map(|&b| [Term::Sum(a, b), Term::Product(a, b)]);
                for term in both {
                    let [left, right] = if is_upper { [own, term] } else { [term, own] };
                    // As a window's length and the number of windows add up to one more than there are items.
                    let tolerated = i64::from(!is_upper && matches!(term, Term::Sum(..)));
                    let slack = self.gap([left, right], tolerated).map(|it| it.most.max(0));
                    rules.extend(
                        slack
                            .filter(|&it| self.meets(field, term, it))
                            .map(|it| at_most(left, right, it)),
                    );
                }
                // As many edges as there are pairs of vertices.
                if is_upper
                    && self.layout.is_size(field)
                    && self
                        .gap([own, Term::Pairs(a)], 0)
                        .is_some_and(|it| it.most == 0 && !it.meetings.is_empty())
                {
                    rules.push(at_most(own, Term::Pairs(a), 0));
                }
            }
        }
        rules
    }

    /// A limit on a product or a total, far below what the limits of its parts allow.
    fn cap(&self, term: Term, possible: i64) -> Option<Rule> {
        let (_, most, _) = self.extent(term)?;
        let is_size = term.fields().iter().all(|&it| self.layout.is_size(it));
        let is_stated = is_near_round(most) && most < possible / 4;
        (is_size || is_stated).then_some(at_most(term, Term::Constant(most), 0))
    }

    fn product_caps(&self, a: FieldId) -> Vec<Rule> {
        let layout = self.layout;
        let nests = |inner: FieldId, outer: FieldId| {
            let sized = |field| {
                (1..layout.loops.len())
                    .filter(move |&it| layout.loops[it].count.term == Term::Field(field))
            };
            sized(inner).any(|it| sized(outer).any(|around| layout.is_within(it, around)))
        };
        let cap = |b: FieldId| {
            let (term, possible) =
                (Term::Product(a, b), self.domains[a].high.saturating_mul(self.domains[b].high));
            let (_, most, _) = self.extent(term)?;
            let is_grid = nests(a, b) || nests(b, a);
            // Where a test has each at its limit alone, their product is at a round number too.
            let is_stated = most > self.domains[a].high.max(self.domains[b].high)
                && is_near_round(most)
                && most < possible / 4;
            (is_grid || is_stated).then_some(at_most(term, Term::Constant(most), 0))
        };
        let is_partner = |&b: &FieldId| {
            b > a
                && self.domains[b].low >= 0
                && self.domains[a].low >= 0
                && self.in_sight(a, layout.scope(a)).contains(&b)
        };
        layout.fields_of(layout.scope(a)).filter(is_partner).filter_map(cap).collect()
    }

    fn equal_to_constant(&self, term: Term, least_rounds: usize) -> Vec<Rule> {
        match self.extent(term) {
            Some((low, high, rounds)) if low == high && rounds >= least_rounds => {
                vec![at_most(term, Term::Constant(low), 0), at_most(Term::Constant(low), term, 0)]
            }
            _ => Vec::new(),
        }
    }

    /// That a list which is in no order starts with its least or its largest item.
    fn led_by_extreme(&self, field: FieldId, first: Term) -> Option<Rule> {
        let own = Term::Field(field);
        let varied = self.tests.iter().map(|it| &it.columns[field]);
        let shuffled = varied.filter(|it| !it.is_sorted() && !it.iter().rev().is_sorted()).count();
        let holds = |terms: &[Term; 2]| {
            shuffled >= 5 && self.layout.is_loose(field) && self.gap(*terms, 0).is_some()
        };
        [[first, own], [own, first]]
            .into_iter()
            .find(holds)
            .map(|[left, right]| at_most(left, right, 0))
    }

    fn on_quantities(&self, field: FieldId, scope: LoopId) -> Vec<Rule> {
        let (domain, over) = (&self.domains[field], |summary| Term::Over(summary, field, scope));
        let total = over(Summary::Total);
        let mut rules = self.equal_to_constant(total, 4);
        for other in self.in_sight(field, scope) {
            let term = Term::Field(other);
            if domain.low >= 0 {
                rules.extend(self.if_tight(total, term));
                // A count is at most the total of positive values anyway.
                if !self.layout.is_size(other) || self.gap([total, term], 1).is_some() {
                    rules.extend(self.if_tight(term, total));
                }
            }
            for end in [Summary::First, Summary::Last].map(over) {
                let both = [self.if_tight(end, term), self.if_tight(term, end)];
                rules.extend(
                    both.iter().flatten().filter(|_| both.iter().all(Option::is_some)).cloned(),
                );
            }
        }
        if domain.low >= 0 {
            let longest = self.tests.iter().map(|it| it.columns[field].len()).max().unwrap_or(0);
            rules.extend(self.cap(total, domain.high.saturating_mul(longest as i64)));
        }
        rules.extend(self.led_by_extreme(field, over(Summary::First)));
        if let Some((_, widest, 5..)) = self.extent(over(Summary::Span))
            && widest < (domain.high - domain.low) / 32
        {
            rules.push(at_most(over(Summary::Span), Term::Constant(widest), 0));
        }
        rules
    }

    fn on_letters(&self, field: FieldId, scope: LoopId) -> Vec<Rule> {
        let alphabet = &self.domains[field].alphabet;
        let mut rules = Vec::new();
        for &letter in alphabet
            .iter()
            .filter(|it| alphabet.len() <= 8 && (alphabet.len() <= 3 || !CLASSES[0].contains(it)))
        {
            let tally = Term::Over(Summary::Tally(letter), field, scope);
            let Some((least, most, 4..)) = self.extent(tally) else { continue };
            // A long text with so few of a letter was made to have the fewest that are allowed.
            let lengths = Term::Over(Summary::Length, field, scope);
            let is_sparse =
                self.pairs([tally, lengths]).any(|(own, all)| own == least && all >= 12);
            let is_needed = (1..=2).contains(&least) && (is_sparse || least == most);
            rules.extend(is_needed.then(|| at_most(Term::Constant(least), tally, 0)));
            let is_rare = most <= 2 && self.tests.iter().any(|it| it.columns[field].len() >= 12);
            rules.extend(is_rare.then(|| at_most(tally, Term::Constant(most), 0)));
        }
        // A number too long for a word of the machine has no zero in front.
        let (first, one) = (Term::Over(Summary::First, field, scope), i64::from(b'1'));
        let are_digits =
            alphabet.len() > 2 && alphabet[0] == one - 1 && alphabet.iter().all(|&it| it < one + 9);
        if are_digits && self.extent(first).is_some_and(|it| it.0 >= one) {
            rules.push(at_most(Term::Constant(one), first, 0));
        }
        rules
    }

    fn on_whole_lists(&self, field: FieldId) -> Vec<Rule> {
        let (layout, domain) = (self.layout, &self.domains[field]);
        let mut rules = Vec::new();
        if domain.low == domain.high && !layout.is_size(field) {
            return rules;
        }
        let inner = layout.outward(layout.scope(field));
        for scope in inner.filter(|&it| layout.is_list(it)).map(|it| layout.parent(it)) {
            if layout.is_loose(field) {
                let rounds =
                    if domain.high - domain.low > 2 && domain.alphabet.len() != 2 { 5 } else { 8 };
                for end in [Summary::First, Summary::Last] {
                    rules.extend(self.equal_to_constant(Term::Over(end, field, scope), rounds));
                }
            }
            match layout.fields[field].kind {
                Kind::Letter => rules.extend(self.on_letters(field, scope)),
                Kind::Keyword(_) => {}
                _ => rules.extend(self.on_quantities(field, scope)),
            }
        }
        rules
    }

    pub fn bounds(&self) -> Vec<Rule> {
        let (layout, mut rules) = (self.layout, Vec::new());
        for field in (0..layout.fields.len()).filter(|&it| !self.is_index(it)) {
            if layout.places(field).is_some() {
                let scope = layout.scope(field);
                let index = layout.fields_of(scope).find(|&it| self.is_index(it));
                let others = self.in_sight(field, scope).into_iter();
                let others = others.filter(|&it| it < field || layout.scope(it) != scope);
                for other in others.chain(index.filter(|_| layout.places(field) == Some(0))) {
                    rules.extend(
                        self.by_field(field, other).into_iter().chain(self.by_field(other, field)),
                    );
                }
                rules.extend(self.by_two_fields(field).into_iter().chain(self.product_caps(field)));
            }
            rules.extend(self.on_whole_lists(field));
        }
        rules
    }
}
