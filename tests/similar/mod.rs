//! `judge similar`, and `grade --similar`.

mod classes;
mod disguises;
mod grading;

use serde_json::Value;

use crate::support::Scratch;
use crate::support::programs::{LANGUAGES, Language};

const C: &Language = &LANGUAGES[0];
const PYTHON: &Language = &LANGUAGES[8];

/// The folder `class`, in which `s0` to `s7` each wrote a program of their own.
fn honest_class(language: &Language) -> Scratch {
    let scratch = Scratch::new();
    for seed in 0..8 {
        scratch.write(
            format!("class/s{seed}.{}", language.extension),
            language.program(seed, 3, false),
        );
    }
    scratch
}

/// Each as `a b`, the likeliest first.
fn names(report: &Value) -> Vec<String> {
    let name =
        |pair: &Value| format!("{} {}", pair["a"].as_str().unwrap(), pair["b"].as_str().unwrap());
    report["pairs"].as_array().unwrap().iter().map(name).collect()
}

#[track_caller]
fn pairs(scratch: &Scratch, line: &str) -> Vec<String> {
    names(&scratch.json(line).exits(0).report())
}
