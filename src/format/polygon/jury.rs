//! The checker, the interactor and the validators.

use std::path::Path;

use roxmltree::Node;

use super::manifest::Manifest;
use super::paths;
use super::sources::program;
use super::xml::{attribute, below, child, content};
use crate::model::{
    Checking, Code, Comparison, FULL_SCORE, Io, JuryProgram, Kind, Level, MaxScore, Passes,
    Problem, Protocol, ScoreReading, Scorer, Scoring, Worth,
};
use crate::text::read_text;
use crate::units::MIB;

const MOST_RUNS: usize = 100;
const KNOWN_ASSETS: [&str; 6] =
    ["scorer", "checker", "interactor", "validator", "validators", "solutions"];

fn testlib(manifest: &mut Manifest, node: Node, level: Level) -> Option<JuryProgram> {
    Some(JuryProgram::new(program(manifest, node, level)?, Protocol::Testlib))
}

pub fn kind(manifest: &mut Manifest, top: Node, judging: Node) -> Option<Kind> {
    let assets = manifest.required(top, "assets")?;
    for asset in assets.children().filter(Node::is_element) {
        let name = asset.tag_name().name();
        if !KNOWN_ASSETS.contains(&name) && asset.first_element_child().is_some() {
            let message = format!("<{name}> is not supported, and it could change results");
            manifest.report(Level::Error, Code::Unsupported, asset, message);
        }
    }
    let checker = if let Some(checker) = manifest.optional(assets, "checker") {
        if let Some(kind) = attribute(checker, "type").filter(|it| *it != "testlib") {
            let message = format!("a checker of type `{kind}` is not supported; use `testlib`");
            manifest.report(Level::Error, Code::Unsupported, checker, message);
        }
        testlib(manifest, checker, Level::Error)
    } else {
        let message = "there is no <checker>, so outputs are compared token by token";
        manifest.report(Level::Warning, Code::NoChecker, assets, message);
        None
    };
    let node = manifest.optional(assets, "interactor");
    let interactor = node.and_then(|it| testlib(manifest, it, Level::Error));
    let passes = passes(manifest, top, judging, node).unwrap_or(Passes::UpTo(1));
    Some(match interactor {
        Some(interactor) => {
            Kind::Interactive { interactor, then: checker.map(Checking::Checker), passes }
        }
        None => Kind::Batch {
            io: io(manifest, judging),
            checking: Checking::by(checker, Comparison::default()),
        },
    })
}

fn io(manifest: &mut Manifest, judging: Node) -> Io {
    let mut file = |key, standard: &str| {
        let name = attribute(judging, key).filter(|it| !it.eq_ignore_ascii_case(standard))?;
        if !paths::is_plain_name(name) {
            manifest.fault(judging, format!("{key} must be a file name with no folder"));
        }
        Some(name.to_owned())
    };
    let io = Io { input: file("input-file", "stdin"), output: file("output-file", "stdout") };
    if io.input.is_some() && io.input == io.output {
        manifest
            .fault(judging, "input-file and output-file are the same; give them different names");
    }
    io
}

/// `None` for a single run, and after an error.
fn passes(
    manifest: &mut Manifest,
    top: Node,
    judging: Node,
    interactor: Option<Node>,
) -> Option<Passes> {
    // Packages older than `run-count` say it with a tag.
    let is_tagged =
        below(top, "tags/tag").iter().any(|it| attribute(*it, "value") == Some("run-twice"));
    let stated = attribute(judging, "run-count");
    let count = stated.map_or(Some(1 + usize::from(is_tagged)), |it| it.parse().ok());
    let Some(count) = count.filter(|count| (1..=MOST_RUNS).contains(count)) else {
        manifest.fault(judging, format!("run-count must be a number from 1 to {MOST_RUNS}"));
        return None;
    };
    if count == 1 {
        return None;
    }
    let Some(interactor) = interactor else {
        let message = format!("{count} runs are supported only with an <interactor>");
        manifest.report(Level::Error, Code::Unsupported, judging, message);
        return None;
    };
    let listed: Vec<_> = below(interactor, "runs/run").into_iter().map(content).collect();
    let joins = |run: usize| match listed.is_empty() {
        true => run == 1 || stated.is_none(),
        false => listed.contains(&run.to_string()),
    };
    if !(1..count).all(joins) {
        let message = "only the last run may go without the interactor; list the others in <runs>";
        manifest.report(Level::Error, Code::Unsupported, interactor, message);
    }
    Some(if joins(count) { Passes::UpTo(count) } else { Passes::LastAlone(count) })
}

/// It gives the total, in place of the groups' sum.
pub fn add_scorer(manifest: &mut Manifest, top: Node, problem: &mut Problem) -> Option<()> {
    let node = child(top, "assets/scorer").filter(|it| it.first_element_child().is_some())?;
    let program = std::sync::Arc::new(program(manifest, node, Level::Error)?);
    let root = problem.groups.first_mut()?;
    if root.rule() == Some(Scoring::All) {
        root.max_score = MaxScore::Unbounded;
    }
    root.scorer = Scorer::Grader { program, protocol: Protocol::Testlib, args: Vec::new() };
    // What a checker says is then the scorer's to read.
    if let Some(Checking::Checker(checker)) = problem.kind.checking_mut() {
        checker.scores = ScoreReading {
            full_points: checker.scores.full_points.filter(|&it| it > 1.0),
            accepts_partial: true,
            ignores_scores: true,
            ..checker.scores
        };
    }
    problem
        .tests
        .iter_mut()
        .filter(|it| it.group == 0 && it.worth == Worth::of(FULL_SCORE))
        .for_each(|it| it.worth = Worth::default());
    Some(())
}

/// Loads the validators, and gives the element of each.
pub fn validators<'a>(
    manifest: &mut Manifest,
    top: Node<'a, 'a>,
    problem: &mut Problem,
) -> Vec<Node<'a, 'a>> {
    let mut nodes = below(top, "assets/validators/validator");
    nodes.extend(child(top, "assets/validator"));
    nodes.retain(|&node| {
        let validator = testlib(manifest, node, Level::Warning);
        validator.map(|it| problem.validators.push(it)).is_some()
    });
    nodes
}

pub fn validator_args(testset: Option<&str>, group: Option<&str>) -> Vec<String> {
    let options = [("--testset", testset), ("--group", group)].into_iter();
    options.filter_map(|(flag, value)| Some([flag, value?])).flatten().map(str::to_owned).collect()
}

/// Whether the checker takes a validator's options. An older testlib fails on them.
pub fn checker_takes_options(problem: &Problem) -> bool {
    let Some(JuryProgram { program, .. }) = problem.kind.checker() else { return false };
    let text = |path: &Path| read_text(path, 8 * MIB).ok();
    let source = text(&program.path).unwrap_or_default();
    let includes = |line: &str| line.trim_start().starts_with('#') && line.contains("testlib.h");
    let folders = program.path.parent().into_iter().chain(program.search.iter().map(|it| &**it));
    let testlib = folders
        .chain([&*problem.root])
        .filter(|_| source.lines().any(includes))
        .find_map(|folder| text(&folder.join("testlib.h")));
    let signs = ["checker.setGroup(", "checker.group(", "checker.testset("];
    let text = testlib.unwrap_or(source);
    signs.iter().any(|sign| text.contains(sign))
}
