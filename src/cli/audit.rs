use std::time::Duration;

use super::args::{Judging, Overrides, Reports, Running, fresh_seed};
use super::request::Request;
use crate::batch;
use crate::task::{self, Action};
use crate::units::parse_duration;

#[derive(Debug, clap::Args)]
pub struct Audit {
    /// Names of problems, or folders that hold some [default: the whole set]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// How long to seek holes in each problem's tests: 30s, 5m
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "60s")]
    duration: Duration,
    /// The most new inputs to try on the programs that pass every test
    #[arg(long, value_name = "N", default_value = "2000")]
    runs: u64,
    /// The first seed of those inputs [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Add tests that close the holes
    #[arg(long)]
    save: bool,
    /// The group that takes those tests: secret/large [default: one that fits]
    #[arg(long, value_name = "NAME", requires = "save")]
    group: Option<String>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    reports: Reports,
}

impl Audit {
    pub fn request(self) -> Request {
        let Self { problems, duration, runs, seed, save, group, mut running, overrides, reports } =
            self;
        running.all_tests = true;
        let search = batch::Audit { seed: seed.unwrap_or_else(fresh_seed), runs, duration };
        let action = Action::Audit(task::Audit { problems, search, save, group });
        Request::new(action, Judging { running, overrides, ..Judging::default() }, &reports)
    }
}
