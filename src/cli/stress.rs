use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use super::args::{Judging, Overrides, Reports, Running, fresh_seed};
use super::reproduce::flags;
use super::request::Request;
use crate::task::{self, Action};
use crate::text::path_argument;
use crate::units::parse_duration;

/// Where neither is given.
const USUAL_BOUNDS: (u64, Duration) = (10_000, Duration::from_secs(30));

#[derive(Debug, clap::Args)]
#[command(allow_missing_positional = true)]
pub struct Stress {
    /// A problem's name, or its folder or archive; not needed with --generator and --reference
    problem: Option<String>,
    /// A source file, a folder of sources, or an executable
    program: PathBuf,
    /// A generator of the problem, or a file, with its arguments: 'random 5 {seed}'
    #[arg(long, value_name = "COMMAND")]
    generator: Option<String>,
    /// The program that makes the answers
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// A program that exits 0 on a valid input, so that failing inputs can be edited down
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// Seek the valid input on which the program is slowest, and fail if it passes the time limit
    #[arg(long)]
    slow: bool,
    /// Stop after this many inputs [default: 10000, unless --duration is given]
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroU64>,
    /// Stop searching after this long: 10s, 5m [default: 30s, unless --runs is given]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    duration: Option<Duration>,
    /// The first seed, to repeat a search [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Add the failing input as a test of this name
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    /// The program's language, where its name doesn't tell it
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    reports: Reports,
}

impl Stress {
    pub fn request(self) -> Request {
        let words = self.words();
        let (runs, duration) = match (self.runs.map(u64::from), self.duration) {
            (None, None) => (Some(USUAL_BOUNDS.0), Some(USUAL_BOUNDS.1)),
            given => given,
        };
        let stress = task::Stress {
            problem: self.problem,
            program: self.program,
            language: self.language,
            generator: self.generator,
            reference: self.reference,
            validator: self.validator,
            seed: self.seed.unwrap_or_else(fresh_seed),
            runs,
            duration,
            is_slow: self.slow,
            save: self.save,
        };
        let judging =
            Judging { running: self.running, overrides: self.overrides, ..Judging::default() };
        Request { words, ..Request::new(Action::Stress(stress), judging, &self.reports) }
    }

    /// The words that set the same search up again.
    fn words(&self) -> Vec<String> {
        let places = self.problem.iter().map(PathBuf::from).chain([self.program.clone()]);
        let given = [
            ("--generator", self.generator.clone()),
            ("--reference", self.reference.as_deref().map(path_argument)),
            ("--validator", self.validator.as_deref().map(path_argument)),
            ("--language", self.language.clone()),
        ];
        let slow = self.slow.then(|| "--slow".to_owned());
        places.map(|it| path_argument(&it)).chain(flags(given)).chain(slow).collect()
    }
}
