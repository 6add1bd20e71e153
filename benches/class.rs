//! Whether a large class gets its grades, and how grading grows with the class.
//!
//! `cargo bench --bench class`, on an idle machine; `-- grades` or `-- growth` runs one part.
//! With `-- --small` only a wrong grade is a failure.
#![allow(clippy::unwrap_used)]

#[allow(dead_code)]
#[path = "../tests/support/class.rs"]
mod class;
mod support;

use std::process::ExitCode;
use std::time::Instant;

use class::{Class, EVERY_FATE, FIVE_LANGUAGES, Layout, QUICK_FATES, SCRIPTS, grades_in};
use support::workload::Workload;
use support::{is_small, machine, print_table};

const MOST_GROWTH: f64 = 11.0;
const MOST_MIB: f64 = 200.0;
const GRADE: &str =
    "grade class --problem problems --scoring sum -q --json out.json --csv out.csv --html out.html";

struct Graded {
    contestants: usize,
    submissions: usize,
    wrong: usize,
    seconds: f64,
    mib: f64,
}

/// With an empty cache.
fn grade(class: &Class) -> Graded {
    let workload = Workload::new();
    let expected = class.write(&workload.path(""));
    let started = Instant::now();
    let mib = workload.peak_mib(GRADE);
    let seconds = started.elapsed().as_secs_f64();
    let report = std::fs::read(workload.path("out.json")).unwrap();
    let found = grades_in(&serde_json::from_slice(&report).unwrap());
    let wrong: Vec<_> = expected
        .keys()
        .chain(found.keys().filter(|it| !expected.contains_key(it)))
        .filter(|it| expected.get(it) != found.get(it))
        .collect();
    for key in wrong.iter().take(10) {
        println!("{key:?} should get {:?}, and got {:?}", expected.get(key), found.get(key));
    }
    Graded {
        contestants: class.contestants,
        submissions: expected.len(),
        wrong: wrong.len(),
        seconds,
        mib,
    }
}

fn main() -> ExitCode {
    let skips = |other: &str| std::env::args().any(|it| it == other);
    let (tests, layout) = (20, Layout::FilePerProblem);
    let (full, base) = if is_small() { (5, 2) } else { (300, 100) };
    let scripts = |contestants| Class {
        contestants,
        tests,
        languages: &SCRIPTS,
        fates: &QUICK_FATES,
        layout,
    };
    println!("{}\n", machine());
    let mut runs = Vec::new();
    if !skips("growth") {
        let class = Class {
            contestants: full,
            tests,
            languages: &FIVE_LANGUAGES,
            fates: &EVERY_FATE,
            layout,
        };
        runs.push(("five languages, every verdict", grade(&class)));
    }
    let mut growth = None;
    if !skips("grades") {
        // The small class on both sides of the large one, in case the machine's speed drifts.
        let [before, large, after] = [base, base * 10, base].map(|size| grade(&scripts(size)));
        growth = Some(large.seconds / before.seconds.midpoint(after.seconds));
        runs.extend([before, large, after].map(|graded| ("shell scripts", graded)));
    }
    let row = |(name, it): &(&str, Graded)| {
        let right = format!("{} of {}", it.submissions.saturating_sub(it.wrong), it.submissions);
        [
            name.to_string(),
            it.contestants.to_string(),
            right,
            format!("{:.1}", it.seconds),
            format!("{:.0}", it.mib),
        ]
    };
    let rows: Vec<_> = runs.iter().map(row).collect();
    print_table(["class", "contestants", "right grades", "seconds", "judge's peak MiB"], &rows);
    if let Some(growth) = growth {
        println!(
            "ten times the class takes {growth:.1} times as long; the target is {MOST_GROWTH}"
        );
    }
    let missed = growth > Some(MOST_GROWTH) || runs.iter().any(|(_, it)| it.mib > MOST_MIB);
    ExitCode::from(u8::from(runs.iter().any(|(_, it)| it.wrong > 0) || (missed && !is_small())))
}
