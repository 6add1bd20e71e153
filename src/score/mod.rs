//! From the results of tests to those of groups and of the whole submission.

mod decider;
mod expectation;
#[cfg(test)]
mod properties;
mod subtasks;
mod tally;

pub use decider::Decider;
pub use expectation::{Shortfall, shortfalls};
pub use subtasks::subtasks;
pub use tally::{Outcome, Tally, tally};

use std::collections::HashSet;

use crate::model::{Problem, TestResult, Verdict};

/// The test that gives its verdict to all of these: a `JE`, else the first failure, else the
/// first that was not run.
pub fn deciding<'a>(
    tests: impl IntoIterator<Item = &'a TestResult> + Clone,
) -> Option<&'a TestResult> {
    let first =
        |wanted: fn(Verdict) -> bool| tests.clone().into_iter().find(|test| wanted(test.verdict));
    first(|it| it == Verdict::Je)
        .or_else(|| first(Verdict::is_failure))
        .or_else(|| first(|it| it != Verdict::Ac))
}

/// A group, then each group around it, up to the root.
fn outward(problem: &Problem, group: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(group), |&inner| problem.groups[inner].parent)
}

/// The groups that must be passed for `group` to score: those that it or a group around it
/// requires, and those that they require in turn.
pub fn prerequisites(problem: &Problem, group: usize) -> Vec<usize> {
    let (mut found, mut seen) = (vec![group], HashSet::new());
    let mut next = 0;
    while let Some(&current) = found.get(next) {
        for &required in outward(problem, current).flat_map(|it| &problem.groups[it].requires) {
            if seen.insert(required) {
                found.push(required);
            }
        }
        next += 1;
    }
    found.split_off(1)
}
