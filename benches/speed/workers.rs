//! Jobs through a NATS server on this machine, beside the same jobs run directly.

#[path = "../../tests/support/nats.rs"]
mod nats;

use std::fs::{self, File};
use std::time::Duration;

use nats::{Process, Server, until};

use crate::support::is_small;
use crate::support::race::{Race, Table};
use crate::support::workload::{Workload, judge_binary};
use crate::tiny;

/// Uses or sleeps the milliseconds that its input gives.
const WAITER: &str = "#include <stdio.h>\n#include <time.h>\n#include <unistd.h>
int main(void) {
    int busy, asleep;
    if (scanf(\"%d %d\", &busy, &asleep) != 2) return 1;
    while (clock() < busy * (CLOCKS_PER_SEC / 1000)) for (volatile int i = 0; i < 10000; i++);
    usleep(asleep * 1000);
}\n";

struct Cluster {
    _workers: Vec<Process>,
    server: Server,
}

impl Cluster {
    fn start(workload: &Workload, workers: usize) -> Self {
        let server = Server::start(&workload.path(".store"), "-js");
        let log = |index| workload.path(&format!(".log-{index}"));
        let start = |index| {
            let mut command = workload.command(judge_binary());
            command.env("JUDGE_CACHE_DIR", workload.path(&format!(".cache-{index}")));
            command.args(["worker", "-j1", "--nats", &server.url()]);
            let worker =
                command.stderr(File::create(log(index)).expect("a file can be made")).spawn();
            let worker = Process(worker.expect("a worker starts"));
            until("a worker", || {
                fs::read_to_string(log(index)).is_ok_and(|it| it.contains("ready"))
            });
            worker
        };
        Self { _workers: (0..workers).map(start).collect(), server }
    }

    fn flags(&self) -> String {
        format!("--no-cache --nats {}", self.server.url())
    }

    /// The server's CPU time so far, in seconds.
    fn server_time(&self) -> f64 {
        let threads = fs::read_dir(format!("/proc/{}/task", self.server.id()))
            .into_iter()
            .flatten()
            .flatten();
        let stats = threads.flat_map(|thread| fs::read_to_string(thread.path().join("schedstat")));
        let nanos = stats.filter_map(|stat| stat.split(' ').next()?.parse::<u64>().ok());
        Duration::from_nanos(nanos.sum()).as_secs_f64()
    }
}

fn waiting(tests: usize, busy: u32, asleep: u32) -> Workload {
    let workload = Workload::new();
    (0..tests).for_each(|test| {
        workload.test("p", &test.to_string(), &format!("{busy} {asleep} {test}\n"), "")
    });
    workload.compile_c("waiter", WAITER);
    workload
}

pub fn measure(table: &mut Table) {
    if nats::program().is_none() || !cfg!(feature = "nats") {
        return eprintln!("skipped the workers: install nats-server");
    }
    let [tests, workers, tiny_tests] = if is_small() { [4, 3, 10] } else { [200, 64, 2000] };
    let workload = waiting(tests, 50, 0);
    let cluster = Cluster::start(&workload, 2);
    let times = Race::default()
        .with("local `-j2`", || workload.judge("run p waiter -j2 --no-cache").accepted(tests))
        .with("workers", || {
            workload.judge(&format!("run p waiter {}", cluster.flags())).accepted(tests)
        })
        .run(3);
    table.row(
        &format!("{tests} tests of 50 ms on two one-core workers"),
        &times,
        ["workers", "local `-j2`"],
        1.2,
    );
    drop(cluster);

    let tests = workers * if is_small() { 1 } else { 30 };
    let workload = waiting(tests, 0, 200);
    let cluster = Cluster::start(&workload, workers);
    let times = Race::default()
        .with("the ideal", || 0.2 * (tests / workers) as f64)
        .with("workers", || {
            workload.judge(&format!("run p waiter {}", cluster.flags())).accepted(tests)
        })
        .run(3);
    table.row(
        &format!("{tests} tests that sleep 200 ms, on {workers} workers"),
        &times,
        ["workers", "the ideal"],
        1.0 / 0.8,
    );
    drop(cluster);

    let workload = tiny::workload(tiny_tests);
    let cluster = Cluster::start(&workload, 2);
    let (before, mut jobs) = (cluster.server_time(), 0);
    let times = Race::default()
        .with("local", || {
            workload.judge(&format!("{} -j2 --no-cache", tiny::RUN)).accepted(tiny_tests)
        })
        .with("workers", || {
            jobs += tiny_tests;
            workload.judge(&format!("{} {}", tiny::RUN, cluster.flags())).accepted(tiny_tests)
        })
        .run(3);
    let each = |name| times.0[name].iter().sum::<f64>() * 1000.0 / jobs as f64;
    let server = (cluster.server_time() - before) * 1000.0 / jobs as f64;
    println!(
        "A tiny job: {:.2} ms through two workers, {:.2} ms with -j2; {server:.2} ms of the server's CPU",
        each("workers"),
        each("local")
    );
}
