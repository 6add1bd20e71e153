//! Which tests can no longer change a submission's result.

use std::collections::HashMap;

use super::{Outcome, outward, prerequisites};
use crate::model::{Acceptance, Problem, Scoring, TestResult, Verdict};

/// By group, the first test at which something held.
#[derive(Debug, Default)]
struct Since(HashMap<usize, usize>);

impl Since {
    fn note(&mut self, group: usize, test: usize) {
        self.0.entry(group).and_modify(|first| *first = test.min(*first)).or_insert(test);
    }

    fn before(&self, group: usize, test: usize) -> bool {
        self.0.get(&group).is_some_and(|&first| first < test)
    }
}

/// The groups other than its own in which a test counts.
fn sharers(problem: &Problem, test: usize) -> impl Iterator<Item = usize> {
    (0..problem.groups.len())
        .filter(move |&it| problem.groups[it].shares.binary_search(&test).is_ok())
}

/// Results may arrive in any order, and a test is needless only because of an earlier one.
#[derive(Debug, Default)]
pub struct Decider {
    /// Its result is certain.
    settled: Since,
    /// It leaves its later members out. Noted at the last test of the member that stops it.
    stopped: Since,
    /// A test in it is not `AC`.
    failed: Since,
    /// Each group that requires others, with all of those. Filled in at the first failure.
    dependents: Option<HashMap<usize, Vec<usize>>>,
}

impl Decider {
    pub fn record(&mut self, problem: &Problem, test: usize, result: &TestResult) {
        match result.verdict {
            Verdict::Je => return self.settled.note(0, test),
            Verdict::Ac | Verdict::Skip => return,
            _ => {}
        }
        self.dependents.get_or_insert_with(|| {
            let all =
                (0..problem.groups.len()).filter(|&it| !problem.groups[it].requires.is_empty());
            all.map(|group| (group, prerequisites(problem, group))).collect()
        });
        let own = problem.tests[test].group;
        outward(problem, own).for_each(|group| self.failed.note(group, test));
        for index in sharers(problem, test) {
            self.failed.note(index, test);
            if problem.groups[index].rule() == Some(Scoring::Min) && result.share <= Some(0.0) {
                self.settled.note(index, test);
            }
        }
        // What is certain of the member that holds the test, on the way out.
        let mut scores_nothing = Outcome::of_test(&problem.tests[test], result).score == 0.0;
        let (mut is_rejected, mut may_worsen, mut last_test) = (true, false, test);
        for index in outward(problem, own) {
            if self.stopped.before(index, test) {
                break;
            }
            let group = &problem.groups[index];
            let by_rule = group.rule().is_some();
            scores_nothing = group.rule() == Some(Scoring::All)
                || (group.rule() == Some(Scoring::Min) && scores_nothing);
            // Where the worst error counts, a later test can still change the group's verdict.
            may_worsen |= group.acceptance == Acceptance::WorstError;
            let has_verdict = group.acceptance == Acceptance::Always
                || (is_rejected && !may_worsen && !group.accepts_if_any_accepted);
            if scores_nothing && has_verdict {
                self.settled.note(index, test);
            }
            if group.stops_at_rejection && is_rejected {
                self.stopped.note(index, last_test);
            }
            last_test = group.tests.end - 1;
            is_rejected &=
                by_rule && group.acceptance != Acceptance::Always && !group.accepts_if_any_accepted;
            if !group.counts {
                break;
            }
        }
    }

    pub fn needs(&self, problem: &Problem, test: usize) -> bool {
        let is_barred = |group| {
            let required = self.dependents.as_ref().and_then(|all| all.get(&group));
            required.into_iter().flatten().any(|&it| self.failed.before(it, test))
        };
        let is_open = |group| {
            !outward(problem, group).any(|it| self.settled.before(it, test) || is_barred(it))
        };
        let own = problem.tests[test].group;
        let scores = is_open(own) && !outward(problem, own).any(|it| self.stopped.before(it, test));
        // A test that scores nothing any more may still be one that another group requires.
        scores
            || sharers(problem, test).any(is_open)
            || self.dependents.iter().flatten().any(|(&group, required)| {
                required.iter().any(|&it| problem.groups[it].holds(test)) && is_open(group)
            })
    }
}
