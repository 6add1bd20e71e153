//! The three protocols, partial scores, and checkers that fail.

use crate::support::scripts::{ADD, SPIN};
use crate::support::{Outcome, Scratch, have};

fn with_checker(protocol: &str, body: &str) -> Scratch {
    let scratch = Scratch::with_sum();
    let config = format!("scoring = 'sum'\n[checker]\nprotocol = '{protocol}'");
    scratch.write("sum/problem.toml", config).sh("sum/checker", body).sh("right", ADD);
    scratch
}

fn judged_by(protocol: &str, body: &str) -> Outcome {
    with_checker(protocol, body).json("run sum right")
}

#[track_caller]
fn is_judge_error(run: &Outcome, words: &str) {
    run.exits(3).verdicts(&["JE"]).scores(None).says(words);
}

#[test]
fn each_protocol_hands_over_input_output_and_answer() {
    // Each accepts the answer plus the input's first number, so a mix-up of files shows.
    let is_right = "[ $found = $((answer + a)) ]";
    let testlib = format!(
        "read a b < $1; read found < $2; read answer < $3
         {is_right} || {{ echo \"wrong answer not $found\" >&2; exit 1; }}"
    );
    let cms = format!(
        "read a b < $1; read answer < $2; read found < $3
         if {is_right}; then echo 1.0; else echo 0.0; echo \"not $found\" >&2; fi"
    );
    let kattis = format!(
        "read a b < $1; read answer < $2; read found
         {is_right} && exit 42; echo \"not $found\" > $3judgemessage.txt; exit 43"
    );
    for (protocol, body) in [("testlib", testlib), ("cms", cms), ("kattis", kattis)] {
        let scratch = with_checker(protocol, &body);
        scratch.sh("other", "read a b; echo $((2 * a + b))").write("out", "4\n");
        let run = scratch.json("run sum right other");
        run.exits(1).verdicts(&["WA", "AC"]);
        assert_eq!(run.first_result()["message"], "sample/1: not 3");
        scratch.json("check sum sample/1 out").exits(0);
        scratch.json("run sum right other --compare tokens").verdicts(&["AC", "WA"]);
    }
}

#[test]
fn a_partial_score_counts_but_is_not_accepted() {
    for (protocol, body) in [
        ("testlib", "echo 'points 0.25 a start' >&2; exit 7"),
        ("testlib", "echo 'partially correct (25) a start' >&2; exit 25"),
        ("cms", "echo 0.25; echo 'a start' >&2"),
        ("kattis", "echo 0.25 > $3/score_multiplier.txt; echo 'a start' >&2; exit 42"),
    ] {
        judged_by(protocol, body).exits(1).marks(&["WA", "WA"]).scores(Some(25.0)).says("a start");
    }
}

#[test]
fn partial_scores_follow_the_scoring() {
    let scratch = with_checker("cms", "read a b < $1; [ $a = 1 ] && echo 0.5 || echo 0.25");
    for (scoring, score, second) in [("sum", 37.5, "WA"), ("min", 25.0, "WA"), ("all", 0.0, "SKIP")]
    {
        let config = format!("scoring = '{scoring}'\n[checker]\nprotocol = 'cms'");
        scratch.write("sum/problem.toml", config);
        scratch.json("run sum right").marks(&["WA", second]).scores(Some(score));
    }
}

#[test]
fn output_that_a_checker_quotes_is_not_its_verdict() {
    let scratch = with_checker("testlib", "echo \"$(cat $2) is no number\" >&2; exit 1");
    scratch.sh("boasts", "echo 'partially correct (100)'");
    scratch.json("run sum boasts").exits(1).verdicts(&["WA"]).scores(Some(0.0));
}

#[test]
fn a_score_that_is_no_share_is_a_judge_error() {
    for score in ["1.5", "-0.1", "nan", "full", ""] {
        is_judge_error(&judged_by("cms", &format!("echo {score}")), "not a number from 0 to 1");
    }
    is_judge_error(&judged_by("testlib", "echo 'points 30' >&2; exit 7"), "\"30\"");
}

#[test]
fn an_unknown_status_is_a_judge_error() {
    is_judge_error(&judged_by("testlib", "exit 99"), "status 99");
    is_judge_error(&judged_by("testlib", "exit 42"), "protocol = \"kattis\"");
    is_judge_error(&judged_by("testlib", "echo 'FAIL bad answer' >&2; exit 3"), "bad answer");
    is_judge_error(&judged_by("kattis", "exit 0"), "status 0");
    is_judge_error(&judged_by("cms", "echo 1; exit 1"), "status 1");
    judged_by("testlib", "exit 2").exits(1).verdicts(&["WA"]);
}

#[test]
fn a_killed_checker_is_a_judge_error() {
    for protocol in ["testlib", "kattis", "cms"] {
        is_judge_error(&judged_by(protocol, "echo 1; kill -SEGV $$"), "SIGSEGV");
    }
}

#[test]
fn a_shells_own_error_is_no_wrong_answer() {
    for body in ["if then fi", "set -u; echo $undefined"] {
        is_judge_error(&judged_by("testlib", body), "the checker crashed");
    }
    for body in ["echo \"$0: too small\" >&2; exit 2", "[ word -eq 3 ] || exit 2"] {
        judged_by("testlib", body).exits(1).verdicts(&["WA"]);
    }
    if !have("bash") {
        return;
    }
    for body in ["if then fi", "set -u; echo $undefined"] {
        let scratch = Scratch::with_sum();
        scratch.write("sum/checker.sh", body).sh("right", ADD);
        is_judge_error(&scratch.json("run sum right"), "the checker crashed");
    }
}

#[test]
fn a_python_exception_is_no_wrong_answer() {
    if !have("python3") {
        return;
    }
    for name in ["sum/checker.py", "sum/checker"] {
        let scratch = Scratch::with_sum();
        scratch.sh("right", ADD).write_executable(name, "#!/usr/bin/env python3\nint('x')\n");
        is_judge_error(&scratch.json("run sum right"), "ValueError");
        scratch.write_executable(name, "#!/usr/bin/env python3\nraise SystemExit('too small')\n");
        scratch.json("run sum right").verdicts(&["WA"]).says("too small");
    }
}

#[test]
fn a_rust_checker_that_panics_or_does_not_compile_is_a_judge_error() {
    let scratch = Scratch::with_sum();
    scratch.sh("right", ADD).write("sum/checker.rs", "fn main() { panic!(\"unfinished\") }");
    is_judge_error(&scratch.json("run sum right"), "unfinished");
    scratch.write("sum/checker.rs", "fn main() { undeclared() }");
    is_judge_error(&scratch.json("run sum right"), "does not compile");
}

#[test]
fn a_checker_that_hangs_is_a_judge_error() {
    for body in [SPIN, "sleep 30"] {
        let scratch = with_checker("testlib", body);
        scratch.write("sum/problem.toml", "jury_time_limit = '100ms'");
        let outcome = scratch.json("run sum right --test sample");
        is_judge_error(&outcome, "time limit");
        outcome.says("raise jury_time_limit in problem.toml");
    }
}

#[test]
fn a_judge_error_outranks_an_earlier_failure() {
    let run = judged_by("testlib", "read a b < $1; [ $a = 1 ] && exit 1; exit 99");
    is_judge_error(run.marks(&["WA", "JE"]), "status 99");
}

#[test]
fn a_program_that_crashed_is_not_checked() {
    let scratch = with_checker("testlib", "exit 0");
    scratch.sh("crashes", "exit 5").json("run sum crashes").verdicts(&["RTE"]).scores(Some(0.0));
}

#[test]
fn a_cms_checker_that_is_not_declared_accepts_nothing_that_it_scores_low() {
    let scratch = Scratch::with_sum();
    scratch.sh("sum/checker.sh", "echo 0.0").sh("a.sh", "echo 7");
    scratch.json("run sum a.sh").exits(3).verdicts(&["JE"]).says("protocol = \"cms\"");
}
