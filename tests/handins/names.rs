//! Names that fit a problem without being its own.

use super::*;
use crate::support::scripts::ADD;
use crate::support::strings;

/// The problems `ex01` and `ex02` in `folder`, which only the first of these programs solves.
fn lab(folder: &str, programs: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    for (problem, answer) in [("ex01", "3\n"), ("ex02", "2\n")] {
        scratch.write(format!("{folder}/{problem}/1.in"), "1 2\n");
        scratch.write(format!("{folder}/{problem}/1.ans"), answer);
    }
    for name in programs {
        scratch.write(format!("class/{name}"), format!("# {name}\n{ADD}"));
    }
    scratch
}

#[test]
fn a_name_that_fits_one_problem_is_taken_with_a_note() {
    let loose =
        ["a/ex1.sh", "b/lab2_ex01.sh", "c/ex01_final.sh", "d/Exercise 1/main.sh", "e/q1.sh"];
    let others = ["f/ex1_ex2.sh", "g/lab2.sh", "h/test_ex1.sh"];
    let outcome = lab("lab", &[&loose[..], &others].concat()).json("grade class --problem lab");
    outcome.verdicts(&["AC"; 5]).finds("loose-name", &loose).finds("unknown-problem", &others);

    let outcome =
        lab("lab", &["a/ex01.sh", "a/ex1_notes.sh", "b/ex01.sh"]).json("grade class --problem lab");
    outcome.verdicts(&["AC"; 2]).finds("loose-name", &[]);
}

#[test]
fn folders_of_tests_are_problems_if_the_hand_ins_are_named_after_them() {
    let problems = |scratch: &Scratch| {
        strings(&scratch.json("grade class --problem tests").report()["problems"], "name")
    };
    let scratch = lab("tests", &["a/ex01.sh", "a/ex02.sh", "b/ex01.sh"]);
    assert_eq!(problems(&scratch), ["ex01", "ex02"]);
    scratch
        .json("grade class --problem tests")
        .verdicts(&["AC", "AC", "WA"])
        .finding("split-problem");
    assert_eq!(problems(scratch.write("problem.toml", "")).len(), 1);
    assert_eq!(problems(&lab("tests", &["a/mine.sh", "b/mine.sh"])).len(), 1);

    let scratch = class(&[("s1/mine.sh", ADD), ("s2/mine.sh", ADD)]);
    scratch.remove("sum").test(".", "s1/1", "1 2\n", "3\n").test(".", "s2/1", "1 2\n", "3\n");
    assert_eq!(problems(&scratch).len(), 1);
}
