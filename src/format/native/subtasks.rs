//! `[[group]]`: the points, rules and requirements of the tests' folders.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::format::config::{GroupEntry, Placed, Resolved, Settings};
use crate::format::groups::{build_groups, share_out};
use crate::format::package::Package;
use crate::model::{Code, FULL_SCORE, Group, Level, MaxScore, Scorer, Scoring, Test};
use crate::text::{excerpt, nearest, suggest};

/// By index into the groups, so parents come first.
type Declared<'a> = BTreeMap<usize, &'a GroupEntry>;

/// Also sets each test's group and worth.
pub fn load(
    package: &mut Package,
    tests: &mut [Test],
    own: &Settings,
    settings: &Resolved,
) -> Vec<Group> {
    let mut groups = build_groups(tests);
    let mut declared = Declared::new();
    for entry in settings.groups {
        let Some(index) = find(package, &groups, &entry.name) else { continue };
        if declared.insert(index, entry).is_some() {
            let message = "this group is declared twice; keep one";
            package.report_at(Level::Error, Code::BadConfig, &entry.name.1, message);
        }
    }
    require(package, &mut groups, &declared);
    give_validator_args(tests, &groups, &declared);

    let has_points = declared.values().any(|entry| entry.points.is_some());
    match has_points {
        true => share_out(&mut groups, tests, 0, Scoring::All, 0.0),
        false => share_out(&mut groups, tests, 0, settings.scoring, FULL_SCORE),
    }
    let totals = totals(&groups, &declared);
    for (index, total) in totals.into_iter().enumerate() {
        let entry = declared.get(&index);
        if let Some(total) = total {
            groups[index].scorer = Scorer::Rule(Scoring::Sum);
            groups[index].max_score = MaxScore::Implied(total);
            entry.inspect(|entry| check_outer(package, entry, total));
        } else if let Some(entry) = entry.filter(|it| it.points.is_some() || it.scoring.is_some()) {
            // With no points of its own, it keeps its share of those around it.
            let points = entry.points.as_ref().map(|it| it.0).or(groups[index].max_score.bound());
            let scoring = entry.scoring.as_ref().map(|it| it.0).unwrap_or_default();
            share_out(&mut groups, tests, index, scoring, points.unwrap_or_default());
            if let Some((points, _)) = entry.points {
                groups[index].max_score = MaxScore::Stated(points);
            }
        }
    }
    if has_points {
        warn_of_unused(package, tests, &groups, &declared, own);
    }
    groups
}

/// An inner group's replace those of the group around it.
fn give_validator_args(tests: &mut [Test], groups: &[Group], declared: &Declared) {
    for (&index, entry) in declared {
        if let Some((args, _)) = &entry.validator_args {
            for test in &mut tests[groups[index].tests.clone()] {
                Arc::make_mut(&mut test.setup).validator_args = vec![args.clone()];
            }
        }
    }
}

/// The group of this name, or an error.
pub fn find(package: &mut Package, groups: &[Group], name: &Placed<String>) -> Option<usize> {
    let (typed, place) = name;
    let position =
        |fits: &dyn Fn(&str) -> bool| (1..groups.len()).find(|&it| fits(&groups[it].name));
    let found =
        position(&|it| it == typed).or_else(|| position(&|it| it.eq_ignore_ascii_case(typed)));
    if found.is_none() {
        let typed = excerpt(typed.as_bytes(), 60);
        let ends_in = |long: &str, short: &str| long.ends_with(&format!("/{short}"));
        let meant = position(&|it| ends_in(it, &typed) || ends_in(&typed, it))
            .map(|index| groups[index].name.as_str())
            .or_else(|| nearest(&typed, groups[1..].iter().map(|it| it.name.as_str())));
        let help = suggest(meant, "add some, or remove this");
        let message = format!("there are no tests in tests/{typed}; {help}");
        package.report_at(Level::Error, Code::UnknownGroup, place, &message);
    }
    found
}

fn outward(groups: &[Group], group: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(group), |&inner| groups[inner].parent)
}

/// Leaves out each requirement that would close a cycle, with an error.
fn require(package: &mut Package, groups: &mut [Group], declared: &Declared) {
    for (&index, entry) in declared {
        for name in &entry.requires {
            let Some(required) = find(package, groups, name) else { continue };
            if depends_on(groups, declared, required, index) {
                let (own, other) = (&groups[index].name, &groups[required].name);
                let message = format!(
                    "`{own}` can't require `{other}`, which holds, lies in or requires `{own}`: \
                     that is a cycle"
                );
                package.report_at(Level::Error, Code::GroupCycle, &name.1, &message);
            } else {
                groups[index].requires.push(required);
            }
        }
    }
}

/// Whether `from` shares tests with `target`, or requires a group that depends on it.
fn depends_on(groups: &[Group], declared: &Declared, from: usize, target: usize) -> bool {
    let overlap = |left: usize, right: usize| {
        let (left, right) = (&groups[left].tests, &groups[right].tests);
        left.start < right.end && right.start < left.end
    };
    let (mut seen, mut pending) = (BTreeSet::from([from]), vec![from]);
    while let Some(current) = pending.pop() {
        if overlap(current, target) {
            return true;
        }
        let related = declared.keys().filter(|&&other| overlap(current, other));
        let required = related.flat_map(|&other| &groups[other].requires);
        pending.extend(required.filter(|&&it| seen.insert(it)));
    }
    false
}

/// For each group that holds groups with points, their sum.
fn totals(groups: &[Group], declared: &Declared) -> Vec<Option<f64>> {
    let mut totals = vec![None; groups.len()];
    for (index, group) in groups.iter().enumerate().rev() {
        let points = totals[index].or_else(|| Some(declared.get(&index)?.points.as_ref()?.0));
        if let (Some(points), Some(parent)) = (points, group.parent) {
            *totals[parent].get_or_insert(0.0) += points;
        }
    }
    totals
}

/// A group around groups with points may only confirm that it is their sum.
fn check_outer(package: &mut Package, entry: &GroupEntry, total: f64) {
    if let Some((points, place)) = entry.points.as_ref().filter(|it| (it.0 - total).abs() > 1e-6) {
        let message = format!(
            "the groups inside this one have {total} points, not {points}; correct or remove this"
        );
        package.report_at(Level::Error, Code::BadConfig, place, &message);
    }
    if let Some((_, place)) = entry.scoring.as_ref().filter(|it| it.0 != Scoring::Sum) {
        let message = "this group scores the sum of those inside it; set `scoring` on each of them";
        package.report_at(Level::Error, Code::BadConfig, place, message);
    }
}

fn warn_of_unused(
    package: &mut Package,
    tests: &[Test],
    groups: &[Group],
    declared: &Declared,
    own: &Settings,
) {
    // `points = 0` says that it is meant, and a required group matters without points.
    let required: BTreeSet<_> = groups.iter().flat_map(|group| &group.requires).collect();
    let is_meant = |group| {
        required.contains(&group)
            || declared.get(&group).is_some_and(|it| matches!(it.points, Some((0.0, _))))
    };
    let mut warned = BTreeSet::new();
    for test in tests.iter().filter(|it| !it.sample && it.worth.most == Some(0.0)) {
        if !outward(groups, test.group).any(is_meant) && warned.insert(test.group) {
            let message = "the tests in this folder score nothing, while others have points; put \
                           them in a [[group]] with `points`, which may be 0";
            package.warn(Code::UnscoredTests, test.input.parent().unwrap_or(&test.input), message);
        }
    }
    let has_default_rule = |(&index, entry): (&usize, &&GroupEntry)| {
        entry.points.is_some()
            && entry.scoring.is_none()
            && groups[index].rule() == Some(Scoring::All)
    };
    if let Some((_, place)) = own.scoring.as_ref().filter(|it| it.0 != Scoring::All)
        && declared.iter().any(has_default_rule)
    {
        let message = "this has no effect where groups have points; set it in each [[group]]";
        package.report_at(Level::Warning, Code::UnusedScoring, place, message);
    }
}
