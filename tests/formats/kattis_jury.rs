//! The rarer validators of a Kattis package.

use super::*;

const PACKAGE: Files = &[
    ("problem.yaml", "problem_format_version: 2025-09\nname: Sum\nlimits: {time_limit: 5}\n"),
    ("data/secret/1.in", "3 4\n"),
    ("data/secret/1.ans", "7\n"),
    ("submissions/accepted/sum.sh", ADD),
];

#[test]
fn an_output_must_pass_every_output_validator() {
    let scratch = problem(PACKAGE);
    scratch
        .write("p/problem.yaml", "validation: custom\n")
        .write("p/output_validators/a_digit.sh", "grep -qx '[0-9]' && exit 42; exit 43")
        .write("p/output_validators/b_large.sh", "read n; [ $n -gt 5 ] && exit 42; exit 43")
        .write("ten.sh", "echo 10");
    scratch.json("run p right.sh ten.sh wrong.sh").verdicts(&["AC", "WA", "WA"]);
}

#[test]
fn an_answer_validator_is_run_on_each_answer() {
    let scratch = problem(PACKAGE);
    scratch.write("p/answer_validators/small.ctd", "INT(0, 7) NEWLINE\n");
    scratch.judge("verify p").exits(0);
    edit(&scratch, "p/answer_validators/small.ctd", "7", "6");
    scratch.json("verify p").finds("invalid-answer", &["1.ans"]);
}

#[test]
fn a_static_validator_judges_the_source() {
    let scratch = problem(PACKAGE);
    scratch
        .write("p/data/secret/test_group.yaml", "static_validation_score: pass-fail\n")
        .write("p/static_validator/plain.sh", "grep -rq 'ex[p]r' . && exit 43; exit 42")
        .write("tool.sh", "read a b; expr $a + $b");
    scratch.json("run p right.sh tool.sh").verdicts(&["AC", "WA"]);
    scratch.remove("p/data/secret/test_group.yaml").json("list p").finding("unused-file");
}

#[test]
fn a_link_in_a_programs_folder_may_lead_anywhere_in_the_set() {
    let scratch = problem(PACKAGE);
    scratch.sh("p/output_validator/run", ". \"$(dirname $0)/shared\"").write("shared", "exit 42");
    std::os::unix::fs::symlink("../../shared", scratch.path("p/output_validator/shared")).unwrap();
    scratch.json("run p wrong.sh").verdicts(&["AC"]);
    // A contestant's link still stays in the hand-in.
    std::os::unix::fs::symlink(
        "../p/data/secret/1.ans",
        scratch.write("mine/a.sh", ADD).path("mine/key"),
    )
    .unwrap();
    scratch.json("run p mine").verdicts(&["CE"]).says("leads out");
}
