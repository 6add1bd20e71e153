use super::args::{Judging, Reports};
use super::changed::Changes;
use super::context::{Context, Timed, reporting};
use super::status::{Status, Stop};
use super::watch::Watch;
use crate::batch::{self, Share};
use crate::model::{Code, Event, Finding, Problem, Sink};
use crate::report::{Verbosity, View};
use crate::units::count;

#[derive(Debug, clap::Args)]
pub struct Verify {
    /// Names of problems, or folders that hold some [default: the whole set]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Only the problems that differ from this git ref
    #[arg(long, value_name = "REF")]
    changed: Option<String>,
    /// Only share I of N; `judge report` merges their JSON
    #[arg(long, value_name = "I/N")]
    shard: Option<Share>,
    /// Judge again whenever a file is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    reports: Reports,
}

impl Verify {
    pub fn execute(self, verbosity: Verbosity) -> Status {
        if self.watch {
            let outputs = self.judging.outputs(&self.reports);
            return Watch { problems: &self.problems, programs: &[], outputs }.run();
        }
        reporting(View::Verify, verbosity, &self.reports, self.strict, |context| {
            context.get_ready(&self.judging);
            let mut problems = match &self.changed {
                Some(reference) => self.changed_problems(context, reference)?,
                None => context.load(&self.problems),
            };
            let own = self.shard.map(|share| {
                let (shard, own) = share.of_problems(&problems);
                context.reporter.emit(Event::Shard(shard));
                problems.retain(|problem| own.touches(problem));
                if problems.is_empty() {
                    context.say(Finding::note(Code::EmptyShard, "no work is left for this shard"));
                }
                own
            });
            context.judge(problems, &self.judging, Timed::Yes, |session, problems| {
                batch::verify(session, problems, own.as_ref());
                Ok(())
            })
        })
    }

    fn changed_problems(&self, context: &Context, reference: &str) -> Result<Vec<Problem>, Stop> {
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
