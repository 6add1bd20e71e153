//! Finding and loading problems, seen through `judge list`.

mod config;
mod layout;
mod selection;

use std::os::unix::fs::symlink;

use serde_json::Value;

use crate::support::{Outcome, Scratch, strings};

/// Adds a problem with one test.
fn add(scratch: &Scratch, problem: &str) {
    scratch.test(problem, "1", "1 2\n", "3\n");
}

fn link(scratch: &Scratch, name: &str, target: &str) {
    let path = scratch.path(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    symlink(target, path).unwrap();
}

fn list_in(scratch: &Scratch, folder: &str, selectors: &str) -> Outcome {
    let mut command = scratch.command();
    command.current_dir(scratch.path(folder));
    Outcome::of(command, &format!("list {selectors} --json -"))
}

fn names(outcome: &Outcome) -> Vec<String> {
    strings(&outcome.report()["problems"], "name")
}

/// The first problem of a run that went well.
#[track_caller]
fn loaded(outcome: &Outcome) -> Value {
    outcome.exits(0).report()["problems"][0].clone()
}

/// Each finding as `level code path`, sorted.
fn findings(outcome: &Outcome) -> Vec<String> {
    let report = outcome.report();
    let describe = |finding: &Value| {
        ["level", "code", "path"].map(|field| finding[field].as_str().unwrap_or("-")).join(" ")
    };
    let mut all: Vec<_> = report["findings"].as_array().unwrap().iter().map(describe).collect();
    all.sort();
    all
}

#[track_caller]
fn assert_has(text: &Value, words: &str) {
    assert!(text.as_str().unwrap().contains(words), "no {words:?} in {text}");
}
