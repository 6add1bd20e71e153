//! Adding a submission's tests up, group by group.

use super::{deciding, outward, prerequisites};
use crate::model::{
    Acceptance, Group, GroupResult, Problem, Scorer, Scoring, Test, TestResult, Verdict,
};

const WORST_FIRST: [Verdict; 5] =
    [Verdict::Rte, Verdict::Mle, Verdict::Tle, Verdict::Ole, Verdict::Wa];

/// What a test or a group brings to the group around it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Outcome {
    pub verdict: Verdict,
    pub score: f64,
}

impl Outcome {
    pub fn of_test(test: &Test, result: &TestResult) -> Self {
        let score = match (result.points, result.share) {
            (Some(points), _) => points,
            (None, Some(share)) if share > 0.0 || result.verdict == Verdict::Ac => {
                share * test.worth.most.or(test.worth.accepted).unwrap_or(0.0)
            }
            (None, Some(_)) => test.worth.rejected,
            (None, None) => 0.0,
        };
        Self { verdict: result.verdict, score }
    }
}

#[derive(Debug)]
pub struct Tally {
    /// One for each of the problem's groups, the root first.
    pub groups: Vec<GroupResult>,
    /// The root's verdict by its own rule of acceptance.
    pub overall: Verdict,
    /// Why a group could not be scored, which is a `JE`.
    pub fault: Option<String>,
}

/// Shares of 100 don't add up to it exactly.
fn tidy(score: f64) -> f64 {
    if score.abs() < 1e6 { (score * 1e9).round() / 1e9 + 0.0 } else { score }
}

fn by_rule(rule: Scoring, group: &Group, members: &[Outcome], flawless: bool) -> Outcome {
    let verdicts = || members.iter().map(|member| member.verdict);
    let first_error = verdicts().find(|&it| it != Verdict::Ac).unwrap_or(Verdict::Ac);
    let verdict = match group.acceptance {
        _ if group.accepts_if_any_accepted && verdicts().any(|it| it == Verdict::Ac) => Verdict::Ac,
        Acceptance::Always => Verdict::Ac,
        Acceptance::FirstError => first_error,
        Acceptance::WorstError => WORST_FIRST
            .into_iter()
            .find(|&worst| verdicts().any(|it| it == worst))
            .unwrap_or(first_error),
    };
    let scores = members.iter().map(|member| member.score);
    let score = match rule {
        Scoring::All if flawless => group.max_score.bound().unwrap_or(0.0),
        Scoring::All => 0.0,
        Scoring::Sum => scores.sum(),
        Scoring::Mean => scores.sum::<f64>() / members.len().max(1) as f64,
        Scoring::Min => scores.reduce(f64::min).unwrap_or(0.0),
        Scoring::Max => scores.reduce(f64::max).unwrap_or(0.0),
    };
    Outcome { verdict, score }
}

/// Another group's test as a member of this one, where it has another worth.
fn shared(group: &Group, test: usize, result: &TestResult) -> (usize, Outcome, bool) {
    let among =
        if group.rule() == Some(Scoring::Sum) { group.tests.len() + group.shares.len() } else { 1 };
    let score = result.share.unwrap_or(0.0) * group.max_score.bound().unwrap_or(0.0) / among as f64;
    (
        test,
        Outcome { verdict: result.verdict, score },
        result.verdict == Verdict::Ac && result.share == Some(1.0),
    )
}

/// Whether the group's own score goes into the submission's.
fn is_subtask(problem: &Problem, index: usize) -> bool {
    let adds = |it: usize| {
        let group = &problem.groups[it];
        group.counts
            && group.parent.is_none_or(|parent| {
                !matches!(problem.groups[parent].rule(), Some(Scoring::All | Scoring::Min))
            })
    };
    index > 0
        && problem.groups[index].max_score.bound() != Some(0.0)
        && outward(problem, index).all(adds)
}

/// `ask_grader` scores the groups that a grader scores.
pub fn tally(
    problem: &Problem,
    tests: &[TestResult],
    ask_grader: impl Fn(&[String], &[Outcome]) -> Result<Outcome, String>,
) -> Tally {
    // Each group's members, with the test that each starts at, and whether it has full marks.
    let mut members: Vec<Vec<(usize, Outcome, bool)>> = vec![Vec::new(); problem.groups.len()];
    for (index, (test, result)) in problem.tests.iter().zip(tests).enumerate() {
        let flawless = result.verdict == Verdict::Ac && result.share == Some(1.0);
        members[test.group].push((index, Outcome::of_test(test, result), flawless));
    }
    let tests_of = |group: usize| problem.groups[group].all_tests().map(|it| &tests[it]);
    let passed = |group: usize| tests_of(group).all(|it| it.verdict == Verdict::Ac);
    let mut tally = Tally { groups: Vec::new(), overall: Verdict::Ac, fault: None };
    for (index, group) in problem.groups.iter().enumerate().rev() {
        let verdict = deciding(tests_of(index)).map_or(Verdict::Ac, |test| test.verdict);
        let mut own = std::mem::take(&mut members[index]);
        own.extend(group.shares.iter().map(|&it| shared(group, it, &tests[it])));
        own.sort_by_key(|member| member.0);
        let required = prerequisites(problem, index);
        let is_barred = !required.iter().copied().all(passed);
        let barred_by = required.iter().find(|&&it| tests_of(it).any(|it| it.verdict.is_failure()));
        let flawless = !is_barred && own.iter().all(|member| member.2);
        let mut own: Vec<Outcome> = own.into_iter().map(|member| member.1).collect();
        if let Some(last) =
            own.iter().position(|it| group.stops_at_rejection && it.verdict != Verdict::Ac)
        {
            own.truncate(last + 1);
        }
        let was_run = own.iter().any(|member| member.verdict != Verdict::Skip);
        let mut outcome = match &group.scorer {
            _ if is_barred || !was_run || verdict == Verdict::Je => Ok(Outcome {
                verdict: if verdict == Verdict::Ac { Verdict::Skip } else { verdict },
                score: 0.0,
            }),
            Scorer::Grader { args, .. } => {
                own.retain(|member| member.verdict != Verdict::Skip);
                ask_grader(args, &own)
            }
            Scorer::Rule(rule) => Ok(by_rule(*rule, group, &own, flawless)),
        };
        if let (Ok(Outcome { verdict: Verdict::Ac, score }), Some(range)) = (&outcome, &group.range)
            && !range.contains(&tidy(*score))
        {
            let (low, high) = (range.start(), range.end());
            outcome = Err(format!("the score {score} is outside its range, {low} to {high}"));
        }
        let is_faulty = outcome.is_err() || (index == 0 && tally.fault.is_some());
        let outcome = outcome.unwrap_or_else(|why| {
            let name = if index == 0 { "the total" } else { &group.name };
            tally.fault.get_or_insert(format!("{name}: {why}"));
            Outcome { verdict: Verdict::Skip, score: 0.0 }
        });
        let verdict = if is_faulty { Verdict::Je } else { verdict };
        tally.groups.push(GroupResult {
            name: group.name.clone(),
            verdict,
            score: (verdict != Verdict::Je).then(|| tidy(outcome.score)),
            max_score: group.max_score.bound().map(tidy),
            subtask: is_subtask(problem, index),
            barred_by: barred_by.map(|&it| problem.groups[it].name.clone()),
        });
        tally.overall = outcome.verdict;
        if let Some(parent) = group.parent.filter(|_| group.counts && !group.is_empty()) {
            members[parent].push((group.tests.start, outcome, flawless));
        }
    }
    tally.groups.reverse();
    tally
}
