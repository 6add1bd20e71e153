//! Holding a jury's solution to what it is declared to earn.

use std::ops::{Bound, RangeBounds};

use super::Tally;
use crate::model::{Expectation, ExpectedScore, TestResult, Verdict};

/// Declared scores are rounded, as people write them.
const SLACK: f64 = 1e-6;

#[derive(Debug, PartialEq)]
pub enum Shortfall {
    Unmet(String),
    /// The verdict that counts is as declared, but a later test's is not.
    Untidy(String),
}

fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
}

fn describe(range: (Bound<f64>, Bound<f64>)) -> String {
    let low = match range {
        (Bound::Included(low), Bound::Included(high)) if low == high => return low.to_string(),
        (Bound::Included(low), _) => Some(format!("at least {low}")),
        (Bound::Excluded(low), _) => Some(format!("more than {low}")),
        (Bound::Unbounded, _) => None,
    };
    let high = match range.1 {
        Bound::Included(high) => Some(format!("at most {high}")),
        Bound::Excluded(high) => Some(format!("less than {high}")),
        Bound::Unbounded => None,
    };
    low.into_iter().chain(high).collect::<Vec<_>>().join(" and ")
}

fn missed_score(expected: &ExpectedScore, tally: &Tally, source: &str) -> Option<String> {
    let score = tally.groups.iter().find(|group| group.name == expected.group)?.score?;
    let widen = |bound: Bound<f64>, by: f64| match bound {
        Bound::Included(value) => Bound::Included(value + by),
        Bound::Excluded(value) => Bound::Excluded(value - by),
        Bound::Unbounded => Bound::Unbounded,
    };
    let fits = (widen(expected.range.0, -SLACK), widen(expected.range.1, SLACK)).contains(&score);
    let place =
        if expected.group.is_empty() { String::new() } else { format!(" in {}", expected.group) };
    (!fits).then(|| {
        format!("scores {score}{place}, but `{source}` needs {}", describe(expected.range))
    })
}

/// `complete` says that no test of the problem was left out, or lacked a file.
pub fn shortfalls(
    expectation: &Expectation,
    tests: &[TestResult],
    tally: &Tally,
    complete: bool,
) -> Vec<Shortfall> {
    let Expectation { source, permitted, required, overall, .. } = expectation;
    let ran =
        || tests.iter().filter(|it| it.verdict != Verdict::Skip && expectation.covers(&it.name));
    let mut found = Vec::new();
    if let Some(test) =
        ran().find(|test| !permitted.is_empty() && !permitted.contains(&test.verdict))
    {
        let (verdict, name, permitted) = (test.verdict, &test.name, either(permitted));
        let message = format!("gets {verdict} on {name}, but `{source}` permits only {permitted}");
        let came_later =
            ran().find(|it| it.verdict.is_failure()).is_some_and(|first| first.name != *name);
        found.push(match expectation.first_failure_decides && came_later {
            true => Shortfall::Untidy(message),
            false => Shortfall::Unmet(message),
        });
    }
    if !complete {
        return found;
    }
    let mut unmet = Vec::new();
    if found.is_empty()
        && !required.is_empty()
        && !ran().any(|test| required.contains(&test.verdict))
    {
        let required = either(required);
        unmet.push(format!(
            "`{source}` needs {required} on some test, but none gives it; add a stronger test"
        ));
    }
    let is_explained = !unmet.is_empty() || matches!(found[..], [Shortfall::Unmet(_)]);
    if !is_explained && !overall.is_empty() && !overall.contains(&tally.overall) {
        let (got, needed) = (tally.overall, either(overall));
        unmet.push(format!("is judged {got} as a whole, but `{source}` needs {needed}"));
    }
    unmet.extend(expectation.score.as_ref().and_then(|score| missed_score(score, tally, source)));
    if let Some(words) = expectation
        .message
        .as_ref()
        .filter(|words| !ran().any(|it| it.message.contains(words.trim())))
    {
        unmet.push(format!("`{source}` needs the checker to say \"{words}\", but it never does"));
    }
    found.extend(unmet.into_iter().map(Shortfall::Unmet));
    found
}
