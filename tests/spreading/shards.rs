use super::{GRADE, assert_same_results, class_of_scripts};
use crate::support::scripts::ADD;
use crate::support::{Scratch, strings};

#[test]
fn four_shards_of_a_class_merge_into_the_same_gradebook() {
    let (scratch, gradebook) = class_of_scripts();
    for index in 1..=4 {
        let shard = scratch.json(&format!("{GRADE} --shard {index}/4 --json {index}.json"));
        assert!(
            (2..=3).contains(&shard.exits(0).report()["contestants"].as_array().unwrap().len())
        );
    }
    let merged = scratch.json("report 3.json 1.json 4.json 2.json --csv all.csv --html all.html");
    assert_same_results(merged.exits(0), &scratch.read("alone.json"));
    assert_eq!(scratch.read("all.csv"), gradebook);
    let alone = scratch.json("report alone.json");
    assert_eq!(merged.report()["findings"], alone.report()["findings"]);

    scratch.judge("report 1.json 2.json 4.json").exits(2).says("shard 3/4 is missing");
    scratch
        .judge("report 1.json 2.json 3.json 4.json 4.json --csv all.csv")
        .exits(0)
        .says("repeated-results");
    assert_eq!(scratch.read("all.csv"), gradebook);
    scratch.judge(&format!("{GRADE} --shard 3/4 --time-limit 7 --json 3.json")).exits(0);
    scratch.judge("report 1.json 2.json 3.json 4.json").exits(2).says("mixed-limits");
    scratch
        .remove("class/student-0000")
        .judge(&format!("{GRADE} --shard 3/4 --json 3.json"))
        .exits(0);
    scratch.judge("report 1.json 2.json 3.json 4.json").exits(2).says("mixed-shards");
}

#[test]
fn shards_of_a_set_verify_each_part_once() {
    let scratch = Scratch::new();
    for problem in ["a", "b", "derived"] {
        scratch
            .test(problem, "1", "1 2\n", "3\n")
            .sh(&format!("{problem}/solutions/reference.sh"), ADD);
        scratch.sh(&format!("{problem}/solutions/wrong_answer/zero.sh"), "echo 0");
    }
    scratch.write("derived/problem.toml", "time_limit = 'auto'");
    scratch.sh("a/solutions/accepted/zero.sh", "echo 0").sh("b/validator.sh", "exit 3");
    let alone = scratch.json("verify");
    let codes = |report: serde_json::Value| {
        let mut codes = strings(&report["findings"], "code");
        codes.retain(|code| code != "empty-shard");
        codes.sort();
        codes
    };
    for count in [2, 9] {
        let shard = |index| {
            scratch.json(&format!("verify --shard {index}/{count} --json {index}.json")).report()
        };
        let shards: Vec<_> = (1..=count).map(shard).collect();
        let judged: Vec<Vec<String>> =
            shards.iter().map(|it| strings(&it["results"], "problem")).collect();
        assert_eq!(judged.concat().len(), 7);
        assert_eq!(judged.iter().filter(|it| it.contains(&"derived".to_owned())).count(), 1);
        let files: String = (1..=count).rev().map(|index| format!(" {index}.json")).collect();
        let merged = scratch.json(&format!("report {files}"));
        assert_same_results(merged.exits(1), &alone.stdout);
        assert_eq!(codes(merged.report()), codes(alone.report()));
    }
    for wrong in ["0/2", "3/2", "1", "1/0", "a/b"] {
        scratch.judge(&format!("verify --shard {wrong}")).exits(2).says("such as 1/4");
    }
}

#[test]
fn a_saved_result_gives_the_same_reports_again() {
    let scratch = Scratch::with_sum();
    scratch
        .sh("a.sh", "echo 3")
        .judge("run sum a.sh --json a.json --markdown a.md --junit a.xml")
        .exits(1);
    let utf16 = format!("\u{feff}{}", scratch.read("a.json").replace('\n', "\r\n"));
    scratch
        .write("windows.json", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    scratch
        .judge("report windows.json --json b.json --markdown b.md --junit b.xml")
        .exits(1)
        .says("WA on secret/1");
    for kind in ["json", "md", "xml"] {
        assert_eq!(scratch.read(format!("b.{kind}")), scratch.read(format!("a.{kind}")));
    }
    scratch.write("newer.json", scratch.read("a.json").replace("\"schema\": 1", "\"schema\": 2"));
    scratch
        .judge("report a.json newer.json a.md gone.json")
        .exits(2)
        .says("upgrade")
        .says("a.md")
        .says("gone.json");
}

#[test]
fn workers_of_unlike_speed_are_reported() {
    let scratch = Scratch::with_sum();
    let saved = |name: &str, lap: f64| {
        let mut report = scratch.sh(name, ADD).json(&format!("run sum {name}")).report();
        report["workers"] =
            serde_json::json!([{"name": name, "sandbox": "full", "processor": "x", "lap_ms": lap}]);
        scratch.write(format!("{name}.json"), report.to_string());
    };
    saved("quick", 2.0);
    saved("alike", 2.2);
    saved("slow", 3.0);
    scratch.judge("report quick.json alike.json").exits(0).never_says("uneven");
    scratch
        .judge("report slow.json quick.json")
        .exits(0)
        .says("slow takes 1.5 times as long as quick");
}
