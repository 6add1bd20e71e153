//! Shards, CI and workers.

mod ci;
#[cfg(feature = "nats")]
mod cluster;
#[cfg(feature = "nats")]
mod failures;
#[cfg(feature = "nats")]
mod logins;
mod shards;
#[cfg(feature = "nats")]
mod workers;

use serde_json::Value;

use crate::support::class::{Class, Layout, QUICK_FATES, SCRIPTS};
use crate::support::{Outcome, Scratch};

const GRADE: &str = "grade class --problem problems";

/// A class, and its gradebook from one machine.
fn class(contestants: usize, languages: &'static [&'static str]) -> (Scratch, String) {
    let scratch = Scratch::new();
    Class { contestants, tests: 4, languages, fates: &QUICK_FATES, layout: Layout::FilePerProblem }
        .write(scratch.root());
    scratch.judge(&format!("{GRADE} --csv alone.csv --json alone.json")).exits(0);
    let gradebook = scratch.read("alone.csv");
    (scratch, gradebook)
}

fn class_of_scripts() -> (Scratch, String) {
    class(10, &SCRIPTS)
}

/// Without what differs from one run or machine to the next.
fn untimed(value: Value) -> Value {
    const VARYING: [&str; 6] = ["cpu_ms", "wall_ms", "memory_kib", "cached", "worker", "workers"];
    match value {
        Value::Array(items) => items.into_iter().map(untimed).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .filter(|it| !VARYING.contains(&&*it.0))
            .map(|(name, it)| (name, untimed(it)))
            .collect(),
        other => other,
    }
}

#[track_caller]
fn assert_same_results(outcome: &Outcome, alone: &str) {
    let [ours, alone] = [outcome.report(), serde_json::from_str(alone).unwrap()].map(untimed);
    for field in ["problems", "contestants", "results"] {
        assert_eq!(ours[field], alone[field]);
    }
}
