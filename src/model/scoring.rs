//! How tests add up to a score, in the same terms for all formats.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Program, Protocol};

pub const FULL_SCORE: f64 = 100.0;

/// What a group makes of its members, which are its own tests and its subgroups.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// The group's `max_score` if every test in it earns full marks, else nothing.
    #[default]
    All,
    Sum,
    Min,
    Max,
    Mean,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Scorer {
    Rule(Scoring),
    /// In the Kattis protocol it reads the members, and decides the group's acceptance too. In
    /// testlib's it reads every test.
    Grader {
        program: Arc<Program>,
        protocol: Protocol,
        args: Vec<String>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MaxScore {
    /// The author gave the group these points.
    Stated(f64),
    /// Its share of the group around it, or what its members can reach.
    Implied(f64),
    Unbounded,
}

impl MaxScore {
    pub fn bound(self) -> Option<f64> {
        match self {
            Self::Stated(points) | Self::Implied(points) => Some(points),
            Self::Unbounded => None,
        }
    }
}

/// When a group counts as accepted in the eyes of its parent, and with which verdict if not.
/// The verdict that reports show is always that of the first failing test.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Acceptance {
    #[default]
    FirstError,
    /// `RTE`, then `MLE`, `TLE`, `OLE`, `WA`.
    WorstError,
    Always,
}

#[derive(Debug, Clone)]
pub struct Group {
    /// The start of its tests' names, as a rule; empty for the root.
    pub name: String,
    pub parent: Option<usize>,
    /// Indices into the problem's tests, those of subgroups included.
    pub tests: Range<usize>,
    /// Tests of other groups that count here too, as its own do. In order.
    pub shares: Vec<usize>,
    pub scorer: Scorer,
    pub max_score: MaxScore,
    /// Whether it is a member of its parent. Samples often aren't.
    pub counts: bool,
    /// Groups, by index, all of whose tests must be `AC` for this one to score. No cycles.
    pub requires: Vec<usize>,
    /// Members after the first that isn't accepted are left out.
    pub stops_at_rejection: bool,
    pub acceptance: Acceptance,
    pub accepts_if_any_accepted: bool,

    /// A score outside it is a `JE`.
    pub range: Option<RangeInclusive<f64>>,
}

impl Group {
    /// Everything or nothing, out of 100.
    pub fn new(name: impl Into<String>, parent: Option<usize>, tests: Range<usize>) -> Self {
        Self {
            name: name.into(),
            parent,
            tests,
            shares: Vec::new(),
            scorer: Scorer::Rule(Scoring::All),
            max_score: MaxScore::Implied(FULL_SCORE),
            counts: true,
            requires: Vec::new(),
            stops_at_rejection: false,
            acceptance: Acceptance::default(),
            accepts_if_any_accepted: false,
            range: None,
        }
    }

    /// Its own and the shared ones, in order.
    pub fn all_tests(&self) -> impl Iterator<Item = usize> + Clone {
        let (before, after) =
            self.shares.split_at(self.shares.partition_point(|&it| it < self.tests.start));
        before.iter().copied().chain(self.tests.clone()).chain(after.iter().copied())
    }

    pub fn holds(&self, test: usize) -> bool {
        self.tests.contains(&test) || self.shares.binary_search(&test).is_ok()
    }

    pub fn is_empty(&self) -> bool {
        self.tests.is_empty() && self.shares.is_empty()
    }

    /// `None` where a grader scores it.
    pub fn rule(&self) -> Option<Scoring> {
        if let Scorer::Rule(rule) = self.scorer { Some(rule) } else { None }
    }
}

/// What one test scores.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Worth {
    /// When the checker gives no score. `None`: it must give one, or that is a `JE`.
    pub accepted: Option<f64>,
    pub rejected: f64,
    /// What a share is a share of. A checker's score above it is a `JE`.
    pub most: Option<f64>,
}

impl Worth {
    pub fn of(points: f64) -> Self {
        Self { accepted: Some(points), rejected: 0.0, most: Some(points) }
    }
}

impl Default for Worth {
    fn default() -> Self {
        Self { accepted: Some(1.0), rejected: 0.0, most: None }
    }
}
