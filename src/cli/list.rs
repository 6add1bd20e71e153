use super::args::Reports;
use super::context::reporting;
use super::status::Status;
use crate::batch::summary;
use crate::model::{Event, Sink};
use crate::report::{Verbosity, View};

#[derive(Debug, clap::Args)]
pub struct List {
    /// Names of problems, or folders that hold some [default: the whole set]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    #[command(flatten)]
    reports: Reports,
}

impl List {
    pub fn execute(self, verbosity: Verbosity) -> Status {
        reporting(View::List, verbosity, &self.reports, false, |context| {
            for problem in context.load(&self.problems) {
                context.reporter.emit(Event::Problem(summary(&problem)));
                problem.findings.into_iter().for_each(|finding| context.say(finding));
            }
            Ok(())
        })
    }
}
