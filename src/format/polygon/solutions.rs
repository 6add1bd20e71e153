//! The jury's solutions, and what their tags demand.

use std::collections::BTreeSet;

use roxmltree::Node;

use super::TESTSET;
use super::cases::Listed;
use super::manifest::Manifest;
use super::sources::program;
use super::xml::{attribute, below};
use crate::format::solutions::VerdictFolder as Tag;
use crate::model::Verdict::{Mle, Rte, Tle, Wa};
use crate::model::{Code, Expectation, Level, Problem, Solution, TimeBound, Verdict};

const NOT_RUN: &str = "do-not-run";
const PARTS: [&str; 3] = ["source", "binary", "extra-tags"];
const TAGS: [Tag; 11] = [
    Tag::new("main", &[]),
    Tag::new("accepted", &[]),
    Tag::new("rejected", &Verdict::FAILURES),
    Tag::new("wrong-answer", &[Wa]),
    Tag::new("presentation-error", &[Wa]),
    Tag::new("time-limit-exceeded", &[Tle]),
    Tag { name: "time-limit-exceeded-or-accepted", required: &[], tolerated: &[Tle] },
    Tag::new("time-limit-exceeded-or-memory-limit-exceeded", &[Tle, Mle]),
    Tag::new("memory-limit-exceeded", &[Mle]),
    Tag::new("runtime-error", &[Rte]),
    Tag::new("failed", &[Rte]),
];

pub fn load(manifest: &mut Manifest, top: Node, listed: &[Listed], problem: &mut Problem) {
    let mut main = None;
    for node in below(top, "assets/solutions/solution") {
        let Some(whole) = expectation(manifest, node) else { continue };
        main = main.or((whole.source == "main").then_some(node));
        let Some(program) = program(manifest, node, Level::Warning) else { continue };
        if whole.source == "main" && problem.reference.replace(program.clone()).is_some() {
            manifest.fault(node, "two solutions are tagged `main`; tag one `accepted`");
        }
        for unread in
            node.children().filter(|it| it.is_element() && !PARTS.contains(&it.tag_name().name()))
        {
            let message = "this is not read, so the solution is held to its tag alone";
            manifest.report(Level::Warning, Code::Unsupported, unread, message);
        }
        let extras = below(node, "extra-tags/extra-tag").into_iter();
        let mut expectations: Vec<_> = extras
            .filter_map(|extra| extra_expectation(manifest, extra, listed, problem))
            .collect();
        if expectations.is_empty() {
            expectations.push(Expectation { first_failure_decides: true, ..whole });
        } else {
            // An extra tag says what its own tests may get, in place of the solution's tag.
            let names = problem.tests.iter().map(|test| &test.name);
            let rest = names.filter(|name| !expectations.iter().any(|it| it.covers(name)));
            let tests = Some(rest.cloned().collect());
            let bounds_time = TimeBound::None;
            expectations.push(Expectation {
                tests,
                required: Vec::new(),
                bounds_time,
                ..whole.clone()
            });
            expectations.push(Expectation { permitted: Vec::new(), ..whole });
        }
        problem.solutions.push(Solution { program, expectations });
    }
    if let Some(main) = main.filter(|_| problem.reference.is_none()) {
        replace_main(manifest, main, problem);
    }
}

/// For a main solution that was left out, without which some tests have no answer.
fn replace_main(manifest: &mut Manifest, main: Node, problem: &mut Problem) {
    let lacks_answers = problem.has_answers() && problem.tests.iter().any(|it| !it.answer.exists());
    let stand_in = problem.solutions.iter().find(|it| it.must_pass());
    if let Some(Solution { program, .. }) = stand_in.filter(|_| lacks_answers) {
        let message = format!("this can't be built, so {} makes the missing answers", program.name);
        manifest.report(Level::Warning, Code::StandInSolver, main, message);
        problem.reference = Some(program.clone());
    }
}

/// `None` where nothing is to be run.
fn expectation(manifest: &mut Manifest, node: Node) -> Option<Expectation> {
    let name = manifest.required_attribute(node, "tag").filter(|it| *it != NOT_RUN)?;
    let Some(tag) = TAGS.iter().find(|tag| tag.name.eq_ignore_ascii_case(name)) else {
        let message = format!("the tag `{name}` is unknown, so this is left out; correct it");
        manifest.report(Level::Warning, Code::Unsupported, node, message);
        return None;
    };
    let mut expectation = tag.expectation();
    if !tag.tolerated.is_empty() {
        expectation.bounds_time = TimeBound::None;
    }
    Some(expectation)
}

fn extra_expectation(
    manifest: &mut Manifest,
    node: Node,
    listed: &[Listed],
    problem: &Problem,
) -> Option<Expectation> {
    if attribute(node, "testset").is_some_and(|it| it != TESTSET) {
        return None;
    }
    let group = attribute(node, "group");
    let covered =
        problem.tests.iter().zip(listed).filter(|it| group.is_none() || it.1.group == group);
    let tests: BTreeSet<_> = covered.map(|(test, _)| test.name.clone()).collect();
    if tests.is_empty() {
        let message = "this tag names a group that has no tests, so it is not checked";
        manifest.report(Level::Warning, Code::BadConfig, node, message);
        return None;
    }
    let mut expectation = match attribute(node, "tag") {
        Some(NOT_RUN) => Expectation::default(),
        _ => expectation(manifest, node)?,
    };
    expectation.source.extend(group.map(|group| format!(" in group {group}")));
    Some(Expectation { tests: Some(tests), ..expectation })
}
