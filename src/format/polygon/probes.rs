//! The package's tests of its own validators and checker.

use std::path::PathBuf;
use std::sync::Arc;

use roxmltree::Node;

use super::jury::validator_args;
use super::manifest::Manifest;
use super::paths::Pattern;
use super::xml::{attribute, below, child};
use crate::model::{Code, Content, Level, Probe, ProbeKind, Problem, Test, TestSetup};

const PATTERNS: [&str; 3] = ["input-path-pattern", "output-path-pattern", "answer-path-pattern"];

pub fn load(manifest: &mut Manifest, top: Node, validators: &[Node], problem: &mut Problem) {
    for &validator in validators {
        for (node, paths) in present(manifest, validator, &PATTERNS[..1]) {
            let expects = match attribute(node, "verdict") {
                Some("valid") => ProbeKind::ValidInput,
                Some("invalid") => ProbeKind::InvalidInput,
                _ => {
                    pass_over(manifest, node);
                    continue;
                }
            };
            let args = validator_args(attribute(node, "testset"), attribute(node, "group"));
            let setup =
                TestSetup { validator_args: vec![args; validators.len()], ..TestSetup::default() };
            let test = Test { setup: Arc::new(setup), ..test(manifest, &paths[0]) };
            problem.probes.push(Probe { test, expects });
        }
    }
    let Some(checker) = child(top, "assets/checker") else { return };
    for (node, paths) in present(manifest, checker, &PATTERNS) {
        let output = Content::File(paths[1].clone());
        let expects = match attribute(node, "verdict") {
            Some("ok") => ProbeKind::ValidOutput(output),
            Some("wrong-answer" | "presentation-error") => ProbeKind::InvalidOutput(output),
            _ => {
                pass_over(manifest, node);
                continue;
            }
        };
        let test = Test { answer: paths[2].clone(), ..test(manifest, &paths[0]) };
        problem.probes.push(Probe { test, expects });
    }
}

fn test(manifest: &Manifest, input: &std::path::Path) -> Test {
    Test { name: manifest.package.relative(input), input: input.to_owned(), ..Test::default() }
}

fn pass_over(manifest: &mut Manifest, node: Node) {
    let verdict = attribute(node, "verdict").unwrap_or_default();
    let message = format!("a test that expects `{verdict}` is not run");
    manifest.report(Level::Note, Code::Unsupported, node, message);
}

/// The tests of `owner` whose files are all there, each with a path for each pattern.
fn present<'a>(
    manifest: &mut Manifest,
    owner: Node<'a, 'a>,
    patterns: &[&str],
) -> Vec<(Node<'a, 'a>, Vec<PathBuf>)> {
    let nodes = below(owner, "testset/tests/test");
    let Some(testset) = child(owner, "testset").filter(|_| !nodes.is_empty()) else {
        return Vec::new();
    };
    let patterns: Option<Vec<_>> =
        patterns.iter().map(|name| Pattern::read(manifest, testset, name)).collect();
    let Some(patterns) = patterns else { return Vec::new() };
    let mut found = Vec::new();
    for (&node, number) in nodes.iter().zip(1..) {
        let paths = patterns.iter().map(|it| it.locate(manifest, number).filter(|it| it.exists()));
        found.extend(paths.collect::<Option<Vec<_>>>().map(|paths| (node, paths)));
    }
    if found.len() < nodes.len() {
        let (lacking, role) = (nodes.len() - found.len(), owner.tag_name().name());
        let message = format!(
            "the package lacks the files of {lacking} of the {role}'s tests, so those are not run"
        );
        manifest.report(Level::Note, Code::MissingProbe, testset, message);
    }
    found
}
