//! Holding a jury's solution to what it is declared to earn.

use crate::model::{Expectation, TestResult, Verdict};

fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
}

/// Why the results don't fit. `complete` says that they cover every test of the problem.
pub fn unmet(expectation: &Expectation, tests: &[TestResult], complete: bool) -> Option<String> {
    let Expectation { source, permitted, required } = expectation;
    let ran = || tests.iter().filter(|test| test.verdict != Verdict::Skip);
    if let Some(test) = ran().find(|test| !permitted.contains(&test.verdict)) {
        let (verdict, name, permitted) = (test.verdict, &test.name, either(permitted));
        return Some(format!("gets {verdict} on {name}, but `{source}` permits only {permitted}"));
    }
    let shown = required.is_empty() || ran().any(|test| required.contains(&test.verdict));
    (complete && !shown && ran().count() == tests.len()).then(|| {
        let required = either(required);
        format!("`{source}` needs {required} on some test, but none gives it; add a stronger test")
    })
}
