//! Large inputs whose make-up does not depend on their size.
//!
//! A search can so try many of them as small models, change one field at a time, and build only the
//! best in full. Each field draws from its own few bits of one number, which is the input's seed.

use fastrand::Rng;

use super::Shape;
use super::draft::Draft;
use super::draw::{Chooser, MOST_ROUNDS, Plan, fill};
use super::layout::{FieldId, Kind, ROOT, Term};
use super::values::{Limits, Pick, one_of};

const MARK: u64 = 1 << 63;
const BITS_PER_FIELD: usize = 7;
/// Further fields share their bits with these.
const SLOTS: usize = 9;
/// A miniature's sizes are this many times smaller. What is quadratic and too slow still stands out then.
const SHRINK: i64 = 16;
/// No size is shrunk below this.
const LEAST_SHRUNK: i64 = 250;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Blueprint(u64);

fn bits_of(field: FieldId) -> u64 {
    ((1 << BITS_PER_FIELD) - 1) << (field % SLOTS * BITS_PER_FIELD)
}

impl Blueprint {
    pub fn any(random: &mut Rng) -> Self {
        Self(MARK | random.u64(..))
    }

    pub fn of_seed(seed: u64) -> Option<Self> {
        (seed >= MARK).then_some(Self(seed))
    }

    pub fn seed(self) -> u64 {
        self.0
    }

    /// With one or two fields made up anew.
    pub fn varied(self, shape: &Shape, random: &mut Rng) -> Self {
        let can_vary = |&it: &FieldId| {
            shape.layout.fields[it].kind != Kind::Index
                && shape.domains[it].low < shape.domains[it].high
        };
        let fields = Vec::from_iter((0..shape.domains.len()).filter(can_vary));
        let chosen = (0..random.usize(1..=2)).filter_map(|_| random.choice(&fields));
        let bits = chosen.fold(0, |bits, &it| bits | bits_of(it));
        Self(self.0 ^ (random.u64(..) & bits))
    }

    pub fn in_full(self, shape: &Shape) -> Option<String> {
        Builder { blueprint: self, shrink: 1 }.build(shape)
    }

    pub fn miniature(self, shape: &Shape) -> Option<String> {
        Builder { blueprint: self, shrink: SHRINK }.build(shape)
    }
}

struct Builder {
    blueprint: Blueprint,
    shrink: i64,
}

impl Builder {
    fn build(mut self, shape: &Shape) -> Option<String> {
        let (random, mut allowance) = (&mut Rng::with_seed(0), MOST_ROUNDS);
        let mut draft = Draft::empty(shape, random);
        fill(&mut draft, &mut self, ROOT, &mut allowance)?;
        draft.repair().then(|| shape.written(&draft.data))?
    }

    /// The most that a size is to be, in each round. A graph may be denser than its limits make it,
    /// or have only about a tree's edges.
    fn ceilings(&self, draft: &mut Draft, field: FieldId, rounds: usize) -> Vec<i64> {
        let (shape, random) = (draft.shape, &mut *draft.random);
        let full = shape.domains[field].high;
        let most = (full / self.shrink).max(full.min(LEAST_SHRUNK));
        let mut fields = 0..shape.domains.len();
        if fields.any(|it| shape.vertices_for(it) == Some(field)) {
            let complete = most.saturating_mul(2).max(0).isqrt();
            return vec![one_of(random, [most, most, most / 2, most / 4, complete]); rounds];
        }
        let lacking = one_of(random, [None, None, None, None, Some(1), Some(2)]);
        match lacking.zip(draft.vertices_in_sight(field)) {
            Some((lacking, vertices)) => {
                let scope = shape.layout.scope(field);
                let sizes = draft.data.aligned(&shape.layout, Term::Field(vertices), scope);
                sizes.iter().map(|it| it - lacking).collect()
            }
            None => vec![most; rounds],
        }
    }
}

impl Chooser for Builder {
    fn choose(&mut self, draft: &mut Draft, field: FieldId, mut limits: Vec<Limits>) -> Option<()> {
        let own = (self.blueprint.0 & bits_of(field)) >> bits_of(field).trailing_zeros();
        *draft.random = Rng::with_seed(own + ((field as u64) << BITS_PER_FIELD));
        if draft.shape.layout.is_size(field) || draft.shape.counts_vertices(field) {
            let ceilings = self.ceilings(draft, field, limits.len());
            for ((low, high), ceiling) in limits.iter_mut().zip(ceilings) {
                *high = ceiling.min(*high).max(*low);
            }
        }
        let mood = one_of(draft.random, [Pick::Uniform, Pick::Uniform, Pick::Highest]);
        Plan { reach: None, mood, strays: 3, demand: None }.choose(draft, field, limits)
    }
}
