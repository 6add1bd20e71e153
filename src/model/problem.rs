use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Finding, Group, JuryProgram, Program, Solution, Worth};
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
    /// The archive that it was unpacked from, as it would be named again. Nothing can be saved.
    pub archive: Option<PathBuf>,
    /// A test `NAME` can be added as `NAME.in` and `NAME.ans` in this folder.
    pub tests_folder: Option<PathBuf>,
    /// It is only programs that were named, and can't be loaded again.
    pub is_bare: bool,
    /// Markdown, unless its extension says otherwise.
    pub statement: Option<PathBuf>,
    pub limits: Limits,
    pub timing: Timing,
    pub io: Io,
    /// Hand test files over byte for byte.
    pub raw: bool,
    /// Used where there is no checker.
    pub comparison: Comparison,
    pub checker: Option<JuryProgram>,
    /// Talks to the program. A testlib one's output file then goes to the checker, if any.
    pub interactor: Option<JuryProgram>,
    /// For a multi-pass problem, the most times that a program runs on one test.
    pub passes: Option<usize>,
    /// The last pass runs without the interactor, and its output goes to the checker.
    pub last_pass_is_plain: bool,
    /// A submission is a folder of outputs. The jury's solutions may still be programs.
    pub output_only: bool,
    pub includes: Vec<Include>,
    /// The languages that a submission may use, if not all.
    pub languages: Option<Vec<String>>,
    /// `{{name}}` in the sources of the jury's programs, solutions and includes stands for these.
    pub constants: BTreeMap<String, String>,
    /// Scores the groups that have `grader_args`, in the Kattis grader protocol.
    pub grader: Option<Program>,
    pub validators: Vec<JuryProgram>,
    pub generators: Vec<Program>,
    /// Makes the expected outputs. It is also one of `solutions`.
    pub reference: Option<Program>,
    /// A secret answer must be exactly what the reference solver prints. Otherwise any answer is
    /// current against which the reference solver is accepted.
    pub exact_answers: bool,
    /// The answers outrank the reference solver, which may only add those that are missing.
    pub keeps_answers: bool,
    /// Missing inputs and answers are no fault, but are made in the cache when needed.
    pub makes_missing: bool,
    pub solutions: Vec<Solution>,
    /// In test order.
    pub tests: Vec<Test>,
    /// Parents before their children. The first is the root, which holds every test.
    pub groups: Vec<Group>,
    pub probes: Vec<Probe>,
    /// What loading noticed that doesn't stop judging.
    pub findings: Vec<Finding>,
}

impl Problem {
    /// While the limit is still to be derived, the most that a solution may take.
    pub fn time_limit(&self) -> Duration {
        if self.timing.derives { Timing::CEILING } else { self.limits.time }
    }

    /// Whether an answer file holds a solver's output. In an interaction that no checker follows,
    /// or over several passes, it is only for the jury to read, and may be missing.
    pub fn has_answers(&self) -> bool {
        match self.interactor {
            Some(_) => self.checker.is_some(),
            None => self.passes.is_none(),
        }
    }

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
    /// CPU time. It means nothing while [`Timing::derives`] is set.
    pub time: Duration,
    /// Resident bytes.
    pub memory: u64,
    pub output: u64,
    /// CPU time for one run of a checker, validator or generator.
    pub jury_time: Duration,
    /// The size of a submission's source.
    pub code: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            memory: 512 * MIB,
            output: 64 * MIB,
            jury_time: Duration::from_secs(30),
            code: None,
        }
    }
}

/// How the time limit relates to the jury's solutions.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Timing {
    /// The limit is still to be worked out: the slowest time that must pass, times `headroom`,
    /// rounded up to a multiple of `resolution`.
    pub derives: bool,
    pub headroom: f64,
    pub resolution: Duration,
    /// A solution that must be too slow should take this many times the limit.
    pub margin: f64,
}

impl Timing {
    pub const CEILING: Duration = Duration::from_secs(60);
}

impl Default for Timing {
    fn default() -> Self {
        Self { derives: false, headroom: 2.0, resolution: Duration::from_secs(1), margin: 1.5 }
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
    /// In `tokens` mode, the whitespace around the tokens must be the same too.
    pub space_sensitive: bool,
    pub absolute_tolerance: Option<f64>,
    /// Relative to the answer.
    pub relative_tolerance: Option<f64>,
    /// A number also passes if it is within the tolerance once all is rounded to doubles.
    pub allows_rounding: bool,
}

#[derive(Debug, Clone, Default)]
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
    /// Loading saw both files, which spares looking for them again.
    pub was_whole: bool,
    pub worth: Worth,
    /// Shared by the tests that agree on it.
    pub setup: Arc<TestSetup>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct TestSetup {
    /// In place of the problem's.
    pub comparison: Option<Comparison>,
    /// For the checker and the interactor, after their files.
    pub checker_args: Vec<String>,
    /// By index into [`Problem::validators`]. Those past its end get none.
    pub validator_args: Vec<Vec<String>>,
    pub solver_args: Vec<String>,
    /// Put in the solver's and the validators' working folder: each one's name, and where it lies.
    pub files: Vec<(String, PathBuf)>,
}

/// How a generated input is made: it is the generator's standard output.
#[derive(Debug, Clone, PartialEq)]
pub struct Recipe {
    /// An index into [`Problem::generators`].
    pub generator: usize,
    pub args: Vec<String>,
    /// The file that the generator writes it to instead. The name may gain leading zeros.
    pub file: Option<String>,
}

/// Files that are built with every submission: a grader, a library.
#[derive(Debug, Clone, PartialEq)]
pub struct Include {
    /// Names of languages. With none, it serves those that no other include names.
    pub languages: Vec<String>,
    /// Each one's name beside the submission's files, which it replaces, and where it lies.
    pub files: Vec<(String, PathBuf)>,
    /// What a lone source is called beside them, without extension. `None` keeps its own name.
    pub submission_stem: Option<String>,
}

/// A test of the validators or of the checker themselves, which only `verify` runs.
#[derive(Debug, Clone)]
pub struct Probe {
    pub test: Test,
    pub expects: ProbeKind,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ProbeKind {
    ValidInput,
    InvalidInput,
    /// The output's path.
    InvalidOutput(PathBuf),
    ValidOutput(PathBuf),
}
