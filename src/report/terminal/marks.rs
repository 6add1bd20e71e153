//! A mark per test, or per run of tests where there are too many.

use anstyle::Style;

use crate::model::{TestResult, Verdict};
use crate::report::evidence::verdict_style;
use crate::report::line::{CYAN, Line, PLAIN};

pub struct Marks {
    pub line: Line,
    /// The most tests that one mark stands for.
    pub tests_each: usize,
}

/// The marks in at most `room` columns, with a space between groups.
pub fn marks(tests: &[TestResult], room: usize) -> Marks {
    let mut groups: Vec<_> = tests.chunk_by(|a, b| group(a) == group(b)).collect();
    let width = |groups: &[&[TestResult]], each: usize| {
        groups.iter().map(|it| it.len().div_ceil(each) + 1).sum::<usize>().saturating_sub(1)
    };
    if width(&groups, 1) > room && groups.len() > room / 4 {
        groups = vec![tests];
    }
    let least = tests.len().div_ceil(room.max(1)).max(1);
    let tests_each = (least..tests.len()).find(|&each| width(&groups, each) <= room);
    let tests_each = tests_each.unwrap_or(tests.len().max(1));

    let mut line = Line::default();
    for group in groups {
        line.extend(group.chunks(tests_each).filter_map(most_telling).map(mark));
        line.push(PLAIN, " ");
    }
    Marks { line: line.trimmed_end(), tests_each }
}

fn group(test: &TestResult) -> &str {
    test.name.rsplit_once('/').map_or("", |(group, _)| group)
}

fn is_partial(test: &TestResult) -> bool {
    test.share.is_some_and(|share| 0.0 < share && share < 1.0)
}

/// A run of tests shows as passed only if each of them passed.
fn most_telling(tests: &[TestResult]) -> Option<&TestResult> {
    tests.iter().min_by_key(|test| match test.verdict {
        Verdict::Je => 0,
        _ if is_partial(test) => 2,
        Verdict::Skip => 3,
        Verdict::Ac => 4,
        _ => 1,
    })
}

fn mark(test: &TestResult) -> (Style, char) {
    let style = verdict_style(test.verdict);
    match test.verdict {
        _ if is_partial(test) => (CYAN.bold(), 'P'),
        Verdict::Ac => (style.bold(), '·'),
        Verdict::Skip => (style, '-'),
        failure => (style.bold(), failure.code().chars().next().unwrap_or('?')),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::report::fixtures::result;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn marks_fit_and_hide_no_failure(
            before in "[. ]{0,300}",
            after in "[-. ]{0,300}",
            room in 1..80_usize,
        ) {
            let line = marks(&result("a.py", &format!("{before}T{after}")).tests, room).line;
            prop_assert!(line.width() <= room);
            prop_assert_eq!(line.to_string().matches('T').count(), 1);
        }
    }
}
