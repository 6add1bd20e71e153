use std::path::PathBuf;

use super::args::{Judging, Reports, word};
use super::reproduce::flags;
use super::request::Request;
use crate::batch::Share;
use crate::intake::Layout;
use crate::marks::{Points, Scheme};
use crate::report::Format;
use crate::task::{self, Action, Selection};
use crate::text::path_argument;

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
    /// A CSV of the class, for those who handed in nothing and for everyone's ids
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Only this contestant's work; may be repeated
    #[arg(long = "contestant", value_name = "NAME")]
    contestants: Vec<String>,
    /// What full marks are worth: 10, or sum=30,sort=70
    #[arg(long, value_name = "POINTS")]
    points: Option<Points>,
    /// Skip the tests that can no longer change a result
    #[arg(long, conflicts_with = "all_tests")]
    lazy: bool,
    /// List the grades that differ from those in this earlier JSON report
    #[arg(long, value_name = "FILE")]
    since: Option<PathBuf>,
    /// Only share I of N of the contestants; `judge report` merges their JSON
    #[arg(long, value_name = "I/N", conflicts_with = "since")]
    shard: Option<Share>,
    /// Write a page for each contestant into this folder
    #[arg(long, value_name = "DIR", help_heading = "Feedback")]
    feedback: Option<PathBuf>,
    /// Write Gradescope's results.json for one submission
    #[arg(long, value_name = "FILE", help_heading = "Feedback")]
    gradescope: Option<PathBuf>,
    /// Show these tests in feedback as samples are shown; may be repeated
    #[arg(long, value_name = "GLOB", help_heading = "Feedback")]
    reveal: Vec<String>,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    reports: Reports,
}

impl Grade {
    pub fn request(mut self) -> Request {
        self.judging.running.all_tests = !self.lazy;
        let (words, mut files) = (self.words(), self.reports.files());
        let is_single = self.gradescope.is_some() && self.contestants.is_empty();
        files.extend(self.gradescope.map(|path| (Format::Gradescope, path)));
        files.extend(self.feedback.map(|folder| (Format::Feedback, folder)));
        // A dry run has no marks, and must not replace a gradebook that has.
        files.retain(|(format, _)| !self.dry_run || *format == Format::Json);
        let grade = task::Grade {
            submissions: self.submissions,
            problems: self.problems,
            layout: self.layout.or(is_single.then_some(Layout::Single)),
            roster: self.roster,
            contestants: self.contestants,
            scheme: Scheme { points: self.points },
            reveal: Selection(self.reveal),
            since: self.since,
            shard: self.shard,
            dry_run: self.dry_run,
        };
        Request { words, files, ..Request::new(Action::Grade(grade), self.judging, &self.reports) }
    }

    /// The words that find the same work again.
    fn words(&self) -> Vec<String> {
        let roster = self.roster.as_ref().map(|it| it.to_string_lossy().into_owned());
        let given = self.problems.iter().map(|it| ("--problem", Some(it.clone())));
        let given =
            given.chain([("--layout", self.layout.as_ref().map(word)), ("--roster", roster)]);
        [vec![path_argument(&self.submissions)], flags(given)].concat()
    }
}
