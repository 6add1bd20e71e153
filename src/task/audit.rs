//! Auditing problems, and saving the tests that close their holes.

use super::context::Context;
use super::judging::Needs;
use super::saving;
use crate::batch::{self, Example};
use crate::model::{Problem, Result};

#[derive(Debug)]
pub struct Audit {
    pub problems: Vec<String>,
    pub search: batch::Audit,
    pub save: bool,
}

impl Audit {
    pub(super) fn perform(&self, context: &Context) -> Result<()> {
        let problems = context.load(&self.problems);
        problems.iter().filter(|_| self.save).try_for_each(|it| saving::folder(it).map(drop))?;
        context.judge(problems, Needs { builds_many: true, ..Needs::TIMED }, |session, problems| {
            for problem in problems.iter().take_while(|_| !context.cancel.is_requested()) {
                let closing = batch::audit(session, problem, &self.search);
                if self.save
                    && let Err(stop) = save_all(context, problem, &closing)
                {
                    context.report(stop);
                }
            }
            Ok(())
        })
    }
}

fn save_all(context: &Context, problem: &Problem, examples: &[Example]) -> Result<()> {
    let names = (1..).map(|number| saving::in_last_group(problem, &format!("hole-{number}")));
    let free = names.filter(|name| !saving::is_taken(problem, name).unwrap_or(false));
    let mut named = examples.iter().zip(free);
    named.try_for_each(|(example, name)| saving::save(context, problem, &name, example))
}
