//! A problem and a submission as reports know them.

use super::prepared::{Prepared, Role};
use crate::model::{
    CompareMode, Comparison, Kind, LineBreaks, Problem, ProblemSummary, Protocol, Scorer,
    SubmissionResult, Test, TestResult, Verdict,
};
use crate::score::{Outcome, Tally, deciding, tally};
use crate::units::KIB;

fn describe(comparison: &Comparison) -> String {
    let mode = match comparison.mode {
        CompareMode::Tokens if comparison.space_sensitive => "tokens and spaces",
        CompareMode::Tokens if comparison.line_breaks != LineBreaks::Free => "tokens by line",
        other => other.name(),
    };
    let tolerance = comparison.absolute_tolerance.or(comparison.relative_tolerance);
    let tolerance = tolerance.map(|it| format!(" ±{it:e}")).unwrap_or_default();
    format!("{mode}{tolerance}{}", if comparison.ignore_case { ", any case" } else { "" })
}

pub fn summary(problem: &Problem) -> ProblemSummary {
    let mut comparisons = problem.tests.iter().map(|test| problem.comparison(test));
    let first = comparisons.next().unwrap_or_else(|| problem.comparison(&Test::default()));
    let mut comparison = match problem.kind.checker().map(|checker| checker.protocol) {
        _ if problem.kind.suite().is_some_and(|it| !it.steps.is_empty()) => "commands".to_owned(),
        _ if problem.kind.suite().is_some() => "unit tests".to_owned(),
        _ if problem.kind.peer().is_some() => "interactive".to_owned(),

        Some(Protocol::Kattis) => "checker (Kattis)".to_owned(),
        Some(Protocol::Cms) => "checker (CMS)".to_owned(),
        Some(_) => "checker".to_owned(),
        None if comparisons.all(|other| other == first) => describe(&first),
        None => "tokens, by group".to_owned(),
    };
    comparison.extend((problem.kind.most_passes() > 1).then_some(", multi-pass"));
    comparison.extend(matches!(problem.kind, Kind::TwoSteps { .. }).then_some(", two steps"));
    comparison.extend(problem.kind.is_output_only().then_some(", output only"));
    comparison.extend(problem.assignment.memcheck.then_some(", memcheck"));
    ProblemSummary {
        name: problem.name.clone(),
        title: problem.title.clone(),
        path: problem.selector().to_string_lossy().into_owned(),
        format: problem.format.to_owned(),
        tests: problem.tests.len(),
        time_limit_ms: problem.limits.time.known().map(|time| time.as_millis() as u64),
        memory_limit_kib: problem.limits.memory.div_ceil(KIB),
        output_limit_kib: problem.limits.output.div_ceil(KIB),
        comparison,
        ..ProblemSummary::default()
    }
}

pub fn submission_result(
    prepared: &Prepared,
    name: &str,
    tests: Vec<TestResult>,
) -> (SubmissionResult, Tally) {
    let problem = prepared.problem;
    let tally = tally(problem, &tests, |args, members| {
        let graded = prepared.needed(Role::Grader).and_then(|it| match problem.groups[0].scorer {
            Scorer::Grader { protocol: Protocol::Testlib, .. } => {
                let verdict = deciding(&tests).map_or(Verdict::Ac, |it| it.verdict);
                Ok(Outcome { verdict, score: prepared.session.judge.score(problem, it, &tests)? })
            }
            _ => prepared.session.judge.grade(problem, it, args, members),
        });
        graded.map_err(|error| error.in_full())
    });
    let whole = &tally.groups[0];
    let groups = problem.groups.iter().zip(&tally.groups).skip(1).filter(|(it, _)| !it.is_empty());
    let decider = deciding(&tests);
    let message = decider.filter(|it| it.verdict == Verdict::Je || tally.fault.is_none());
    let message = message.map(|test| format!("{}: {}", test.name, test.message));
    let result = SubmissionResult {
        score: whole.score,
        max_score: whole.max_score,
        message: message.or(tally.fault.clone()).unwrap_or_default(),
        reproduce: decider.and_then(|test| test.reproduce.clone()),
        groups: groups.map(|(_, result)| result.clone()).collect(),
        tests,
        ..SubmissionResult::new(&problem.name, name, whole.verdict)
    };
    (result, tally)
}
