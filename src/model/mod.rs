//! Plain types that the other layers pass around. Nothing here does I/O.

mod event;
mod finding;
mod language;
mod problem;
mod program;
mod results;
mod verdict;

pub use event::{Event, Sink};
pub use finding::{Finding, Level};
pub use language::{LanguageSpec, Syntax, Words};
pub use problem::{CompareMode, Comparison, Group, Io, Limits, Problem, Recipe, Scoring, Test};
pub use program::{Expectation, JuryProgram, Program, Protocol, Solution};
pub use results::{
    DiffLine, DiffSide, GroupResult, ProblemSummary, Results, SubmissionResult, TestResult,
};
pub use verdict::Verdict;
