//! Plain types that the other layers pass around. Nothing here does I/O.

mod assignment;
mod code;
mod event;
mod finding;
mod kind;
mod language;
mod limits;
mod making;
mod marking;
mod problem;
mod program;
mod results;
mod scoring;
mod similarity;
mod standings;
mod statement;
mod stop;
mod validation;
mod verdict;

pub use assignment::{
    Assignment, Filter, Framework, Matching, Project, ReportKind, Step, Suite, SuiteTest,
    TestFunction,
};
pub use code::Code;
pub use event::{Event, Recorder, Sink};
pub use finding::{Finding, Level};
pub use kind::{Checking, CompareMode, Comparison, Io, Kind, LineBreaks, Link, Passes};
pub use language::{Dialect, LanguageSpec, StrictJava, Syntax, Words};
pub use limits::{Limits, TimeLimit, Timing};
pub use making::{Answerer, Content, Finish, Recipe, Stated, Yield};
pub use marking::{Adjustment, Attempts, Deadline, Period, Rate};
pub use problem::{
    Answers, Feedback, Include, LARGEST_STATEMENT, Origin, Probe, ProbeKind, Problem, Test,
    TestSetup,
};
pub use program::{
    Entry, Expectation, ExpectedScore, JuryProgram, Program, Protocol, ScoreReading, Solution,
    TimeBound,
};
pub use results::{
    Contestant, DiffLine, DiffSide, Document, GroupResult, OpenTest, ProblemSummary, Results,
    Shard, SubmissionResult, TaskKind, TestResult, Worker,
};
pub use scoring::{Acceptance, FULL_SCORE, Group, MaxScore, Scorer, Scoring, Worth};
pub use similarity::{Compared, ComparedWork, Lines, Match, MatchKind, Pair};
pub use standings::{Competitor, Contest, ContestRun, Effort, Rank, Rules, Ruling, Scoreboard};
pub use statement::{Markup, STAND_IN_ENDINGS, ShownSamples, Statement, Statements, language_code};
pub use stop::{Result, Stop};
pub use validation::{AnswerValidators, Grammar, VALIDATED_FILE, Validation};
pub use verdict::Verdict;
