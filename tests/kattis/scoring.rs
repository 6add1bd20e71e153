//! Scoring in both generations.

use super::{CURRENT, DRAFT, echo_but, echoing};
use crate::support::Scratch;

const TESTS: [&str; 5] = ["sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/x/2"];

fn scoring(version: &str, file: &str, configs: &[(&str, &str)]) -> Scratch {
    let scratch = echoing(&format!("{version}type: scoring"), &TESTS);
    for (folder, config) in configs {
        scratch.write(format!("p/data/{folder}/{file}"), config);
    }
    scratch
}

/// Asserts the score of a program that is wrong on the test of this number alone.
#[track_caller]
fn wrong_on(scratch: &Scratch, number: usize, score: f64) {
    scratch.sh("a", &echo_but(&format!("{number}) echo no;;")));
    scratch.json("run p a").scores(Some(score));
    scratch.json("run p a --all-tests").scores(Some(score));
}

#[test]
fn legacy_sums_samples_too_and_breaks_at_a_rejection() {
    let scratch = scoring("", "testdata.yaml", &[]);
    wrong_on(&scratch, 0, 5.0);
    wrong_on(&scratch, 3, 2.0);
    scratch.write("p/data/testdata.yaml", "on_reject: continue\nreject_score: -1");
    wrong_on(&scratch, 3, 3.0);
}

#[test]
fn legacy_subtasks_inherit_and_a_draft_may_have_them() {
    for version in ["", DRAFT] {
        let configs = [
            (".", "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100"),
            ("secret", "grader_flags: first_error accept_if_any_accepted"),
            ("secret/a", "on_reject: break\naccept_score: 30\ngrader_flags: min"),
            ("secret/b", "on_reject: break\naccept_score: 70\ngrader_flags: min"),
        ];
        let scratch = scoring(version, "testdata.yaml", &configs);
        wrong_on(&scratch, 1, 100.0);
        wrong_on(&scratch, 5, 30.0);
        scratch.sh("p/submissions/partially_accepted/some", &echo_but("2) ;;"));
        scratch.json("verify p").exits(0).scores(Some(70.0));
        scratch.sh("p/submissions/partially_accepted/all", "cat");
        scratch.sh("p/submissions/partially_accepted/none", "true");
        scratch.json("verify p").exits(1).finds("unexpected-verdict", &["all", "none"]);
    }
}

#[test]
fn a_custom_grader_adds_up_the_validators_scores() {
    let configs = [
        (".", "grading: custom\ngrader_flags: 2"),
        ("secret", "grading: default\ngrader_flags: max"),
        ("sample", "grading: default\ngrader_flags: avg"),
    ];
    let scratch = scoring("validation: custom score\n", "testdata.yaml", &configs);
    scratch.sh("p/output_validators/check", "cat >$3score.txt; exit 42");
    scratch.judge("list p").exits(2).says("there is no custom grader");
    scratch.sh("p/graders/times", r#"read v a; read v b; echo AC $(((${a%.*} + ${b%.*}) * $1))"#);
    wrong_on(&scratch, 0, 12.0);
}

#[test]
fn current_groups_pass_or_sum_and_may_require_others() {
    for version in [CURRENT, DRAFT] {
        let summed = "max_score: 70\nscore_aggregation: sum\n";
        let configs = [("secret/a", "max_score: 30"), ("secret/b", summed)];
        let scratch = scoring(version, "test_group.yaml", &configs);
        wrong_on(&scratch, 1, 100.0);
        wrong_on(&scratch, 3, 70.0);
        wrong_on(&scratch, 5, 65.0);
        scratch.write("p/data/secret/b/test_group.yaml", format!("{summed}require_pass: secret/a"));
        wrong_on(&scratch, 3, 0.0);
    }
}

#[test]
fn folders_without_a_config_are_no_groups_and_a_validator_may_give_a_part() {
    let scratch = scoring(CURRENT, "test_group.yaml", &[]);
    wrong_on(&scratch, 2, 75.0);
    scratch.sh("p/output_validator/run", "echo 0.5 >$3score_multiplier.txt; exit 42");
    scratch.json("run p a").verdicts(&["AC"]).scores(Some(50.0));
    scratch.write("p/data/secret/test_group.yaml", "max_score: unbounded");
    scratch.json("run p a").verdicts(&["JE"]);
    scratch.sh("p/output_validator/run", "echo 200 >$3score.txt; exit 42");
    scratch.json("run p a").scores(Some(800.0));
}

#[test]
fn groups_that_cannot_be_scored_are_errors() {
    for (folder, config, words) in [
        ("secret/c", "max_score: 5", "has no tests"),
        ("secret/a", "", "give its test_group.yaml a `max_score`"),
        ("secret/a", "max_score: 30\nrequire_pass: secret/b", "name an earlier one"),
        ("secret/b", "max_score: 70\nrequire_pass: [a]", "`a` is no group"),
        ("secret/b", "max_score: 70\naccept_score: 1", "another version"),
        ("sample", "max_score: 1", "only secret and its groups score"),
    ] {
        let configs =
            [("secret/a", "max_score: 30"), ("secret/b", "max_score: 70"), (folder, config)];
        scoring(CURRENT, "test_group.yaml", &configs).judge("list p").exits(2).says(words);
    }
}
