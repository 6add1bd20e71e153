//! `audit`'s mutants of a C++ solution, beside those of an earlier build of `judge`.

use std::fmt::Write;

use crate::support::race::{Race, Table};
use crate::support::workload::{Workload, judge_binary};
use crate::support::{is_small, values_of};

/// A contestant's usual opening, and a solution of a usual length.
const SOLUTION: &str = include_str!("../programs/routes.cpp");
const SMALL: &str =
    "#include <cstdio>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n > 3); }";

fn graph(size: usize, random: &mut fastrand::Rng) -> String {
    let mut text = format!("{size} {} {size}\n", 3 * size);
    for _ in 0..3 * size {
        let [from, to] = [(); 2].map(|()| random.usize(1..=size));
        writeln!(text, "{from} {to} {}", random.u32(1..=1_000_000_000)).ok();
    }
    for _ in 0..size {
        let from = random.usize(1..=size);
        writeln!(text, "{from} {}", random.usize(from..=size)).ok();
    }
    text
}

pub fn measure(table: &mut Table) {
    let (workload, random) = (Workload::new(), &mut fastrand::Rng::with_seed(1));
    let source = if is_small() { SMALL } else { SOLUTION };
    workload.write("p/solutions/reference.cpp", source);
    for size in [1, 2, 3, 5, 8, 10, 30, 100, 300, 1000, 3000, 10_000] {
        workload.write(&format!("p/tests/{size}.in"), graph(size, random));
    }
    workload.judge("regen p");
    let seconds_a_mutant = |binary: &std::path::Path, round: usize| {
        let audit = |flags: &str| {
            workload.judge_with(workload.command(binary), &format!("audit p --runs 0 {flags}"))
        };

        workload.write("p/solutions/reference.cpp", format!("{source}// {binary:?} {round}\n"));
        // This leaves all builds but the mutants' in the cache.
        audit("--duration 1ms");
        let audited = audit("--duration 10m");
        let findings = audited.report["findings"].as_array().into_iter().flatten();
        let tally = findings.filter(|it| it["code"] == "mutants").find_map(|it| {
            it["message"].as_str()?.split(" of ").nth(1)?.split(' ').next()?.parse::<f64>().ok()
        });
        let mutants = tally.unwrap_or_else(|| panic!("{:#}", audited.report["findings"]));
        eprintln!("{}: {mutants} mutants in {:?}", binary.display(), audited.took);
        audited.took.as_secs_f64() / mutants
    };
    let earlier = values_of("--earlier")
        .pop()
        .map_or_else(judge_binary, |it| std::fs::canonicalize(it).expect("the binary exists"));
    let mut rounds = (0.., 1000..);
    let times = Race::default()
        .with("judge", || seconds_a_mutant(&judge_binary(), rounds.0.next().unwrap_or(0)))
        .with("the earlier build", || seconds_a_mutant(&earlier, rounds.1.next().unwrap_or(0)))
        .run(3);
    table.row("`audit`, for each C++ mutant", &times, ["judge", "the earlier build"], 0.1);
}
