//! `judge export`.

mod handouts;
mod jury;
mod losses;
mod round_trips;

use serde_json::{Value, json};

use crate::support::Scratch;
use crate::support::parallel::labelled;
use crate::support::scripts::ADD;

const TARGETS: [&str; 5] = ["kattis", "domjudge", "cms", "dmoj", "native"];

fn on_each(targets: &[&'static str], body: impl Fn(&str) + Sync) {
    labelled(targets.iter().map(|it| ((*it).to_owned(), *it)).collect(), body);
}

/// The problem `p`, with a sample, two small tests, three large ones and a reference solver.
fn sum(config: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("p/problem.toml", config)
        .write("p/statement.md", "# Sum \"2\"\n\nAdd $a$ and $b$.\n");
    let tests = [
        ("sample/1", 1),
        ("secret/small/9", 2),
        ("secret/small/10", 3),
        ("secret/large/a", 40),
        ("secret/large/b", 50),
        ("secret/large/c", 60),
    ];
    for (name, a) in tests {
        scratch.test("p", name, format!("{a} 1\n"), format!("{}\n", a + 1));
    }
    scratch.write("p/solutions/reference.sh", ADD);
    scratch
}

fn wrong_on(a: u32) -> String {
    format!("read a b; echo $((a == {a} ? 0 : a + b))")
}

/// Each program's verdict and score.
#[track_caller]
fn earned(scratch: &Scratch, problem: &str, programs: &str) -> Value {
    let outcome = scratch.json(&format!("run {problem} {programs}"));
    let report = outcome.report();
    let results = report["results"].as_array().unwrap();
    assert!(!results.is_empty(), "{}", outcome.text());
    results
        .iter()
        .map(|it| json!([it["verdict"], it["score"].as_f64().map(|it| (it * 1e3).round() / 1e3)]))
        .collect()
}
