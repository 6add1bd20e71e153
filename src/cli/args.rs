//! The flags that several commands share.

use std::fs::File;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use globset::Glob;

use super::placement::Workers;
use super::status::Stop;
use crate::batch::Class;
use crate::model::{CompareMode, Comparison, Problem, Scoring, Test};
use crate::report::{Dialect, Format};
use crate::sandbox::Tier;
use crate::units::{format_duration, parse_duration, parse_size};

#[derive(Debug, Args)]
#[command(next_help_heading = "Reports (`-` is standard output)")]
pub struct Reports {
    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    json: Vec<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Vec<PathBuf>,
    /// Write the results as Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Vec<PathBuf>,
    /// Write the results as one HTML page
    #[arg(long, value_name = "FILE")]
    html: Vec<PathBuf>,
    /// Write the gradebook, or a row for each program, as CSV
    #[arg(long, value_name = "FILE")]
    csv: Vec<PathBuf>,
    /// Use semicolons and decimal commas in the CSV, as Excel does in much of Europe
    #[arg(long, requires = "csv")]
    csv_semicolons: bool,
}

impl Reports {
    pub fn files(&self) -> Vec<(Format, PathBuf)> {
        let wanted = [
            (Format::Json, &self.json),
            (Format::Junit, &self.junit),
            (Format::Markdown, &self.markdown),
            (Format::Html, &self.html),
            (
                Format::Csv(if self.csv_semicolons { Dialect::Semicolon } else { Dialect::Comma }),
                &self.csv,
            ),
        ];
        let each = |(format, paths): (Format, &Vec<PathBuf>)| {
            paths.clone().into_iter().map(move |it| (format, it))
        };
        wanted.into_iter().flat_map(each).collect()
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Mode {
    Exact,
    Lines,
    Tokens,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Rule {
    /// 100 or 0
    All,
    /// An equal share for each test
    Sum,
    /// The worst test's share
    Min,
}

#[derive(Debug, Default, Args)]
#[command(next_help_heading = "In place of the problem's own")]
pub struct Overrides {
    /// CPU time for each test: 2, 1.5s, 500ms
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Resident memory: 256 (MiB), 1GiB
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<u64>,
    /// Size of the output: 64 (MiB), 16KiB
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    output_limit: Option<u64>,
    /// Compare with the answer this way, even where there is a checker
    #[arg(long, value_name = "MODE")]
    compare: Option<Mode>,
    /// Score out of 100 by this rule, whatever the groups and their points
    #[arg(long, value_name = "RULE")]
    scoring: Option<Rule>,
}

pub fn word(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

impl Overrides {
    pub fn apply(&self, problem: &mut Problem) {
        let limits = &mut problem.limits;
        limits.time = self.time_limit.unwrap_or(limits.time);
        problem.timing.derives &= self.time_limit.is_none();
        limits.memory = self.memory_limit.unwrap_or(limits.memory);
        limits.output = self.output_limit.unwrap_or(limits.output);
        if let Some(rule) = self.scoring {
            let scoring = match rule {
                Rule::All => Scoring::All,
                Rule::Sum => Scoring::Sum,
                Rule::Min => Scoring::Min,
            };
            crate::format::rescore(problem, scoring);
        }
        // An interaction leaves no output to compare.
        if let Some(mode) = self.compare.filter(|_| problem.has_answers()) {
            let mode = match mode {
                Mode::Exact => CompareMode::Exact,
                Mode::Lines => CompareMode::Lines,
                Mode::Tokens => CompareMode::Tokens,
            };
            problem.checker = None;
            problem.comparison = Comparison { mode, ..Comparison::default() };
            for test in problem.tests.iter_mut().filter(|test| test.setup.comparison.is_some()) {
                std::sync::Arc::make_mut(&mut test.setup).comparison = None;
            }
        }
    }

    /// As they would be typed again.
    pub fn words(&self) -> Vec<String> {
        let size = |bytes: u64| match bytes % crate::units::MIB {
            0 => format!("{}MiB", bytes / crate::units::MIB),
            _ => format!("{bytes}B"),
        };
        let given = [
            ("--time-limit", self.time_limit.map(|time| format_duration(time).replace(' ', ""))),
            ("--memory-limit", self.memory_limit.map(size)),
            ("--output-limit", self.output_limit.map(size)),
            ("--compare", self.compare.as_ref().map(word)),
            ("--scoring", self.scoring.as_ref().map(word)),
        ];
        given
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.to_owned(), value?]))
            .flatten()
            .collect()
    }
}

#[derive(Debug, Default, Args)]
pub struct Selection {
    /// Only these tests: a name, a group, or a pattern such as 'secret/big*'
    #[arg(long = "test", value_name = "GLOB", help_heading = "Running")]
    pub tests: Vec<String>,
}

impl Selection {
    pub fn matcher(&self) -> impl Fn(&Test) -> bool {
        // A text that is no pattern can still be a test's name.
        let globs = self.tests.iter().filter_map(|text| Glob::new(text).ok());
        let globs: Vec<_> = globs.map(|glob| glob.compile_matcher()).collect();
        move |test| {
            let names = |text: &String| {
                let rest = test.name.strip_prefix(text.trim_end_matches('/'));
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            };
            self.tests.is_empty()
                || self.tests.iter().any(names)
                || globs.iter().any(|glob| glob.is_match(&test.name))
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum SandboxChoice {
    /// The strongest that works here
    #[default]
    Auto,
    /// Namespaces, seccomp and Landlock
    Full,
    /// Landlock and seccomp
    Landlock,
    /// Limits and measurement only
    None,
}

impl SandboxChoice {
    pub fn tiers(self) -> &'static [Tier] {
        match self {
            Self::Auto => &Tier::STRONGEST_FIRST,
            Self::Full => &[Tier::Full],
            Self::Landlock => &[Tier::Landlock],
            Self::None => &[Tier::None],
        }
    }
}

#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// Programs to run at once [default: the physical cores available]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Go on after a program's result is decided
    #[arg(long)]
    pub all_tests: bool,
    /// Run and check everything again; builds are still reused
    #[arg(long)]
    pub no_cache: bool,
    /// How programs are confined
    #[arg(long, value_name = "TIER", default_value = "auto")]
    pub sandbox: SandboxChoice,
}

impl Running {
    pub fn words(&self) -> Vec<String> {
        match self.sandbox {
            SandboxChoice::Auto => Vec::new(),
            named => vec!["--sandbox".to_owned(), word(&named)],
        }
    }
}

/// Everything that a command which runs programs on tests takes.
#[derive(Debug, Default, Args)]
pub struct Judging {
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub running: Running,
    #[command(flatten)]
    pub overrides: Overrides,
    /// Write every interaction out in full
    #[arg(long, value_name = "FILE", help_heading = "Running")]
    pub transcript: Option<PathBuf>,
    #[command(flatten)]
    pub workers: Workers,
    #[arg(skip)]
    pub class: Option<Class>,
    /// A header is then precompiled as soon as one build wants it.
    #[arg(skip)]
    pub builds_many: bool,
}

impl Judging {
    /// The files that the command writes.
    pub fn outputs(&self, reports: &Reports) -> Vec<PathBuf> {
        reports.files().into_iter().map(|(_, path)| path).chain(self.transcript.clone()).collect()
    }

    pub fn transcript(&self) -> Result<Option<File>, Stop> {
        let create = |path: &PathBuf| {
            File::create(path)
                .map_err(|error| Stop::usage(format!("can't write {}: {error}", path.display())))
        };
        self.transcript.as_ref().map(create).transpose()
    }
}
