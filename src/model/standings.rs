//! A contest's runs, and the ranking that comes of them.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rules {
    Icpc,
    Ioi,
}

/// The same whatever it was read from.
#[derive(Debug, Default)]
pub struct Contest {
    pub title: String,
    pub problems: Vec<String>,
    /// Those with no runs too.
    pub contestants: Vec<Competitor>,
    /// Of runs at one time, the earlier comes first.
    pub runs: Vec<ContestRun>,
    /// These three are what the file itself says.
    pub rules: Option<Rules>,
    pub penalty_minutes: Option<u64>,
    pub duration_ms: Option<i64>,
}

#[derive(Debug, Default)]
pub struct Competitor {
    /// Unique in the contest.
    pub name: String,
    pub id: Option<String>,
}

#[derive(Debug)]
pub struct ContestRun {
    /// Places in the contest's lists.
    pub contestant: usize,
    pub problem: usize,
    /// From the start. Only IOI rules can do without.
    pub millis: Option<i64>,
    pub ruling: Ruling,
    /// What it earned on each subtask. A problem with none has one, with no name.
    pub scores: Vec<(String, f64)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ruling {
    Accepted,
    Rejected,
    /// Rejected with no penalty, as a compile error is.
    Excused,
    /// It has no verdict yet, or the file withholds it.
    Pending,
    JudgeError,
}

/// What all rows of the standings share.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Scoreboard {
    pub title: String,
    pub rules: Rules,
    /// For each rejection before a solve, under ICPC rules.
    pub penalty_minutes: u64,
    pub problems: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rank {
    /// From 1. Ties share one, and leave a gap.
    pub rank: usize,
    pub contestant: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub solved: usize,
    /// In minutes. 0 under IOI rules.
    pub penalty: u64,
    pub score: f64,
    /// One for each of the scoreboard's problems.
    pub problems: Vec<Effort>,
}

/// One contestant's runs on one problem.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Effort {
    pub problem: String,
    pub solved: bool,
    /// Under ICPC rules, the runs with a penalty and the first accepted one. Otherwise all judged runs.
    pub tries: usize,
    /// Runs with no verdict that could still change the result.
    pub pending: usize,
    /// When it was solved.
    pub minute: Option<u64>,
    /// Nobody solved it earlier.
    pub first: bool,
    pub score: f64,
}
