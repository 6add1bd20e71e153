//! Which of a contestant's attempts counts.

use std::collections::{BTreeMap, HashMap};

use super::cell::{Cell, deadline, format_mark};
use super::late::Lateness;
use crate::model::{Attempts, Code, Finding, Results};

/// Says of each result whether it is late and whether it counts. Those that are not to be reported
/// are dropped, and each leaves a note.
pub fn settle(results: &mut Results, is_dry: bool) -> Vec<Finding> {
    let Results { problems, contestants, results, .. } = results;
    let contestants =
        HashMap::<_, _>::from_iter(contestants.iter().map(|it| (Some(it.name.clone()), it)));
    let mut notes = Vec::new();
    for problem in &*problems {
        let drops = problem.attempts == Attempts::Best && !is_dry;
        let mut by_owner: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (at, result) in results.iter().enumerate().filter(|it| it.1.problem == problem.name) {
            by_owner.entry(result.contestant.clone()).or_default().push(at);
        }
        for (name, places) in by_owner {
            let Some(contestant) = contestants.get(&name) else { continue };
            for &at in &places {
                if let Some((time, deadline)) = results[at].time.zip(deadline(contestant, problem))
                {
                    results[at].late = Lateness::of(time, deadline).is_some();
                }
            }
            let cell = |at: usize| Cell::of_attempt(Some(&results[at]), contestant, problem, None);
            let most = problem.points.or(places.iter().find_map(|&at| results[at].max_score));
            // One whose mark is not known counts if it could be the best, and then there is no mark.
            let merit = |at: usize| {
                let Cell { mark, earned, lateness, .. } = cell(at);
                let ceiling = most
                    .map(|it| it * (100.0 - lateness.map_or(0.0, Lateness::percent_lost)) / 100.0);
                (
                    mark.or(earned).or(ceiling).unwrap_or(f64::INFINITY),
                    mark.is_some(),
                    !results[at].late,
                    results[at].attempt,
                )
            };
            let best = places
                .iter()
                .copied()
                .reduce(|best, at| if merit(at) > merit(best) { at } else { best });
            let others = Vec::from_iter(places.iter().copied().filter(|&at| Some(at) != best));
            for &at in others.iter().filter(|_| drops) {
                let (result, cell) = (&results[at], cell(at));
                let mark = cell.mark.map_or("no mark".to_owned(), |_| format_mark(cell.mark));
                let late = if result.late { ", late" } else { "" };
                let message = format!(
                    "this attempt at `{}` gives {mark} ({}{late}), and another counts in its place",
                    problem.name, result.verdict
                );
                notes.push(
                    Finding::note(Code::EarlierAttempt, message)
                        .at(&result.submission)
                        .by(&contestant.name),
                );
            }
            others.into_iter().for_each(|at| results[at].superseded = true);
        }
        results.retain(|it| !(it.superseded && it.problem == problem.name && drops));
    }
    notes
}
