use std::path::PathBuf;
use std::time::Duration;

use super::args::{Judging, Reports, word};
use super::course::{ClassLists, Course};
use super::reproduce::flags;
use super::request::Request;
use super::similar::Comparing;
use crate::batch::Share;
use crate::dates::parse_span;
use crate::intake::{Layout, Sheets};
use crate::marks::{Points, Scheme, parse_rate};
use crate::model::{Attempts, Finding, Rate, Result};
use crate::report::Format;
use crate::task::{self, Action, Selection};
use crate::text::path_argument;
use crate::units::parse_duration;

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Counted {
    /// The last one
    Latest,
    /// The one with the highest mark, after penalties
    Best,
    /// The best, with every attempt in the reports
    All,
}

#[derive(Debug, clap::Args)]
pub struct Grade {
    /// A folder or archive of many contestants' work
    submissions: PathBuf,
    /// The problem, or a folder of problems; may be repeated [default: the whole set]
    #[arg(long = "problem", value_name = "PROBLEM")]
    problems: Vec<String>,
    /// How the submissions are laid out, where that can't be told
    #[arg(long)]
    layout: Option<Layout>,
    /// Show who and what was found, and judge nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    lists: ClassLists,
    /// Only this contestant's work; may be repeated
    #[arg(long = "contestant", value_name = "NAME")]
    contestants: Vec<String>,

    /// Skip the tests that can no longer change a result
    #[arg(long, conflicts_with = "all_tests")]
    lazy: bool,
    /// List the grades that differ from those in this earlier JSON report
    #[arg(long, value_name = "FILE")]
    since: Option<PathBuf>,
    /// Only share I of N of the contestants; `judge report` merges their JSON
    #[arg(long, value_name = "I/N", conflicts_with = "since")]
    shard: Option<Share>,
    /// Try the accepted hand-ins on new inputs, and report those that fail; no mark changes
    #[arg(long, conflicts_with_all = ["dry_run", "shard"], help_heading = "New inputs")]
    hack: bool,
    /// How long to try each problem's hand-ins: 10s, 5m
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "30s", requires = "hack", help_heading = "New inputs")]
    hack_duration: Duration,
    /// The most inputs within the tests' ranges, and beyond them
    #[arg(
        long,
        value_name = "N",
        default_value_t = 1000,
        requires = "hack",
        help_heading = "New inputs"
    )]
    hack_runs: u64,
    /// Write the fewest tests that catch them all into this folder
    #[arg(long, value_name = "FOLDER", requires = "hack", help_heading = "New inputs")]
    save_hacks: Option<PathBuf>,
    /// Add the pairs of hand-ins that may be copies to the reports; no mark changes
    #[arg(long, conflicts_with_all = ["dry_run", "shard"], help_heading = "Copies")]
    similar: bool,
    #[command(flatten)]
    comparing: Comparing,
    /// What full marks are worth: 10, or sum=30,sort=70
    #[arg(long, value_name = "POINTS", help_heading = "Marks")]
    points: Option<Points>,
    /// Which attempt counts [default: latest]
    #[arg(long, value_name = "WHICH", help_heading = "Marks")]
    attempts: Option<Counted>,
    /// When the work was due: '2025-03-07 23:59', or PROBLEM=TIME; may be repeated
    #[arg(long, value_name = "TIME", help_heading = "Marks")]
    due: Vec<String>,
    /// The share of the earned mark that is taken for each day, hour or minute begun: 10%/day
    #[arg(long, value_name = "RATE", value_parser = parse_rate, help_heading = "Marks")]
    late: Option<Rate>,
    /// Count lateness only from this long after the due time: 15m
    #[arg(long, value_name = "LENGTH", value_parser = parse_span, help_heading = "Marks")]
    grace: Option<Duration>,
    /// A CSV of contestant and time, and perhaps problem and file, where the download has no times
    #[arg(long, value_name = "FILE", help_heading = "Marks")]
    times: Option<PathBuf>,
    /// A CSV of contestant and any of problem, mark, due and reason, for appeals and extensions
    #[arg(long, value_name = "FILE", help_heading = "Marks")]
    adjust: Option<PathBuf>,
    /// The zone of times that name none: Europe/Berlin [default: this machine's]
    #[arg(long, value_name = "ZONE", help_heading = "Marks")]
    time_zone: Option<String>,
    #[command(flatten)]
    course: Course,
    /// Write Gradescope's results.json for one submission
    #[arg(long, value_name = "FILE", help_heading = "For the class and the course site")]
    gradescope: Option<PathBuf>,
    /// Show these tests in feedback as samples are shown; may be repeated
    #[arg(long, value_name = "GLOB", help_heading = "For the class and the course site")]
    reveal: Vec<String>,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    reports: Reports,
}

impl Grade {
    pub fn request(mut self, settings: Option<Finding>) -> Result<Request> {
        self.judging.running.all_tests = !self.lazy;
        let (words, mut files) = (self.words(), self.reports.files());
        let is_single = self.gradescope.is_some() && self.contestants.is_empty();
        files.extend(self.gradescope.map(|path| (Format::Gradescope, path)));
        let sheets = Sheets { times: self.times, adjust: self.adjust, ..self.lists.sheets() };
        let upload = self.course.sheet(sheets.roster.as_deref())?;
        files.extend(self.course.files(upload.clone()));
        // A dry run has no marks, and must not replace a gradebook that has.
        files.retain(|(format, _)| !self.dry_run || matches!(format, Format::Json));
        let grade = task::Grade {
            submissions: self.submissions,
            problems: self.problems,
            layout: self.layout.or(is_single.then_some(Layout::Single)),
            sheets,
            upload,
            time_zone: self.time_zone,
            settings,
            contestants: self.contestants,
            scheme: Scheme {
                points: self.points,
                attempts: match self.attempts {
                    None | Some(Counted::Latest) => Attempts::Latest,
                    Some(Counted::Best) => Attempts::Best,
                    Some(Counted::All) => Attempts::All,
                },
                due: self.due,
                grace: self.grace.unwrap_or_default(),
                rate: self.late,
            },
            reveal: Selection(self.reveal),
            since: self.since,
            shard: self.shard,
            dry_run: self.dry_run,
            similar: (self.similar || self.comparing.is_given())
                .then(|| self.comparing.resolve())
                .filter(|_| self.shard.is_none() && !self.dry_run),
            hack: self.hack.then_some(task::Hack {
                duration: self.hack_duration,
                runs: self.hack_runs,
                folder: self.save_hacks,
            }),
        };
        let request = Request::new(Action::Grade(Box::new(grade)), self.judging, &self.reports);
        Ok(Request { words, files, ..request })
    }

    /// The words that find the same work again.
    fn words(&self) -> Vec<String> {
        let path = |it: &Option<PathBuf>| it.as_ref().map(|it| it.to_string_lossy().into_owned());
        let given = self.problems.iter().map(|it| ("--problem", Some(it.clone())));
        let given = given.chain([
            ("--layout", self.layout.as_ref().map(word)),
            ("--roster", path(&self.lists.roster)),
            ("--teams", path(&self.lists.teams)),
            ("--times", path(&self.times)),
            // Which is the best depends on the tests that are run.
            (
                "--attempts",
                self.attempts
                    .filter(|it| !matches!(it, Counted::Latest))
                    .map(|_| word(&Counted::All)),
            ),
        ]);
        [vec![path_argument(&self.submissions)], flags(given)].concat()
    }
}
