//! What an export starts from, and the package while it is being made.

use std::collections::BTreeMap;
use std::io;

use super::save::Tree;
use super::statement::Printed;
use crate::judge::Judge;
use crate::model::{Feedback, Problem, ShownSamples, SubmissionResult};
use crate::store::Blob;

/// A test's files as programs get them.
#[derive(Clone)]
pub struct TestData {
    pub input: Blob,
    /// Empty where the problem has none.
    pub answer: Blob,
}

pub struct Material<'a> {
    /// Its time limit is known.
    pub problem: &'a Problem,
    pub judge: &'a Judge,
    /// Of small letters and digits.
    pub name: &'a str,
    /// One for each of the problem's tests.
    pub tests: Vec<TestData>,
    /// One for each of its solutions.
    pub results: Vec<SubmissionResult>,
    pub statement: Printed,
    /// Contestants may have the checker, the interactor and the graders.
    pub reveals_jury: bool,
}

impl Material<'_> {
    /// In the language that was asked for.
    pub fn title(&self) -> &str {
        self.statement.title.as_deref().unwrap_or(&self.problem.title)
    }

    /// Whether its sample tests hold what a grader keeps from contestants.
    pub fn hides_samples(&self) -> bool {
        matches!(self.problem.statements.samples, ShownSamples::Public(_)) && !self.reveals_jury
    }

    /// Whether contestants may have a test's files.
    pub fn is_sample(&self, test: usize) -> bool {
        let test = &self.problem.tests[test];
        test.sample && test.feedback != Feedback::Withheld && !self.hides_samples()
    }
}

/// A way in which an exported problem may give other results, which its user can accept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Aspect {
    /// Points are counted by the nearest rule that the target has
    Scoring,
    /// Outputs are compared token by token
    Comparison,
    /// All tests get the largest limits
    Limits,
    /// Further checks of a program are left out
    Checks,
    /// Some languages lose their grader or their flags
    Languages,
    /// A solution earns something else there
    Verdicts,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Weight {
    Note,
    Warning,
    /// It could change a result.
    Loss(Aspect),
}

pub struct Remark {
    pub weight: Weight,
    pub message: String,
}

/// Why the target cannot have the problem at all.
pub struct Refusal(pub String);

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self(format!("a file can't be read: {error}"))
    }
}

pub type Result<T = (), E = Refusal> = std::result::Result<T, E>;

pub fn refuse<T>(why: impl Into<String>) -> Result<T> {
    Err(Refusal(why.into()))
}

#[derive(Default)]
pub struct Package {
    pub files: Tree,
    /// Only the proof needs these.
    pub aside: Tree,
    /// For each test, by its name in the target, the index of the one that it is.
    pub origins: BTreeMap<String, usize>,
    /// Each one's index, and its path.
    pub solutions: Vec<(usize, String)>,
    pub remarks: Vec<Remark>,
    /// It is known to check outputs in another way.
    pub checks_roughly: bool,
    /// It is known to score in another way.
    pub scores_roughly: bool,
}

impl Package {
    pub fn say(&mut self, weight: Weight, message: impl Into<String>) {
        let message = message.into();
        if self.remarks.iter().all(|it| it.message != message) {
            self.remarks.push(Remark { weight, message });
        }
    }

    pub fn note(&mut self, message: impl Into<String>) {
        self.say(Weight::Note, message);
    }

    pub fn warn(&mut self, message: impl Into<String>) {
        self.say(Weight::Warning, message);
    }

    pub fn lose(&mut self, aspect: Aspect, message: impl Into<String>) {
        self.checks_roughly |= aspect == Aspect::Comparison;
        self.scores_roughly |= aspect == Aspect::Scoring;
        self.say(Weight::Loss(aspect), message);
    }

    /// As `FOLDER/NAME.in` and `.ans`, for a format that names a test by its path below `top`.
    pub fn add_test(&mut self, material: &Material, top: &str, name: String, test: usize) {
        let TestData { input, answer } = material.tests[test].clone();
        self.files.add(format!("{top}/{name}.in"), input);
        self.files.add(format!("{top}/{name}.ans"), answer);
        self.origins.insert(name, test);
    }
}
