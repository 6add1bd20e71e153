//! A failure that most of a class has in common, whose cause may be on the teacher's side.

use std::collections::BTreeMap;

use super::teams::one_for_each_team;
use crate::model::{Code, Finding, Results, SubmissionResult, Verdict};
use crate::score::deciding;

/// Fewer than this fail alike by chance.
const FEWEST: usize = 3;
const LONGEST_CAUSE: usize = 200;

pub fn shared_failures(results: &Results) -> Vec<Finding> {
    let mut by_problem: BTreeMap<&str, Vec<&SubmissionResult>> = BTreeMap::new();
    for result in one_for_each_team(results) {
        if ![Verdict::Je, Verdict::Skip].contains(&result.verdict) {
            by_problem.entry(&result.problem).or_default().push(result);
        }
    }
    let mut findings = Vec::new();
    for problem in &results.problems {
        let Some(all) = by_problem.get(&*problem.name) else { continue };
        let mut found = Vec::from_iter(most_share(all, "submissions"));
        if found.is_empty() {
            // A missing library or an old compiler fails only those who chose its language.
            let mut by_language: BTreeMap<&str, Vec<&SubmissionResult>> = BTreeMap::new();
            for result in all {
                let language = result.language.as_deref().unwrap_or("other");
                by_language.entry(language).or_default().push(result);
            }
            let each = by_language.iter();
            found.extend(each.filter_map(|it| most_share(it.1, &format!("{} submissions", it.0))));
        }
        findings.extend(found.into_iter().map(|it| it.of(&problem.name)));
    }
    findings
}

fn most_share(results: &[&SubmissionResult], noun: &str) -> Option<Finding> {
    let mut counts: BTreeMap<(String, &str), usize> = BTreeMap::new();
    for failure in results.iter().filter_map(|it| failure(it)) {
        *counts.entry(failure).or_default() += 1;
    }
    let ((cause, advice), count) =
        counts.into_iter().find(|it| it.1 >= FEWEST && it.1 * 2 > results.len())?;
    let cause: String = cause.chars().take(LONGEST_CAUSE).collect();
    let message = format!("{count} of {} {noun} fail alike ({cause}); {advice}", results.len());
    Some(Finding::warning(Code::SharedFailure, message))
}

/// What is the same for all who fail in this way, and what the teacher should check.
pub(super) fn failure(result: &SubmissionResult) -> Option<(String, &'static str)> {
    const SETUP: &str = "check that the libraries, files and flags that the course uses are here";
    if result.verdict == Verdict::Ce {
        return Some((format!("compile error: {}", complaint(&result.message)?), SETUP));
    }
    let test = deciding(&result.tests)
        .filter(|it| result.verdict != Verdict::Ac && it.verdict.is_failure())?;
    let (meaning, name) = (test.verdict.meaning(), &test.name);
    Some(match test.verdict {
        Verdict::Rte => {
            (format!("{meaning}: {}", complaint(&test.stderr).unwrap_or(&test.message)), SETUP)
        }
        Verdict::Tle | Verdict::Mle | Verdict::Ole => {
            (format!("{meaning} on {name}"), "check that test and the limit")
        }
        _ => (
            format!("{meaning} on {name}: {}", test.message),
            "check that test's answer, and how strictly output is compared",
        ),
    })
}

/// The line in which a compiler or a runtime says what is wrong, less the place in the source.
fn complaint(text: &str) -> Option<&str> {
    let names_fault = |text: &str| {
        let text = text.to_lowercase();
        ["error", "exception", "undefined reference"].iter().any(|it| text.contains(it))
    };
    // Indented lines quote the source.
    let is_said = |line: &&str| {
        !line.is_empty() && !line.starts_with(char::is_whitespace) && !line.starts_with("note: ")
    };
    let lines = || text.lines().filter(is_said);
    let mut line = lines().find(|it| names_fault(it)).or_else(|| lines().next_back())?;
    let is_place =
        |it: &str| !names_fault(it) && it.contains(|it: char| "./0123456789".contains(it));
    while let Some((_, rest)) = line.split_once(": ").filter(|it| is_place(it.0)) {
        line = rest;
    }
    Some(line.trim())
}

#[cfg(test)]
mod tests {
    use super::complaint;

    #[test]
    fn a_complaint_is_found_without_its_place() {
        for (text, expected) in [
            (
                "a.c:1:10: fatal error: x.h: No such file\n    1 | #include",
                "fatal error: x.h: No such file",
            ),
            (
                "a.c:(.text+0x1): undefined reference to `f'\ncollect2: error: ld",
                "undefined reference to `f'",
            ),
            ("Traceback:\n  File \"a.py\"\n    raise OSError\nOSError: no x", "OSError: no x"),
            ("./a.sh: 2: tool: not found\n", "tool: not found"),
            ("thread 'main' panicked at a.rs:1:2:\nno file\nnote: run with", "no file"),
        ] {
            assert_eq!(complaint(text), Some(expected));
        }
    }
}
