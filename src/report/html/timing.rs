//! How near a run came to the time limit.

use crate::model::{ProblemSummary, SubmissionResult, TestResult, Verdict};

/// On a machine twice as slow, or a little faster, these would get another verdict. A run is
/// stopped at 1.2 times the limit, so one that reached that may have been far from its end.
const NEAR: std::ops::Range<f64> = 0.5..1.15;

pub fn share(test: &TestResult, problem: &ProblemSummary) -> Option<f64> {
    Some(test.cpu_ms? / problem.time_limit_ms.filter(|it| *it > 0)? as f64)
}

/// Of its slowest test.
pub fn share_of_limit(result: &SubmissionResult, problem: &ProblemSummary) -> Option<f64> {
    result.tests.iter().filter_map(|it| share(it, problem)).reduce(f64::max)
}

pub fn percent(share: f64) -> String {
    if share < 0.01 { "<1%".to_owned() } else { format!("{:.0}%", (share * 100.0).floor()) }
}

pub fn percent_of_limit(share: f64) -> String {
    format!("{} of the limit", percent(share))
}

pub fn is_near(test: &TestResult, problem: &ProblemSummary) -> bool {
    share(test, problem).is_some_and(|share| {
        NEAR.contains(&share)
            && (test.verdict == Verdict::Ac || (test.verdict == Verdict::Tle && share >= 1.0))
    })
}

/// The slowest of its runs that are near the limit.
pub fn nearest<'a>(
    result: &'a SubmissionResult,
    problem: &ProblemSummary,
) -> Option<&'a TestResult> {
    let near = result.tests.iter().filter(|it| is_near(it, problem));
    near.reduce(|slowest, it| if it.cpu_ms > slowest.cpu_ms { it } else { slowest })
}
