//! Hand-ins that may be copies, and the evidence.

use serde::{Deserialize, Serialize};

use super::Document;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Pair {
    pub problem: String,
    /// A contestant.
    pub a: String,
    /// Another, or the name of earlier work.
    pub b: String,
    /// From 0 to 1.
    pub similarity: f64,
    /// `b` is earlier work.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub prior: bool,
    /// The weightiest first. Only the likeliest pairs have them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub matches: Option<Vec<Match>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MatchKind {
    Passage,
    Comment,
    Name,
    Constant,
    Output,
}

/// One thing that a pair shares. It names nobody.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Match {
    pub kind: MatchKind,
    pub reason: String,
    /// An output has no place.
    pub a: Option<Lines>,
    pub b: Option<Lines>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Lines {
    pub file: String,
    /// From 1.
    pub first: u32,
    pub last: u32,
}

/// How one problem's hand-ins compare, as a whole.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Compared {
    pub problem: String,
    pub hand_ins: usize,
    pub prior: usize,
    pub min_similarity: f64,
    /// How many pairs fall in each twentieth of the scale.
    pub distribution: Vec<u64>,
    /// Its lower part is scaled up from a sample.
    pub estimated: bool,
    /// Honest programs for it may well be the same.
    pub too_short: bool,
    /// Three or more that likely pairs connect.
    pub clusters: Vec<Vec<String>>,
    /// Of those in a pair that has its matches.
    pub works: Vec<ComparedWork>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ComparedWork {
    pub owner: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    pub sources: Vec<Document>,
}
