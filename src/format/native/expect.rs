//! What solutions must earn beyond their folder's verdict: `[[expect]]`, and a partial score.

use std::collections::BTreeSet;
use std::ops::Bound;

use globset::GlobMatcher;

use super::jury::PARTIAL;
use super::subtasks;
use crate::format::config::{ExpectEntry, Placed};
use crate::format::package::Package;
use crate::model::{Code, Expectation, ExpectedScore, Level, Problem, TimeBound, Verdict};
use crate::text::{excerpt, nearest, suggest};

pub fn apply(package: &mut Package, problem: &mut Problem, entries: &[ExpectEntry]) {
    let full = problem.groups[0].max_score.bound().map_or(Bound::Unbounded, Bound::Excluded);
    let all = problem.solutions.iter_mut().flat_map(|solution| &mut solution.expectations);
    for expectation in all.filter(|it| it.source == PARTIAL) {
        let range = (Bound::Excluded(0.0), full);
        expectation.score = Some(ExpectedScore { group: String::new(), range });
    }
    for entry in entries {
        let names = problem.solutions.iter().map(|it| it.program.name.as_str());
        let names: Vec<_> = names.map(|it| it.split_once('/').map_or(it, |it| it.1)).collect();
        let chosen = matching(package, &entry.solutions, &names, "solution");
        let Some(expectation) = expectation(package, problem, entry) else { continue };
        for index in chosen {
            problem.solutions[index].expectations.push(expectation.clone());
        }
    }
}

/// The indices of the names that a pattern fits, or fits a folder of. Each must fit some.
fn matching(
    package: &mut Package,
    patterns: &[Placed<GlobMatcher>],
    names: &[&str],
    what: &str,
) -> BTreeSet<usize> {
    let mut found = BTreeSet::new();
    for (pattern, place) in patterns {
        let fits = |name: &str| {
            let folders = name.match_indices('/').map(|(end, _)| &name[..end]);
            folders.chain([name]).any(|it| pattern.is_match(it))
        };
        let fitting: Vec<_> = (0..names.len()).filter(|&index| fits(names[index])).collect();
        if fitting.is_empty() {
            let typed = excerpt(pattern.glob().glob().as_bytes(), 60);
            let meant = names.iter().copied().find(|name| name.ends_with(&typed));
            let meant = meant.or_else(|| nearest(&typed, names.iter().copied()));
            let help = suggest(meant, format!("write its path below {what}s/"));
            let message = format!("no {what} matches `{typed}`; {help}");
            package.report_at(Level::Error, Code::BadConfig, place, &message);
        }
        found.extend(fitting);
    }
    found
}

fn expectation(
    package: &mut Package,
    problem: &Problem,
    entry: &ExpectEntry,
) -> Option<Expectation> {
    let names: Vec<_> = problem.tests.iter().map(|test| test.name.as_str()).collect();
    let (group, covered) = match &entry.group {
        Some(name) => {
            let group = &problem.groups[subtasks::find(package, &problem.groups, name)?];
            (group.name.clone(), group.tests.clone().collect())
        }
        None => (String::new(), matching(package, &entry.tests, &names, "test")),
    };
    let line = entry.solutions.first()?.1.diagnostic("").line?;
    Some(Expectation {
        source: format!("[[expect]] at line {line}"),
        tests: (!covered.is_empty())
            .then(|| covered.into_iter().map(|index| names[index].to_owned()).collect()),
        permitted: entry.permitted.clone(),
        required: entry.required.clone(),
        score: entry.score.as_ref().map(|it| ExpectedScore {
            group,
            range: (Bound::Included(*it.start()), Bound::Included(*it.end())),
        }),
        message: entry.message.clone(),
        bounds_time: match (&entry.permitted[..], &entry.required[..]) {
            ([Verdict::Ac], _) => TimeBound::Lower,
            (_, [Verdict::Tle]) => TimeBound::Upper,
            _ => TimeBound::None,
        },
        ..Expectation::default()
    })
}
