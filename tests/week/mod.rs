//! A teacher's week: attempts, lateness, appeals, and marks back into the course site.

mod attempts;
mod importers;
mod lateness;
mod settings;
mod sheets;
mod sites;
mod uploads;

use crate::support::scripts::ADD;
use crate::support::{Outcome, Scratch};

/// It passes the sample of `sum`, and so earns half under `--scoring sum`.
const HALF: &str = "echo 3";
const GRADE: &str = "grade class --problem sum --scoring sum --time-zone Europe/Berlin";

/// With the problem `sum`, and a right program for each of these.
fn class_of(names: &[&str]) -> Scratch {
    let scratch = Scratch::with_sum();
    for name in names {
        scratch.sh(&format!("class/{name}/sum.sh"), &format!("{ADD} # {name}"));
    }
    scratch
}

impl Outcome {
    /// Each is a name, a space and a total, or `-` for none.
    #[track_caller]
    fn has_totals(&self, expected: &[&str]) -> &Self {
        let report = self.report();
        let line = |row: &serde_json::Value| {
            let total = row["total"].as_f64().map_or("-".to_owned(), |it| it.to_string());
            format!("{} {total}", row["contestant"].as_str().unwrap())
        };
        let rows = report["gradebook"].as_array().into_iter().flatten();
        assert_eq!(Vec::from_iter(rows.map(line)), expected, "{}", self.stderr);
        self
    }
}
