//! A class's failures, grouped by what went wrong.

use std::collections::BTreeMap;

use super::shared::failure;
use super::teams::one_for_each_team;
use crate::model::{Results, SubmissionResult, TestResult, Verdict};
use crate::score::deciding;

/// The same wrong output or error, on the same test.
pub struct Cause<'a> {
    pub words: String,
    /// The first submission's result on that test. None for a compile error.
    pub test: Option<&'a TestResult>,
    /// At least two, and one for each team.
    pub results: Vec<&'a SubmissionResult>,
}

/// The commonest first. A submission is in one at most, by the first test that it fails.
pub fn causes(results: &Results) -> Vec<Cause<'_>> {
    let mut found: BTreeMap<_, Cause> = BTreeMap::new();
    for result in one_for_each_team(results).filter(|it| it.verdict != Verdict::Je) {
        let Some((words, _)) = failure(result) else { continue };
        let test = deciding(&result.tests).filter(|it| it.verdict.is_failure());
        let output = test.filter(|it| it.verdict == Verdict::Wa).and_then(|it| it.output.as_ref());
        let output = output.map(|it| Vec::from_iter(it.split_whitespace()));
        let key = (&result.problem, test.map(|it| &it.name), words.clone(), output);
        found.entry(key).or_insert(Cause { words, test, results: Vec::new() }).results.push(result);
    }
    let mut causes = Vec::from_iter(found.into_values().filter(|it| it.results.len() > 1));
    causes.sort_by_key(|it| std::cmp::Reverse(it.results.len()));
    causes
}
