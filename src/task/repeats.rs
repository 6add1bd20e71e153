//! One finding with a count, in place of many that say the same of different files.

use std::collections::HashMap;
use std::path::Path;

use crate::model::{Code, Finding, Level};

const FEWEST_FOLDED: usize = 4;
const MOST_NAMED: usize = 5;
/// Reports count these, show each beside its result, or must account for every file.
const LISTS: [Code; 7] = [
    Code::Drift,
    Code::Written,
    Code::Hole,
    Code::UnexpectedVerdict,
    Code::NotJudged,
    Code::NoOwner,
    Code::UnknownProblem,
];

#[derive(PartialEq, Eq, Hash)]
struct Gist {
    problem: Option<String>,
    level: Level,
    code: Code,
    message: String,
    detail: Option<String>,
}

/// `None` for a finding that must stand alone. A contestant's accounts for one of their files.
fn gist(finding: &Finding) -> Option<Gist> {
    let Finding { problem, level, code, message, detail, .. } = finding;
    let stands_alone = LISTS.contains(code)
        || finding.contestant.is_some()
        || finding.reproduce.is_some()
        || !finding.exhibits.is_empty()
        || !finding.other_paths.is_empty();
    let path = Path::new(finding.path.as_ref().filter(|_| !stands_alone)?);
    // A message may name the test's other file.
    let message = message.replace(&format!("{}.", path.with_extension("").display()), ".");
    Some(Gist {
        problem: problem.clone(),
        level: *level,
        code: *code,
        message,
        detail: detail.clone(),
    })
}

/// Each folded finding stands where its first did.
pub fn fold(findings: Vec<Finding>) -> Vec<Finding> {
    let mut alike: HashMap<Gist, Vec<usize>> = HashMap::new();
    for (index, finding) in findings.iter().enumerate() {
        gist(finding).into_iter().for_each(|gist| alike.entry(gist).or_default().push(index));
    }
    let mut findings: Vec<Option<Finding>> = findings.into_iter().map(Some).collect();
    for indices in alike.into_values().filter(|it| it.len() >= FEWEST_FOLDED) {
        let others =
            indices[1..].iter().filter_map(|&index| findings[index].take()?.path).collect();
        findings[indices[0]] = findings[indices[0]].take().map(|first| with_others(first, others));
    }
    findings.into_iter().flatten().collect()
}

fn with_others(first: Finding, other_paths: Vec<String>) -> Finding {
    let message = format!("{} (the first of {} alike)", first.message, other_paths.len() + 1);
    let mut named = other_paths[..other_paths.len().min(MOST_NAMED)].join(", ");
    if other_paths.len() > MOST_NAMED {
        named += ", … (--json names them all)";
    }
    let lines: Vec<String> =
        first.detail.iter().cloned().chain([format!("also {named}")]).collect();
    Finding { message, other_paths, detail: Some(lines.join("\n")), ..first }
}
