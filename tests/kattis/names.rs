//! Files whose names the format forbids.

use super::{CURRENT, case, echoing};

#[test]
fn they_are_passed_over_with_a_note() {
    let scratch = echoing(CURRENT, &["secret/1"]);
    for name in ["secret/-old", "secret/1 copy", "secret/old tests/1"] {
        case(&scratch, name, "1\n", "2\n");
    }
    scratch.sh("p/submissions/accepted/a", "cat").sh("p/submissions/accepted/a (1)", "exit 1");
    scratch.sh("p/input_validators/v", "exit 42").sh("p/input_validators/-v", "exit 43");
    let outcome = scratch.json("verify p --strict");
    outcome.exits(0).verdicts(&["AC"]).marks(&["AC"]).says("the first of 7 alike");
    assert_eq!(outcome.finding("ignored-name")["level"], "note");
}

#[test]
fn a_legacy_package_uses_them() {
    let scratch = echoing("", &["secret/test 1"]);
    scratch.sh("p/submissions/accepted/a+b", "cat");
    scratch.json("verify p").exits(0).marks(&["AC"]).finding("ignored-name");
}
