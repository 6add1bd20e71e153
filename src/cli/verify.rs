use super::args::{Judging, Reports};
use super::context::{Timed, reporting};
use super::status::Status;
use super::watch::Watch;
use crate::batch;
use crate::report::{Verbosity, View};

#[derive(Debug, clap::Args)]
pub struct Verify {
    /// Names of problems, or folders that hold some [default: the whole set]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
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
            context.machine.begin(self.judging.running.sandbox);
            context.judge(
                context.load(&self.problems),
                &self.judging,
                Timed::Yes,
                |session, problems| {
                    batch::verify(session, problems);
                    Ok(())
                },
            )
        })
    }
}
