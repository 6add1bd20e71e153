//! DOMjudge's tag for a score.

use super::{CURRENT, echo_but, echoing};

#[test]
fn a_solution_is_held_to_its_expected_score() {
    let scratch =
        echoing(&format!("{CURRENT}type: scoring"), &["secret/1", "secret/2", "secret/3"]);
    for (name, tag, arms) in [
        ("accepted/met", "100", ""),
        ("accepted/unmet", "90", ""),
        ("partial/as_list", "WRONG-ANSWER", "3) ;;"),
        ("partial/garbled", "6.6.6", "3) ;;"),
        ("partial/rounded", "66.67", "3) ;;"),
        ("partial/too_low", "66.6", "3) ;;"),
    ] {
        let script = format!("# @EXPECTED_SCORE@: {tag}\n{}", echo_but(arms));
        scratch.sh(&format!("p/submissions/{name}"), &script);
    }
    let outcome = scratch.json("verify p");
    outcome.verdicts(&["AC", "AC", "WA", "WA", "WA"]).says("this is no score");
    outcome.finds("unexpected-verdict", &["unmet", "too_low"]);
}

#[test]
fn a_pass_fail_problem_has_no_score_to_expect() {
    let scratch = echoing("", &["secret/1"]);
    scratch.sh("p/submissions/accepted/a", "# @EXPECTED_SCORE@: 1\ncat");
    scratch.json("verify p").exits(0).finds("unused-key", &["accepted/a"]);
}
