//! The command line: arguments, resolved once, and a short file for each command.

mod args;
mod audit;
mod cache;
mod changed;
mod check;
mod context;
mod doctor;
mod grade;
mod list;
mod machine;
mod new;
mod placement;
mod points;
mod regen;
mod report;
mod run;
mod saving;
mod show;
mod status;
mod stress;
mod verify;
mod watch;
#[cfg(feature = "nats")]
mod worker;

use std::io::Write;
use std::process::ExitCode;

use clap::{ColorChoice, CommandFactory, Parser, Subcommand};

use crate::report::Verbosity;
use status::Status;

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
    List(list::List),
    /// Show a problem's statement, limits and samples
    Show(show::Show),
    /// Judge programs on one problem
    Run(run::Run),
    /// Judge an output file on one test
    Check(check::Check),
    /// Judge a folder or ZIP of many contestants' work
    Grade(Box<grade::Grade>),
    /// Rebuild generated inputs and expected outputs
    Regen(regen::Regen),
    /// Check inputs, answers and solutions: CI for a problem set
    Verify(verify::Verify),
    /// Find a small input on which a program fails
    Stress(Box<stress::Stress>),
    /// Find what the tests, the checker and the validator let through
    Audit(audit::Audit),
    /// Merge saved results, and write them as any report
    Report(report::Report),
    /// Run other machines' jobs, taken from a NATS server
    #[cfg(feature = "nats")]
    Worker(worker::Worker),
    /// Write a small working problem to start from
    New(new::New),
    /// Try the sandbox, each language and the clock on this machine
    Doctor(doctor::Doctor),
    /// Show or empty the cache
    #[command(subcommand)]
    Cache(cache::Cache),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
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
    let status = match cli.command {
        Command::List(command) => command.execute(verbosity),
        Command::Show(command) => status::plain(command.execute()),
        Command::Run(command) => command.execute(verbosity),
        Command::Check(command) => command.execute(verbosity),
        Command::Grade(command) => command.execute(verbosity),
        Command::Regen(command) => command.execute(verbosity),
        Command::Verify(command) => command.execute(verbosity),
        Command::Stress(command) => command.execute(verbosity),
        Command::Audit(command) => command.execute(verbosity),
        Command::Report(command) => command.execute(verbosity),
        #[cfg(feature = "nats")]
        Command::Worker(command) => {
            command.execute(verbosity).unwrap_or_else(|stop| status::plain(Err(stop)))
        }
        Command::New(command) => status::plain(command.execute(verbosity)),
        Command::Doctor(command) => {
            command.execute().unwrap_or_else(|stop| status::plain(Err(stop)))
        }
        Command::Cache(command) => status::plain(command.execute()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
            print(&String::from_utf8_lossy(&script));
            Status::Fine
        }
    };
    ExitCode::from(status as u8)
}

/// A reader that has gone, as in `judge … | head`, is no error.
fn print(text: &str) {
    let _ = writeln!(anstream::stdout(), "{}", text.trim_end());
}
