//! Points, groups and their dependencies.
//!
//! A group in the model is a range of tests, while Polygon's may be scattered. So each stretch of
//! neighbours becomes a group. Where all tests must pass, the last stretch holds the points and
//! requires the one before it, and so on.

use std::collections::BTreeMap;
use std::ops::Range;

use roxmltree::Node;

use super::cases::Listed;
use super::manifest::Manifest;
use super::xml::{attribute, below};
use crate::format::groups::share_out;
use crate::model::{
    Checking, Code, FULL_SCORE, Group, JuryProgram, Kind, Level, MaxScore, Problem, Scorer,
    Scoring, Worth,
};

const MOST_GROUPS: usize = 1000;

#[derive(Default)]
struct Declared<'a> {
    node: Option<Node<'a, 'a>>,
    is_complete: bool,
    points: Option<f64>,
    dependencies: Vec<&'a str>,
    /// Indices into the problem's groups.
    stretches: Vec<usize>,
}

type ByName<'a> = BTreeMap<&'a str, Declared<'a>>;

pub fn load<'a>(
    manifest: &mut Manifest,
    judging: Node,
    testset: Node<'a, 'a>,
    listed: &[Listed<'a>],
    problem: &mut Problem,
) {
    let in_percent = manifest.flag(judging, "treat-points-from-checker-as-percent");
    let mut declared = declared(manifest, testset);
    let is_scored = listed.iter().any(|it| it.points.is_some())
        || declared.values().any(|it| it.points > Some(0.0));
    let full_points = if in_percent { Some(100.0) } else { (!is_scored).then_some(1.0) };
    let read_scores = |referee: &mut JuryProgram| {
        referee.scores.full_points = full_points;
        referee.scores.ignores_scores = !is_scored && !in_percent;
    };
    if let Kind::Interactive { interactor, .. } = &mut problem.kind {
        read_scores(interactor);
    }
    if let Some(Checking::Checker(checker)) = problem.kind.checking_mut() {
        read_scores(checker);
    }
    problem.groups = vec![Group::new("", None, 0..listed.len())];
    if !is_scored {
        return share_out(&mut problem.groups, &mut problem.tests, 0, Scoring::All, FULL_SCORE);
    }

    let mut start = 0;
    for stretch in listed.chunk_by(|left, right| left.group == right.group) {
        let tests = start..start + stretch.len();
        start = tests.end;
        if let Some(name) = stretch[0].group {
            let index = problem.groups.len();
            problem.tests[tests.clone()].iter_mut().for_each(|test| test.group = index);
            declared.entry(name).or_default().stretches.push(index);
            problem.groups.push(Group::new(name, Some(0), tests));
        }
    }
    if problem.groups.len().max(declared.len()) > MOST_GROUPS + 1 {
        let message =
            format!("there are more than {MOST_GROUPS} groups or parts of one; join some");
        return manifest.report(Level::Error, Code::TooLarge, testset, message);
    }

    // A test of no stated worth scores whatever the checker gives.
    let worth = |points: f64| Worth {
        most: (in_percent || points > 0.0).then_some(points),
        ..Worth::of(points)
    };
    let sum =
        |tests: Range<usize>| listed[tests].iter().filter_map(|it| it.points).sum::<f64>() + 0.0;
    for (test, listed) in problem.tests.iter_mut().zip(listed) {
        test.worth = worth(listed.points.unwrap_or(0.0));
    }
    let mut total: f64 =
        listed.iter().filter(|it| it.group.is_none()).filter_map(|it| it.points).sum();
    for (name, own) in &declared {
        let node = own.node.unwrap_or(testset);
        let of_tests: f64 =
            own.stretches.iter().map(|&it| sum(problem.groups[it].tests.clone())).sum();
        let points = own.points.filter(|_| own.is_complete).unwrap_or(of_tests);
        total += points;
        if own.stretches.is_empty() && own.points > Some(0.0) {
            manifest.fault(node, format!("the group `{name}` has points and no tests; add some"));
        }
        if own.stretches.len() > 1 {
            report_scattered(manifest, node, name, own.is_complete, in_percent);
        }
        let required = required(manifest, &declared, name);
        for (position, &index) in own.stretches.iter().enumerate() {
            let group = &mut problem.groups[index];
            let tests = &mut problem.tests[group.tests.clone()];
            let is_last = position + 1 == own.stretches.len();
            group.requires.clone_from(&required);
            if !own.is_complete {
                group.scorer = Scorer::Rule(Scoring::Sum);
                group.max_score = MaxScore::Implied(sum(group.tests.clone()));
            } else {
                tests.iter_mut().for_each(|test| test.worth = worth(points));
                group.requires.extend(own.stretches[..position].last());
                (group.scorer, group.max_score) = match is_last {
                    true => (Scorer::Rule(Scoring::Min), MaxScore::Stated(points)),
                    false => (Scorer::Rule(Scoring::All), MaxScore::Implied(0.0)),
                };
            }
            if own.stretches.len() > 1 && !(own.is_complete && is_last) {
                group.name = format!("{name} (from test {})", tests[0].name);
            }
        }
    }
    problem.groups[0].scorer = Scorer::Rule(Scoring::Sum);
    problem.groups[0].max_score =
        if total > 0.0 { MaxScore::Implied(total) } else { MaxScore::Unbounded };
}

fn declared<'a>(manifest: &mut Manifest, testset: Node<'a, 'a>) -> ByName<'a> {
    let mut all = ByName::new();
    for node in below(testset, "groups/group") {
        let Some(name) = manifest.required_attribute(node, "name") else { continue };
        let policy = attribute(node, "points-policy").unwrap_or("each-test");
        if !matches!(policy, "complete-group" | "each-test") {
            manifest.fault(node, "points-policy must be complete-group or each-test");
        }
        let dependencies = below(node, "dependencies/dependency").into_iter();
        let group = Declared {
            node: Some(node),
            is_complete: policy == "complete-group",
            points: manifest.points(node),
            dependencies: dependencies
                .filter_map(|it| manifest.required_attribute(it, "group"))
                .collect(),
            stretches: Vec::new(),
        };
        if all.insert(name, group).is_some() {
            manifest.fault(node, format!("the group `{name}` is declared twice; keep one"));
        }
    }
    all
}

/// The stretches of every group that `name` depends on, directly or not.
fn required(manifest: &mut Manifest, declared: &ByName, name: &str) -> Vec<usize> {
    let Some(node) = declared[name].node else { return Vec::new() };
    let mut reached = BTreeMap::new();
    let mut pending = vec![name];
    while let Some(from) = pending.pop() {
        for &next in declared[from].dependencies.iter().filter(|it| **it != from) {
            match declared.get(next) {
                Some(_) if next == name => {
                    let message = format!(
                        "`{name}` and `{from}` depend on each other; remove one dependency"
                    );
                    manifest.fault(node, message);
                    return Vec::new();
                }
                Some(group) if reached.insert(next, &group.stretches).is_none() => {
                    pending.push(next)
                }
                None if from == name => {
                    manifest
                        .fault(node, format!("`{name}` depends on `{next}`, which is no group"));
                }
                _ => {}
            }
        }
    }
    reached.into_values().flatten().copied().collect()
}

fn report_scattered(
    manifest: &mut Manifest,
    node: Node,
    name: &str,
    is_complete: bool,
    in_percent: bool,
) {
    let mut message =
        format!("the tests of `{name}` are not adjacent, so reports show it in parts");
    if is_complete {
        message += ", and it scores only if each part before the last earns full marks";
    }
    let level = if is_complete && in_percent { Level::Warning } else { Level::Note };
    manifest.report(level, Code::ScatteredGroup, node, message);
}
