//! Test order, and the tree of groups that the tests' names imply.

use std::cmp::Ordering;

use crate::model::{FULL_SCORE, Group, MaxScore, Problem, Scorer, Scoring, Test, Worth};

/// Sorts samples first, then folder by folder, so that each group's tests are contiguous.
pub fn sort_tests(tests: &mut [Test], order: fn(&str, &str) -> Ordering) {
    tests.sort_by(|left, right| {
        right.sample.cmp(&left.sample).then_with(|| path_order(&left.name, &right.name, order))
    });
}

/// Compares paths part by part, a folder before its contents.
pub fn path_order(left: &str, right: &str, order: fn(&str, &str) -> Ordering) -> Ordering {
    match left.split('/').zip(right.split('/')).find(|(left, right)| left != right) {
        Some((left, right)) => order(left, right),
        None => left.len().cmp(&right.len()),
    }
}

/// Makes a group of each folder, and points each of the sorted tests at its own.
pub fn build_groups(tests: &mut [Test]) -> Vec<Group> {
    let root = Group::new("", None, 0..tests.len());
    let mut groups = vec![root];
    // The groups of the previous test, outermost first, without the root.
    let mut open: Vec<usize> = Vec::new();
    for (index, test) in tests.iter_mut().enumerate() {
        let mut parent = 0;
        for (depth, (end, _)) in test.name.match_indices('/').enumerate() {
            let name = &test.name[..end];
            if open.get(depth).is_none_or(|&group| groups[group].name != name) {
                open.truncate(depth);
                open.push(groups.len());
                groups.push(Group::new(name, Some(parent), index..index));
            }
            parent = open[depth];
            groups[parent].tests.end = index + 1;
        }
        test.group = parent;
    }
    groups
}

/// Has group `index` and all below it score `points` by one rule, with no regard to subgroups.
pub fn share_out(
    groups: &mut [Group],
    tests: &mut [Test],
    index: usize,
    scoring: Scoring,
    points: f64,
) {
    let range = groups[index].tests.clone();
    let each = if scoring == Scoring::Sum { points / range.len().max(1) as f64 } else { points };
    tests[range].iter_mut().for_each(|test| test.worth = Worth::of(each));
    // Its subgroups follow it directly.
    let below = groups[index + 1..].iter().take_while(|it| it.parent >= Some(index)).count();
    for group in &mut groups[index..=index + below] {
        group.scorer = Scorer::Rule(scoring);
        group.max_score = MaxScore::Implied(if scoring == Scoring::Sum {
            each * group.tests.len() as f64
        } else {
            points
        });
    }
}

/// Replaces a problem's own scoring with one rule for all its tests.
pub fn rescore(problem: &mut Problem, scoring: Scoring) {
    for group in &mut problem.groups {
        *group = Group::new(std::mem::take(&mut group.name), group.parent, group.tests.clone());
    }

    share_out(&mut problem.groups, &mut problem.tests, 0, scoring, FULL_SCORE);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::text::natural_order;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_group_holds_exactly_the_tests_below_its_folder(
            names in prop::collection::btree_set("((a|a-|a1|a01|sample)/){0,3}(a|a-|a1|2)", 0..30),
        ) {
            let mut tests: Vec<_> = names.into_iter().map(|name| Test {
                sample: name.starts_with("sample/"),
                name,
                ..Test::default()
            }).collect();
            sort_tests(&mut tests, natural_order);
            let groups = build_groups(&mut tests);
            let folder = |name: &str| name.rsplit_once('/').map_or("", |it| it.0).to_owned();
            prop_assert!(tests.is_sorted_by_key(|test| !test.sample));
            for (index, test) in tests.iter().enumerate() {
                prop_assert_eq!(&groups[test.group].name, &folder(&test.name));
                for group in &groups[1..] {
                    let below = test.name.starts_with(&format!("{}/", group.name));
                    prop_assert_eq!(group.tests.contains(&index), below);
                    prop_assert_eq!(&groups[group.parent.unwrap()].name, &folder(&group.name));
                }
            }
        }
    }
}
