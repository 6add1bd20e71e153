//! Tests that only cost time.

use std::collections::{BTreeSet, HashMap};

use super::Subject;
use crate::judge::Result;
use crate::model::{Code, Finding};
use crate::store::Blob;
use crate::units::count;

pub fn tests(subject: &Subject) -> Result<()> {
    let mut first_with = HashMap::new();
    for case in &subject.cases {
        let test = case.test;
        // Subtasks share tests on purpose.
        // An answer file may hold the jury's secret, and so make another test of the same input.
        let answer = case.answer.as_ref().map(Blob::digest).transpose()?;
        let first = *first_with.entry((test.group, case.input.digest()?, answer)).or_insert(test);
        if first.name != test.name && first.setup == test.setup {
            let message = format!("this is the same input as {}; remove one", first.name);
            subject.say(
                subject.problem.place(Finding::warning(Code::DuplicateTest, message), &test.input),
            );
        }
    }
    idle_tests(subject);
    Ok(())
}

/// Picks the test that rejects the most solutions, then the most of the rest, and so on.
fn idle_tests(subject: &Subject) {
    let tests = &subject.problem.tests;
    let rejected_by = |test: usize| -> BTreeSet<usize> {
        let rejects = |&it: &usize| subject.results[it].tests[test].verdict.is_failure();
        (0..subject.results.len()).filter(rejects).collect()
    };
    let mut idle: Vec<(usize, BTreeSet<usize>)> =
        (0..tests.len()).map(|it| (it, rejected_by(it))).collect();
    let (mut needed, mut rejected) = (Vec::new(), 0);
    while let Some(best) = (0..idle.len()).rev().max_by_key(|&it| idle[it].1.len())
        && !idle[best].1.is_empty()
    {
        let (test, solutions) = idle.remove(best);
        idle.iter_mut().for_each(|(_, others)| others.retain(|it| !solutions.contains(it)));
        rejected += solutions.len();
        needed.push(tests[test].name.as_str());
    }
    let idle: Vec<&str> =
        idle.iter().map(|it| &tests[it.0]).filter(|it| !it.sample).map(|it| &*it.name).collect();
    if needed.is_empty() {
        let has_wrong = subject.problem.solutions.iter().any(|it| !it.must_pass());
        let remedy = if has_wrong { "" } else { "; add wrong ones" };
        subject
            .skip(format!("no solution fails a test, so nothing shows which tests matter{remedy}"));
    } else if !idle.is_empty() {
        let (solutions, others) =
            (count(rejected, "wrong solution"), count(idle.len(), "other test"));
        let message = format!(
            "{solutions} can be rejected by {} alone, so no solution shows the use of {others}",
            needed.join(", ")
        );
        let lines: Vec<String> = idle.chunks(3).map(|names| names.join(", ")).collect();
        subject.say(Finding::note(Code::IdleTests, message).with_detail(lines.join("\n")));
    }
}
