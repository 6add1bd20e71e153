use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Finding, JuryProgram, Program, Solution};
use crate::units::MIB;

/// A problem as loaded. Loading runs nothing. Every path in it can be opened as it stands.
#[derive(Debug, Clone, Default)]
pub struct Problem {
    /// Unique in a run: the folder's name, with parent folders where two would clash.
    pub name: String,
    pub title: String,
    /// A label for reports. No behaviour depends on it.
    pub format: &'static str,
    pub root: PathBuf,
    pub statement: Option<PathBuf>,
    pub limits: Limits,
    pub io: Io,
    /// Hand test files over byte for byte.
    pub raw: bool,
    /// Used where there is no checker.
    pub comparison: Comparison,
    pub checker: Option<JuryProgram>,
    pub validators: Vec<JuryProgram>,
    pub generators: Vec<Program>,
    /// Makes the expected outputs. It is also the first of `solutions`.
    pub reference: Option<Program>,
    pub solutions: Vec<Solution>,
    /// In test order.
    pub tests: Vec<Test>,
    /// Parents before their children. The first is the root, which holds every test.
    pub groups: Vec<Group>,
    /// What loading noticed that doesn't stop judging.
    pub findings: Vec<Finding>,
}

impl Problem {
    pub fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.root).unwrap_or(path)
    }

    /// Drops the other tests. A group may be left empty.
    pub fn keep_tests(&mut self, wanted: impl Fn(&Test) -> bool) {
        let mut kept_before = vec![0];
        self.tests.retain(|test| {
            let keep = wanted(test);
            kept_before.push(kept_before[kept_before.len() - 1] + usize::from(keep));
            keep
        });
        for group in &mut self.groups {
            group.tests = kept_before[group.tests.start]..kept_before[group.tests.end];
        }
    }

    /// Ties a finding to this problem and one of its files.
    pub fn place(&self, finding: Finding, path: &Path) -> Finding {
        finding.of(&self.name).at(self.relative(path))
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// Resident bytes.
    pub memory: u64,
    pub output: u64,
    /// CPU time for one run of a checker, validator or generator.
    pub jury_time: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            memory: 512 * MIB,
            output: 64 * MIB,
            jury_time: Duration::from_secs(30),
        }
    }
}

/// The files that a program reads and writes. `None` is the standard stream.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Io {
    pub input: Option<String>,
    pub output: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CompareMode {
    Exact,
    Lines,
    #[default]
    Tokens,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Comparison {
    pub mode: CompareMode,
    pub ignore_case: bool,
    pub absolute_tolerance: Option<f64>,
    /// Relative to the answer.
    pub relative_tolerance: Option<f64>,
}

#[derive(Debug, Clone)]
pub struct Test {
    /// The path below the tests folder, without extension: `secret/01`.
    pub name: String,
    /// The innermost group, as an index into [`Problem::groups`].
    pub group: usize,
    pub sample: bool,
    /// Where the input lies, or belongs when it has yet to be generated.
    pub input: PathBuf,
    pub recipe: Option<Recipe>,
    /// Where the answer lies, or belongs when it is missing.
    pub answer: PathBuf,
}

/// How a generated input is made: it is the generator's standard output.
#[derive(Debug, Clone, PartialEq)]
pub struct Recipe {
    /// An index into [`Problem::generators`].
    pub generator: usize,
    pub args: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// Everything or nothing.
    #[default]
    All,
    /// An equal share per test.
    Sum,
    /// The worst test's share.
    Min,
}

#[derive(Debug, Clone)]
pub struct Group {
    /// The folder below the tests folder; empty for the root.
    pub name: String,
    pub parent: Option<usize>,
    /// Indices into [`Problem::tests`], those of subgroups included.
    pub tests: Range<usize>,
    pub scoring: Scoring,
}
