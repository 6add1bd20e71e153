use super::args::{Judging, Reports};
use super::context::{Timed, reporting};
use super::status::Status;
use crate::batch;
use crate::report::{Verbosity, View};

#[derive(Debug, clap::Args)]
pub struct Regen {
    /// Names of problems, or folders that hold some [default: the whole set]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Write nothing; only report the files that would change
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    reports: Reports,
}

impl Regen {
    pub fn execute(self, verbosity: Verbosity) -> Status {
        reporting(View::Regen, verbosity, &self.reports, false, |context| {
            context.judge(
                context.load(&self.problems),
                &self.judging,
                Timed::No,
                |session, problems| {
                    batch::regen(session, problems, self.check);
                    Ok(())
                },
            )
        })
    }
}
