//! Submissions that fail only for the words that they print around a right answer.

use super::teams::one_for_each_team;
use crate::model::{Code, CompareMode, Finding, Results, SubmissionResult, Verdict};

/// At most one finding for each problem.
pub fn prompts(results: &Results) -> Vec<Finding> {
    let judged = Vec::from_iter(one_for_each_team(results));
    let of_problem = |problem: &str| {
        let passing = |mode| {
            judged.iter().filter(|it| it.problem == problem && passes_under(it, mode)).count()
        };
        let counts =
            [CompareMode::Numbers, CompareMode::Contains].map(|mode| (passing(mode), mode));
        let (count, mode) = counts.into_iter().max_by_key(|it| it.0).filter(|it| it.0 > 0)?;
        let who = if count == 1 {
            "1 submission prints".to_owned()
        } else {
            format!("{count} submissions print")
        };
        let message = format!(
            "{who} the right answers among other words, such as prompts; to accept that, add --compare {}",
            mode.name()
        );
        Some(Finding::warning(Code::Prompts, message).of(problem))
    };
    results.problems.iter().filter_map(|it| of_problem(&it.name)).collect()
}

fn passes_under(result: &SubmissionResult, mode: CompareMode) -> bool {
    let mut failures = result.tests.iter().filter(|it| it.verdict.is_failure());
    result.verdict == Verdict::Wa
        && result.tests.iter().any(|it| !it.passes_under.is_empty())
        && failures.all(|it| it.passes_under.contains(&mode))
}
