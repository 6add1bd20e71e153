use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::args::{Judging, Reports, Selection};
use super::context::{Context, Timed, catalog, no_such_test, reporting_with};
use super::points::Points;
use super::report::read_results;
use super::status::{Status, Stop};
use crate::batch::{self, Class, Share};
use crate::intake::{self, Intake, Layout, Wanted};
use crate::model::{Code, Event, Finding, Problem, ProblemSummary, Results, Sink, Verdict};
use crate::report::{self, Format, Verbosity, View};
use crate::store::Cache;
use crate::text::{nearest, path_argument};

const MANY_ENTRIES: usize = 10;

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
    pub fn execute(mut self, verbosity: Verbosity) -> Status {
        self.judging.running.all_tests = !self.lazy;
        let mut files = self.reports.files();
        files.extend(self.gradescope.clone().map(|path| (Format::Gradescope, path)));
        files.extend(self.feedback.clone().map(|folder| (Format::Feedback, folder)));
        // A dry run has no marks, and must not replace a gradebook that has.
        files.retain(|(format, _)| !self.dry_run || *format == Format::Json);
        let view = if self.dry_run { View::Found } else { View::Grade };
        reporting_with(view, verbosity, files, false, |context| self.grade(context))
    }

    fn grade(&mut self, context: &Context) -> Result<(), Stop> {
        let old = self.since.as_deref().map(read_grades).transpose()?;
        let (problems, columns) = context.load_columns(&self.problems);
        if problems.is_empty() {
            return Ok(());
        }
        let revealed = self.revealed(&problems)?;
        let points = self.points.as_ref().map(|it| it.by_problem(&columns)).transpose();
        let points = points.map_err(Stop::usage)?.unwrap_or_default();
        let is_unbounded = |it: &&Problem| it.groups[0].max_score.is_none_or(|most| most <= 0.0);
        if let Some(problem) =
            problems.iter().filter(is_unbounded).find(|it| points.contains_key(&it.name))
        {
            return Err(Stop::usage(format!(
                "--points can't weight `{}`, whose score has no maximum",
                problem.name
            )));
        }
        let scratch = Cache::open().and_then(|cache| cache.scratch()).map_err(Stop::judge)?;
        let wanted: Vec<Wanted> = columns
            .iter()
            .map(|name| Wanted::new(name, problems.iter().find(|it| it.name == *name)))
            .collect();
        let request = intake::Request {
            path: &self.submissions,
            problems: &wanted,
            layout: self.layout.or(self
                .gradescope
                .as_ref()
                .filter(|_| self.contestants.is_empty())
                .map(|_| Layout::Single)),
            roster: self.roster.as_deref(),
            languages: &catalog(&context.set)?,
            scratch: &scratch,
        };
        let mut found = intake::find(&request).map_err(Stop)?;
        self.keep_chosen(&mut found)?;
        if let Some(share) = self.shard {
            let (shard, own) =
                share.of_class(&columns, &problems, &found.contestants, &found.entries);
            context.reporter.emit(Event::Shard(shard));
            keep(&mut found, |name| own.has(name));
        }
        let Intake { contestants, entries, findings, .. } = found;
        findings.into_iter().for_each(|finding| context.say(finding));
        let announce = || {
            contestants.iter().for_each(|it| context.reporter.emit(Event::Contestant(it.clone())))
        };

        if self.dry_run {
            announce();
            for name in columns {
                let loaded =
                    problems.iter().find(|problem| problem.name == name).map(batch::summary);
                context.reporter.emit(Event::Problem(
                    loaded.unwrap_or(ProblemSummary { name, ..Default::default() }),
                ));
            }
            entries
                .iter()
                .for_each(|it| context.reporter.emit(batch::unjudged(it, Verdict::Skip, "")));
            return Ok(());
        }
        self.judging.builds_many = entries.len() >= MANY_ENTRIES;
        self.judging.class = Some(Class { points, revealed, command: self.words() });
        context.judge(problems, &self.judging, Timed::Yes, |session, problems| {
            announce();
            if !batch::grade(session, &columns, problems, &entries) {
                context.report(Stop(Vec::new()));
            }
            Ok(())
        })?;
        let findings = context.reporter.inspect(|results| {
            let changes = old
                .iter()
                .filter(|_| !crate::sandbox::interrupted())
                .flat_map(|old| report::changes(old, results));
            report::identical_findings(results).into_iter().chain(changes).collect::<Vec<_>>()
        });
        findings.into_iter().for_each(|finding| context.say(finding));
        Ok(())
    }

    fn revealed(&self, problems: &[Problem]) -> Result<BTreeSet<String>, Stop> {
        let mut names = BTreeSet::new();
        for text in &self.reveal {
            let pattern = Selection { tests: vec![text.clone()] };
            let matches = pattern.matcher();
            let mut tests =
                problems.iter().flat_map(|it| &it.tests).filter(|it| matches(it)).peekable();
            tests.peek().ok_or_else(|| no_such_test(text, problems))?;
            names.extend(tests.map(|test| test.name.clone()));
        }
        Ok(names)
    }

    fn keep_chosen(&self, found: &mut Intake) -> Result<(), Stop> {
        let names = || found.contestants.iter().map(|it| it.name.as_str());
        if let Some(unknown) = self.contestants.iter().find(|name| !names().any(|it| it == *name)) {
            let advice = nearest(unknown, names())
                .map_or("see --dry-run".to_owned(), |it| format!("did you mean `{it}`?"));
            return Err(Stop::usage(format!("there is no contestant `{unknown}`; {advice}")));
        }
        keep(found, |name| {
            self.contestants.is_empty() || self.contestants.iter().any(|it| it == name)
        });
        Ok(())
    }

    /// The words that find the same work again.
    fn words(&self) -> Vec<String> {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let flags = (self.problems.iter().map(|it| ("--problem", it.clone())))
            .chain(self.layout.map(|it| ("--layout", super::args::word(&it))))
            .chain(self.roster.as_deref().map(|it| ("--roster", text(it))));
        [path_argument(&self.submissions)]
            .into_iter()
            .chain(flags.flat_map(|(flag, value)| [flag.to_owned(), value]))
            .collect()
    }
}

fn read_grades(path: &Path) -> Result<Results, Stop> {
    let message = "this holds no grades; give one from `judge grade --json`";
    let grades = Some(read_results(path)?).filter(|it| !it.contestants.is_empty());
    grades.ok_or_else(|| Stop(vec![Finding::error(Code::Usage, message).at(path)]))
}

fn keep(found: &mut Intake, is_kept: impl Fn(&str) -> bool) {
    found.contestants.retain(|it| is_kept(&it.name));
    found.entries.retain(|it| is_kept(&it.contestant));
    found.findings.retain(|it| it.contestant.as_deref().is_none_or(&is_kept));
}
