//! The files under data/: tests, probes, and the config of each folder.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::metadata::{Metadata, Version};
use crate::format::groups::sort_tests;
use crate::format::package::{Entry, Kind, Package};
use crate::format::values::read_map;
use crate::format::walk::{Found, walk};
use crate::format::yaml::Node;
use crate::model::{Code, Content, Level, Recipe, Stated, Test};

pub const LEGACY_SCORING: [&str; 6] =
    ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];
pub const CURRENT_SCORING: [&str; 3] = ["max_score", "score_aggregation", "require_pass"];
const ARGUMENTS: [&str; 5] = [
    "args",
    "input_validator_args",
    "output_validator_args",
    "input_validator_flags",
    "output_validator_flags",
];
const FURTHER: [&str; 2] = ["static_validation_score", "scoring"];
const DESCRIBES: [&str; 7] = [
    "full_feedback",
    "hint",
    "description",
    "input_visualizer_args",
    "output_visualizer_args",
    "static_validator_args",
    "answer_validator_args",
];
const ANNOTATIONS: [&str; 10] =
    ["desc", "png", "jpg", "jpeg", "svg", "pdf", "interaction", "statement", "download", "md"];

/// What the tests of a folder directly under data/ are for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Sample,
    Secret,
    InvalidInput,
    InvalidOutput,
    ValidOutput,
}

impl Use {
    pub fn of(name: &str) -> Option<Self> {
        Some(match name.split('/').next()?.to_lowercase().as_str() {
            "sample" => Self::Sample,
            "secret" => Self::Secret,
            "invalid_input" | "invalid_inputs" => Self::InvalidInput,
            "invalid_output" | "invalid_outputs" => Self::InvalidOutput,
            "valid_output" | "valid_outputs" => Self::ValidOutput,
            _ => return None,
        })
    }
}

/// All that bears one test's name.
#[derive(Default)]
pub struct Case {
    input: Option<PathBuf>,
    answer: Option<PathBuf>,
    pub output: Option<Content>,
    /// Where its input belongs and how its files are made, if generators.yaml lists it.
    pub listed: Option<(PathBuf, Option<Recipe>, Stated)>,
    pub hint: Option<PathBuf>,
    pub config: Option<Node>,
    pub files: Vec<(String, PathBuf)>,
}

#[derive(Default)]
pub struct Data {
    pub top: PathBuf,
    pub cases: BTreeMap<String, Case>,
    /// Each folder by its path below data/, which is itself the empty one.
    pub folders: BTreeMap<String, PathBuf>,
    /// By folder. An empty file still makes its folder a group.
    pub configs: BTreeMap<String, Option<Node>>,
    /// Some folder's config has the name that 2025-09 gives it.
    pub has_current_files: bool,
}

impl Data {
    pub fn read(package: &mut Package, entries: &[Entry], metadata: &Metadata) -> Self {
        let top = package.named(entries, "data", Kind::Folder);
        let found = top.as_ref().map(|top| walk(package, top, |_| false)).unwrap_or_default();
        let mut data = Self { top: top.unwrap_or(package.root.join("data")), ..Self::default() };
        for found in &found {
            if metadata.version.admits_below(package, found) {
                data.sort(package, found, metadata);
            }
        }
        data
    }

    pub fn warn_of_lone_answers(&self, package: &mut Package) {
        for case in self.cases.values().filter(|case| case.input.is_none() && case.listed.is_none())
        {
            let output =
                if let Some(Content::File(path)) = &case.output { Some(path) } else { None };
            if let Some(path) = case.answer.as_ref().or(output) {
                package.warn(
                    Code::StrayFile,
                    path,
                    "this answer has no input; add its .in file, or remove it",
                );
            }
        }
    }

    fn sort(&mut self, package: &mut Package, found: &Found, metadata: &Metadata) {
        let Found { prefix, entry, kind } = found;
        let (stem, extension) = entry.split_name();
        let (path, name) = (format!("{prefix}{}", entry.name), format!("{prefix}{stem}"));
        let is_config = ["testdata.yaml", "test_group.yaml"].iter().any(|it| entry.is_named(it));
        if let Some((test, inside)) = path.split_once(".files/") {
            if *kind == Kind::File {
                let case = self.cases.entry(test.to_owned()).or_default();
                case.files.push((inside.to_owned(), entry.path.clone()));
            }
        } else if is_config && (prefix.is_empty() || Use::of(prefix).is_some()) {
            self.add_config(package, prefix.trim_end_matches('/'), entry, metadata);
        } else if let Some(meant) = misnamed_config(&entry.name) {
            let message = format!("this is not read; rename it to {meant}.yaml");
            package.error(Code::BadFile, &entry.path, message);
        } else if Use::of(&path).is_none() {
            if prefix.is_empty() && (*kind == Kind::Folder || extension == "in") {
                let message = "nothing here is used; tests belong in data/sample and data/secret";
                package.warn(Code::UnusedFile, &entry.path, message);
            }
        } else if *kind == Kind::Folder {
            if extension != "files" {
                self.folders.insert(path, entry.path.clone());
            }
        } else if extension == "yaml" {
            let config = read_map(package, &entry.path, &Default::default());
            config.iter().for_each(|it| it.check_keys(package, &ARGUMENTS, &DESCRIBES));
            self.cases.entry(name).or_default().config = config;
        } else if extension == "hint" {
            self.cases.entry(name).or_default().hint = Some(entry.path.clone());
        } else if ["in", "ans", "out"].contains(&extension.as_str()) {
            let case = self.cases.entry(name).or_default();
            let other = match extension.as_str() {
                "in" => case.input.replace(entry.path.clone()),
                "ans" => case.answer.replace(entry.path.clone()),
                _ if let Some(Content::File(other)) =
                    case.output.replace(Content::File(entry.path.clone())) =>
                {
                    Some(other)
                }
                _ => None,
            };
            if let Some(other) = other {
                let other = package.relative(&other);
                let message = format!("this and {other} differ only in letter case; keep one");
                package.error(Code::AmbiguousFile, &entry.path, message);
            }
        } else if !ANNOTATIONS.contains(&extension.as_str()) && !stem.eq_ignore_ascii_case("readme")
        {
            let message = "no test uses this file; name it NAME.in or NAME.ans, or move it out";
            package.warn(Code::StrayFile, &entry.path, message);
        }
    }

    fn add_config(
        &mut self,
        package: &mut Package,
        folder: &str,
        entry: &Entry,
        metadata: &Metadata,
    ) {
        let is_current = entry.is_named("test_group.yaml");

        if metadata.version == if is_current { Version::Legacy } else { Version::Current } {
            let message = "this file is read, but other tools pass it over in this version of the \
                           format; rename it, or change `problem_format_version`";
            package.warn(Code::OtherVersion, &entry.path, message);
        }
        let config = read_map(package, &entry.path, &metadata.constants);
        if self.configs.contains_key(folder) {
            let message = "this folder has both testdata.yaml and test_group.yaml; keep one";
            package.error(Code::AmbiguousFile, &entry.path, message);
        }
        self.set_config(package, folder, config, is_current);
    }

    pub fn set_config(
        &mut self,
        package: &mut Package,
        folder: &str,
        config: Option<Node>,
        is_current: bool,
    ) {
        self.has_current_files |= is_current;
        if let Some(config) = &config {
            config.check_keys(
                package,
                &[&ARGUMENTS[..], &LEGACY_SCORING, &CURRENT_SCORING, &FURTHER].concat(),
                &DESCRIBES,
            );
            let message =
                "this form of scoring is not supported; write `max_score` and `score_aggregation`";
            config
                .get("scoring")
                .inspect(|it| it.report(package, Level::Error, Code::Unsupported, message));
        }
        self.configs.insert(folder.to_owned(), config);
    }

    /// The tests with one of these uses, in order, with no setup yet.
    pub fn tests(&self, uses: &[Use]) -> Vec<Test> {
        let test = |(name, case): (&String, &Case)| {
            let purpose = Use::of(name).filter(|it| uses.contains(it))?;
            let input = case.input.clone().or_else(|| Some(case.listed.as_ref()?.0.clone()))?;
            Some(Test {
                was_whole: case.input.is_some() && case.answer.is_some(),
                recipe: case.listed.as_ref().and_then(|it| it.1.clone()).map(Box::new),
                stated: case.listed.as_ref().map(|it| Box::new(it.2.clone())),
                name: name.clone(),
                sample: purpose == Use::Sample,
                answer: case.answer.clone().unwrap_or_else(|| input.with_extension("ans")),
                input,
                ..Test::default()
            })
        };
        let mut tests: Vec<_> = self.cases.iter().filter_map(test).collect();
        sort_tests(&mut tests, str::cmp);
        tests
    }

    pub fn own(&self, folder: &str, key: &str) -> Option<&Node> {
        self.configs.get(folder)?.as_ref()?.get(key)
    }

    /// The value of one of these keys in `folder`, or else in the nearest folder around it.
    pub fn inherited(&self, folder: &str, keys: &[&str]) -> Option<&Node> {
        let outward =
            std::iter::successors(Some(folder), |it| (!it.is_empty()).then(|| parent(it)));
        outward.flat_map(|folder| keys.iter().filter_map(move |key| self.own(folder, key))).next()
    }

    /// Every use of one of these keys.
    pub fn uses_of<'a>(&'a self, keys: &'a [&str]) -> impl Iterator<Item = &'a Node> {
        self.configs.values().flatten().flat_map(|it| keys.iter().filter_map(|key| it.get(key)))
    }
}

pub fn parent(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn misnamed_config(name: &str) -> Option<&str> {
    let stem = name.strip_suffix(".yml").or_else(|| name.strip_suffix(".yaml.txt"))?;
    ["testdata", "test_group"].contains(&stem).then_some(stem)
}
