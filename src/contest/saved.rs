//! The results that `judge grade` saved, as a contest.

use std::collections::HashMap;

use super::Request;
use crate::dates::Role;
use crate::marks::{Cell, Gradebook, on_scale};
use crate::model::{
    Code, Competitor, Contest, ContestRun, Finding, Result, Results, Ruling, Stop,
    SubmissionResult, TaskKind, Verdict,
};
use crate::score::subtasks;
use crate::units::count;

const NOT_JUDGED: &str = "with no result in this file; grade with --attempts all";
const SET_BY_HAND: &str =
    "changed by hand or for lateness; the standings go by what the tests gave";

/// With what the subtasks leave over under no name.
fn scores(result: &SubmissionResult) -> Vec<(String, f64)> {
    let parts = subtasks(result).into_iter().filter_map(|it| Some((it.name.clone(), it.score?)));
    let mut parts = Vec::from_iter(parts);
    let rest = result.score.unwrap_or(0.0) - parts.iter().map(|it| it.1).sum::<f64>();
    // Where the subtasks are not added up, the score is all that can be compared.
    if rest < -0.01 {
        return Vec::from_iter(result.score.map(|it| (String::new(), it)));
    }
    parts.extend((rest > 0.01 || parts.is_empty()).then(|| (String::new(), rest)));
    parts
}

pub fn of_results(
    results: &Results,
    request: &Request,
    findings: &mut Vec<Finding>,
) -> Result<Contest> {
    let is_cut_short = results.shard.is_some()
        || results
            .findings
            .iter()
            .any(|it| [Code::Interrupted, Code::MissingShard].contains(&it.code));
    if results.task != TaskKind::Grade || is_cut_short {
        return Err(request.fault(None, "this is not the grades of a whole class; save them with `judge grade --attempts all --json`, and merge any shards with `judge report`"));
    }
    let start = request.start.map(|it| request.clock.read(it, Role::Event)).transpose();
    let start = start.map_err(|why| Stop::usage(format!("in --start, {why}")))?;
    let book = Gradebook::of(results);
    let (mut runs, mut untimed, mut remarks) =
        (Vec::new(), Vec::new(), HashMap::<&str, usize>::new());
    for (contestant, row) in book.rows.iter().enumerate() {
        *remarks.entry(SET_BY_HAND).or_default() += usize::from(row.set_total.is_some());
        for (problem, (column, cell)) in book.columns.iter().zip(&row.cells).enumerate() {
            let mut attempts =
                Vec::from_iter(cell.others.iter().chain([cell]).filter_map(|it: &Cell| it.result));
            attempts.sort_by_key(|it| it.attempt);
            let all =
                cell.result.and_then(|it| it.attempts).unwrap_or(usize::from(cell.is_unjudged));
            *remarks.entry(NOT_JUDGED).or_default() += all.saturating_sub(attempts.len());
            if cell.is_set_by_hand() && !request.needs_times {
                let ruling =
                    if cell.mark >= column.most { Ruling::Accepted } else { Ruling::Rejected };
                runs.push(ContestRun {
                    contestant,
                    problem,
                    millis: None,
                    ruling,
                    scores: Vec::from_iter(cell.mark.map(|it| (String::new(), it))),
                });
                continue;
            }
            *remarks.entry(SET_BY_HAND).or_default() += usize::from(cell.mark != cell.earned);
            for result in attempts {
                let ruling = match result.verdict {
                    Verdict::Ac => Ruling::Accepted,
                    Verdict::Ce => Ruling::Excused,
                    Verdict::Je | Verdict::Skip => Ruling::JudgeError,
                    _ => Ruling::Rejected,
                };
                untimed.extend(
                    result.time.is_none().then_some((&row.contestant.name, &result.submission)),
                );
                let millis = result.time.zip(start).map(|(time, start)| time.millis_since(start));
                runs.push(ContestRun {
                    contestant,
                    problem,
                    millis,
                    ruling,
                    scores: scores(&on_scale(result, column.problem)),
                });
            }
        }
    }
    if request.needs_times && !untimed.is_empty() {
        let why = |(name, file)| {
            format!(
                "it is not known when `{name}` handed in `{file}`; grade with --times, or rank with --rules ioi"
            )
        };
        return Err(Stop(
            untimed.into_iter().take(20).flat_map(|it| request.fault(None, why(it)).0).collect(),
        ));
    }
    if request.needs_times && start.is_none() {
        return Err(Stop::usage(
            "ICPC rules count minutes from the start; add --start '2025-03-07 10:00'",
        ));
    }
    for (words, noun) in [(NOT_JUDGED, "attempt"), (SET_BY_HAND, "mark")] {
        let number = remarks.get(words).copied().filter(|it| *it > 0);
        findings.extend(number.map(|it| {
            Finding::warning(Code::UncountedRuns, format!("left out: {} {words}", count(it, noun)))
                .at(request.path)
        }));
    }
    Ok(Contest {
        problems: results.problems.iter().map(|it| it.name.clone()).collect(),
        contestants: results
            .contestants
            .iter()
            .map(|it| Competitor { name: it.name.clone(), id: None })
            .collect(),
        runs,
        ..Contest::default()
    })
}
