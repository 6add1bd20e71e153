//! What concerns a class as a whole: a failure that it shares, and the gradebook's columns.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use super::table;
use crate::support::Scratch;
use crate::support::processes::{eventually, family};
use crate::support::scripts::ADD;

const GRADE: &str = "grade class --problem sum";

fn class(scripts: &[&str]) -> Scratch {
    let scratch = Scratch::with_sum();
    for (number, body) in scripts.iter().enumerate() {
        scratch.sh(&format!("class/s{number}.sh"), &format!("{}{body}", "\n".repeat(number)));
    }
    scratch
}

#[test]
fn a_failure_that_most_of_the_class_shares_is_named() {
    for (body, cause) in [
        ("a_course_tool", "a_course_tool: "),
        ("echo 4", "wrong answer on sample/1: line 1: expected \"3\", found \"4\""),
    ] {
        let scratch = class(&[body, body, ADD, body]);
        let finding = scratch.json(GRADE).exits(0).finding("shared-failure");
        let message = finding["message"].as_str().unwrap();
        assert!(message.starts_with("3 of 4 submissions") && message.contains(cause), "{message}");
        for shard in 1..=2 {
            scratch.judge(&format!("{GRADE} --shard {shard}/2 --json {shard}.json")).exits(0);
        }
        assert_eq!(scratch.json("report 1.json 2.json").finding("shared-failure"), finding);
    }
}

#[test]
fn failures_that_differ_or_are_few_are_not() {
    for scripts in
        [&["echo 4", "echo 5", "exit 1"][..], &["exit 1", "exit 1", "exit 1", ADD, ADD, ADD]]
    {
        class(scripts).judge(GRADE).exits(0).never_says("shared-failure");
    }
}

fn with_two_problems(first: &str) -> Scratch {
    let scratch = Scratch::with_sum();
    scratch.test("twice", "big", "1 1\n", "2\n");
    scratch.sh("class/a/sum.sh", first).sh("class/a/twice.sh", ADD);
    scratch
}

#[test]
fn a_problem_that_lacks_the_chosen_test_is_left_out() {
    let scratch = with_two_problems(ADD);
    let outcome = scratch.json(&format!("{GRADE} --problem twice --test big --csv out.csv"));
    assert_eq!(outcome.exits(0).verdicts(&["AC"]).finding("no-chosen-tests")["problem"], "sum");
    assert_eq!(table(&scratch, "out.csv")[1], ["a", "100", "100", ""]);
    scratch.judge(&format!("{GRADE} --problem twice --test none")).exits(2).says("no test matches");
}

#[test]
fn an_interrupted_gradebook_keeps_every_column() {
    let scratch = with_two_problems("sleep 50");
    let line = format!("{GRADE} --problem twice --time-limit 50 -j1 --csv out.csv");
    let mut command = scratch.command();
    let mut judge = command.args(line.split(' ')).stdout(Stdio::null()).spawn().unwrap();
    eventually("the program sleeps", || family(judge.id()).iter().any(|it| it.name == "sleep"));
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    assert_eq!(judge.wait().unwrap().code(), Some(130));
    let rows = table(&scratch, "out.csv");
    assert_eq!(rows[0], ["contestant", "sum", "twice", "total", "notes"]);
    assert_eq!(rows[1][..4], ["a", "", "", ""]);
}
