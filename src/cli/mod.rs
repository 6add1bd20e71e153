//! The command line. It alone knows flags, and turns them into values for the modules below.

mod args;
mod audit;
mod check;
mod course;
mod export;
mod grade;
mod reproduce;
mod request;
mod run;
mod settings;
mod similar;
mod standings;
mod statement;
mod stress;
mod verify;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::args::{Judging, Reports, SandboxChoice};
use self::course::Course;
use self::request::Request;
use crate::model::{Finding, Result};
use crate::report::{Verbosity, print, print_findings};
use crate::task::{Action, Status};
use crate::tools;

#[derive(Debug, Parser)]
#[command(
    version,
    about = "Grade programs, regenerate expected outputs and verify problem sets",
    after_help = "Exit status: 0 all is well, 1 something judged falls short, 2 wrong usage or a \
                  problem that can't be loaded, 3 the judge could not judge, 130 interrupted.",
    max_term_width = 100
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// When to colour the output
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Display"
    )]
    color: ColorChoice,
    /// Show only what went wrong
    #[arg(short, long, global = true, conflicts_with = "verbose", help_heading = "Display")]
    quiet: bool,
    /// Show every test and every finding
    #[arg(short, long, global = true, help_heading = "Display")]
    verbose: bool,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// List the problems found, with their tests, limits and comparison
    List {
        /// Names of problems, or folders that hold some [default: the whole set]
        #[arg(value_name = "PROBLEM")]
        problems: Vec<String>,
        #[command(flatten)]
        reports: Reports,
    },
    /// Show a problem's statement, limits and samples
    Show {
        /// A problem's name, or its folder or archive
        problem: String,
    },
    /// Print a statement, or a booklet of several, as PDF or HTML
    Statement(statement::Statement),
    /// Judge programs on one problem
    Run(run::Run),
    /// Judge an output file on one test
    Check(check::Check),
    /// Judge a folder or ZIP of many contestants' work
    Grade(Box<grade::Grade>),
    /// Show whose hand-ins may be copies of each other
    Similar(Box<similar::Similar>),
    /// Rank a contest under ICPC or IOI rules
    Standings(standings::Standings),
    /// Rebuild generated inputs and expected outputs
    Regen {
        /// Names of problems, or folders that hold some [default: the whole set]
        #[arg(value_name = "PROBLEM")]
        problems: Vec<String>,
        /// Write nothing; only report the files that would change
        #[arg(long)]
        check: bool,
        #[command(flatten)]
        judging: Judging,
        #[command(flatten)]
        reports: Reports,
    },
    /// Check inputs, answers and solutions: CI for a problem set
    Verify(verify::Verify),
    /// Find a small input on which a program fails
    Stress(Box<stress::Stress>),
    /// Find what the tests, the checker and the validator let through
    Audit(audit::Audit),
    /// Write problems for another contest system, and prove that they judge the same
    Export(export::Export),
    /// Merge saved results, and write them as any report
    Report {
        /// Files that --json wrote
        #[arg(value_name = "RESULTS", required = true)]
        files: Vec<PathBuf>,
        /// The sheet that the class was graded with, for --upload
        #[arg(long, value_name = "FILE", requires = "upload")]
        roster: Option<PathBuf>,
        #[command(flatten)]
        course: Course,
        #[command(flatten)]
        reports: Reports,
    },
    /// Run other machines' jobs, taken from a NATS server
    #[cfg(feature = "nats")]
    Worker {
        /// The NATS server to take jobs from
        #[arg(long, value_name = "URL")]
        nats: String,
        /// Programs to run at once [default: the physical cores available]
        #[arg(short, long, value_name = "N")]
        jobs: Option<std::num::NonZeroUsize>,
        /// What results call this worker [default: the host's name and the process id]
        #[arg(long)]
        name: Option<String>,
        /// How programs are confined; `none` is refused
        #[arg(long, value_name = "TIER", default_value = "auto")]
        sandbox: SandboxChoice,
    },
    /// Write a small working problem to start from
    New {
        /// The problem's name, or the folder to make
        name: PathBuf,
        /// The language of its validator, generator and solutions
        #[arg(long, default_value = "rust")]
        language: tools::TemplateLanguage,
    },
    /// Try the sandbox, each language and the clock on this machine
    Doctor {
        /// The tier in which to try the languages
        #[arg(long, value_name = "TIER", default_value = "auto")]
        sandbox: SandboxChoice,
    },
    /// Show or empty the cache
    #[command(subcommand)]
    Cache(Cache),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Debug, Subcommand)]
enum Cache {
    /// Show where the cache is, and its size
    Info,
    /// Delete everything in the cache
    Clean,
}

/// The command line, with what judge.toml adds to `grade`.
fn parse() -> (Cli, Result<Option<Finding>>) {
    let mut command = Cli::command();
    let mut typed = command.get_matches_mut();
    let grade = command.find_subcommand("grade").zip(typed.subcommand_matches("grade"));
    let inherited = grade.map_or(Ok(None), |(grade, typed)| settings::inherited(grade, typed));
    if let Ok(Some((words, _))) = &inherited {
        let mut all = Vec::from_iter(std::env::args_os());
        let end = all.iter().position(|it| it == "--").unwrap_or(all.len());
        all.splice(end..end, words.clone());
        typed = command.get_matches_from(all);
    }
    let cli = Cli::from_arg_matches(&typed).unwrap_or_else(|error| error.exit());
    (cli, inherited.map(|it| Some(it?.1)))
}

pub fn main() -> ExitCode {
    let (cli, settings) = parse();
    match cli.color {
        ColorChoice::Auto => anstream::ColorChoice::Auto,
        ColorChoice::Always => anstream::ColorChoice::Always,
        ColorChoice::Never => anstream::ColorChoice::Never,
    }
    .write_global();
    let verbosity = match (cli.quiet, cli.verbose) {
        (true, _) => Verbosity::Quiet,
        (_, true) => Verbosity::Verbose,
        _ => Verbosity::Normal,
    };
    let fine = |()| Status::Fine;
    let outcome = match cli.command {
        Command::List { problems, reports } => {
            Request::new(Action::List(problems), Judging::default(), &reports).serve(verbosity)
        }
        Command::Statement(command) => command.request().and_then(|it| it.serve(verbosity)),
        Command::Run(command) => command.request().serve(verbosity),
        Command::Check(command) => command.request().serve(verbosity),
        Command::Grade(command) => settings.and_then(|it| command.request(it)?.serve(verbosity)),
        Command::Similar(command) => command.request().serve(verbosity),
        Command::Standings(command) => command.request().serve(verbosity),
        Command::Regen { problems, check: only_check, judging, reports } => {
            Request::new(Action::Regen { problems, only_check }, judging, &reports).serve(verbosity)
        }
        Command::Verify(command) => command.request().serve(verbosity),
        Command::Stress(command) => command.request().serve(verbosity),
        Command::Audit(command) => command.request().serve(verbosity),
        Command::Export(command) => command.request().serve(verbosity),
        Command::Report { files, roster, course, reports } => {
            course.sheet(roster.as_deref()).and_then(|sheet| {
                let mut request = Request::new(Action::Merge(files), Judging::default(), &reports);
                request.files.extend(course.files(sheet));
                request.serve(verbosity)
            })
        }
        #[cfg(feature = "nats")]
        Command::Worker { nats, jobs, name, sandbox } => {
            tools::work(&nats, jobs, name, sandbox.tier(), verbosity)
        }
        Command::Show { problem } => tools::show_problem(&problem).map(fine),
        Command::New { name, language } => tools::new_problem(&name, language, verbosity).map(fine),
        Command::Doctor { sandbox } => tools::doctor(sandbox.tier()),
        Command::Cache(Cache::Info) => tools::cache::info().map(fine),
        Command::Cache(Cache::Clean) => tools::cache::clean().map(fine),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
            print(&String::from_utf8_lossy(&script));
            Ok(Status::Fine)
        }
    };
    let status = outcome.unwrap_or_else(|stop| {
        print_findings(&stop.0);
        Status::of(&stop)
    });
    ExitCode::from(status as u8)
}
