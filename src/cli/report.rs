use std::path::{Path, PathBuf};

use super::args::Reports;
use super::context::reporting_with;
use super::status::{Status, Stop};
use crate::model::{Code, Event, Finding, Results, Sink};
use crate::report::{Format, Verbosity, merge, view_of};
use crate::text::read_text;
use crate::units::GIB;

#[derive(Debug, clap::Args)]
pub struct Report {
    /// Files that --json wrote
    #[arg(value_name = "RESULTS", required = true)]
    files: Vec<PathBuf>,
    /// Write a page for each contestant into this folder
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    #[command(flatten)]
    reports: Reports,
}

pub fn read_results(path: &Path) -> Result<Results, Stop> {
    let unfit = |why: String| Stop(vec![Finding::error(Code::Usage, why).at(path)]);
    let text =
        read_text(path, 4 * GIB).map_err(|error| unfit(format!("can't read this: {error}")))?;
    let results: Results = serde_json::from_str(&text).map_err(|error| {
        unfit(format!("this is no report that judge wrote with --json: {error}"))
    })?;
    match results.schema {
        2.. => Err(unfit("a newer judge wrote this; upgrade to read it".to_owned())),
        _ => Ok(results),
    }
}

impl Report {
    pub fn execute(self, verbosity: Verbosity) -> Status {
        let (mut files, mut errors) = (Vec::new(), Vec::new());
        for path in &self.files {
            match read_results(path) {
                Ok(results) => files.push((path.display().to_string(), results)),
                Err(stop) => errors.extend(stop.0),
            }
        }
        let has_any = !files.is_empty();
        let (results, misfits) = merge(files);
        errors.extend(misfits);
        let mut wanted = self.reports.files();
        wanted.extend(self.feedback.map(|folder| (Format::Feedback, folder)));
        reporting_with(view_of(&results), verbosity, wanted, false, |context| {
            let Results { sandbox, problems, contestants, results, findings, workers, .. } =
                results;
            let events = (has_any.then_some(Event::Sandbox(sandbox)).into_iter())
                .chain(problems.into_iter().map(Event::Problem))
                .chain(contestants.into_iter().map(Event::Contestant))
                .chain(results.into_iter().map(Event::Result))
                .chain(findings.into_iter().map(Event::Finding))
                .chain([Event::Workers(workers)]);
            events.for_each(|event| context.reporter.emit(event));
            if errors.is_empty() { Ok(()) } else { Err(Stop(errors)) }
        })
    }
}
