//! Verifying a set, or the part of it that has changed or is this shard's.

use super::changed::Changes;
use super::context::Context;
use super::judging::Needs;
use crate::batch::{self, Share};
use crate::model::{Code, Event, Finding, Problem, Result};
use crate::units::count;

#[derive(Debug)]
pub struct Verify {
    pub problems: Vec<String>,
    /// Warnings fail it too.
    pub strict: bool,
    /// A git ref.
    pub changed: Option<String>,
    pub shard: Option<Share>,
}

impl Verify {
    pub(super) fn perform(&self, context: &Context) -> Result<()> {
        context.get_ready();
        let mut problems = match &self.changed {
            Some(reference) => self.changed_problems(context, reference)?,
            None => context.load(&self.problems),
        };
        let own = self.shard.map(|share| {
            let (shard, own) = share.of_problems(&problems);
            context.events.emit(Event::Shard(shard));
            problems.retain(|problem| own.touches(problem));
            if problems.is_empty() {
                context.say(Finding::note(Code::EmptyShard, "no work is left for this shard"));
            }
            own
        });
        context.judge(problems, Needs::TIMED, |session, problems| {
            batch::verify(session, problems, own.as_ref());
            Ok(())
        })
    }

    fn changed_problems(&self, context: &Context, reference: &str) -> Result<Vec<Problem>> {
        let (mut changes, mut kept, mut same) = (Changes::since(reference), Vec::new(), 0);
        for found in context.search(&self.problems) {
            match &found {
                Ok(located) if !changes.reach(located.source())? => same += 1,
                _ => kept.push(found),
            }
        }
        if same > 0 {
            let message =
                format!("left out, being the same as in {reference}: {}", count(same, "problem"));
            context.say(Finding::note(Code::Unchanged, message));
        }
        Ok(context.load_found(kept))
    }
}
