//! Auditing problems, and saving the tests that close their holes.

use super::context::Context;
use super::judging::Needs;
use super::saving::{self, Saving};
use crate::batch;
use crate::model::{Result, Stop};

#[derive(Debug)]
pub struct Audit {
    pub problems: Vec<String>,
    pub search: batch::Audit,
    pub save: bool,
    /// Where to save, in place of a group that fits.
    pub group: Option<String>,
}

impl Audit {
    fn prefix(&self) -> Option<String> {
        self.group.as_ref().map(|group| format!("{}/", group.trim_matches('/')))
    }

    fn save_one(&self, saving: &Saving) -> Result<()> {
        const REMEDY: &str = "name the group that it belongs to with --group";
        let prefix = self.prefix().unwrap_or_default();
        let names = (1..).map(|number| format!("{prefix}hole-{number}"));
        match self.group {
            Some(_) => saving.save(names, REMEDY),
            None => saving.save_where_it_fits(names, REMEDY),
        }
        .map(drop)
    }

    pub(super) fn perform(&self, context: &Context) -> Result<()> {
        let problems = context.load(&self.problems);
        problems.iter().filter(|_| self.save).try_for_each(|it| saving::folder(it).map(drop))?;
        if let Some(prefix) = self.prefix()
            && let Some(problem) = problems
                .iter()
                .find(|it| !it.tests.iter().any(|test| test.name.starts_with(&prefix)))
        {
            return Err(Stop::usage(format!(
                "{} has no tests in {prefix}; see `judge show`",
                problem.name
            )));
        }
        context.judge(problems, Needs { builds_many: true, ..Needs::TIMED }, |session, problems| {
            for problem in problems.iter().take_while(|_| !context.cancel.is_requested()) {
                let closing = batch::audit(session, problem, &self.search);
                for example in closing.examples.iter().filter(|_| self.save) {
                    let saving =
                        Saving { context, session, problem, example, targets: &closing.broken };
                    self.save_one(&saving).unwrap_or_else(|stop| context.report(stop));
                }
            }
            Ok(())
        })
    }
}
