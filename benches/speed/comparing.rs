//! One large output against its answer.

use std::fmt::Write;
use std::fs::File;

use crate::peers::default_validator;
use crate::scale::with_peak_memory;
use crate::support::is_small;
use crate::support::race::{Race, Table, timed};
use crate::support::workload::{Workload, succeed};

const CHECK: &str = "check p 1 output --no-cache --output-limit 1024";
const ANSWER: &str = "p/tests/1.ans";
const VALIDATOR: &str = "Kattis's validator";

fn megabytes() -> usize {
    if is_small() { 1 } else { 100 }
}

/// `add` appends to the output and to the answer.
fn workload(
    config: &str,
    add: impl Fn(u32, &mut String, &mut String) -> std::fmt::Result,
) -> Workload {
    let (mut output, mut answer) = (String::new(), String::new());
    let mut random = fastrand::Rng::with_seed(1);
    while answer.len() < megabytes() * 1_000_000 {
        add(random.u32(..1_000_000_000), &mut output, &mut answer).expect("a string takes all");
    }
    let workload = Workload::new();
    workload.test("p", "1", "\n", &answer);
    workload.write("output", output);
    workload.write("p/problem.toml", config);
    workload
}

fn beside_the_validator(
    table: &mut Table,
    name: &str,
    workload: &Workload,
    flags: &[&str],
    most: f64,
) {
    let name = format!("{} MB of {name}", megabytes());
    if let Some(validator) = default_validator() {
        let validate = || {
            let mut command = workload.command(&validator);
            command.args(["p/tests/1.in", ANSWER, "."]).args(flags);
            command.stdin(File::open(workload.path("output")).expect("it was written"));
            timed(|| assert_eq!(command.status().ok().and_then(|it| it.code()), Some(42)))
        };
        let judge = || workload.judge(CHECK).accepted(1);
        let times = Race::default().with("judge", judge).with(VALIDATOR, validate).run(3);
        table.row(&name, &times, ["judge", VALIDATOR], most);
    }
    table.memory(&format!("{name}: memory"), with_peak_memory(workload, CHECK, 1).1, 32.0);
}

pub fn measure(table: &mut Table) {
    let equal =
        workload("", |n, output, answer| writeln!(output, "{n}").and(writeln!(answer, "{n}")));
    let times = Race::default()
        .with("judge", || equal.judge(CHECK).accepted(1))
        .with("`cmp`", || timed(|| succeed(equal.command("cmp").args(["output", ANSWER]))))
        .run(15);
    let name = format!("`check --no-cache` on {} MB equal to the answer", megabytes());
    table.row(&name, &times, ["judge", "`cmp`"], 1.5);

    let spaced =
        workload("", |n, output, answer| writeln!(output, "{n} ").and(writeln!(answer, "{n}")));
    beside_the_validator(table, "tokens that differ in spacing", &spaced, &[], 0.1);

    let floats = workload("[compare]\nfloat_tolerance = 1e-6\n", |n, output, answer| {
        let value = f64::from(n) / 7e5;
        writeln!(output, "{value:.7}").and(writeln!(answer, "{value:.9}"))
    });
    let flags = ["float_tolerance", "1e-6"];
    beside_the_validator(table, "floats under a tolerance", &floats, &flags, 0.2);
}
