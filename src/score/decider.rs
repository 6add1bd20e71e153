//! Which tests can no longer change a submission's result.

use std::collections::HashMap;

use super::{Outcome, outward, prerequisites};
use crate::model::{Acceptance, Problem, Scoring, TestResult, Verdict};

/// Results may arrive in any order, and a test is needless only because of an earlier one.
#[derive(Debug, Default)]
pub struct Decider {
    /// By group, the test after which nothing in it matters.
    closed_at: HashMap<usize, usize>,
    /// By group, its first test that is not `AC`.
    failed_at: HashMap<usize, usize>,
}

fn lower(known: &mut HashMap<usize, usize>, group: usize, test: usize) {
    known.entry(group).and_modify(|first| *first = test.min(*first)).or_insert(test);
}

impl Decider {
    pub fn record(&mut self, problem: &Problem, test: usize, result: &TestResult) {
        match result.verdict {
            Verdict::Je => return lower(&mut self.closed_at, 0, test),
            Verdict::Ac | Verdict::Skip => return,
            _ => {}
        }
        let own = problem.tests[test].group;
        outward(problem, own).for_each(|group| lower(&mut self.failed_at, group, test));
        // What is certain of the member that holds the test, on the way out.
        let mut scores_nothing = Outcome::of_test(&problem.tests[test], result).score == 0.0;
        let mut is_rejected = true;
        for index in outward(problem, own) {
            let group = &problem.groups[index];
            let by_rule = group.grader_args.is_none();
            scores_nothing = by_rule
                && (group.scoring == Scoring::All
                    || (group.scoring == Scoring::Min && scores_nothing));
            // Where the worst error counts, a later test can still change the group's verdict.
            let is_settled = scores_nothing
                && group.acceptance != Acceptance::WorstError
                && !group.accepts_if_any_accepted;
            if is_settled || (group.stops_at_rejection && is_rejected) {
                lower(&mut self.closed_at, index, test);
            }
            is_rejected &=
                by_rule && group.acceptance != Acceptance::Always && !group.accepts_if_any_accepted;
            if !group.counts {
                break;
            }
        }
    }

    pub fn needs(&self, problem: &Problem, test: usize) -> bool {
        let before =
            |known: &HashMap<usize, usize>, group| known.get(&group).is_some_and(|&at| at < test);
        let own = problem.tests[test].group;
        let is_barred =
            || prerequisites(problem, own).into_iter().any(|it| before(&self.failed_at, it));
        !(outward(problem, own).any(|it| before(&self.closed_at, it))
            || (!self.failed_at.is_empty() && is_barred()))
    }
}
