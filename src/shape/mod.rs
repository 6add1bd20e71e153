//! A model of a problem's input, learned from its tests, and new inputs drawn from it. Nothing
//! here runs a program.
//!
//! `outline` and `line` find a [`Layout`], by which `text` reads each test into [`Data`]. `domain`,
//! `bounds` and `induce` find what all tests have in common, and `probe` drops from that what a
//! validator does not demand. `tiny`, `draw`, `blueprint` and `repair` make inputs that keep the rest.

mod blueprint;
mod bounds;
mod data;
mod describe;
mod domain;
mod draft;
mod draw;
mod graphs;
mod induce;
mod layout;
mod line;
mod outline;
mod phrasing;
mod probe;
mod repair;
mod rules;
#[cfg(test)]
mod tests;
mod text;
mod tiny;
mod values;

use std::sync::Arc;

use fastrand::Rng;

pub use blueprint::Blueprint;
use data::Data;
use domain::Domain;
use draft::Draft;
use draw::Plan;
use induce::Evidence;
use layout::{FieldId, Kind, Layout, Term};
use rules::Rule;
pub use values::Pick;
use values::one_of;

/// In bytes. A test up to this size is also edited into new inputs.
const LARGEST_EDITED: usize = 2000;

#[derive(Debug, Clone)]
pub struct Shape {
    layout: Layout,
    /// One for each field.
    domains: Vec<Domain>,
    rules: Vec<Rule>,
    small_tests: Arc<Vec<Data>>,
    /// The values in the smallest test.
    least_rounds: usize,
    /// Numbers that seem to give a length, in a way that was not found out.
    unexplained: Vec<FieldId>,
}

/// How large a drawn input is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scale {
    /// Quick to run.
    Small,
    /// Mostly small, and now and then of any size.
    Any,
    /// Each size is at most this far above its least.
    Within(i64),
    Largest,
}

impl Scale {
    /// How far above its least a size may be. `None` asks for the largest.
    pub fn reach(self, random: &mut Rng) -> Option<i64> {
        match (self, random.u8(..100)) {
            (Self::Within(reach), _) => Some(reach),
            (Self::Largest, _) | (Self::Any, ..2) => None,
            (Self::Any, ..5) => Some(1000),
            (_, ..13) => Some(100),
            (_, ..25) => Some(25),
            _ => Some(one_of(random, [2, 3, 4, 5, 6, 8, 12])),
        }
    }
}

/// The numbers that rise and fall with a length that nothing was found to give.
fn unexplained(layout: &Layout, tests: &[Data]) -> Vec<FieldId> {
    let fields = || 0..layout.fields.len();
    let goes_with = |number: FieldId, length: FieldId| {
        let pairs = tests
            .iter()
            .flat_map(|it| it.paired(layout, [number, length].map(Term::Field)).take(100));
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_unstable();
        pairs.dedup();
        let agree = |a: &(i64, i64)| {
            pairs.iter().map(|b| (a.0 - b.0).signum() * (a.1 - b.1).signum()).sum::<i64>()
        };
        pairs.len() >= 3
            && 2 * pairs.iter().map(agree).sum::<i64>() > (pairs.len() * (pairs.len() - 1)) as i64
    };
    let is_suspect = |&number: &FieldId| {
        let mut lengths =
            fields().filter(|&it| it > number && layout.fields[it].kind == Kind::Length);
        matches!(layout.fields[number].kind, Kind::Number(_))
            && layout.is_loose(number)
            && lengths.any(|it| {
                layout.is_within(layout.scope(it), layout.scope(number)) && goes_with(number, it)
            })
    };
    fields().filter(is_suspect).collect()
}

impl Shape {
    /// `None` if no one layout reads all the tests. They come smallest first.
    pub fn learn(tests: &[&str]) -> Option<Self> {
        Self::fit(outline::outline(tests)?, tests)
    }

    /// The same layout, with what these tests alone have in common.
    pub fn refit(&self, tests: &[&str]) -> Option<Self> {
        Self::fit(self.layout.clone(), tests)
    }

    fn fit(layout: Layout, texts: &[&str]) -> Option<Self> {
        let mut tests = texts.iter().map(|it| layout.read(it)).collect::<Option<Vec<_>>>()?;
        let domain = |(id, field): (FieldId, &layout::Field)| {
            Domain::of(&field.kind, tests.iter().map(|it| &it.columns[id][..]))
        };
        let domains = Vec::from_iter(layout.fields.iter().enumerate().map(domain));
        let rules = Evidence { layout: &layout, domains: &domains, tests: &tests }.rules();
        let least_rounds = tests.first()?.columns.iter().map(Vec::len).sum();
        let unexplained = unexplained(&layout, &tests);
        tests.truncate(texts.iter().filter(|it| it.len() <= LARGEST_EDITED).count().max(1));
        Some(Self {
            layout,
            domains,
            rules,
            small_tests: Arc::new(tests),
            least_rounds,
            unexplained,
        })
    }

    /// Makes room for one more test. `false` if it is not laid out like the others.
    pub fn admit(&mut self, test: &str) -> bool {
        let Some(data) = self.layout.read(test) else { return false };
        self.admit_values(&data);
        self.raise_caps(&data);
        for rule in &mut self.rules {
            if let Rule::Phrased(field, phrasing) = rule {
                let lines = data.runs(self.layout.scope(*field)).into_iter();
                lines.for_each(|it| phrasing.admit(&data.columns[*field][it]));
            }
        }
        let kept = |rule: Rule| {
            std::iter::successors(Some(rule), Rule::loosened)
                .find(|it| it.holds(&self.layout, &data))
        };
        self.rules = std::mem::take(&mut self.rules).into_iter().filter_map(kept).collect();
        true
    }

    fn admit_values(&mut self, data: &Data) {
        for (domain, column) in self.domains.iter_mut().zip(&data.columns) {
            column.iter().for_each(|&it| domain.admit(it));
        }
    }

    fn raise_caps(&mut self, data: &Data) {
        for rule in &mut self.rules {
            if let Rule::AtMost { left, right: Term::Constant(cap), .. } = rule
                && left.fields().iter().all(|&it| self.layout.is_size(it))
            {
                *cap = data.paired(&self.layout, [*left; 2]).fold(*cap, |most, it| most.max(it.0));
            }
        }
    }

    /// It is chance which end of an edge names the very last vertices, and a large graph needs them all.
    fn allow_last_vertex(&mut self) {
        for rule in &self.rules {
            let &Rule::Graph { ends, size, base, .. } = rule else { continue };
            let last = self.domains[size].high - 1 + base;
            for end in ends {
                if self.domains[end].high >= last - last / 100 {
                    self.domains[end].admit(last);
                }
            }
        }
    }

    /// Without the bounds between two fields that their ranges keep anyway.
    pub fn simplified(mut self) -> Self {
        self.allow_last_vertex();
        self.rules.retain(|rule| match *rule {
            Rule::AtMost { left: Term::Field(a), right: Term::Field(b), slack } => {
                self.domains[a].high > self.domains[b].low + slack
            }
            _ => true,
        });
        self
    }

    /// With a little more room than the tests show. `None` if they seem to show every limit.
    pub fn stretched(&self) -> Option<Self> {
        let mut wider = self.clone();
        for (field, domain) in wider.domains.iter_mut().enumerate() {
            match self.layout.fields[field].kind {
                Kind::Number(_) | Kind::Length => domain.stretch(self.layout.is_size(field)),
                Kind::Letter => domain.complete_alphabet(),
                Kind::Index | Kind::Keyword(_) => {}
            }
        }
        (wider.domains != self.domains).then_some(wider)
    }

    /// Such a number need not size any list, and yet says how large the input is.
    fn counts_vertices(&self, field: FieldId) -> bool {
        self.rules.iter().any(|it| matches!(*it, Rule::Graph { size, .. } if size == field))
    }

    /// The field that counts the vertices, if this one counts a graph's edges and no more.
    fn vertices_for(&self, field: FieldId) -> Option<FieldId> {
        let layout = &self.layout;
        self.rules.iter().find_map(|rule| match *rule {
            Rule::Graph { ends: [end, _], size, .. }
                if size != field
                    && layout.loops[layout.scope(end)].count.term == Term::Field(field) =>
            {
                Some(size)
            }
            _ => None,
        })
    }

    fn is_in_range(&self, data: &Data) -> bool {
        let mut fields = self.domains.iter().zip(&data.columns).zip(&self.layout.fields);
        fields.all(|((domain, column), field)| {
            field.kind == Kind::Index || column.iter().all(|&it| domain.holds(it))
        })
    }

    fn holds(&self, data: &Data) -> bool {
        self.is_in_range(data) && self.rules.iter().all(|it| it.holds(&self.layout, data))
    }

    /// Whether it allows more than one input.
    pub fn can_vary(&self) -> bool {
        self.domains.iter().any(|it| it.low < it.high)
    }

    /// Whether it is known what each length depends on. If not, only tests are edited.
    pub fn is_explained(&self) -> bool {
        self.unexplained.is_empty()
    }

    /// Whether the text keeps every regularity, and is spaced as a drawn input is.
    pub fn allows(&self, text: &str) -> bool {
        let is_like = |data: &Data, test: &Data| {
            data.ends == test.ends
                && self.unexplained.iter().all(|&it| data.columns[it] == test.columns[it])
        };
        self.layout.read(text).is_some_and(|data| {
            self.holds(&data)
                && self.layout.write(&data) == text
                && (self.is_explained() || self.small_tests.iter().any(|it| is_like(&data, it)))
        })
    }

    /// Every input with the least sizes and the values nearest to zero, a few hundred at most.
    pub fn tiny_inputs(&self) -> Vec<String> {
        if self.is_explained() { tiny::tiny_inputs(self) } else { Vec::new() }
    }

    fn edited_test(&self, random: &mut Rng) -> Option<Data> {
        let is_free = |it: &FieldId| self.layout.is_loose(*it) && !self.unexplained.contains(it);
        let fields = Vec::from_iter((0..self.layout.fields.len()).filter(is_free));
        let mut draft = Draft::of(self, random.choice(self.small_tests.iter())?.clone(), random);
        (0..draft.random.usize(1..=3)).for_each(|_| draft.edit(&fields));
        draft.repair().then_some(draft.data)
    }

    /// `None` if many attempts all broke a rule.
    pub fn draw(&self, scale: Scale, random: &mut Rng) -> Option<String> {
        let reach = scale.reach(random);
        let may_edit = matches!(scale, Scale::Any | Scale::Small) && reach.is_some();
        let edits = !self.is_explained() || (may_edit && random.u8(..8) == 0);
        let attempt = |_| {
            if edits {
                self.edited_test(random)
            } else {
                Plan::any(reach, random).draw(self, random)
            }
        };
        let data = (0..if reach.is_some() { 60 } else { 6 }).find_map(attempt)?;
        self.written(&data)
    }

    /// A small input full of powers of two, whose products wrap around to zero where they overflow.
    pub fn draw_wrapping(&self, random: &mut Rng) -> Option<String> {
        let plan = Plan { reach: Some(40), mood: Pick::PowerOfTwo, strays: 1, demand: None };
        self.is_explained().then_some(())?;
        self.written(&(0..10).find_map(|_| plan.draw(self, random))?)
    }

    fn written(&self, data: &Data) -> Option<String> {
        // Empty lines at the end may be lost on whoever reads them.
        Some(self.layout.write(data))
            .filter(|it| !(it == "\n" || it.ends_with("\n\n")) || self.allows(it))
    }
}
