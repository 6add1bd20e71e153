use std::path::PathBuf;
use std::time::Duration;

use super::args::{Judging, Reports};
use super::request::Request;
use crate::dates::parse_span;
use crate::marks::ContestTerms;
use crate::model;
use crate::task::{self, Action};

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Rules {
    /// Most problems solved, then least penalty time
    Icpc,
    /// The sum of each subtask's best score
    Ioi,
}

#[derive(Debug, clap::Args)]
pub struct Standings {
    /// Results from `grade --json`, an event feed, PCMS's XML, or a CSV of contestant,problem,time,verdict
    file: PathBuf,
    /// How to rank [default: icpc, or what the feed says]
    #[arg(long, ignore_case = true)]
    rules: Option<Rules>,
    /// When the contest began, where runs have dates: '2025-03-07 10:00'
    #[arg(long, value_name = "TIME")]
    start: Option<String>,
    /// Leave out the runs that came this long after the start, or later: 5h
    #[arg(long, value_name = "LENGTH", value_parser = parse_span)]
    duration: Option<Duration>,
    /// For each rejection before a solve [default: 20, or what the feed says]
    #[arg(long, value_name = "MINUTES", value_parser = parse_span)]
    penalty: Option<Duration>,
    /// The zone of times that name none [default: this machine's]
    #[arg(long, value_name = "ZONE")]
    time_zone: Option<String>,
    #[command(flatten)]
    reports: Reports,
}

impl Standings {
    pub fn request(self) -> Request {
        let terms = ContestTerms {
            rules: self.rules.map(|it| match it {
                Rules::Icpc => model::Rules::Icpc,
                Rules::Ioi => model::Rules::Ioi,
            }),
            penalty_minutes: self.penalty.map(|it| it.as_secs() / 60),
            duration_ms: self.duration.map(|it| it.as_millis() as i64),
        };
        let Self { file, start, time_zone, .. } = self;
        Request::new(
            Action::Standings(task::Standings { file, terms, start, time_zone }),
            Judging::default(),
            &self.reports,
        )
    }
}
