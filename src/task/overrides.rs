//! What a run puts in place of the problems' own settings.

use std::sync::Arc;
use std::time::Duration;

use crate::model::{Answers, Checking, Code, CompareMode, Comparison, Problem, Scoring, TimeLimit};

#[derive(Debug)]
pub struct Overrides {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub compare: Option<CompareMode>,
    pub scoring: Option<Scoring>,
    pub takes_any_status: Option<bool>,
    pub memcheck: bool,
}

impl Overrides {
    pub fn apply(&self, problem: &mut Problem) {
        let limits = &mut problem.limits;
        limits.time = self.time_limit.map_or(limits.time, TimeLimit::Stated);
        limits.memory = self.memory_limit.unwrap_or(limits.memory);
        limits.output = self.output_limit.unwrap_or(limits.output);
        for test in problem
            .tests
            .iter_mut()
            .filter(|it| it.setup.time_limit.is_some() || it.setup.memory_limit.is_some())
        {
            let setup = Arc::make_mut(&mut test.setup);
            setup.time_limit = setup.time_limit.filter(|_| self.time_limit.is_none());
            setup.memory_limit = setup.memory_limit.filter(|_| self.memory_limit.is_none());
        }
        let flags = [
            ("--time-limit", self.time_limit.is_some()),
            ("--memory-limit", self.memory_limit.is_some()),
        ];
        for (flag, _) in flags.into_iter().filter(|it| it.1) {
            problem
                .findings
                .retain(|it| it.code != Code::AssumedLimit || !it.message.contains(flag));
        }
        let assignment = &mut problem.assignment;
        assignment.takes_any_status = self.takes_any_status.unwrap_or(assignment.takes_any_status);
        assignment.memcheck |= self.memcheck;
        if self.compare.is_some_and(CompareMode::is_partial) && problem.answers == Answers::Exact {
            problem.answers = Answers::Kept;
        }
        if let Some(scoring) = self.scoring {
            crate::format::rescore(problem, scoring);
        }
        if let (Some(mode), Some(checking)) = (self.compare, problem.kind.checking_mut()) {
            let kept = match checking {
                // Numbers that were found among prompts are no more exact than any others.
                Checking::Compare(own) if mode == CompareMode::Numbers => *own,
                _ => Comparison::default(),
            };
            *checking = Checking::Compare(Comparison { mode, ..kept });
            for test in problem.tests.iter_mut().filter(|test| test.setup.comparison.is_some()) {
                Arc::make_mut(&mut test.setup).comparison = None;
            }
        }
    }
}
