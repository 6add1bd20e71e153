//! Between them, the configs in `fixtures/set/` use every key. Some keys rule each other out.

use serde_json::{Value, json};

use super::{assert_keeps, fixture, saved};
use crate::support::Scratch;

fn set() -> Scratch {
    Scratch::with_copy(&fixture("set"), "")
}

/// Only these fields of each object in a JSON array.
fn only(fields: &[&str], array: &Value) -> Value {
    let pick = |item: &Value| fields.iter().map(|&it| (it, item[it].clone())).collect::<Value>();
    array.as_array().unwrap().iter().map(pick).collect()
}

/// What the configs decide, without measurements and wording.
fn meaning(report: &Value) -> Value {
    let problem = ["title", "tests", "time_limit_ms", "memory_limit_kib", "output_limit_kib"];
    let result = ["submission", "language", "verdict", "score", "as_expected", "groups"];
    json!({
        "problems": only(&problem, &report["problems"]),
        "results": only(&result, &report["results"]),
    })
}

#[test]
fn every_key_loads_and_means_the_same() {
    let scratch = set();
    assert_eq!(scratch.json("list").exits(0).report()["findings"], json!([]));
    let verified = scratch.json("verify").exits(0).report();
    assert_keeps(&meaning(&saved("verify")), &meaning(&verified), "verify");
}

#[test]
fn every_key_of_a_problem_serves_as_a_default() {
    for problem in ["problems/double", "problems/halve", "problems/sum"] {
        let (scratch, config) = (set(), format!("{problem}/problem.toml"));
        let listed = || scratch.json(&format!("list {problem}")).exits(0).report();
        let before = listed();
        let table = |name: &str| scratch.read(name).parse::<toml::Table>().unwrap();
        let mut set_file = table("judge.toml");
        set_file["defaults"].as_table_mut().unwrap().extend(table(&config));
        scratch.write("judge.toml", set_file.to_string()).write(&config, "");
        assert_eq!(listed(), before);
    }
}
