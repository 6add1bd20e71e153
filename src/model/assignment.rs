//! What a teacher may ask of a program beyond reading an input and printing an answer.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Debug, Clone, Default)]
pub struct Assignment {
    /// A test that names no exit status takes any.
    pub takes_any_status: bool,
    /// A memory error, undefined behaviour or a leak fails a test.
    pub memcheck: bool,
    /// An input is a call of a Python function, and its answer is the value.
    pub calls: bool,
    /// Pieces of code that a hand-in must do without.
    pub forbidden: Vec<String>,
    /// By language, in place of its own.
    pub flags: BTreeMap<String, Vec<String>>,
    pub project: Option<Project>,
}

/// A hand-in is a whole folder, and is built and started as the teacher says.
#[derive(Debug, Clone, Default)]
pub struct Project {
    /// Shell commands. `run` is missing only where the tests start the program themselves.
    pub build: Option<String>,
    pub run: Option<String>,
    /// Each one's name in the hand-in, whose own file it replaces, and where it lies.
    pub files: Vec<(String, PathBuf)>,
    /// The same for those that a hand-in gets only if it lacks them.
    pub spares: Vec<(String, PathBuf)>,
    /// The names of the files that students start from. They are never handed to a program,
    /// since they may be the solution.
    pub starter: Vec<String>,
    /// The test functions that are turned off, or that no step chooses.
    pub idle_tests: Vec<String>,
}

/// Tests that start a program, or call into it, by themselves.
#[derive(Debug, Clone, Default)]
pub struct Suite {
    /// What runs its functions, if it has any.
    pub framework: Option<Framework>,
    /// In their order, since each finds the folder as the one before left it.
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Framework {
    Pytest,
    Unittest,
    Junit4,
    Junit5,
    /// A shell command that writes a report.
    Command {
        command: String,
        report: ReportKind,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ReportKind {
    Junit,
    Tap,
}

/// A test's part in its [`Suite`].
#[derive(Debug, Clone, PartialEq)]
pub enum SuiteTest {
    Function(TestFunction),
    /// An index into [`Suite::steps`].
    Step(usize),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct TestFunction {
    /// Its file's name among [`Project::files`].
    pub file: String,
    /// The classes around it, outermost first.
    pub classes: Vec<String>,
    pub name: String,
    pub filter: Filter,
}

/// How a command is told to run one test alone.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// Only by a `{test}` in it.
    #[default]
    None,
    GoogleTest,
    Catch,
    Node,
}

/// One of GitHub Classroom's tests.
#[derive(Debug, Clone, Default)]
pub struct Step {
    pub setup: String,
    pub run: String,
    pub input: String,
    pub expected: Option<(Matching, String)>,
    pub time_limit: Option<Duration>,
}

/// How a step's output is held to the expected text, once both are trimmed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Matching {
    Exact,
    Included,
    Regex,
}
