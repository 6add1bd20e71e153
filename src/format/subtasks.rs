//! Subtasks that a manifest lists, which may share tests, and what a solution must earn on one.

use std::collections::BTreeSet;
use std::ops::{Bound, Range};

use crate::model::{
    Expectation, ExpectedScore, Group, MaxScore, Problem, Scorer, Scoring, TimeBound, Verdict,
    Worth,
};

pub const MOST_SUBTASKS: usize = 1000;

#[derive(Debug, Clone)]
pub struct Subtask {
    pub name: String,
    /// `None` for a set that only holds tests for others.
    pub points: Option<f64>,
    pub rule: Scoring,
    pub own: Range<usize>,
    /// Further tests. Its own may be among them.
    pub shares: BTreeSet<usize>,
    /// Earlier subtasks that must be passed.
    pub requires: Vec<usize>,
}

impl Subtask {
    /// Scored by its worst test, and with none yet.
    pub fn new(name: impl Into<String>, points: Option<f64>, first_test: usize) -> Self {
        let (shares, requires) = Default::default();
        Self {
            name: name.into(),
            points,
            rule: Scoring::Min,
            own: first_test..first_test,
            shares,
            requires,
        }
    }

    pub fn tests(&self) -> BTreeSet<usize> {
        self.own.clone().chain(self.shares.iter().copied()).collect()
    }
}

/// Subtask `i` becomes group `i + 1`. A test in none of them adds its own worth to the total.
pub fn score_by(problem: &mut Problem, subtasks: &[Subtask]) {
    let mut groups = vec![Group {
        scorer: Scorer::Rule(Scoring::Sum),
        ..Group::new("", None, 0..problem.tests.len())
    }];
    for subtask in subtasks {
        let points = subtask.points.unwrap_or(0.0);
        let among = if subtask.rule == Scoring::Sum { subtask.tests().len() } else { 1 };
        for test in &mut problem.tests[subtask.own.clone()] {
            (test.group, test.worth) = (groups.len(), Worth::of(points / among as f64));
        }
        groups.push(Group {
            shares: subtask.shares.iter().copied().filter(|it| !subtask.own.contains(it)).collect(),
            scorer: Scorer::Rule(subtask.rule),
            max_score: subtask.points.map_or(MaxScore::Implied(0.0), MaxScore::Stated),
            counts: subtask.points.is_some(),
            requires: subtask.requires.iter().map(|it| it + 1).collect(),
            ..Group::new(&subtask.name, Some(0), subtask.own.clone())
        });
    }
    let loose = problem.tests.iter().filter(|it| it.group == 0).filter_map(|it| it.worth.most);
    groups[0].max_score = MaxScore::Implied(
        loose.chain(subtasks.iter().filter_map(|it| it.points)).sum::<f64>() + 0.0,
    );
    problem.groups = groups;
}

/// The worst result among a subtask's tests.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Worst {
    Accepted,
    Partial,
    /// No marks, with one of these on some test.
    Zero(&'static [Verdict]),
    /// Anything short of full marks.
    Rejected,
}

/// Of one group, or of all tests for group 0.
pub fn expecting(problem: &Problem, group: usize, worst: Worst, source: &str) -> Expectation {
    let own = &problem.groups[group];
    let score = |range| {
        own.max_score
            .bound()
            .filter(|&it| it > 0.0)
            .map(|_| ExpectedScore { group: own.name.clone(), range })
    };
    let expectation = Expectation {
        source: if group == 0 { source.to_owned() } else { format!("{source}: {}", own.name) },
        tests: (group > 0)
            .then(|| own.all_tests().map(|it| problem.tests[it].name.clone()).collect()),
        first_failure_decides: true,
        ..Expectation::default()
    };
    match worst {
        Worst::Accepted => Expectation {
            permitted: vec![Verdict::Ac],
            bounds_time: TimeBound::Lower,
            ..expectation
        },
        Worst::Partial => Expectation {
            required: Verdict::FAILURES.to_vec(),
            score: score((Bound::Excluded(0.0), Bound::Unbounded)),
            ..expectation
        },
        Worst::Zero(verdicts) => Expectation {
            required: verdicts.to_vec(),
            score: score((Bound::Included(0.0), Bound::Included(0.0)))
                .filter(|_| own.rule() == Some(Scoring::Min)),
            ..expectation
        },
        Worst::Rejected => Expectation { required: Verdict::FAILURES.to_vec(), ..expectation },
    }
}
