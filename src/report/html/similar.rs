//! The part of the report on copies: each problem's scores and clusters, and a view of each pair.

use std::collections::HashMap;

use super::highlight::Source;
use super::line;
use crate::model::{Compared, ComparedWork, Lines, Match, MatchKind, Pair, Results};
use crate::report::similar::{pairs_of, score, shared, size};
use crate::units::{MIB, count};

/// Of the sources in all views together. The first view is shown whatever its size.
const MOST_SHOWN_BYTES: usize = 6 * MIB as usize;
const MOST_ROWS: usize = 1000;
/// Of a match's excerpt, since the whole source follows.
const MOST_QUOTED_LINES: usize = 60;
const MOST_QUOTED_PIECES: usize = 100;

#[derive(Default)]
pub struct Similar {
    pub problems: Vec<Overview>,
    pub views: Vec<View>,
}

pub struct Overview {
    pub problem: String,
    pub size: String,
    pub lowest: String,
    pub too_short: bool,
    pub estimated: bool,
    pub bars: Vec<Bar>,
    pub clusters: Vec<Vec<String>>,
    pub rows: Vec<Row>,
    /// How many pairs have no row.
    pub unlisted: usize,
    pub lacks_views: bool,
}

pub struct Bar {
    pub label: String,
    pub pairs: u64,
    pub percent: u8,
    pub is_listed: bool,
}

pub struct Row {
    pub score: String,
    pub names: [String; 2],
    pub prior: bool,
    pub shared: String,
    /// Its view's number.
    pub view: Option<usize>,
}

pub struct View {
    pub problem: String,
    pub score: String,
    pub names: [String; 2],
    /// How the score stands among the others.
    pub standing: String,
    pub too_short: bool,
    pub matches: Vec<Shown>,
    pub sides: [Vec<File>; 2],
}

pub struct Shown {
    pub reason: String,
    pub excerpts: Vec<Excerpt>,
}

pub struct Excerpt {
    pub place: String,
    pub lines: Vec<SourceLine>,
    pub is_cut: bool,
}

pub struct File {
    pub name: String,
    pub lines: Vec<SourceLine>,
}

#[derive(Clone)]
pub struct SourceLine {
    pub number: usize,
    pub pieces: Vec<(&'static str, String)>,
    pub is_matched: bool,
    /// The numbers of the matches that start on it.
    pub starts: Vec<usize>,
}

/// Heights are logarithmic, since the few pairs at the top matter most.
fn bars(compared: &Compared) -> Vec<Bar> {
    let height = |pairs: u64| (pairs as f64).ln_1p();
    let (tallest, width) = (
        height(compared.distribution.iter().copied().max().unwrap_or(0).max(1)),
        1.0 / compared.distribution.len() as f64,
    );
    let bar = |(&pairs, at): (&u64, u32)| {
        let (from, to) = (f64::from(at) * width, f64::from(at + 1) * width);
        let label = format!("{} to {}: {}", score(from), score(to), count(pairs as usize, "pair"));
        Bar {
            label,
            pairs,
            percent: (height(pairs) / tallest * 100.0) as u8,
            is_listed: to > compared.min_similarity + 1e-9,
        }
    };
    compared.distribution.iter().zip(0..).map(bar).collect()
}

/// The sources with the matches marked, and each match's lines in them.
fn side<'m>(
    work: &ComparedWork,
    matches: &'m [Match],
    place: impl Fn(&'m Match) -> &'m Option<Lines>,
) -> (Vec<File>, Vec<Option<Excerpt>>) {
    let file = |document| {
        let source = Source::of(document);
        let numbered = source.lines().into_iter().zip(1..);
        let lines = numbered.map(|(pieces, number)| SourceLine {
            number,
            pieces,
            is_matched: false,
            starts: Vec::new(),
        });
        File { lines: lines.collect(), name: source.name }
    };
    let mut files = Vec::from_iter(work.sources.iter().map(file));
    let excerpt = |(found, number): (&'m Match, usize)| {
        let Lines { file, first, last } = place(found).as_ref()?;
        let file = &mut files[work.sources.iter().position(|it| it.name == *file)?];
        let lines = file.lines.get_mut((*first as usize).checked_sub(1)?..*last as usize)?;
        lines.first_mut()?.starts.push(number);
        lines.iter_mut().for_each(|it| it.is_matched |= found.kind == MatchKind::Passage);
        let quote = |it: &SourceLine| {
            let pieces = it.pieces.iter().take(MOST_QUOTED_PIECES).cloned().collect();
            SourceLine { number: it.number, pieces, is_matched: false, starts: Vec::new() }
        };
        Some(Excerpt {
            place: if first == last {
                format!("{}, line {first}", file.name)
            } else {
                format!("{}, lines {first} to {last}", file.name)
            },
            is_cut: lines.len() > MOST_QUOTED_LINES
                || lines.iter().any(|it| it.pieces.len() > MOST_QUOTED_PIECES),
            lines: lines.iter().take(MOST_QUOTED_LINES).map(quote).collect(),
        })
    };
    let excerpts = matches.iter().zip(1..).map(excerpt).collect();
    (files, excerpts)
}

fn view(pair: &Pair, matches: &[Match], works: [&ComparedWork; 2], compared: &Compared) -> View {
    let ((left, in_left), (right, in_right)) =
        (side(works[0], matches, |it| &it.a), side(works[1], matches, |it| &it.b));
    let shown = matches.iter().zip(in_left.into_iter().zip(in_right));
    let shown = shown.map(|(it, (a, b))| Shown {
        reason: line(&it.reason),
        excerpts: a.zip(b).map(|(a, b)| vec![a, b]).unwrap_or_default(),
    });
    let (bins, all) = (&compared.distribution, compared.distribution.iter().sum::<u64>());
    let bin = ((pair.similarity * bins.len() as f64) as usize).min(bins.len().saturating_sub(1));
    let standing = format!(
        "Among {}, {} of {} scored {} or more.",
        size(compared),
        bins[bin..].iter().sum::<u64>(),
        count(all as usize, "pair"),
        score(bin as f64 / bins.len() as f64),
    );
    View {
        problem: line(&pair.problem),
        score: score(pair.similarity),
        names: works.map(|it| {
            line(
                &it.team
                    .as_ref()
                    .map_or(it.owner.clone(), |team| format!("{} (team {team})", it.owner)),
            )
        }),
        standing,
        too_short: compared.too_short,
        matches: shown.collect(),
        sides: [left, right],
    }
}

impl Similar {
    pub fn of(results: &Results) -> Self {
        let (mut similar, mut room, mut numbers) =
            (Self::default(), MOST_SHOWN_BYTES, HashMap::new());
        // The likeliest of all problems take the room first.
        for pair in results.pairs.iter().flatten() {
            let (Some(matches), Some(compared)) =
                (&pair.matches, results.compared.iter().find(|it| it.problem == pair.problem))
            else {
                continue;
            };
            let [Some(a), Some(b)] =
                [&pair.a, &pair.b].map(|owner| compared.works.iter().find(|it| it.owner == *owner))
            else {
                continue;
            };
            let bytes = a.sources.iter().chain(&b.sources).map(|it| it.text.len()).sum();
            if bytes <= room || similar.views.is_empty() {
                room = room.saturating_sub(bytes);
                similar.views.push(view(pair, matches, [a, b], compared));
                numbers.insert(std::ptr::from_ref(pair), similar.views.len());
            }
        }
        let row = |pair: &Pair| Row {
            score: score(pair.similarity),
            names: [line(&pair.a), line(&pair.b)],
            prior: pair.prior,
            shared: shared(pair),
            view: numbers.get(&std::ptr::from_ref(pair)).copied(),
        };
        for compared in &results.compared {
            let rows = Vec::from_iter(pairs_of(results, compared).take(MOST_ROWS).map(row));
            similar.problems.push(Overview {
                problem: line(&compared.problem),
                size: size(compared),
                lowest: score(compared.min_similarity),
                too_short: compared.too_short,
                estimated: compared.estimated,
                bars: bars(compared),
                clusters: compared
                    .clusters
                    .iter()
                    .map(|it| it.iter().map(|it| line(it)).collect())
                    .collect(),
                unlisted: pairs_of(results, compared).count() - rows.len(),
                lacks_views: rows.iter().any(|it| it.view.is_none()),
                rows,
            });
        }
        similar
    }
}
