//! The flags that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::reproduce::flags;
use crate::model::{CompareMode, Scoring};
use crate::report::{Dialect, Format};
use crate::sandbox::Tier;
use crate::task;
use crate::units::{MIB, format_duration, parse_duration, parse_size};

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
        let dialect = if self.csv_semicolons { Dialect::Semicolon } else { Dialect::Comma };
        let wanted = [
            (Format::Json, &self.json),
            (Format::Junit, &self.junit),
            (Format::Markdown, &self.markdown),
            (Format::Html, &self.html),
            (Format::Csv(dialect), &self.csv),
        ];
        let each = |(format, paths): (Format, &Vec<PathBuf>)| {
            paths.clone().into_iter().map(move |it| (format.clone(), it))
        };
        wanted.into_iter().flat_map(each).collect()
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Mode {
    /// The same bytes
    Exact,
    /// The same lines
    Lines,
    /// The same words, however they are spaced
    Tokens,
    /// Each line of the answer is somewhere in the output, in order
    Contains,
    /// The output's last numbers are the answer's
    Numbers,
    /// The answer is a pattern to find in the output
    Regex,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
enum ExitStatus {
    /// Another status is a runtime error
    #[value(alias = "0")]
    Zero,
    /// Only the output decides, unless the program crashes with a signal
    Any,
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
    pub time_limit: Option<Duration>,
    /// Resident memory: 256 (MiB), 1GiB
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<u64>,
    /// Size of the output: 64 (MiB), 16KiB
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    output_limit: Option<u64>,
    /// Compare with the answer this way, even where there is a checker
    #[arg(long, value_name = "MODE")]
    compare: Option<Mode>,
    /// Score out of 100 by this rule, whatever the groups and their points
    #[arg(long, value_name = "RULE")]
    scoring: Option<Rule>,
    /// Which exit status is right, on a test that names none
    #[arg(long, value_name = "STATUS")]
    exit_status: Option<ExitStatus>,
    /// Fail C and C++ for a memory error, undefined behaviour or a leak
    #[arg(long)]
    memcheck: bool,
}

pub fn word(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

impl Overrides {
    pub fn resolve(&self) -> task::Overrides {
        let Self { time_limit, memory_limit, output_limit, memcheck, .. } = *self;
        let takes_any_status = self.exit_status.map(|it| it == ExitStatus::Any);
        let compare = self.compare.map(|mode| match mode {
            Mode::Exact => CompareMode::Exact,
            Mode::Lines => CompareMode::Lines,
            Mode::Tokens => CompareMode::Tokens,
            Mode::Contains => CompareMode::Contains,
            Mode::Numbers => CompareMode::Numbers,
            Mode::Regex => CompareMode::Regex,
        });
        let scoring = self.scoring.map(|rule| match rule {
            Rule::All => Scoring::All,
            Rule::Sum => Scoring::Sum,
            Rule::Min => Scoring::Min,
        });
        task::Overrides {
            time_limit,
            memory_limit,
            output_limit,
            compare,
            scoring,
            takes_any_status,
            memcheck,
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
    pub fn tier(self) -> Option<Tier> {
        match self {
            Self::Auto => None,
            Self::Full => Some(Tier::Full),
            Self::Landlock => Some(Tier::Landlock),
            Self::None => Some(Tier::None),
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

/// Everything that a command which runs programs on tests takes.
#[derive(Debug, Default, Args)]
pub struct Judging {
    /// Only these tests: a name, a group, or a pattern such as 'secret/big*'
    #[arg(long = "test", value_name = "GLOB", help_heading = "Running")]
    pub tests: Vec<String>,
    #[command(flatten)]
    pub running: Running,
    #[command(flatten)]
    pub overrides: Overrides,
    /// Write every interaction out in full
    #[arg(long, value_name = "FILE", help_heading = "Running")]
    pub transcript: Option<PathBuf>,
    #[command(flatten)]
    pub workers: Workers,
}

impl Judging {
    /// The flags that can change a verdict, as they would be typed again.
    pub fn words(&self) -> Vec<String> {
        let Overrides {
            time_limit,
            memory_limit,
            output_limit,
            compare,
            scoring,
            exit_status,
            memcheck,
        } = self.overrides;
        let size = |bytes: u64| match bytes % MIB {
            0 => format!("{}MiB", bytes / MIB),
            _ => format!("{bytes}B"),
        };
        let mut words = flags([
            ("--time-limit", time_limit.map(|time| format_duration(time).replace(' ', ""))),
            ("--memory-limit", memory_limit.map(size)),
            ("--output-limit", output_limit.map(size)),
            ("--compare", compare.as_ref().map(word)),
            ("--scoring", scoring.as_ref().map(word)),
            ("--exit-status", exit_status.as_ref().map(word)),
            ("--sandbox", self.running.sandbox.tier().map(|_| word(&self.running.sandbox))),
        ]);
        words.extend(memcheck.then(|| "--memcheck".to_owned()));
        words
    }
}

#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Workers")]
pub struct Workers {
    /// Run every job on the workers of this NATS server
    #[cfg(feature = "nats")]
    #[arg(long, value_name = "URL")]
    nats: Option<String>,
    /// How long a job waits when no worker can take it, or the server is down
    #[cfg(feature = "nats")]
    #[arg(long, value_name = "TIME", default_value = "60s", requires = "nats", value_parser = parse_duration)]
    nats_wait: Duration,
}

impl Workers {
    pub fn resolve(self) -> Option<task::Workers> {
        #[cfg(feature = "nats")]
        return self.nats.map(|url| task::Workers { url, patience: self.nats_wait });
        #[cfg(not(feature = "nats"))]
        None
    }
}

/// Small enough for a generator that reads it into 32 bits.
pub fn fresh_seed() -> u64 {
    fastrand::u64(1..1_000_000_000)
}
