//! Kattis/ICPC and DOMjudge packages.

mod config;
mod dialect;
mod domjudge;
mod feedback;
mod kinds;
mod names;
mod scoring;
mod submissions;

use crate::support::Scratch;

const CURRENT: &str = "problem_format_version: 2025-09\n";
const DRAFT: &str = "problem_format_version: 2023-07-draft\n";
const FIXED_TIME: &str = "limits: {time_limit: 5}\n";

/// The package `p`, with this problem.yaml and no tests.
fn package(yaml: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p/problem.yaml", yaml);
    scratch
}

/// The same with a time limit, and tests whose input and answer are both their number, from 1.
fn echoing(yaml: &str, names: &[&str]) -> Scratch {
    let scratch = package(&format!("{yaml}\n{FIXED_TIME}"));
    for (number, name) in (1..).zip(names) {
        case(&scratch, name, &format!("{number}\n"), &format!("{number}\n"));
    }
    scratch
}

fn case(scratch: &Scratch, name: &str, input: &str, answer: &str) {
    scratch.write(format!("p/data/{name}.in"), input).write(format!("p/data/{name}.ans"), answer);
}

/// A program that echoes its input, but for these arms of a `case` on it.
fn echo_but(arms: &str) -> String {
    format!("read n; case $n in {arms} *) echo $n;; esac")
}
