//! Plain types that the other layers pass around. Nothing here does I/O.

mod code;
mod event;
mod finding;
mod language;
mod problem;
mod program;
mod results;
mod scoring;
mod verdict;

pub use code::Code;
pub use event::{Event, Sink};
pub use finding::{Finding, Level};
pub use language::{LanguageSpec, Syntax, Words};
pub use problem::{
    CompareMode, Comparison, Include, Io, Limits, Probe, ProbeKind, Problem, Recipe, Test,
    TestSetup, Timing,
};
pub use program::{
    Entry, Expectation, ExpectedScore, JuryProgram, Program, Protocol, ScoreReading, Solution,
    TimeBound,
};
pub use results::{
    Contestant, DiffLine, DiffSide, Document, GroupResult, OpenTest, ProblemSummary, Results,
    Shard, SubmissionResult, TestResult, Worker,
};
pub use scoring::{Acceptance, FULL_SCORE, Group, Scoring, Worth};
pub use verdict::Verdict;
