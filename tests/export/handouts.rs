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
