//! What the example submissions must earn.

use super::{CURRENT, echo_but, echoing};
use crate::support::scripts::SPIN;
use crate::support::{have, strings};

const TESTS: [&str; 3] = ["sample/1", "secret/easy/1", "secret/hard/1"];

#[test]
fn legacy_folders_tolerate_more_than_current_ones() {
    for (version, unexpected) in [
        ("", &["accepted/wrong", "wrong_answer/crashes"][..]),
        (CURRENT, &["accepted/wrong", "wrong_first", "wrong_first", "wrong_answer/crashes"]),
    ] {
        let scratch = echoing(version, &TESTS);
        for (name, arms) in [
            ("accepted/right", ""),
            ("accepted/wrong", "3) ;;"),
            ("brute_force/crashes", "3) exit 1;;"),
            ("rejected/wrong", "2) ;;"),
            ("run_time_error/floods", "1) yes;;"),
            ("run_time_error/wrong_first", "1) ;; 3) exit 1;;"),
            ("time_limit_exceeded/wrong_first", &format!("1) ;; 3) {SPIN};;")),
            ("wrong_answer/crashes", "2) exit 1;;"),
        ] {
            scratch.sh(&format!("p/submissions/{name}"), &echo_but(arms));
        }
        let outcome = scratch.json("verify p --time-limit 0.5 --output-limit 1KiB");
        outcome.exits(1).finds("unexpected-verdict", unexpected);
    }
}

#[test]
fn submissions_yaml_demands_by_pattern_and_group() {
    let scratch = echoing(&format!("{CURRENT}type: scoring"), &TESTS);
    let check = r#"read n; [ "$n" = "$(cat $2)" ] && exit 42; echo off by far >$3judgemessage.txt"#;
    scratch.sh("p/output_validator/run", &format!("{check}; exit 43"));
    scratch.sh("p/submissions/accepted/half", &echo_but("3) ;;"));
    for (demands, fits) in [
        ("secret/*sy: {permitted: [AC]}", true),
        ("'secret/{easy,hard}': {permitted: [AC]}", false),
        ("secret/hard/1: {required: [WA, TLE]}", true),
        ("sample: {required: [WA]}", false),
        ("score: 50", true),
        ("score: [60, 100]", false),
        ("secret/hard: {score: 0}", true),
        ("secret/easy: {score: 0}", false),
        ("message: by far", true),
        ("message: By far", false),
        ("use_for_time_limit: upper", false),
    ] {
        let yaml = format!("accepted:\n  permitted: [AC, WA]\n'*/h*':\n  {demands}\n");
        let outcome = scratch.write("p/submissions/submissions.yaml", yaml).json("verify p");
        assert_eq!(outcome.first_result()["as_expected"], fits, "{demands}: {}", outcome.text());
    }
    // Only the folder's own name replaces its demands.
    scratch.write("p/submissions/submissions.yaml", "accepted/*: {permitted: [AC, WA]}\nlost:");
    scratch.json("verify p").exits(1).finds("unmatched-pattern", &["submissions.yaml"]);
}

#[test]
fn a_submission_may_opt_out_of_the_time_limit() {
    let scratch = echoing("", &TESTS);
    scratch.write("p/problem.yaml", CURRENT).sh("p/submissions/accepted/a", "cat");
    scratch.write("p/submissions/submissions.yaml", "accepted: {use_for_time_limit: false}");
    scratch.json("verify p").finding("no-time-limit");
}

#[test]
fn a_rejected_interaction_does_not_bound_the_time_limit() {
    let scratch = echoing("", &["secret/1"]);
    scratch.write("p/problem.yaml", format!("{CURRENT}type: interactive"));
    scratch.sh("p/output_validator/run", "exit 43").sh("p/submissions/wrong_answer/a", "true");
    scratch.json("verify p").finding("no-time-limit");
}

#[test]
fn the_reference_is_the_model_solution_or_else_a_compiled_one() {
    let scratch = echoing(CURRENT, &["secret/1"]);
    scratch.sh("p/submissions/accepted/a", "cat").sh("p/submissions/accepted/c", "cat");
    scratch.write("p/submissions/accepted/b.rs", "fn main() { println!(\"1\"); }\n");
    let reference = || scratch.json("run p").exits(0).first_result()["submission"].to_string();
    assert!(reference().contains("accepted/b.rs"));
    scratch.write("p/submissions/submissions.yaml", "accepted/c: {model_solution: true}");
    assert!(reference().contains("accepted/c"));
}

#[test]
fn domjudge_declares_verdicts_by_folder_and_by_tag() {
    let scratch = echoing("", &["secret/1"]);
    scratch.sh("p/submissions/no_output/silent", "true");
    scratch.write("p/submissions/compiler_error/broken.rs", "fn main(");
    scratch.sh("p/submissions/mixed/met", "# @EXPECTED_RESULTS@: CORRECT, RUN-ERROR\nexit 1");
    scratch.sh("p/submissions/mixed/unmet", "# @EXPECTED_RESULTS@: TIMELIMIT\ncat");
    scratch.sh("p/submissions/mixed/untagged", "cat");
    let outcome = scratch.json("verify p");
    outcome.verdicts(&["CE", "RTE", "AC", "WA"]).finds("unexpected-verdict", &["unmet"]);
    outcome.finds("unsorted-solution", &["untagged"]);
}

#[test]
fn a_submission_in_an_unknown_language_is_named_and_left_out() {
    if !have("bash") {
        return;
    }
    let scratch = echoing(CURRENT, &["secret/1"]);
    scratch
        .write("p/submissions/accepted/a.jl", "cat\n")
        .write("p/submissions/accepted/b.zig", "cat\n");
    scratch.json("verify p").verdicts(&[]).finds("unknown-language", &["a.jl", "b.zig"]);
    scratch.write("judge.toml", "[languages.julia]\nextensions = [\"jl\"]\nrun = \"sh {main}\"\n");
    scratch.write("p/submissions/submissions.yaml", "accepted/b.zig: {language: bash}");
    let report = scratch.json("verify p").exits(0).report();
    assert_eq!(strings(&report["results"], "language"), ["julia", "shell"]);
}

#[test]
fn a_test_that_could_not_be_timed_is_named() {
    let scratch = echoing("", &["secret/1", "secret/2"]);
    scratch.write("p/problem.yaml", CURRENT).sh("p/submissions/accepted/a", "cat");
    scratch.sh("p/output_validator/run", "grep -q 1 $1 && exit 42; exit 9");
    let outcome = scratch.json("run p --test secret/1");
    outcome.finds("untimed-solution", &["accepted/a"]).says("could not be timed on secret/2");
}
