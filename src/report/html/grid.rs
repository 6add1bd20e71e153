//! Each of a problem's programs on each of its tests.

use super::listing::Index;
use super::{line, timing};
use crate::model::{ProblemSummary, SubmissionResult, TestResult, Verdict};
use crate::report::summary;

/// A larger grid would make the page slow to open.
const MOST_CELLS: usize = 20_000;

pub struct Grid {
    pub rows: Vec<Row>,
    /// Each group's name, and how many tests it has.
    pub groups: Vec<(String, usize)>,
    /// How many tests are left out at the end.
    pub cut: usize,
}

pub struct Row {
    pub name: String,
    pub place: usize,
    pub is_unexpected: bool,
    pub share: String,
    pub cells: Vec<Square>,
}

pub struct Square {
    pub verdict: Verdict,
    pub letter: char,
    pub is_near: bool,
    pub test: String,
    pub measures: String,
}

impl Grid {
    pub fn of(
        problem: &ProblemSummary,
        results: &[&SubmissionResult],
        index: &Index,
    ) -> Option<Self> {
        let tests = &results.iter().max_by_key(|it| it.tests.len())?.tests;
        let shown = tests.len().min(MOST_CELLS / results.len());
        let square = |test: &TestResult| Square {
            verdict: test.verdict,
            letter: match test.verdict {
                Verdict::Ac => '·',
                Verdict::Skip => '-',
                failure => failure.code().chars().next().unwrap_or('?'),
            },
            is_near: timing::is_near(test, problem),
            test: line(&test.name),
            measures: timing::share(test, problem)
                .map(|it| {
                    format!(", {}, {}", summary::time(test.cpu_ms), timing::percent_of_limit(it))
                })
                .unwrap_or_default(),
        };
        let row = |result: &&SubmissionResult| Row {
            name: line(result.submission.strip_prefix("solutions/").unwrap_or(&result.submission)),
            place: index.place(result),
            is_unexpected: result.as_expected == Some(false),
            share: timing::share_of_limit(result, problem).map(timing::percent).unwrap_or_default(),
            cells: result.tests.iter().take(shown).map(square).collect(),
        };
        let group = |it: &TestResult| line(it.name.rsplit_once('/').map_or("", |it| it.0));
        let groups = tests[..shown]
            .chunk_by(|a, b| group(a) == group(b))
            .map(|it| (group(&it[0]), it.len()));
        (shown > 0).then(|| Self {
            rows: results.iter().map(row).collect(),
            groups: groups.collect(),
            cut: tests.len() - shown,
        })
    }
}
