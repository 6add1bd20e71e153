use std::time::Duration;

use super::args::{Judging, Overrides, Reports, Running};
use super::context::{Context, Timed, reporting};
use super::saving;
use super::status::{Status, Stop};
use super::stress::fresh_seed;
use crate::batch::{self, Example};
use crate::model::Problem;
use crate::report::{Verbosity, View};
use crate::sandbox::interrupted;
use crate::units::parse_duration;

#[derive(Debug, clap::Args)]
pub struct Audit {
    /// Names of problems, or folders that hold some [default: the whole set]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// How long to seek holes in each problem's tests: 30s, 5m
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "60s")]
    duration: Duration,
    /// The most new inputs to try on the mutants that pass every test
    #[arg(long, value_name = "N", default_value = "2000")]
    runs: u64,
    /// The first seed of those inputs [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Add tests that close the holes
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    reports: Reports,
}

impl Audit {
    pub fn execute(self, verbosity: Verbosity) -> Status {
        let Self { problems, duration, runs, seed, save, running, overrides, reports } = self;
        let flags = Judging {
            running: Running { all_tests: true, ..running },
            overrides,
            builds_many: true,
            ..Judging::default()
        };
        let settings = batch::Audit { seed: seed.unwrap_or_else(fresh_seed), runs, duration };
        reporting(View::Audit, verbosity, &reports, false, |context| {
            let problems = context.load(&problems);
            problems.iter().filter(|_| save).try_for_each(|it| saving::folder(it).map(drop))?;
            context.judge(problems, &flags, Timed::Yes, |session, problems| {
                for problem in problems.iter().take_while(|_| !interrupted()) {
                    let closing = batch::audit(session, problem, &settings);
                    if save && let Err(stop) = save_all(context, problem, &closing) {
                        context.report(stop);
                    }
                }
                Ok(())
            })
        })
    }
}

fn save_all(context: &Context, problem: &Problem, examples: &[Example]) -> Result<(), Stop> {
    let names = (1..).map(|number| saving::in_last_group(problem, &format!("hole-{number}")));
    let free = names.filter(|name| !saving::is_taken(problem, name).unwrap_or(false));
    examples
        .iter()
        .zip(free)
        .try_for_each(|(example, name)| saving::save(context, problem, &name, example))
}
