//! The groups of generators.yaml: how their members are numbered, and what they include.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::rules::{INHERITED, Inherited, Rule, Solver, counts, is_case};
use crate::format::kattis::data::Use;
use crate::format::manifests::MOST_TESTS;
use crate::format::package::Package;
use crate::format::values::{Constants, is_plain_name};
use crate::format::yaml::{Node, Value};
use crate::model::{Code, Level, Program};

const CONFIGS: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const OLDER_KEYS: [&str; 5] = ["type", "version", "gitignore_generated", "visualizer", "parallel"];
/// The order in which the top groups take their numbers.
const TOP: [&str; 8] = [
    "sample",
    "secret",
    "invalid_output",
    "invalid_answer",
    "invalid_input",
    "valid_output",
    "testing_tool_test",
    "fuzz",
];

pub struct Tree<'a> {
    pub file: &'a Node,
    /// generators/ and data/.
    pub folder: &'a Path,
    pub data: &'a Path,
    pub constants: &'a Constants,
    pub programs: Vec<Program>,
    rules: Vec<Rule>,
    configs: Vec<(String, &'static str, Node)>,
    /// Numbered tests share one counter, and are padded to its last value.
    numbered: usize,
    width: usize,
    /// The rules that each use of a key stands for.
    keys: HashMap<String, Vec<Range<usize>>>,
    names: HashSet<String>,
}

fn is_numbered(group: &Node) -> bool {
    group.get("data").is_some_and(|it| matches!(it.value, Value::List(_)))
}

fn members(group: &Node) -> impl Iterator<Item = &(Node, Node)> {
    group.get("data").into_iter().flat_map(Node::each).flat_map(Node::pairs)
}

fn numbered_tests(package: &mut Package, group: &Node) -> usize {
    let count = |(_, member): &(Node, Node)| match is_case(member) {
        true => usize::from(is_numbered(group)) * counts(package, member).len(),
        false => numbered_tests(package, member),
    };
    members(group).map(count).sum()
}

fn with_number(number: usize, width: usize, key: &str) -> String {
    format!("{number:0width$}{}{key}", if key.is_empty() { "" } else { "-" })
}

impl<'a> Tree<'a> {
    pub fn read(
        package: &mut Package,
        file: &'a Node,
        folder: &'a Path,
        data: &'a Path,
        constants: &'a Constants,
    ) -> Listing {
        let (rules, configs, programs, keys, names) = Default::default();
        let width = numbered_tests(package, file).to_string().len();
        let mut tree = Self {
            file,
            folder,
            data,
            constants,
            rules,
            configs,
            programs,
            numbered: 0,
            width,
            keys,
            names,
        };
        tree.group(package, file, "", &Inherited::default());
        let Self { mut rules, mut configs, programs, .. } = tree;
        rules.retain(|it| Use::of(&it.name).is_some());
        configs.retain(|it| it.0.is_empty() || Use::of(&it.0).is_some());
        let solution =
            if let Solver::Named(path) = Inherited::default().within(package, file).solver {
                Some(path)
            } else {
                None
            };
        Listing { rules, configs, programs, solution }
    }

    /// `prefix` is empty, or ends in `/`.
    fn group(
        &mut self,
        package: &mut Package,
        group: &Node,
        prefix: &str,
        outer: &Inherited,
    ) -> Option<()> {
        group.check_keys(
            package,
            &[&["data", "include", "generators"][..], &CONFIGS, &INHERITED].concat(),
            &OLDER_KEYS,
        );
        let (inherited, mut included) = (outer.within(package, group), Vec::new());
        for (name, config) in CONFIGS.into_iter().filter_map(|it| Some((it, group.get(it)?))) {
            config.map(package)?;
            self.configs.push((prefix.trim_end_matches('/').to_owned(), name, config.clone()));
        }
        for key in group.get("include").map_or(&[][..], Node::each) {
            match self.keys.get(key.as_str()).map(Vec::as_slice) {
                Some([only]) => included.push((key, only.clone())),
                Some(_) => {
                    key.refuse(package, "several tests or groups above have this key; rename one")?
                }
                None => key.refuse(
                    package,
                    "no test or group above has this key; write one, without its number or path",
                )?,
            }
        }
        for entry in group.get("data").map_or(&[][..], Node::each) {
            if entry.map(package)?.len() != 1 && is_numbered(group) {
                entry.refuse::<()>(package, "an item of this list must be one `name: rule`; indent what belongs to the rule")?;
            }
        }
        let mut all = Vec::from_iter(members(group));
        if !is_numbered(group) {
            let place = |key: &str| {
                TOP.iter().position(|it| prefix.is_empty() && *it == key.trim_end_matches('s'))
            };
            all.sort_by_key(|(key, _)| (place(key.as_str()), key.as_str()));
        }
        let (width, mut groups) =
            (all.iter().filter(|it| !is_case(&it.1)).count().to_string().len(), 0);
        for (key, member) in all {
            let (first, own) = (self.rules.len(), key.as_str());
            if !(is_plain_name(own) || (own.is_empty() && is_numbered(group))) {
                return key.refuse(
                    package,
                    "write a name with no folder in it; only in a list may it be empty",
                );
            }
            if prefix.is_empty() && Use::of(own).is_none() {
                let (level, advice) = if TOP.contains(&own.trim_end_matches('s')) {
                    (Level::Note, "")
                } else {
                    (Level::Warning, "; tests belong under sample and secret")
                };
                key.report(
                    package,
                    level,
                    Code::Unsupported,
                    &format!("nothing under this key is made or tried{advice}"),
                );
            }
            if !is_case(member) {
                groups += 1;
                let name = if is_numbered(group) {
                    with_number(groups, width, own)
                } else {
                    own.to_owned()
                };
                self.group(package, member, &format!("{prefix}{name}/"), &inherited);
                self.keys.entry(own.to_owned()).or_default().push(first..self.rules.len());
                continue;
            }
            for (count, ending) in counts(package, member) {
                self.numbered += usize::from(is_numbered(group));
                let name = if is_numbered(group) {
                    with_number(self.numbered, self.width, own)
                } else {
                    own.to_owned()
                };
                // An empty value has no place of its own.
                let at = if matches!(member.value, Value::Null) {
                    &key.with_value(Value::Null)
                } else {
                    member
                };
                let Some(rule) =
                    self.rule(package, at, format!("{prefix}{name}{ending}"), count, &inherited)
                else {
                    break;
                };
                self.add(package, key, rule)?;
                self.keys
                    .entry(own.to_owned())
                    .or_default()
                    .push(self.rules.len() - 1..self.rules.len());
            }
        }
        let mut seen = HashSet::new();
        for (key, index) in
            included.into_iter().flat_map(|(key, rules)| rules.map(move |it| (key, it)))
        {
            let rule = self.rules[index].clone();
            let name = format!("{prefix}{}", rule.name.rsplit('/').next().unwrap_or_default());
            if seen.insert((name.clone(), rule.origin)) {
                self.add(package, key, Rule { name, ..rule })?;
            }
        }
        Some(())
    }

    fn add(&mut self, package: &mut Package, key: &Node, mut rule: Rule) -> Option<()> {
        if self.rules.len() == MOST_TESTS {
            return key.refuse(
                package,
                &format!("there are more than {MOST_TESTS} tests; split the problem"),
            );
        }
        if !self.names.insert(rule.name.clone()) {
            return key
                .refuse(package, &format!("this makes a second data/{}; rename one", rule.name));
        }
        rule.origin.get_or_insert(self.rules.len());
        self.rules.push(rule);
        Some(())
    }
}

pub struct Listing {
    pub rules: Vec<Rule>,
    /// Each with its group's path and its own name.
    pub configs: Vec<(String, &'static str, Node)>,
    pub programs: Vec<Program>,
    /// The one that the file names at its top.
    pub solution: Option<PathBuf>,
}
