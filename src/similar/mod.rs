//! Finds the hand-ins that may be copies of each other. It runs nothing.
//!
//! `traits` turns a program into small things that another may have too, `index` weighs each by
//! how few hold it, `score` adds up what a pair shares, and `evidence` shows it.

mod cautions;
mod clusters;
mod evidence;
mod exercises;
mod index;
mod passages;
mod score;
mod search;
mod shapes;
mod traits;
mod work;

use std::collections::{BTreeSet, HashMap, HashSet};

pub use cautions::cautions;
pub use exercises::{divided, exercises, separated};
pub use work::{Work, read_sources};

use self::evidence::Side;
use self::index::Index;
use self::score::Scale;
use self::search::{Field, Scored};
use self::traits::{TraitId, Traits, output_id};
use self::work::skeleton;
use crate::model::{Compared, ComparedWork, Document, Pair};

use crate::threads::map_on_threads;

/// From here on a pair is worth a look.
pub const THRESHOLD: f64 = 0.4;

/// A task whose median hand-in has fewer statements of its own is too short to tell.
const FEWEST_STATEMENTS: usize = 20;
/// The least for two whose text is the same, unless it is tiny or many have it.
const SAME_TEXT: f32 = 0.6;
/// Of one problem.
const PAIRS_WITH_MATCHES: usize = 100;
const BINS: usize = 20;

pub struct Class<'a> {
    pub problem: &'a str,
    pub works: &'a [Work],
    /// Each with its own name, which `owner` ends in after a `/`.
    pub prior: &'a [Work],
    pub starter: &'a [Vec<Document>],
    pub min_similarity: f64,
    /// Only the pairs with such a work are wanted.
    pub is_wanted: &'a dyn Fn(&Work) -> bool,
    pub threads: usize,
}

/// What is the same for every work of a class.
struct Reader {
    /// Functions that most define, so the task asks for them even if nothing calls them.
    asked_for: HashSet<String>,
    starter: HashSet<TraitId>,
}

struct Profile {
    traits: Vec<TraitId>,
    /// Less the starter code's.
    statements: usize,
    language: usize,
}

impl Reader {
    fn new(class: &Class) -> Self {
        const SAMPLED: usize = 100;
        let sample = Vec::from_iter(class.works.iter().step_by(class.works.len() / SAMPLED + 1));
        let mut definers: HashMap<String, usize> = HashMap::new();
        for work in &sample {
            let names = HashSet::<&str>::from_iter(skeleton(&work.sources).functions());
            names.into_iter().for_each(|it| *definers.entry(it.to_owned()).or_default() += 1);
        }
        // Two who share a template are not most.
        let is_most = |definers: usize| definers * 2 > sample.len() && definers > 2;
        let mut reader = Self {
            asked_for: definers.into_iter().filter(|it| is_most(it.1)).map(|it| it.0).collect(),
            starter: HashSet::new(),
        };
        for given in class.starter.iter().map(|it| skeleton(it)) {
            reader.asked_for.extend(given.functions().map(str::to_owned));
            reader.starter.extend(Traits::of(&given, &vec![true; given.statements.len()]).ids);
        }
        reader
    }

    fn traits<'a>(&self, work: &'a Work) -> Traits<'a> {
        let skeleton = skeleton(&work.sources);
        let live = skeleton.live(&|name| self.asked_for.contains(name));
        let counted = live
            .into_iter()
            .zip(skeleton.stream_code())
            .map(|(is_live, is_stream)| is_live && !is_stream);
        Traits::of(&skeleton, &Vec::from_iter(counted))
    }

    fn profile(&self, work: &Work) -> Profile {
        let mut traits = self.traits(work).ids;
        traits.extend(work.wrong_outputs.iter().map(|it| output_id(&it.name, &it.text)));
        traits.sort_unstable();
        traits.dedup();
        traits.retain(|it| !self.starter.contains(it));
        traits.shrink_to_fit();
        Profile {
            language: work.language(),
            statements: traits
                .iter()
                .filter(|it| it.kind() == traits::Kind::Shape as usize)
                .count(),
            traits,
        }
    }
}

fn distribution(field: &Field, scale: &Scale, scored: &[Scored], lowest: f32) -> Vec<u64> {
    let bin = |similarity: f32| ((similarity * BINS as f32) as usize).min(BINS - 1);
    let mut counts = [0.0; BINS];
    scored.iter().for_each(|it| counts[bin(it.similarity)] += 1.0);
    if field.is_searched(lowest) {
        let sampled = field
            .sample(&Vec::from_iter(0..field.all))
            .into_iter()
            .map(|(a, b)| scale.similarity(a, b));
        let lower = Vec::from_iter(sampled.filter(|it| *it < lowest));
        lower.iter().for_each(|it| {
            counts[bin(*it)] += (field.pairs() - scored.len()) as f64 / lower.len() as f64
        });
    }
    counts.map(|it: f64| it.round() as u64).to_vec()
}

/// The pairs come with the likeliest first.
pub fn compare(class: &Class) -> (Compared, Vec<Pair>) {
    let (works, current) =
        (Vec::from_iter(class.works.iter().chain(class.prior)), class.works.len());
    let reader = Reader::new(class);
    let profiles = map_on_threads(class.threads, works.len(), |at| reader.profile(works[at]));
    let (sizes, languages): (Vec<_>, Vec<_>) =
        profiles.iter().map(|it| (it.statements, it.language)).unzip();
    let median = score::median(sizes[..current].to_vec()).unwrap_or(0);
    let index = Index::new(profiles.into_iter().map(|it| it.traits).collect(), languages);

    let names = Vec::from_iter(works.iter().map(|it| it.own_name()));
    let may_pair = |a: usize, b: usize| match b < current {
        true => works[a].team.is_none() || works[a].team != works[b].team,
        false => names[a] != names[b],
    };
    let field = Field { current, all: works.len(), may_pair: &may_pair, threads: class.threads };
    let scale = Scale::new(&index, &field, &sizes);
    let (lowest, likely) =
        (class.min_similarity as f32, class.min_similarity.max(THRESHOLD) as f32);
    let texts = Vec::from_iter(works.iter().map(|it| it.fingerprint()));
    let mut holders: HashMap<u64, usize> = HashMap::new();
    texts.iter().for_each(|it| *holders.entry(*it).or_default() += 1);
    let similarity = |a: usize, b: usize| {
        let is_rare_twin = texts[a] == texts[b]
            && sizes[a] >= FEWEST_STATEMENTS / 2
            && holders[&texts[a]] <= 2 + works.len() / 20;
        scale.similarity(a, b).max(if is_rare_twin && index.shares_anything_rare(a, b) {
            SAME_TEXT
        } else {
            0.0
        })
    };
    let mut scored = field.scored(&index, &similarity, lowest);
    let distribution = distribution(&field, &scale, &scored, lowest);
    scored.retain(|it| {
        it.similarity >= lowest
            && ((class.is_wanted)(works[it.works.0]) || (class.is_wanted)(works[it.works.1]))
    });

    let matches = map_on_threads(class.threads, scored.len().min(PAIRS_WITH_MATCHES), |at| {
        let (a, b) = (works[scored[at].works.0], works[scored[at].works.1]);
        evidence::matches(
            &Side { work: a, traits: &reader.traits(a) },
            &Side { work: b, traits: &reader.traits(b) },
            &index,
        )
    });
    let shown =
        BTreeSet::from_iter(scored[..matches.len()].iter().flat_map(|it| [it.works.0, it.works.1]));
    let shown = shown.into_iter().map(|it| works[it].clone());
    let clusters = clusters::clusters(
        works.len(),
        scored.iter().filter(|it| it.similarity >= likely).map(|it| it.works),
    );
    let compared = Compared {
        problem: class.problem.to_owned(),
        hand_ins: current,
        prior: class.prior.len(),
        min_similarity: class.min_similarity,
        distribution,
        estimated: field.is_searched(lowest),
        too_short: median < FEWEST_STATEMENTS,
        clusters: clusters
            .iter()
            .map(|it| it.iter().map(|it| works[*it].owner.clone()).collect())
            .collect(),
        works: shown
            .map(|Work { owner, team, sources, .. }| ComparedWork { owner, team, sources })
            .collect(),
    };
    let mut matches = matches.into_iter();
    let pairs = scored.iter().map(|&Scored { works: (a, b), similarity }| Pair {
        problem: class.problem.to_owned(),
        a: works[a].owner.clone(),
        b: works[b].owner.clone(),
        similarity: (f64::from(similarity) * 1e6).round() / 1e6,
        prior: b >= current,
        matches: matches.next(),
    });
    (compared, pairs.collect())
}
