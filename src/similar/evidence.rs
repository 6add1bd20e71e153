//! What a pair shares, in places and words that a person can check.

use std::collections::{HashMap, HashSet};

use super::index::Index;
use super::passages::{Passage, passages};
use super::traits::{Kind, Place, Step, Traits, order_id, output_id};
use super::work::Work;
use crate::model::{Lines, Match, MatchKind};
use crate::text::excerpt;
use crate::units::count;

const MOST_PASSAGES: usize = 30;
/// Of each other kind.
const MOST_CLUES: usize = 6;
/// What is less rare is not shown.
const LEAST_RARITY: f32 = 0.25;
const LONGEST_QUOTE: usize = 60;

pub struct Side<'a> {
    pub work: &'a Work,
    pub traits: &'a Traits<'a>,
}

impl Side<'_> {
    fn lines(&self, place: Place) -> Option<Lines> {
        Some(Lines {
            file: self.work.sources[place.file].name.clone(),
            first: place.lines.0,
            last: place.lines.1,
        })
    }

    fn extent(&self, steps: &[Step]) -> Option<Lines> {
        let file = steps[0].place.file;
        let lines = steps.iter().filter(|it| it.place.file == file).map(|it| it.place.lines);
        self.lines(Place { file, lines: lines.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))? })
    }
}

fn who_else(others: usize, bound: &str) -> String {
    match others {
        0 => "no other hand-in has this".to_owned(),
        1 => format!("{bound}1 other hand-in has this"),
        _ => format!("{bound}{others} other hand-ins have this"),
    }
}

/// With its weight.
fn of_passage(passage: &Passage, a: &Side, b: &Side, index: &Index) -> Option<(f32, Match)> {
    let (left, right) = (&a.traits.steps, &b.traits.steps);
    let links = passage.0.iter().flat_map(|run| left[run.a..][..run.length].windows(2));
    let links = Vec::from_iter(links.filter_map(|it| index.others(order_id(&it[0], &it[1]))));
    let &(others, _) = links.iter().filter(|it| it.1 >= LEAST_RARITY).min_by_key(|it| it.0)?;
    let is_verbatim = passage.steps().all(|(i, j)| left[i].wording == right[j].wording);
    let reason = format!(
        "{} are the same{}{}; {}",
        count(passage.steps().count(), "statement"),
        if is_verbatim { "" } else { " but for names or texts" },
        if passage.0.len() > 1 { ", with others between them" } else { "" },
        who_else(others, "at most "),
    );
    let [in_a, in_b] = passage.extent();
    let found = Match {
        kind: MatchKind::Passage,
        reason,
        a: a.extent(&left[in_a]),
        b: b.extent(&right[in_b]),
    };
    Some((links.iter().map(|it| it.1).sum(), found))
}

fn of_clues(
    kind: Kind,
    shown_as: MatchKind,
    noun: &str,
    [a, b]: [&Side; 2],
    index: &Index,
) -> Vec<(f32, Match)> {
    let theirs: HashMap<_, _> = b
        .traits
        .clues
        .iter()
        .rev()
        .filter(|it| it.kind == kind)
        .map(|it| (it.id, it.place))
        .collect();
    // Anyone may choose `i` or `10`.
    let own =
        a.traits.clues.iter().filter(|it| it.kind == kind && it.text.chars().nth(2).is_some());
    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    for clue in own {
        let (Some(place), Some((others, rarity))) = (theirs.get(&clue.id), index.others(clue.id))
        else {
            continue;
        };
        if rarity >= LEAST_RARITY
            && seen.insert(clue.text.get(..LONGEST_QUOTE).unwrap_or(clue.text))
        {
            let reason = format!(
                "{noun} `{}`; {}",
                excerpt(clue.text.as_bytes(), LONGEST_QUOTE),
                who_else(others, "")
            );
            let weight = rarity * (clue.text.len().min(LONGEST_QUOTE) as f32).ln();
            found.push((
                weight,
                Match { kind: shown_as, reason, a: a.lines(clue.place), b: b.lines(*place) },
            ));
        }
    }
    found
}

fn of_outputs(a: &Work, b: &Work, index: &Index) -> Vec<(f32, Match)> {
    let theirs: HashSet<_> =
        b.wrong_outputs.iter().map(|it| output_id(&it.name, &it.text)).collect();
    let shared = a.wrong_outputs.iter().filter_map(|output| {
        let (others, rarity) =
            index.others(*theirs.get(&output_id(&output.name, &output.text))?)?;
        let quote = excerpt(output.text.trim_end().as_bytes(), LONGEST_QUOTE);
        let reason = format!(
            "the same wrong output on test {}, `{quote}`; {}",
            output.name,
            who_else(others, "")
        );
        (rarity >= LEAST_RARITY)
            .then_some((rarity, Match { kind: MatchKind::Output, reason, a: None, b: None }))
    });
    shared.collect()
}

pub fn matches(a: &Side, b: &Side, index: &Index) -> Vec<Match> {
    let passages = passages(&a.traits.steps, &b.traits.steps);
    let kinds = [
        (passages.iter().filter_map(|it| of_passage(it, a, b, index)).collect(), MOST_PASSAGES),
        (
            of_clues(Kind::Comment, MatchKind::Comment, "a phrase of the comment", [a, b], index),
            MOST_CLUES,
        ),
        (of_clues(Kind::Name, MatchKind::Name, "the name", [a, b], index), MOST_CLUES),
        (of_clues(Kind::Constant, MatchKind::Constant, "the constant", [a, b], index), MOST_CLUES),
        (of_outputs(a.work, b.work, index), MOST_CLUES),
    ];
    let weightiest = |(mut found, most): (Vec<(f32, Match)>, usize)| {
        found.sort_by(|x, y| y.0.total_cmp(&x.0));
        found.into_iter().take(most).map(|it| it.1)
    };
    kinds.into_iter().flat_map(weightiest).collect()
}
