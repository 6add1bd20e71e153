//! Assignments as teachers set them: prompts, arguments, builds, calls and unit tests.

mod builds;
mod calls;
mod classroom;
mod commands;
mod extras;
mod forbidden;
mod junit;
mod memcheck;
mod prompts;
mod pytest;

use crate::support::{Outcome, Scratch, strings};

fn folder(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    for (name, text) in files {
        scratch.write(name, text);
    }
    scratch
}

/// Asserts each result's tests' verdicts, as in `"AC WA"`.
#[track_caller]
fn assert_tests(outcome: &Outcome, expected: &[&str]) {
    let report = outcome.report();
    let results = report["results"].as_array().unwrap().iter();
    let found = Vec::from_iter(results.map(|it| strings(&it["tests"], "verdict").join(" ")));
    assert_eq!(found, expected, "{}", outcome.text());
}
