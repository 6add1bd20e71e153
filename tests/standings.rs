//! `judge standings`.

use serde_json::{Value, json};

use crate::support::scripts::ADD;
use crate::support::{Outcome, Scratch};

impl Outcome {
    /// Each is `rank contestant solved penalty score`.
    #[track_caller]
    fn ranks(&self, expected: &[&str]) -> &Self {
        let report = self.report();
        let line = |it: &Value| {
            let (name, score) = (it["contestant"].as_str().unwrap(), it["score"].as_f64().unwrap());
            format!("{} {name} {} {} {score}", it["rank"], it["solved"], it["penalty"])
        };
        let rows = report["standings"].as_array().into_iter().flatten();
        assert_eq!(Vec::from_iter(rows.map(line)), expected, "{}", self.stderr);
        self
    }
}

fn rank(file: impl AsRef<[u8]>, flags: &str) -> Outcome {
    Scratch::new().write("runs", file).json(&format!("standings runs {flags}"))
}

#[test]
fn icpc_rules_count_minutes_penalties_and_the_last_solve() {
    let runs = "contestant,problem,time,verdict\n\
        a,A,30.9,AC\na,A,10,WA\na,A,11,CE\na,A,40,WA\na,B,50,accepted\na,C,60,TLE\n\
        b,A,0:45:59,AC\nb,B,55,OK\nc,A,50,AC\nc,B,50,AC\nd,B,5,Wrong answer on test 3\n=e\n";
    let outcome = rank(runs, "");
    outcome.exits(0).ranks(&[
        "1 a 2 100 2",
        "1 c 2 100 2",
        "3 b 2 100 2",
        "4 =e 0 0 0",
        "4 d 0 0 0",
    ]);
    outcome.says("30 (2)").says("5 contestants ranked");
    rank(runs, "--penalty 5 --duration 51").says("2 after the end").ranks(&[
        "1 a 2 85 2",
        "2 c 2 100 2",
        "3 b 1 45 1",
        "4 =e 0 0 0",
        "4 d 0 0 0",
    ]);
    let scratch = Scratch::new();
    scratch.write("runs.csv", runs).judge("standings runs.csv --json saved.json").exits(0);
    let csv = scratch.judge("report saved.json --csv -");
    csv.exits(0)
        .says("score,A tries,A minute,")
        .says("1,a,2,100,2,2,30,1,50,1,\r\n")
        .says("4,'=e,");
}

#[test]
fn runs_may_have_dates_and_be_saved_in_any_way() {
    let dated = "Final\r\nTeam;Task;Time;Result\r\n\r\na;A;30.03.2025 03:10;AC\r\n";
    rank(dated, "--start '2025-03-30 01:00' --time-zone Europe/Berlin")
        .exits(0)
        .ranks(&["1 a 1 70 1"]);
    rank(dated, "").exits(2).says("runs:4").says("add --start");
    rank("contestant,problem,time,verdict\na,A,10:25,AC\n", "--start 10:00").ranks(&["1 a 1 25 1"]);
    for (file, words) in [
        ("contestant,problem,time,verdict\na,A,5,ACC\n", "runs:2: `ACC` is no verdict"),
        ("contestant,problem,verdict\na,A,AC\n", "no column `time`"),
        ("", "no column `contestant`"),
        ("{}", "no report that judge wrote"),
        ("<contest/>", "not the standings of PCMS"),
        ("{\"type\":\"teams\"}\n{\"type\":", "runs:2: this line is no event"),
    ] {
        rank(file, "").exits(2).says(words);
    }
    rank("contestant,problem,time,verdict\na,A,5,JE\na,A,9,AC\n", "").exits(1).says("not final");
}

#[test]
fn ioi_rules_add_the_best_of_each_subtask_from_saved_results() {
    let scratch = Scratch::new();
    scratch.test("sum", "small/1", "1 2\n", "3\n").test("sum", "large/1", "20 22\n", "42\n");
    scratch.write(
        "sum/problem.toml",
        "[[group]]\nname = 'small'\npoints = 30\n[[group]]\nname = 'large'\npoints = 70\n",
    );
    scratch.sh("class/a/v1/sum.sh", "echo 3").sh("class/a/v2/sum.sh", "echo 42");
    scratch
        .sh("class/b/v1/sum.sh", "echo 42")
        .sh("class/b/v2/sum.sh", ADD)
        .sh("class/c/sum.sh", "echo 3");
    let times = ["a,10:05", "a,10:06", "b,10:07", "b,10:30", "c,11:00"]
        .map(|it| it.replace(',', ",2025-03-07 ") + "Z\n");
    scratch.write("times.csv", "contestant,time\n".to_owned() + &times.concat());
    scratch
        .judge("grade class --problem sum --attempts all --times times.csv --json all.json")
        .exits(0);
    scratch.json("standings all.json --rules ioi").exits(0).ranks(&[
        "1 a 0 0 100",
        "1 b 1 0 100",
        "3 c 0 0 30",
    ]);
    scratch.json("standings all.json --start 2025-03-07T10:00Z").exits(0).ranks(&[
        "1 b 1 50 1",
        "2 a 0 0 0",
        "2 c 0 0 0",
    ]);
    scratch.judge("standings all.json").exits(2).says("add --start");
    scratch.judge("grade class --problem sum --json latest.json").exits(0);
    scratch.judge("standings latest.json --rules ioi").exits(0).says("2 attempts with no result");
    scratch
        .judge("standings latest.json --start 2025-03-07T10:00Z")
        .exits(2)
        .says("grade with --times");
    let scores = "contestant;problem;score\na;A;12,5\na;A;40\na;B;1\nb;A;100\n";
    rank(scores, "--rules ioi").exits(0).ranks(&["1 b 1 0 100", "2 a 0 0 41"]);
}

#[test]
fn a_feed_is_read_as_it_last_stood() {
    let submission = |id: &str, team: &str, time: &str| {
        ("submissions", json!({"id": id, "team_id": team, "problem_id": "p", "contest_time": time}))
    };
    let judgement = |id: &str, of: &str, kind: &str| {
        ("judgements", json!({"id": id, "submission_id": of, "judgement_type_id": kind}))
    };
    let events = |penalty: Value| {
        [
            ("contest", json!({"id": "c", "duration": "5:00:00.000", "penalty_time": penalty})),
            ("judgement-types", json!({"id": "CE", "solved": false, "penalty": true})),
            ("problems", json!({"id": "p", "label": "A"})),
            ("groups", json!({"id": "jury", "hidden": true})),
            ("teams", json!({"id": "1", "name": "own", "display_name": "one"})),
            ("teams", json!({"id": "2", "name": "one"})),
            ("teams", json!({"id": "3", "name": "jury", "group_ids": ["jury"]})),
            ("teams", json!({"id": "4", "name": "gone"})),
            submission("1", "1", "0:10:00.000"),
            judgement("1", "1", "CE"),
            submission("2", "1", "0:20:59.999"),
            judgement("2", "2", "WA"),
            judgement("3", "2", "AC"),
            submission("3", "2", "5:00:00.000"),
            judgement("4", "3", "AC"),
            submission("4", "3", "0:01:00.000"),
            judgement("5", "4", "AC"),
            submission("5", "2", "4:30:00.000"),
        ]
    };
    let new = events(json!("0:10:00"))
        .map(|(kind, data)| json!({"type": kind, "id": data["id"], "data": data}));
    let old = events(json!(10)).map(|(kind, data)| json!({"type": kind.replace("contest", "contests"), "id": "e", "op": "create", "data": data}));
    let deletions = [
        json!({"type": "teams", "id": "4", "data": null}),
        json!({"type": "teams", "op": "delete", "data": {"id": "4"}}),
    ];
    for (events, deletion) in [new, old].iter().zip(deletions) {
        let feed =
            String::from_iter(events.iter().chain([&deletion]).map(|it| format!("{it}\n\n")));
        let outcome = rank(feed, "");
        outcome
            .exits(0)
            .ranks(&["1 one (1) 1 30 1", "2 one (2) 0 0 0"])
            .says("1 run without a verdict")
            .says("1 after the end");
    }
}

#[test]
fn pcms_standings_are_worked_out_from_their_runs() {
    let xml = r#"<standings><contest name="Final"><challenge><problem alias="A"/></challenge>
        <session party="a" alias="1" solved="9"><problem alias="A">
        <run accepted="no" time="1000" outcome="compilation-error"/><run accepted="no" time="2000" outcome="idleness-limit-exceeded"/>
        <run accepted="yes" time="179999" outcome="accepted"/></problem></session></contest></standings>"#;
    rank(xml, "").exits(0).ranks(&["1 a 1 22 1"]);
}

#[test]
fn a_run_that_old_pcms_does_not_count_as_an_attempt_costs_nothing() {
    let xml = r#"<standings><contest name="Final"><challenge><problem alias="A"/></challenge>
        <session party="a" alias="1"><problem alias="A" attempts="2">
        <run accepted="no" time="1000"/><run accepted="no" time="2000"/><run accepted="yes" time="179999"/>
        <run accepted="no" time="200000"/></problem></session></contest></standings>"#;
    rank(xml, "").exits(0).ranks(&["1 a 1 22 1"]);
}
