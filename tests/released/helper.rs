//! `fixtures/jury.rs` calls every public function of the helper, in one role or another.

use super::text;
use crate::support::Scratch;

fn with_roles(roles: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    for role in roles {
        scratch.write(format!("p/{role}.rs"), text("jury.rs"));
    }
    scratch
}

#[test]
fn the_checker_judges() {
    let scratch = with_roles(&["checker"]);
    scratch.test("p", "1", "check 3\n1 2 3\n0.50\nsome words\n", "6\n");
    for (output, status, words) in [
        ("6\n0.5 some words\n", 0, "1 output accepted"),
        ("6\n0.5 other\n", 1, r#"partly right, 50% found "other""#),
        ("5\n", 1, "the sum is 6"),
        ("6\n0.7\n", 1, "line 2, column 1: another share"),
        ("6 0.5\n", 1, "expected the end of the line"),
    ] {
        scratch.write("output", output).judge("check p 1 output").exits(status).says(words);
    }
    scratch.write("p/tests/1.ans", "7\n").judge("check p 1 output").exits(3).says("a bad answer");
}

#[test]
fn the_generator_makes_the_same_test_and_the_validator_reads_it() {
    let scratch = with_roles(&["generators/make", "validator"]);
    scratch.write("p/problem.toml", "[generate]\n1 = 'make generate 5 shuffled 0.5'");
    scratch.sh("p/solutions/reference.sh", "echo 0").judge("regen p").exits(0);
    assert_eq!(scratch.read("p/tests/1.in"), "check 5\n48 87 99 93 85\n0.21\ntrue red\n");
    scratch.test("p", "2", "other 1\n", "0\n").judge("verify p").exits(1).says("no such task");
}

#[test]
fn the_interactor_talks_and_records() {
    let scratch = with_roles(&["interactor"]);
    scratch.test("p", "1", "talk 21\n", "42\n").sh("p/checker.sh", "cmp -s $2 $3");
    scratch.sh("right.sh", "read n; echo $((2 * n))").sh("wrong.sh", "read n; echo $n");
    scratch.json("run p right.sh wrong.sh").verdicts(&["AC", "WA"]).says("the reply is not 42");
}
