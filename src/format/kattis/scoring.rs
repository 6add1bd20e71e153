//! The groups, and how they score: not at all, as in 2025-09, or as in legacy.

use std::collections::HashSet;

use super::data::{CURRENT_SCORING, Data, LEGACY_SCORING, Use};
use super::jury::Jury;
use super::metadata::{Metadata, Version};
use super::{graders, static_tests};
use crate::format::groups::{build_groups, share_out};
use crate::format::package::Package;
use crate::format::values::quoted;
use crate::model::{Code, FULL_SCORE, Group, Level, MaxScore, Scorer, Scoring, Test, Worth};

const AGGREGATIONS: [(&str, Scoring); 3] =
    [("pass-fail", Scoring::All), ("sum", Scoring::Sum), ("min", Scoring::Min)];

pub fn uses_graders(metadata: &Metadata, data: &Data) -> bool {
    match metadata.version {
        Version::Legacy => true,
        Version::Draft => data.uses_of(&LEGACY_SCORING).next().is_some(),
        Version::Current => false,
    }
}

pub fn load(
    package: &mut Package,
    metadata: &Metadata,
    data: &Data,
    jury: &Jury,
    tests: &mut [Test],
) -> Vec<Group> {
    let mut groups = build_groups(tests);
    report_empty_groups(package, metadata, data, &groups);
    if !metadata.scoring {
        let keys = [&CURRENT_SCORING[..], &["accept_score", "reject_score", "range"]].concat();
        let custom = data.uses_of(&["grading"]).filter(|it| it.as_str() == "custom");
        for node in data.uses_of(&keys).chain(custom) {
            let message = "a pass-fail problem doesn't use this; remove it, or set `type: scoring`";
            node.report(package, Level::Warning, Code::UnusedKey, message);
        }
        share_out(&mut groups, tests, 0, Scoring::All, FULL_SCORE);
        return groups;
    }
    let by_graders = uses_graders(metadata, data);
    for node in data.uses_of(if by_graders { &CURRENT_SCORING } else { &LEGACY_SCORING }) {
        let message = "this is another version's way to score; use `grader_flags` and its kin in \
                       legacy, and `max_score` and its kin in 2025-09";
        node.report(package, Level::Error, Code::OtherVersion, message);
    }
    if by_graders {
        graders::score(package, metadata, data, jury, &mut groups, tests);
    } else {
        let has_validator = jury.output_validator.is_some();
        Aggregation { package, data, has_validator, groups: &mut groups, tests }.score_all();
    }
    groups
}

fn report_empty_groups(package: &mut Package, metadata: &Metadata, data: &Data, groups: &[Group]) {
    let filled: HashSet<&str> = groups.iter().map(|group| group.name.as_str()).collect();
    for (name, path) in &data.folders {
        if Use::of(name) != Some(Use::Secret) || filled.contains(name.as_str()) {
            continue;
        }
        if metadata.scoring && data.configs.contains_key(name) {
            let message = "this group scores but has no tests; add some, or remove it";
            package.error(Code::EmptyGroup, path, message);
        } else if name.contains('/') {
            let message = "this folder holds no tests; add some, or remove it";
            package.warn(Code::EmptyGroup, path, message);
        }
    }
}

struct Aggregation<'a> {
    package: &'a mut Package,
    data: &'a Data,
    has_validator: bool,
    groups: &'a mut [Group],
    tests: &'a mut [Test],
}

impl Aggregation<'_> {
    fn children(&self, index: usize) -> Vec<usize> {
        (index..self.groups.len()).filter(|&it| self.groups[it].parent == Some(index)).collect()
    }

    fn score_all(&mut self) {
        self.groups[0].scorer = Scorer::Rule(Scoring::Sum);
        self.groups[0].max_score = MaxScore::Implied(0.0);
        for index in self.children(0) {
            if Use::of(&self.groups[index].name) == Some(Use::Secret) {
                self.score(index, true, false);
                let most = self.groups[index].max_score.bound();
                self.groups[0].max_score = most.map_or(MaxScore::Unbounded, MaxScore::Implied);
            } else {
                share_out(self.groups, self.tests, index, Scoring::All, 0.0);
                self.groups[index].counts = false;
                // Any score that the validator gives a sample is let pass.
                let samples = &mut self.tests[self.groups[index].tests.clone()];
                samples.iter_mut().for_each(|test| test.worth.most = None);
            }
        }
        for (folder, _) in self.data.configs.iter().filter(|it| Use::of(it.0) != Some(Use::Secret))
        {
            for node in CURRENT_SCORING.iter().filter_map(|key| self.data.own(folder, key)) {
                let message = "only secret and its groups score; move this there";
                node.refuse::<()>(self.package, message);
            }
        }
    }

    fn score(&mut self, index: usize, is_secret: bool, needs_bound: bool) {
        let (data, name) = (self.data, self.groups[index].name.clone());
        let usual = if is_secret { Scoring::Sum } else { Scoring::All };
        let scoring = data.own(&name, "score_aggregation");
        let scoring =
            scoring.and_then(|it| it.choice(self.package, &AGGREGATIONS)).unwrap_or(usual);
        let max_score = match data.own(&name, "max_score") {
            Some(node) if node.as_str().eq_ignore_ascii_case("unbounded") => MaxScore::Unbounded,
            Some(node) => MaxScore::Stated(node.number(self.package, 0.0).unwrap_or(0.0)),
            None if is_secret => MaxScore::Implied(FULL_SCORE),
            None => MaxScore::Unbounded,
        };
        let most = max_score.bound();
        self.groups[index].requires = self.requirements(index);

        let children = self.children(index);
        let is_group = |&it: &usize| data.configs.contains_key(&self.groups[it].name);
        let subgroups: Vec<usize> = children.iter().copied().filter(is_group).collect();
        let path = &data.folders[&name];
        if most.is_none()
            && (needs_bound
                || scoring == Scoring::All
                || (subgroups.is_empty() && !self.has_validator))
        {
            let message =
                "nothing says what this group is worth; give its test_group.yaml a `max_score`";
            self.package.error(Code::BadConfig, path, message);
        }
        let range = self.groups[index].tests.clone();
        let statics = self.tests[range.clone()]
            .iter()
            .filter(|it| it.setup.is_static && it.group == index)
            .count();
        if subgroups.is_empty() {
            self.score_tests(index, scoring, most);
            let tests = &mut self.tests[range];
            if let Some((points, most)) =
                static_tests::score(self.package, data, (index, &name), tests)
                    .zip(most)
                    .filter(|_| scoring == Scoring::Sum)
            {
                let each =
                    Worth::of((most - points).max(0.0) / (tests.len() - statics).max(1) as f64);
                tests.iter_mut().filter(|it| !it.setup.is_static).for_each(|it| it.worth = each);
            }
        } else if subgroups.iter().map(|&it| self.groups[it].tests.len()).sum::<usize>() + statics
            < range.len()
        {
            let message = "some tests here are in no group, so their worth is unknown; put each in \
                           a folder with a test_group.yaml";
            self.package.error(Code::BadConfig, path, message);
        } else {
            for &child in &subgroups {
                self.score(child, false, most.is_some() && scoring != Scoring::All);
            }
            let own =
                static_tests::score(self.package, data, (index, &name), &mut self.tests[range]);
            let total: Option<f64> = subgroups
                .iter()
                .map(|&it| self.groups[it].max_score.bound())
                .chain(own.map(Some))
                .sum();
            if let (Scoring::Sum, Some(total), Some(most)) = (scoring, total, most)
                && (total - most).abs() > 1e-6
            {
                let message =
                    format!("its groups add up to {total}, not {most}; correct a `max_score`");
                self.package.warn(Code::ScoreMismatch, path, message);
            }
        }
        let group = &mut self.groups[index];
        (group.scorer, group.max_score) = (Scorer::Rule(scoring), max_score);
        group.range = Some(0.0..=most.unwrap_or(f64::INFINITY));
    }

    /// Folders inside a group only sort its tests.
    fn score_tests(&mut self, index: usize, scoring: Scoring, most: Option<f64>) {
        share_out(self.groups, self.tests, index, scoring, most.unwrap_or(0.0));
        let range = self.groups[index].tests.clone();
        let inside =
            self.groups[index + 1..].iter_mut().take_while(|it| it.tests.start < range.end);
        for folder in inside {
            folder.max_score = most.map_or(MaxScore::Unbounded, |_| folder.max_score);
            for node in CURRENT_SCORING.iter().filter_map(|key| self.data.own(&folder.name, key)) {
                let message = "the folder around this one is no group; give it a test_group.yaml";
                node.refuse::<()>(self.package, message);
            }
        }
        if most.is_none() {
            let worth = Worth { accepted: None, rejected: 0.0, most: None };
            self.tests[range].iter_mut().for_each(|test| test.worth = worth);
        }
    }

    fn requirements(&mut self, index: usize) -> Vec<usize> {
        let Some(node) = self.data.own(&self.groups[index].name, "require_pass") else {
            return Vec::new();
        };
        let start = self.groups[index].tests.start;
        let mut required = Vec::new();
        for name in node.words(self.package) {
            let fault = match self.groups.iter().position(|it| it.name.eq_ignore_ascii_case(&name))
            {
                Some(found) if self.groups[found].tests.end <= start => {
                    required.push(found);
                    continue;
                }
                None if name == "sample" => continue,
                Some(_) => "doesn't come before this group; name an earlier one",
                None => "is no group; write its path below data/, like secret/group1",
            };
            node.refuse::<()>(self.package, &format!("{} {fault}", quoted(&name)));
        }
        required
    }
}
