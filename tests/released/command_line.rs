//! Every command, flag and named value still parses.
//!
//! In `fixtures/command-line.txt` each paragraph is a command with its operands, and then a line
//! for each flag, with its spellings between bars.

use super::text;
use crate::support::{Outcome, Scratch};

/// The parser stops at the first word that it refuses, or else at `--help`. So nothing runs.
fn parse(scratch: &Scratch, line: &str) -> Outcome {
    scratch.judge(&format!("{line} --help"))
}

#[test]
fn every_command_takes_every_flag_that_it_took() {
    let (scratch, list) = (Scratch::new(), text("command-line.txt"));
    let is_built = |line: &&str| cfg!(feature = "nats") || !line.contains("--nats");
    for paragraph in list.split("\n\n").filter(|it| !it.starts_with("worker") || is_built(it)) {
        let lines = paragraph.lines().filter(is_built);
        let lines: Vec<Vec<_>> = lines.map(|line| line.split(" | ").collect()).collect();
        for round in 0..lines.iter().map(Vec::len).max().unwrap() {
            let words: Vec<_> = lines.iter().map(|it| it[round % it.len()]).collect();
            parse(&scratch, &words.join(" ")).exits(0).says("Usage: judge");
        }
    }
}

#[test]
fn asking_for_help_hides_no_mistake() {
    let scratch = Scratch::new();
    for line in ["walk", "list --none", "list -Z", "doctor --sandbox weak", "show one two"] {
        parse(&scratch, line).exits(2);
    }
}

#[test]
fn help_and_the_version_are_asked_for_in_the_same_ways() {
    let scratch = Scratch::new();
    for line in ["-h", "--help", "help", "help run", "run -h", "cache help", "cache help info"] {
        scratch.judge(line).exits(0).says("Usage: judge");
    }
    for line in ["-V", "--version"] {
        scratch.judge(line).exits(0).says(concat!("judge ", env!("CARGO_PKG_VERSION")));
    }
}
