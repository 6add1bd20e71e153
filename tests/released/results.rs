//! Saved results open in `judge report`.

use super::{assert_keeps, fixture, saved, text};
use crate::support::Scratch;

/// Asserts that `files` give the JSON, the CSV and the Markdown that are saved as `name`.
#[track_caller]
fn assert_opens(files: &str, name: &str, status: i32) {
    let scratch = Scratch::with_copy(&fixture("results"), "");
    let outcome = scratch.json(&format!("report {files} --csv new.csv --markdown new.md"));
    assert_keeps(&saved(name), &outcome.exits(status).report(), name);
    for kind in ["csv", "md"] {
        let released = text(&format!("results/{name}.{kind}"));
        assert_eq!(scratch.read(format!("new.{kind}")), released, "{name}.{kind}");
    }
}

#[test]
fn each_commands_results_open_whole_and_give_the_same_reports() {
    for (name, status) in
        [("grade", 3), ("verify", 0), ("stress", 1), ("audit", 1), ("regen", 0), ("workers", 1)]
    {
        assert_opens(&format!("{name}.json"), name, status);
    }
}

#[test]
fn shards_merge_into_the_same_reports() {
    assert_opens("shard-2.json shard-1.json", "merged", 0);
}

#[test]
fn a_shard_opens_whole_and_knows_that_it_is_one() {
    let scratch = Scratch::with_copy(&fixture("results"), "");
    for (name, other) in [("shard-1", "2/2"), ("shard-2", "1/2")] {
        let outcome = scratch.json(&format!("report {name}.json"));
        let mut report = outcome.exits(2).says(&format!("shard {other} is missing")).report();
        report["findings"].as_array_mut().unwrap().retain(|it| it["code"] != "missing-shard");
        // What `report` writes is no shard, so this field shows only in that finding.
        let mut shard = saved(name);
        shard.as_object_mut().unwrap().remove("shard").unwrap();
        assert_keeps(&shard, &report, name);
    }
}
