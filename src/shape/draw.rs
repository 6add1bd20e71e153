//! Filling a layout with values, loop by loop and field by field.

use fastrand::Rng;

use super::Shape;
use super::data::Data;
use super::draft::Draft;
use super::graphs::{self, GraphKind};
use super::layout::{FieldId, Kind, LoopId, ROOT, Term};
use super::rules::Rule;
use super::values::{Limits, Pattern, Pick, list, one_of, spread};

/// In all loops together.
pub const MOST_ROUNDS: usize = 12_000_000;

/// Chooses the values of one field, given each round's limits.
pub trait Chooser {
    fn choose(&mut self, draft: &mut Draft, field: FieldId, limits: Vec<Limits>) -> Option<()>;
}

/// `None` if the sizes chosen are impossible, or make more than `allowance` rounds.
pub fn fill(
    draft: &mut Draft,
    chooser: &mut impl Chooser,
    scope: LoopId,
    allowance: &mut usize,
) -> Option<()> {
    let layout = &draft.shape.layout;
    let mut fields = Vec::from_iter(layout.fields_of(scope));
    // Sizes come first, so that no other value forces a large one.
    let shape = draft.shape;
    fields.sort_by_key(|&it| {
        (layout.fields[it].kind != Kind::Index, !shape.counts_vertices(it), !layout.is_size(it))
    });
    for field in fields {
        if layout.fields[field].kind == Kind::Index {
            let runs = draft.data.runs(scope).into_iter();
            draft.data.columns[field] = runs.flat_map(|it| 1..=it.len() as i64).collect();
        } else if !draft.is_drawn[field] {
            let limits = draft.limits(field);
            limits.iter().all(|it| it.0 <= it.1).then_some(())?;
            chooser.choose(draft, field, limits)?;
        }
        draft.is_drawn[field] = true;
    }
    for inner in layout.children(scope) {
        let count = layout.loops[inner].count;
        for value in draft.data.aligned(layout, count.term, scope).into_owned() {
            let rounds = usize::try_from(value.saturating_add(count.plus)).ok()?;
            *allowance = allowance.checked_sub(rounds)?;
            draft.data.add_run(inner, rounds);
        }
        fill(draft, chooser, inner, allowance)?;
    }
    Some(())
}

/// What one drawn input is like.
#[derive(Debug, Clone, Copy)]
pub struct Plan {
    /// How far above its least a size may be. `None` asks for the largest.
    pub reach: Option<i64>,
    /// How most fields are chosen, so that they go together.
    pub mood: Pick,
    /// Out of 8, how many fields go their own way.
    pub strays: u8,
    /// A field, and a value that it is to have.
    pub demand: Option<(FieldId, i64)>,
}

impl Plan {
    pub fn any(reach: Option<i64>, random: &mut Rng) -> Self {
        let mut mood = Pick::any(random);
        if reach.is_none() && random.bool() {
            mood = one_of(random, [Pick::Uniform, Pick::Uniform, Pick::Highest, Pick::NearHighest]);
        }
        Self { reach, mood, strays: one_of(random, [0, 2, 4, 8]), demand: None }
    }

    pub fn draw(mut self, shape: &Shape, random: &mut Rng) -> Option<Data> {
        let mut allowance = match self.reach {
            Some(reach) if self.demand.is_none() => {
                (40 * reach as usize + 4 * shape.least_rounds).min(MOST_ROUNDS)
            }
            _ => MOST_ROUNDS,
        };
        let mut draft = Draft::empty(shape, random);
        fill(&mut draft, &mut self, ROOT, &mut allowance)?;
        // A target is often at the edge only if it is chosen after the list that it is sought in.
        if self.demand.is_none() && draft.random.u8(..4) == 0 {
            let layout = &shape.layout;
            draft.edit(&Vec::from_iter(layout.fields_of(ROOT).filter(|&it| layout.is_loose(it))));
        }
        draft.repair().then_some(draft.data)
    }

    fn sizes(&self, draft: &mut Draft, field: FieldId, limits: &[Limits]) -> Vec<i64> {
        let (layout, random) = (&draft.shape.layout, &mut *draft.random);
        let step = draft.shape.domains[field].step;
        let counts_cases = (1..layout.loops.len()).any(|it| {
            layout.loops[it].count.term == Term::Field(field)
                && layout.fields_of(it).any(|it| layout.is_size(it))
        });
        // Either a few large cases or many small ones, and either a square grid or a narrow one.
        let shares_cap = draft.shape.rules.iter().find_map(|rule| match *rule {
            Rule::AtMost { left: Term::Product(a, b), right: Term::Constant(cap), .. }
                if a == field && !draft.is_drawn[b] =>
            {
                Some(cap)
            }
            _ => None,
        });
        let (pick, most) = match (self.reach, shares_cap) {
            (Some(_), _) if self.strays == 0 && self.mood == Pick::Lowest => {
                (Pick::Lowest, i64::MAX)
            }
            (Some(_), _) => {
                (one_of(random, [Pick::Uniform, Pick::Uniform, Pick::NearHighest]), i64::MAX)
            }
            (None, _) if counts_cases => (
                one_of(random, [Pick::Lowest, Pick::Lowest, Pick::Highest, Pick::AnyMagnitude]),
                i64::MAX,
            ),
            (None, Some(cap)) => {
                (Pick::Highest, one_of(random, [cap.max(1).isqrt(), cap.max(1).isqrt(), cap, 2]))
            }
            (None, None) if random.u8(..16) < self.strays / 4 => (Pick::Mixed, i64::MAX),
            (None, None) => (Pick::Highest, i64::MAX),
        };
        let share = (MOST_ROUNDS / 4 / limits.len().max(1)) as i64;
        let reach = self.reach.map_or(share, |it| if limits.len() > 30 { it.min(30) } else { it });
        let size = |&(low, high): &Limits| {
            let high = high.min(most).min(low.saturating_add(reach.saturating_mul(step)));
            pick.draw((low, high.max(low)), &[], random)
        };
        limits.iter().map(size).collect()
    }

    /// For small graphs that are dense enough to have cycles and other ways round.
    fn edge_counts(&self, draft: &mut Draft, field: FieldId) -> Option<Vec<i64>> {
        let (layout, vertices) = (&draft.shape.layout, draft.vertices_in_sight(field)?);
        let is_wanted = self.reach.is_some() && self.demand.is_none() && self.mood != Pick::Lowest;
        (is_wanted && draft.random.u8(..4) > 0).then_some(())?;
        let sizes = draft.data.aligned(layout, Term::Field(vertices), layout.scope(field));
        let count = |&size: &i64| {
            let size = size.clamp(1, 1000);
            draft.random.i64(size - 1..=(size * (size - 1) / 2).min(4 * size))
        };
        Some(sizes.iter().map(count).collect())
    }

    fn style(&self, draft: &mut Draft, field: FieldId) -> (Pick, Pattern) {
        let (shape, random) = (draft.shape, &mut *draft.random);
        if self.strays == 0 && self.mood == Pick::Lowest {
            return (Pick::Lowest, Pattern::Independent);
        }
        let mut pick = if random.u8(..8) < self.strays { Pick::any(random) } else { self.mood };
        let is_quantity = shape.layout.places(field).is_some();
        if !is_quantity && random.u8(..4) > 0 {
            pick = one_of(random, [Pick::Uniform, Pick::Uniform, Pick::Small(1), Pick::Small(2)]);
        }
        if let Pick::Small(reach) = pick {
            pick = Pick::Small(reach.saturating_mul(shape.domains[field].step).min(i64::MAX / 4));
        }
        if pick == Pick::PowerOfTwo {
            return (pick, one_of(random, [Pattern::Independent, Pattern::Equal, Pattern::Padded]));
        }
        let is_plain = random.u8(..8) < if self.reach.is_some() { 4 } else { 1 };
        let pattern = if is_plain { Pattern::Independent } else { Pattern::any(random) };
        // Sorting shows nothing in values that are all the same.
        let needs_variety =
            matches!(pattern, Pattern::Rising | Pattern::Falling | Pattern::Mountain);
        (if needs_variety && self.reach.is_none() { Pick::Uniform } else { pick }, pattern)
    }

    /// Draws both ends of pairs that name vertices, as a graph or as long ranges.
    fn pairs(&self, draft: &mut Draft, field: FieldId) -> Option<()> {
        let Shape { layout, rules, .. } = draft.shape;
        let own = rules.iter().filter_map(|rule| match *rule {
            Rule::Graph { ends, size, base, kind } if ends[0] == field => {
                Some(((ends, size, base), kind))
            }
            _ => None,
        });
        let (graphs, mut kinds): (Vec<_>, Vec<_>) = own.unzip();
        let &(ends, size, base) = graphs.first()?;
        let is_free = kinds == [GraphKind::Any];
        (draft.is_drawn[size]
            && !draft.is_drawn[ends[1]]
            && (!is_free || draft.random.u8(..3) > 0))
            .then_some(())?;
        // Where each edge names a vertex and its parent, none may be turned.
        let is_child = |end: FieldId| {
            kinds.contains(&GraphKind::Forest)
                && rules.iter().any(|it| matches!(it, Rule::Distinct { terms, .. } if terms[..] == [Term::Field(end)]))
        };
        let children = ends.map(is_child);
        kinds.extend(children.contains(&true).then_some(GraphKind::Acyclic));
        let scope = layout.scope(field);
        let sizes =
            draft.data.aligned(layout, Term::Field(size), layout.parent(scope)).into_owned();
        let are_ranges = is_free && draft.random.bool();
        let margin = one_of(draft.random, [0, 2, 1000]);
        let mut all = Vec::new();
        for (run, size) in
            draft.data.runs(scope).into_iter().zip(sizes).filter(|it| !it.0.is_empty())
        {
            let size = usize::try_from(size).ok().filter(|it| (1..=MOST_ROUNDS).contains(it))?;
            let (margin, random) = (margin.min(size / 8), &mut *draft.random);
            match are_ranges {
                true => all.extend(
                    run.map(|_| [random.usize(..=margin), size - 1 - random.usize(..=margin)]),
                ),
                false => all.extend(graphs::edges(size, run.len(), &kinds, random)),
            }
        }
        let is_ordered = |[a, b]: [FieldId; 2]| {
            rules.iter().any(|it| matches!(*it, Rule::AtMost { left, right, slack: ..=0 } if [left, right] == [a, b].map(Term::Field)))
        };
        if is_ordered(ends) || is_ordered([ends[1], ends[0]]) {
            all.iter_mut().for_each(|it| it.sort_unstable());
        }
        let is_turned = is_ordered([ends[1], ends[0]]) || (children[0] && !is_ordered(ends));
        for (side, end) in ends.into_iter().enumerate() {
            let side = side ^ usize::from(is_turned);
            draft.data.columns[end] = all.iter().map(|it| it[side] as i64 + base).collect();
            draft.is_drawn[end] = true;
        }
        Some(())
    }
}

/// Sorts one list or makes its values differ, where a rule says so.
fn arrange(draft: &mut Draft, field: FieldId, values: &mut [i64], high: i64) {
    let step = draft.shape.domains[field].step;
    for rule in &draft.shape.rules {
        match *rule {
            Rule::Follows { later, earlier, sign, gap } if later == field && earlier == field => {
                values.sort_unstable();
                spread(values, gap * step, high);
                if sign < 0 {
                    values.reverse();
                }
            }
            Rule::Distinct { ref terms, .. } if terms[..] == [Term::Field(field)] => {
                let mut order = Vec::from_iter(0..values.len());
                match values {
                    _ if values.is_sorted() && draft.random.u8(..4) > 0 => {}
                    _ if values.iter().rev().is_sorted() => order.reverse(),
                    _ => draft.random.shuffle(&mut order),
                }
                order.sort_by_key(|&it| values[it]);
                let mut sorted = Vec::from_iter(order.iter().map(|&it| values[it]));
                spread(&mut sorted, step, high);
                order.into_iter().zip(sorted).for_each(|(at, value)| values[at] = value);
            }
            _ => {}
        }
    }
}

impl Chooser for Plan {
    fn choose(&mut self, draft: &mut Draft, field: FieldId, limits: Vec<Limits>) -> Option<()> {
        let (layout, domain) = (&draft.shape.layout, &draft.shape.domains[field]);
        let demanded = self.demand.filter(|it| it.0 == field).map(|it| it.1);
        if demanded.is_none() && self.pairs(draft, field).is_some() {
            return Some(());
        }
        let (style, others) = (self.style(draft, field), draft.echoes(field));
        let scope = layout.scope(field);
        // The rows of a grid and the queries of one kind are often drawn as one list.
        let is_joined = !layout.is_list(scope) || draft.random.u8(..4) == 0;
        let is_size = layout.is_size(field)
            || (draft.shape.counts_vertices(field) && draft.random.u8(..16) > 0);
        let mut values = match is_size {
            true if let Some(counts) = self.edge_counts(draft, field) => counts,
            true => self.sizes(draft, field, &limits),
            false if is_joined => list(style, &limits, &others, draft.random),
            false => {
                let runs = draft.data.runs(scope).into_iter();
                runs.flat_map(|run| list(style, &limits[run], &others, draft.random)).collect()
            }
        };
        if let Some(value) = demanded {
            let place = domain.alphabet.binary_search(&value).map_or(value, |it| it as i64);
            let fits = |&at: &usize| (limits[at].0..=limits[at].1).contains(&place);
            let fitting = Vec::from_iter((0..values.len()).filter(fits));
            values[*draft.random.choice(&fitting)?] = place;
        }
        for (value, &limits) in values.iter_mut().zip(&limits) {
            *value = domain.snap(*value, limits);
        }
        for run in draft.data.runs(scope).into_iter().filter(|it| it.len() > 1) {
            let high = limits[run.clone()].iter().map(|it| it.1).max()?;
            arrange(draft, field, &mut values[run], high);
        }
        draft.data.columns[field] = values.into_iter().map(|it| domain.value_at(it)).collect();
        Some(())
    }
}
