//! The rules and rulings that stand between a score and a mark.

use serde::{Deserialize, Serialize};

use crate::dates::Moment;

/// Which attempt at a problem counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Attempts {
    #[default]
    Latest,
    Best,
    /// The best counts, and each is reported.
    All,
}

impl Attempts {
    pub fn is_latest(&self) -> bool {
        *self == Self::Latest
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Period {
    Minute,
    Hour,
    Day,
    Week,
}

/// What late work loses.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rate {
    /// Of the earned mark.
    pub percent: f64,
    /// It is taken for each of these that has begun. With none, it is taken once.
    pub per: Option<Period>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Deadline {
    pub due: Moment,
    /// Lateness is counted from this long after the due time.
    pub grace_ms: i64,
    /// With none, late work is only labelled.
    pub rate: Option<Rate>,
}

/// What the teacher decided for one contestant.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Adjustment {
    /// With none, a due time is for every problem, and a mark is the total.
    pub problem: Option<String>,
    /// It stands in place of the earned one, with no penalty.
    pub mark: Option<f64>,
    pub due: Option<Moment>,
    pub reason: String,
}
