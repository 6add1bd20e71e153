use super::{ECHO, failing, with_groups};
use crate::support::{Outcome, Scratch};

const GROUPS: &str = "[[group]]\nname = 'a'\npoints = 30\n[[group]]\nname = 'b'\npoints = 70\n";

/// With a partially accepted solution that fails the tests that match `fails`.
fn problem(config: &str, fails: &str) -> Scratch {
    let scratch = with_groups(&format!("{GROUPS}{config}"), &["a/1", "b/1", "b/2"]);
    scratch.sh("p/solutions/reference.sh", ECHO);
    scratch.sh("p/solutions/partially_accepted/some.sh", &failing(fails));
    scratch
}

fn expecting(keys: &str) -> Outcome {
    problem(&format!("[[expect]]\nsolutions = '*/some.*'\n{keys}"), "b/2").judge("verify p")
}

#[test]
fn partially_accepted_is_neither_nothing_nor_everything() {
    problem("", "b/2").judge("verify p").exits(0);
    problem("", "*").judge("verify p").exits(1).says("more than 0 and less than 100");
    problem("", "none").judge("verify p").exits(1).says("scores 100");
}

#[test]
fn expectations_that_hold_pass() {
    for keys in [
        "score = 30",
        "score = [10, 30]",
        "group = 'a'\npermitted = 'AC'\nscore = 30",
        "tests = ['*/2']\nrequired = ['wa', 'TLE']\nmessage = 'found \"no\"'",
    ] {
        expecting(keys).exits(0);
    }
}

#[test]
fn expectations_that_fail_name_their_line() {
    for (keys, words) in [
        ("score = [31, 60]", "scores 30, but"),
        ("group = 'b'\nscore = 70", "scores 0 in b"),
        ("group = 'b'\npermitted = ['AC']", "gets WA on b/2"),
        ("tests = 'b/1'\nrequired = ['WA']", "needs WA on some test"),
        ("message = 'too long'", "never does"),
    ] {
        expecting(keys).exits(1).says(words).says("[[expect]] at line 8");
    }
}

#[test]
fn an_expectation_that_could_check_nothing_is_an_error() {
    for (keys, words) in [
        ("", "expects nothing"),
        ("permitted = []", "at least one"),
        ("score = [60, 30]", "the lowest and the highest"),
        ("tests = 'c/*'\nrequired = 'WA'", "no test matches"),
        ("group = 'c'\nscore = 1", "no tests in tests/c"),
        ("permitted = 'AC'\nrequired = 'WA'", "not `permitted`"),
        (
            "score = 30\n[[expect]]\nsolutions = 'some.sh'\nscore = 1",
            "`partially_accepted/some.sh`?",
        ),
    ] {
        expecting(keys).exits(2).says(words);
    }
}
