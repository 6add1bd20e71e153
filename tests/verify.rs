//! `judge verify`.

use crate::support::Scratch;
use crate::support::scripts::{ADD, SPIN};

/// A problem with one program in each role, and nothing wrong.
fn sound() -> Scratch {
    let scratch = Scratch::with_sum();
    scratch.write("sum/problem.toml", "[generate]\n'secret/1' = 'pair 20 22'");
    scratch.sh("sum/generators/pair", "echo $1 $2").sh("sum/solutions/reference", ADD);
    scratch.sh("sum/validator", "read a b; [ $a -le 100 ] || { echo 'a is over 100'; exit 1; }");
    scratch
}

#[test]
fn solutions_that_fit_their_folders_pass() {
    let scratch = sound();
    scratch.sh("sum/solutions/accepted/padded", "read a b; echo \" $((a + b))\"");
    scratch.sh("sum/solutions/wrong_answer/sample-only", "echo 3");
    scratch.sh("sum/solutions/run_time_error/exits", "exit 1");
    scratch.sh("sum/solutions/time_limit_exceeded/spins", SPIN);
    scratch.sh("sum/solutions/rejected/mixed", "read a b; [ $a = 1 ]");
    let report = scratch.json("verify --strict --time-limit 200ms").exits(0).report();
    let results = report["results"].as_array().unwrap();
    assert_eq!(results.len(), 6);
    assert!(results.iter().all(|result| result["as_expected"] == true));
}

#[test]
fn a_solution_that_does_not_fit_its_folder_is_an_error() {
    for (name, body, words) in [
        ("accepted/sample-only", "echo 3", "gets WA on secret/1"),
        ("wrong_answer/right", ADD, "needs WA on some test"),
        ("wrong_answer/crashes-later", "read a b; [ $a = 1 ]", "gets RTE on secret/1"),
        ("rejected/right", ADD, "on some test"),
        ("rejected/broken.rs", "", "does not compile"),
    ] {
        let scratch = sound();
        let verify = scratch.sh(&format!("sum/solutions/{name}"), body).json("verify");
        verify.exits(1).finds("unexpected-verdict", &[name]).says(words);
        assert_eq!(verify.report()["results"][1]["as_expected"], false);
    }
}

#[test]
fn a_verdict_is_not_demanded_of_a_choice_of_tests() {
    let scratch = sound();
    scratch.sh("sum/solutions/wrong_answer/sample-only", "echo 3");
    scratch.json("verify --test sample").exits(0).verdicts(&["AC", "AC"]);
}

#[test]
fn every_error_is_listed() {
    let scratch = sound();
    scratch.test("sum", "secret/1", "1 41\n", "42\n");
    scratch.test("sum", "secret/invalid", "101 1\n", "102\n");
    scratch.test("sum", "secret/stale", "2 2\n", "5\n");
    scratch.write("sum/tests/secret/unanswered.in", "3 3\n");
    let verify = scratch.json("verify");
    verify.exits(1).finds("stale-input", &["tests/secret/1.in"]);
    verify.finds("invalid-input", &["tests/secret/invalid.in"]).says("a is over 100");
    verify.finds("stale-answer", &["tests/secret/stale.ans"]);
    verify.finds("missing-answer", &["tests/secret/unanswered.in"]);
    verify.finds("unexpected-verdict", &["solutions/reference"]);
}

#[test]
fn an_input_that_was_never_generated_is_an_error() {
    let scratch = sound();
    scratch.remove("sum/tests/secret").json("verify").exits(1).finds("missing-input", &["1.in"]);
}

#[test]
fn warnings_fail_only_under_strict() {
    let respaced = sound();
    respaced.write("sum/tests/secret/1.ans", "42");
    let unsolved = sound();
    unsolved.remove("sum/solutions");
    for (scratch, code) in [(respaced, "stale-answer"), (unsolved, "no-solution")] {
        assert_eq!(scratch.json("verify").exits(0).finding(code)["level"], "warning");
        scratch.json("verify --strict").exits(1);
    }
}

#[test]
fn a_checker_that_ignores_the_answer_does_not_hide_a_stale_one() {
    let scratch = sound();
    scratch.sh("sum/checker", "exit 0").write("sum/tests/secret/1.ans", "41\n");
    scratch.json("verify").exits(1).verdicts(&["AC"]).finds("stale-answer", &["secret/1.ans"]);
}

#[test]
fn a_kattis_validator_accepts_with_42() {
    let scratch = sound();
    scratch.write("sum/problem.toml", "[validator]\nprotocol = 'kattis'");
    scratch.sh("sum/validator", "read a b; [ $a = 1 ] && exit 42; exit 0");
    scratch.json("verify").exits(1).finds("invalid-input", &["secret/1.in"]);
}

#[test]
fn a_broken_problem_stops_no_other_and_the_worst_status_wins() {
    let scratch = sound();
    scratch.test("a-wrong", "1", "1 1\n", "3\n").sh("a-wrong/solutions/reference", ADD);
    scratch.json("verify").exits(1).verdicts(&["WA", "AC"]);
    scratch.write("b-unloadable/problem.toml", "time_limit = ");
    scratch.json("verify").exits(2).verdicts(&["WA", "AC"]);
    scratch.test("c-unjudgeable", "1", "1 1\n", "2\n").sh("c-unjudgeable/checker", "exit 99");
    scratch.sh("c-unjudgeable/solutions/rejected/any", ADD);
    scratch.json("verify").exits(3).verdicts(&["WA", "JE", "AC"]);
}

#[test]
fn only_regen_writes_into_a_problems_folder() {
    let scratch = sound();
    scratch.sh("sum/solutions/wrong_answer/litters", "echo 3 | tee litter");
    scratch
        .sh("sum/checker", "touch litter; read found < $2; read answer < $3; [ $found = $answer ]");
    scratch.test("sum", "secret/crlf", "1 1\r\n", "2\r\n").write("out", "3\n");
    let before = scratch.snapshot("sum");
    let lines =
        ["list", "show sum", "run sum", "check sum sample/1 out", "verify", "regen --check"];
    for line in lines {
        scratch.judge(line).exits(0);
        assert_eq!(scratch.snapshot("sum"), before, "{line}");
    }
}
