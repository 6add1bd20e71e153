//! From the results of tests to those of groups and of the whole submission.

mod expectation;

pub use expectation::unmet;

use crate::model::{Group, GroupResult, Problem, Scoring, TestResult, Verdict};

pub const FULL_SCORE: f64 = 100.0;

/// Knows which tests can no longer change a submission's result.
///
/// Results may arrive in any order. A test is needless only because of an earlier one, so what
/// is needless on partial knowledge is needless on full knowledge too.
#[derive(Debug, Default)]
pub struct Decider {
    decided_at: Option<usize>,
}

impl Decider {
    pub fn record(&mut self, problem: &Problem, test: usize, result: &TestResult) {
        let decides = match problem.groups[0].scoring {
            _ if result.verdict == Verdict::Je => true,
            Scoring::All => result.verdict.is_failure(),
            Scoring::Min => result.share == Some(0.0),
            Scoring::Sum => false,
        };
        if decides && self.needs(test) {
            self.decided_at = Some(test);
        }
    }

    pub fn needs(&self, test: usize) -> bool {
        self.decided_at.is_none_or(|decided| test <= decided)
    }
}

/// The test that gives its verdict to all of these: a `JE`, else the first failure.
pub fn deciding(tests: &[TestResult]) -> Option<&TestResult> {
    let first = |wanted: fn(Verdict) -> bool| tests.iter().find(|test| wanted(test.verdict));
    first(|it| it == Verdict::Je)
        .or_else(|| first(Verdict::is_failure))
        .or_else(|| first(|it| it != Verdict::Ac))
}

pub fn group_result(group: &Group, tests: &[TestResult]) -> GroupResult {
    let tests = &tests[group.tests.clone()];
    let verdict = deciding(tests).map_or(Verdict::Ac, |test| test.verdict);
    let shares = tests.iter().map(|test| test.share.unwrap_or(0.0));
    let score = match group.scoring {
        Scoring::All if verdict == Verdict::Ac => FULL_SCORE,
        Scoring::All => 0.0,
        Scoring::Sum => FULL_SCORE * shares.sum::<f64>() / tests.len().max(1) as f64,
        Scoring::Min => FULL_SCORE * shares.fold(1.0, f64::min),
    };
    let score = (verdict != Verdict::Je).then_some(score);
    GroupResult { name: group.name.clone(), verdict, score, max_score: FULL_SCORE }
}
