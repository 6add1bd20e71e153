//! Ranking a contest under ICPC or IOI rules.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::model::{Code, Contest, ContestRun, Effort, Finding, Rank, Rules, Ruling, Scoreboard};
use crate::text::natural_order;
use crate::units::count;

const USUAL_PENALTY: u64 = 20;
const MINUTE: i64 = 60_000;

/// Each outranks what the contest's file says.
#[derive(Debug, Clone, Copy)]
pub struct Terms {
    pub rules: Option<Rules>,
    pub penalty_minutes: Option<u64>,
    pub duration_ms: Option<i64>,
}

/// Sums of decimals that should tie must not differ in their last bits.
fn tidy(score: f64) -> f64 {
    if score.abs() < 1e9 { (score * 1e6).round() / 1e6 + 0.0 } else { score }
}

/// The runs that can change the result: under ICPC rules, none after the first accepted one.
fn telling<'a>(runs: &'a [&'a ContestRun], rules: Rules) -> &'a [&'a ContestRun] {
    let solve = runs.iter().position(|it| it.ruling == Ruling::Accepted);
    &runs[..solve.filter(|_| rules == Rules::Icpc).map_or(runs.len(), |at| at + 1)]
}

fn effort(problem: &str, runs: &[&ContestRun], rules: Rules, first_solve: Option<i64>) -> Effort {
    let those = |rulings: &[Ruling]| runs.iter().filter(|it| rulings.contains(&it.ruling)).count();
    let solve = runs.iter().find(|it| it.ruling == Ruling::Accepted);
    let millis = solve.and_then(|it| it.millis);
    let mut best = BTreeMap::new();
    for (subtask, score) in runs.iter().flat_map(|it| &it.scores) {
        best.entry(subtask).and_modify(|it: &mut f64| *it = it.max(*score)).or_insert(*score);
    }
    let excused = if rules == Rules::Ioi { those(&[Ruling::Excused]) } else { 0 };
    Effort {
        problem: problem.to_owned(),
        solved: solve.is_some(),
        tries: those(&[Ruling::Accepted, Ruling::Rejected]) + excused,
        pending: those(&[Ruling::Pending, Ruling::JudgeError]),
        minute: millis.map(|it| (it / MINUTE) as u64),
        first: millis.is_some() && millis == first_solve,
        score: match rules {
            Rules::Icpc => f64::from(u8::from(solve.is_some())),
            Rules::Ioi => tidy(best.values().sum()),
        },
    }
}

fn order(a: &Rank, b: &Rank, rules: Rules) -> Ordering {
    let last_solve = |it: &Rank| it.problems.iter().filter_map(|it| it.minute).max();
    let by_time = || (a.penalty, last_solve(a)).cmp(&(b.penalty, last_solve(b)));
    b.score
        .total_cmp(&a.score)
        .then_with(|| if rules == Rules::Icpc { by_time() } else { Ordering::Equal })
}

pub fn rank(contest: &Contest, terms: Terms) -> (Scoreboard, Vec<Rank>, Vec<Finding>) {
    let rules = terms.rules.or(contest.rules).unwrap_or(Rules::Icpc);
    let penalty_minutes =
        terms.penalty_minutes.or(contest.penalty_minutes).unwrap_or(USUAL_PENALTY);
    let end = terms.duration_ms.or(contest.duration_ms).unwrap_or(i64::MAX);
    let mut runs = Vec::from_iter(
        contest.runs.iter().filter(|it| it.millis.is_none_or(|it| (0..end).contains(&it))),
    );
    runs.sort_by_key(|it| it.millis);
    let mut findings = Vec::new();
    if let outside @ 1.. = contest.runs.len() - runs.len() {
        let early = contest.runs.iter().filter(|it| it.millis.is_some_and(|it| it < 0)).count();
        let message = format!(
            "left out: {}, {early} before the start and {} after the end",
            count(outside, "run"),
            outside - early
        );
        findings.push(Finding::warning(Code::UncountedRuns, message));
    }
    let (mut cells, mut first_solves) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    for run in runs {
        cells.entry((run.contestant, run.problem)).or_default().push(run);
        if run.ruling == Ruling::Accepted {
            first_solves.entry(run.problem).or_insert(run.millis);
        }
    }
    let (mut ranks, mut pending) = (Vec::new(), 0);
    for (index, who) in contest.contestants.iter().enumerate() {
        let mut problems = Vec::new();
        for (at, problem) in contest.problems.iter().enumerate() {
            let runs = telling(cells.get(&(index, at)).map_or(&[], Vec::as_slice), rules);
            pending += runs.iter().filter(|it| it.ruling == Ruling::Pending).count();
            if runs.iter().any(|it| it.ruling == Ruling::JudgeError) {
                let message = format!(
                    "a run of `{}` could not be judged, so their rank is not final; judge it again",
                    who.name
                );
                findings.push(Finding::error(Code::PendingRuns, message).of(problem));
            }
            problems.push(effort(problem, runs, rules, first_solves.get(&at).copied().flatten()));
        }
        let cost = |it: &Effort| Some(it.minute? + (it.tries as u64 - 1) * penalty_minutes);
        ranks.push(Rank {
            rank: 0,
            contestant: who.name.clone(),
            id: who.id.clone(),
            solved: problems.iter().filter(|it| it.solved).count(),
            penalty: problems.iter().filter(|_| rules == Rules::Icpc).filter_map(cost).sum(),
            score: tidy(problems.iter().map(|it| it.score).sum()),
            problems,
        });
    }
    let message =
        format!("the standings are not final: {} without a verdict", count(pending, "run"));
    findings.extend((pending > 0).then(|| Finding::warning(Code::PendingRuns, message)));
    ranks.sort_by(|a, b| {
        order(a, b, rules)
            .then_with(|| natural_order(&a.contestant.to_lowercase(), &b.contestant.to_lowercase()))
    });
    for at in 0..ranks.len() {
        let is_tied = at > 0 && order(&ranks[at - 1], &ranks[at], rules).is_eq();
        ranks[at].rank = if is_tied { ranks[at - 1].rank } else { at + 1 };
    }
    let scoreboard = Scoreboard {
        title: contest.title.clone(),
        rules,
        penalty_minutes,
        problems: contest.problems.clone(),
    };
    (scoreboard, ranks, findings)
}
