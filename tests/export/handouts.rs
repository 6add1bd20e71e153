//! The public package, and the autograder.

use super::*;
use crate::support::Outcome;

fn holds(scratch: &Scratch, folder: &str, text: &str) -> bool {
    scratch.snapshot(folder).values().any(|it| String::from_utf8_lossy(&it.0).contains(text))
}

#[test]
fn the_public_package_has_nothing_secret() {
    let scratch = sum("time_limit = 3");
    scratch
        .test("p", "secret/large/d", "31337 1\n", "31338\n")
        .write("p/attachments/tool.txt", "for all");
    scratch.write("p/validator.sh", "# hush\n").write("p/generators/g.sh", "# hush\n");
    scratch
        .write("p/solutions/accepted/a.sh", format!("{ADD} # hush"))
        .write("wrong.sh", wrong_on(1));
    scratch.judge("export p --to public -o open").exits(0);
    assert!(["3133", "hush", "a + b"].iter().all(|it| !holds(&scratch, "open", it)));
    assert!(
        scratch.read("open/statement.html").contains("Sum") && holds(&scratch, "open", "for all")
    );
    assert_eq!(
        earned(&scratch, "open", "p/solutions/reference.sh wrong.sh"),
        json!([["AC", 100.0], ["WA", 0.0]])
    );

    // With the checker kept back, another output is never called wrong.
    scratch.write("p/checker.sh", "cmp -s $2 $3 # hush");
    scratch.judge("export p --to public -o careful").exits(0).says("--with-jury");
    assert!(!holds(&scratch, "careful", "hush"));
    assert_eq!(
        earned(&scratch, "careful", "p/solutions/reference.sh wrong.sh"),
        json!([["AC", 100.0], ["JE", null]])
    );
    scratch.judge("export p --to public -o whole --with-jury").exits(0);
    assert_eq!(earned(&scratch, "whole", "wrong.sh"), json!([["WA", 0.0]]));
    assert!(!holds(&scratch, "whole", "3133"));

    scratch.remove("p/checker.sh").write("p/interactor.sh", "cat $1; read got # hush");
    scratch.judge("export p --to public -o talk").exits(0);
    assert!(!holds(&scratch, "talk", "hush") && !scratch.path("talk/tests").exists());
}

#[test]
fn an_autograder_grades_as_gradescope_calls_it() {
    let scratch = sum("scoring = 'sum'");
    scratch
        .test("p", "secret/args", "5 5\n", "10\n")
        .write("p/tests/secret/args.args", "'two words'");
    scratch.judge("export p --to gradescope -o auto/source --points 14").exits(0);
    assert!(!scratch.path("auto/source/problems/p/solutions").exists());
    assert!(scratch.read("auto/source/setup.sh").contains("apt-get install"));
    let grade = |program: &str| {
        scratch.write("auto/submission/mine.sh", program);
        let mut command = scratch.command_of(scratch.path("auto/source/run_autograder"));
        command.env("AUTOGRADER", scratch.path("auto"));
        Outcome::of(command, "").exits(0);
        serde_json::from_str::<Value>(&scratch.read("auto/results/results.json")).unwrap()["score"]
            .as_f64()
    };
    assert_eq!(grade(&wrong_on(50)), Some(12.0));
    assert_eq!(
        grade("read a b; [ $a != 5 ] || [ \"$1\" = 'two words' ] && echo $((a + b))"),
        Some(14.0)
    );
}

#[test]
fn samples_that_hold_a_graders_secret_stay_secret() {
    let scratch = Scratch::new();
    let files = [
        (
            "problem.json",
            r#"{"name": "sum", "type": "Batch", "time_limit": 2, "memory_limit": 64, "has_checker": false}"#,
        ),
        (
            "subtasks.json",
            r#"{"subtasks": {"samples": {"index": 0, "score": 0}, "full": {"index": 1, "score": 100}}}"#,
        ),
        ("gen/data", "@subtask samples\nmanual a\n@subtask full\nmanual b\n"),
        ("gen/input.header", "hush\n"),
        ("gen/manual/a", "1\n"),
        ("gen/manual/b", "2\n"),
        ("tests/0-01.out", "1\n"),
        ("tests/1-01.out", "2\n"),
        ("tests/0-01.in", "hush\n1\n"),
        ("tests/1-01.in", "hush\n2\n"),
        ("grader/cpp/grader.cpp", "int main() {}\n"),
        ("solutions.json", "{}"),
        ("public/examples/01.in", "1\n"),
    ];
    for (name, text) in files {
        scratch.write(format!("p/{name}"), text);
    }
    for (target, open) in [("public", ""), ("cms", "/att"), ("kattis", "/attachments")] {
        scratch.judge(&format!("export p --to {target} -o {target}")).exits(0);
        assert!(!holds(&scratch, &format!("{target}{open}"), "hush"));
    }
    assert!(
        scratch.path("public/attachments/examples/01.in").exists()
            && !scratch.path("kattis/data/sample").exists()
    );
}

#[test]
fn an_autograder_works_without_the_solutions_that_were_expected_to_score() {
    let scratch = sum("scoring = 'sum'");
    scratch
        .write("p/solutions/partially_accepted/most.sh", wrong_on(50))
        .write("mine/most.sh", wrong_on(50));
    scratch.judge("export p --to gradescope -o auto").exits(0);
    assert_eq!(earned(&scratch, "auto/problems/p", "mine/most.sh"), json!([["WA", 83.333]]));
}

#[test]
fn a_sample_that_is_shown_with_another_input_keeps_its_own_secret() {
    let scratch = sum("");
    scratch
        .test("p", "sample/2", "31337 1\n", "31338\n")
        .write("p/tests/sample/2.in.statement", "stand-in\n");
    scratch.judge("export p --to public -o open").exits(0).says("another input");
    assert!(!holds(&scratch, "open", "31337") && holds(&scratch, "open/samples", "stand-in"));
    scratch.judge("export p --to public -o whole --with-jury").exits(0);
    let outcome = scratch.judge("run whole p/solutions/reference.sh");
    assert!(!outcome.exits(0).text().contains("stray-file"));

    scratch.remove("p/statement.md").remove("p/tests/sample");
    scratch
        .judge("export p --to public -o nothing")
        .exits(1)
        .says("no statement, open sample or attachment");
    assert!(!scratch.path("nothing").exists());
}

#[test]
fn translations_dialogues_and_constants_reach_the_target() {
    let scratch = Scratch::new();
    let files = [
        (
            "problem.yaml",
            "problem_format_version: 2025-09\nlimits: {time_limit: 2}\nconstants: {MOST: {value: 5, words: five}}\n",
        ),
        ("statement/problem.en.tex", "\\problemname{Sum}\nAt most \\constant{MOST.words}.\n"),
        ("statement/problem.sv.tex", "\\problemname{Summa}\nAddera.\n"),
        ("data/sample/1.interaction", "<1 2\n>3\n"),
        ("data/secret/1.in", "1 2\n"),
        ("data/secret/1.ans", "3\n"),
        ("submissions/accepted/a.sh", ADD),
    ];
    for (name, text) in files {
        scratch.write(format!("p/{name}"), text);
    }
    scratch.judge("export p --to native -o native").exits(0);
    assert!(scratch.read("native/statement.md").contains("< 1 2\n> 3"));
    assert!(scratch.read("native/statement.sv.md").starts_with("# Summa\n\nAddera."));
    scratch.judge("export p --to dmoj -o dmoj --language sv").exits(0).says("not also in en");
    assert!(scratch.read("dmoj/statement.md").starts_with("# Summa"));
    scratch.judge("export p --to kattis -o kattis").exits(0);
    assert!(scratch.read("kattis/problem.yaml").contains("\"sv\": \"Summa\""));
    scratch.judge("statement kattis --html page.html").exits(0);
    assert!(scratch.read("page.html").contains("At most five."));
}
