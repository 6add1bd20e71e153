//! Many tiny tests of a static binary: all that is measured is the cost of a run.

use std::fs::{self, File};
use std::process::Command;
use std::thread;
use std::time::Duration;

use crate::peers::{NAMES, Peer};
use crate::support::is_small;
use crate::support::race::{Race, Table, timed};
use crate::support::workload::Workload;

pub const SUM: &str = "#include <stdio.h>
int main(void) { long a, b; if (scanf(\"%ld %ld\", &a, &b) == 2) printf(\"%ld\\n\", a + b); }\n";
pub const RUN: &str = "run p sum";

pub fn sums(count: usize) -> Vec<(String, String)> {
    (0..count).map(|n| (format!("{n} {}\n", n * 7), format!("{}\n", n * 8))).collect()
}

/// The problem `p`, and the program `sum`.
pub fn workload(count: usize) -> Workload {
    let workload = Workload::new();
    for (index, (input, answer)) in sums(count).iter().enumerate() {
        workload.test("p", &index.to_string(), input, answer);
    }
    workload.compile_c("sum", SUM);
    // The digest of a file that was only just written is not remembered.
    thread::sleep(Duration::from_millis(200));
    workload
}

fn count() -> usize {
    if is_small() { 20 } else { 1000 }
}

/// Each loop spawns the program on its share of the inputs. The outputs are checked afterwards.
fn bare_loops(workload: &Workload, loops: usize) -> f64 {
    let share = |first| (first..count()).step_by(loops);
    let output = |first| workload.path(&format!("output-{first}"));
    let run = |first| {
        let output = File::create(output(first)).expect("a file can be made");
        let mut command = Command::new(workload.path("sum"));
        command.stdout(output);
        for test in share(first) {
            let input = File::open(workload.path(&format!("p/tests/{test}.in")));
            command.stdin(input.expect("it was written")).status().expect("it starts");
        }
    };
    let took = timed(|| {
        thread::scope(|scope| (0..loops).for_each(|first| drop(scope.spawn(move || run(first)))));
    });
    let tests = sums(count());
    for first in 0..loops {
        let answers: String = share(first).map(|test| &*tests[test].1).collect();
        assert_eq!(fs::read_to_string(output(first)).ok(), Some(answers));
    }
    took
}

pub fn beside_a_bare_loop(table: &mut Table) {
    let workload = workload(count());
    let judge = |flags: &str| workload.judge(&format!("{RUN} {flags}")).accepted(count());
    let times = Race::default()
        .with("a bare loop", || bare_loops(&workload, 1))
        .with("-j1", || judge("-j1 --no-cache"))
        .with("filling", || {
            workload.empty_cache();
            judge("-j1")
        })
        .with("cached", || judge("-j1"))
        .with("two loops", || bare_loops(&workload, 2))
        .with("-j2", || judge("-j2 --no-cache"))
        .run(15);
    let tier = workload.judge(RUN).report["sandbox"].as_str().unwrap_or_default().to_owned();
    let first = format!("{} tiny tests, `-j1`, `{tier}` sandbox, `--no-cache`", count());
    table.row(&first, &times, ["-j1", "a bare loop"], 1.2);
    table.row("The same, filling an empty cache", &times, ["filling", "a bare loop"], 1.75);
    table.row("The same, cached", &times, ["cached", "a bare loop"], 0.1);
    table.row("The same, `-j2 --no-cache`", &times, ["-j2", "two loops"], 1.25);
}

pub fn beside_the_peers(table: &mut Table) {
    let workload = workload(count());
    let judge = || workload.judge(&format!("{RUN} -j1 --no-cache")).accepted(count());
    let mut race = Race::default().with("judge", judge);
    for peer in Peer::all(&workload) {
        let package = peer.package(&sums(count()), &[("sum.c".to_owned(), SUM.to_owned())]);
        race = peer.enter(race, package, 1, 1);
    }
    let times = race.run(3);
    for peer in NAMES.into_iter().filter(|peer| times.has(peer)) {
        table.row(&format!("{} tiny tests, one at a time", count()), &times, ["judge", peer], 0.1);
    }
}
