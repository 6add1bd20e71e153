//! `judge` beside the programs' own time and beside its peers. `docs/performance.md` has the method.
//!
//! `cargo bench --bench speed -- [--only WORKLOAD]… [--peers FOLDER] [--packages FOLDER]…
//! [--generators FOLDER] [--lab FOLDER] [--dolos FOLDER] [--judge BINARY] [--earlier BINARY]
//! [--rounds N] [--small]`. It fails if anyone reaches another verdict, never on a time.

#[allow(dead_code, clippy::unwrap_used)]
#[path = "../tests/html/browser/mod.rs"]
mod browser;
#[path = "speed/class.rs"]
mod class;
#[path = "speed/comparing.rs"]
mod comparing;
#[path = "speed/generating.rs"]
mod generating;
#[path = "speed/grammar.rs"]
mod grammar;
#[path = "speed/lab.rs"]
mod lab;
#[path = "speed/mutants.rs"]
mod mutants;
#[path = "speed/packages.rs"]
mod packages;
#[path = "speed/page.rs"]
mod page;
#[path = "speed/peers.rs"]
mod peers;
#[allow(dead_code)]
#[path = "../tests/support/programs.rs"]
mod programs;
#[path = "speed/rerun.rs"]
mod rerun;
#[path = "speed/scale.rs"]
mod scale;
#[path = "speed/similar.rs"]
mod similar;
#[path = "speed/slow.rs"]
mod slow;
#[path = "speed/starting.rs"]
mod starting;
#[path = "speed/stress.rs"]
mod stress;
mod support;
#[path = "speed/tiny.rs"]
mod tiny;
#[path = "speed/unit.rs"]
mod unit;
#[path = "speed/workers.rs"]
mod workers;

use support::race::Table;
use support::values_of;

type Workload = fn(&mut Table);

const WORKLOADS: [(&str, Workload); 21] = [
    ("tiny", tiny::beside_a_bare_loop),
    ("tiny-peers", tiny::beside_the_peers),
    ("class", class::measure),
    ("python", starting::python),
    ("java", starting::java),
    ("unit", unit::measure),
    ("lab", lab::measure),
    ("page", page::measure),
    ("packages", packages::measure),
    ("rerun", rerun::measure),
    ("grammar", grammar::measure),
    ("generate", generating::measure),
    ("compare", comparing::measure),
    ("many-tests", scale::many_tests),
    ("interaction", scale::interaction),
    ("list", scale::many_problems),
    ("stress", stress::measure),
    ("similar", similar::measure),
    ("slow", slow::measure),
    ("mutants", mutants::measure),
    ("workers", workers::measure),
];

fn main() {
    let only = values_of("--only");
    let names = WORKLOADS.map(|(name, _)| name);
    assert!(only.iter().all(|it| names.contains(&&**it)), "--only takes {}", names.join(", "));
    let mut table = Table::default();
    for (name, measure) in WORKLOADS {
        if only.is_empty() || only.iter().any(|it| it == name) {
            measure(&mut table);
        }
    }
    table.print();
}
