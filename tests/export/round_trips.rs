use std::fs;

use super::*;
use crate::support::have;

const SUBTASKS: &str = r#"time_limit = 1.5
memory_limit = 96
[[group]]
name = "secret/small"
points = 25
validator_args = "9"
[[group]]
name = "secret/large"
points = 75
scoring = "sum"
requires = ["secret/small"]
"#;

#[test]
fn subtasks_go_to_each_target_and_back() {
    on_each(&TARGETS, |target| {
        let scratch = sum(SUBTASKS);
        scratch.write("p/validator.sh", "read a b; [ $a -le ${1:-99} ]");
        scratch.write("p/solutions/partially_accepted/most.sh", wrong_on(50));
        scratch.write("p/solutions/wrong_answer/none.sh", wrong_on(3));
        scratch.write("no_sample.sh", wrong_on(1)).write("crash.sh", "exit 3");
        let programs = "p/solutions/reference.sh p/solutions/partially_accepted/most.sh \
                        p/solutions/wrong_answer/none.sh no_sample.sh crash.sh";
        let expected =
            json!([["AC", 100.0], ["WA", 75.0], ["WA", 0.0], ["WA", 100.0], ["RTE", 0.0]]);
        scratch
            .judge(&format!("export p --to {target} -o there"))
            .exits(0)
            .says("3 solutions judged again");
        scratch.judge("export there --to native -o back").exits(0);
        for problem in ["p", "there", "back"] {
            assert_eq!(earned(&scratch, problem, programs), expected, "{problem}");
            let report = scratch.json(&format!("verify {problem}")).exits(0).report();
            assert_eq!(report["results"].as_array().unwrap().len(), 3, "{problem}");
            let summary = &report["problems"][0];
            let facts =
                ["title", "time_limit_ms", "memory_limit_kib"].map(|it| summary[it].clone());
            assert_eq!(facts, [json!("Sum \"2\""), json!(1500), json!(96 * 1024)], "{problem}");
            assert_eq!(summary["open_tests"][0]["input"], "1 1\n", "{problem}");
        }
        assert_eq!(scratch.json("list back").report()["problems"][0]["tests"], 6);
        assert!(scratch.read("back/statement.md").contains("Add $a$ and $b$."));
    });
}

#[test]
fn a_validator_keeps_each_subtasks_arguments() {
    for (target, file) in
        [("kattis", "data/secret/small/1-9.in"), ("native", "tests/secret/small/1-9.in")]
    {
        let scratch = sum(SUBTASKS);
        scratch.write("p/validator.sh", "read a b; [ $a -le ${1:-99} ]");
        scratch.write("p/validator.ctd", "INT(1, 99) SPACE INT(1, 1) NEWLINE");
        scratch.judge(&format!("export p --to {target} -o there")).exits(0);
        assert_eq!(scratch.read(format!("there/{file}")), "2 1\n");
        for input in ["10 1\n", "2 2\n"] {
            scratch.write(format!("there/{file}"), input);
            scratch.json("verify there").exits(1).finding("invalid-input");
        }
    }
}

#[test]
fn a_derived_limit_is_stated_and_missing_tests_are_made() {
    let scratch = crate::formats::problem(crate::formats::online_judges::DMOJ);
    scratch.write("judge.toml", "[defaults]\ntime_limit = 3\nmemory_limit = 64\n");
    scratch.judge("export p --to domjudge -o made").exits(0).says("no solution to judge again");
    assert_eq!(earned(&scratch, "made", "right.sh wrong.sh"), json!([["AC", 100.0], ["WA", 10.0]]));
    assert_eq!(scratch.read("made/domjudge-problem.ini"), "timelimit = 3\n");

    let scratch = sum("time_limit = 'auto'");
    scratch.judge("export p --to kattis -o stated").exits(0);
    assert!(scratch.read("stated/problem.yaml").contains("time_limit: "));
}

#[test]
fn a_grader_goes_with_the_problem() {
    if !have("gcc") {
        return;
    }
    on_each(&TARGETS, |target| {
        let scratch = sum("");
        scratch.remove("p/solutions").write("p/include/c/sum.h", "int sum(int, int);\n");
        let main = "#include <stdio.h>\n#include \"sum.h\"\nint main(void) { int a, b;\n\
                    return scanf(\"%d%d\", &a, &b) != 2 || printf(\"%d\\n\", sum(a, b)) < 0; }\n";
        scratch.write("p/include/c/main.c", main);
        scratch.write(
            "p/solutions/reference.c",
            "#include \"sum.h\"\nint sum(int a, int b) { return a + b; }\n",
        );
        let outcome = scratch.judge(&format!("export p --to {target} -o there"));
        if target == "domjudge" {
            outcome.exits(1).says("DOMjudge can't build a grader");
            return;
        }
        outcome.exits(0);
        scratch.write("mine.c", "int sum(int a, int b) { return b + a; }\n");
        assert_eq!(earned(&scratch, "there", "mine.c"), json!([["AC", 100.0]]));
    });
}

#[test]
fn the_same_problem_gives_the_same_bytes() {
    on_each(&TARGETS, |target| {
        let scratch = sum(SUBTASKS);
        scratch.judge(&format!("export p --to {target} -o one.zip")).exits(0);
        scratch.judge(&format!("export p --to {target} -o two.zip --no-cache -j1")).exits(0);
        let [one, two] = ["one.zip", "two.zip"].map(|it| fs::read(scratch.path(it)).unwrap());
        assert!(one == two);
        assert_eq!(earned(&scratch, "one.zip", "p/solutions/reference.sh"), json!([["AC", 100.0]]));
    });
}

#[test]
fn a_set_gives_a_package_for_each_problem() {
    let scratch = Scratch::new();
    for name in ["set/A b", "set/a-b"] {
        scratch
            .test(name, "secret/1", "1 2\n", "3\n")
            .write(format!("{name}/solutions/reference.sh"), ADD);
    }
    scratch.judge("export set --to domjudge -o zips").exits(0).says("2 problems exported");
    scratch.judge("export set --to kattis -o folders").exits(0);
    for path in ["zips/ab.zip", "zips/ab2.zip", "folders/ab", "folders/ab2"] {
        scratch.json(&format!("verify {path}")).exits(0).verdicts(&["AC"]);
    }
}

/// DOMjudge gives a folder's `accept_score` once, and takes no notice of `break` when it adds.
#[test]
fn domjudge_gets_a_folder_for_each_test_that_scores_by_itself() {
    let scratch = sum(SUBTASKS);
    scratch.judge("export p --to domjudge -o there").exits(0);
    let config =
        |folder: &str| scratch.read(format!("there/data/secret/large/{folder}testdata.yaml"));
    assert!(
        config("").contains("grader_flags: min\n")
            && config("required/").contains("accept_score: 75\n")
    );
    assert!(config("scored/b/").contains("accept_score: 25\n"));
    assert_eq!(scratch.read("there/data/secret/large/scored/b/b.in"), "50 1\n");
}
