//! What stops an export, and what is left behind then.

use super::*;
use crate::support::have;

#[test]
fn a_loss_that_could_change_a_result_must_be_accepted() {
    let cases = [
        ("forbid = ['eval']", "checks", "would not forbid"),
        ("[compare]\nmode = 'contains'", "comparison", "`contains`"),
        ("[flags]\nc = '-ansi'", "languages", "own flags"),
    ];
    for (config, loss, words) in cases {
        let scratch = sum(config);
        let before = scratch.snapshot("");
        scratch
            .judge("export p --to kattis -o there")
            .exits(1)
            .says(words)
            .says(&format!("--accept {loss}"));
        scratch.judge("export p --to kattis -o there --accept limits").exits(1);
        assert!(scratch.snapshot("") == before);
        let outcome = scratch.json(&format!("export p --to kattis -o there --accept {loss}"));
        assert_eq!(outcome.exits(0).says(words).finding("not-carried")["level"], "warning");
    }
}

#[test]
fn a_rule_with_no_equal_is_named() {
    let scratch = Scratch::new();
    scratch
        .write("p/problem.yaml", "type: scoring\n")
        .write("p/data/secret/testdata.yaml", "grader_flags: max\n");
    for test in ["1", "2"] {
        scratch
            .write(format!("p/data/secret/{test}.in"), test)
            .write(format!("p/data/secret/{test}.ans"), test);
    }
    scratch
        .judge("export p --to cms -o there --time-limit 1")
        .exits(1)
        .says("secret is scored by its best test");
}

#[test]
fn what_a_target_cannot_run_is_refused() {
    let scratch = sum("[io]\ninput = 'sum.in'\noutput = 'sum.out'");
    scratch.write("p/solutions/reference.sh", "read a b <sum.in; echo $((a + b)) >sum.out");
    let outcome = scratch.json("export p --to domjudge -o there --accept checks,verdicts");
    assert!(
        outcome.exits(1).finding("inexpressible")["message"]
            .as_str()
            .unwrap()
            .contains("as a file")
    );
    for target in ["cms", "dmoj"] {
        scratch
            .judge(&format!("export p --to {target} -o {target}"))
            .exits(0)
            .says("1 solution judged again");
    }
}

#[test]
fn a_verdict_that_changes_is_an_error() {
    if !have("gcc") {
        return;
    }
    let scratch = sum("");
    let source =
        "#include <stdio.h>\nint main(void) { int a, b; if (scanf(\"%d%d\", &a, &b) != 2) return 1;
#ifdef EVAL\n b += a == 50;\n#endif\n printf(\"%d\\n\", a + b); }\n";
    scratch.write("p/solutions/accepted/fickle.c", source);
    let outcome = scratch.judge("export p --to cms -o there");
    outcome
        .exits(1)
        .says("fickle.c")
        .says("on secret/large/b it was AC, and is WA there")
        .says("nothing written");
    assert!(!scratch.path("there").exists());
    scratch
        .json("export p --to cms -o there --accept verdicts")
        .exits(0)
        .finding("changed-verdict");
    assert!(scratch.path("there/task.yaml").exists());
}

#[test]
fn nothing_is_overwritten_or_half_written() {
    let scratch = sum("");
    scratch.write("full/notes", "mine").write("taken.zip", "mine");
    scratch.write("q/tests/1.in", "1\n").write("q/tests/1.ans", "1\n").write("q/tests/1.args", "x");
    let before = scratch.snapshot("");
    for path in ["full", "taken.zip", "p", "."] {
        scratch.judge(&format!("export p --to kattis -o {path}")).exits(2).says("exists already");
    }
    scratch.judge("export p q --to kattis -o both").exits(1).says("give a program arguments");
    scratch.judge("export p absent --to kattis -o both").exits(2);
    assert!(scratch.snapshot("") == before);
    std::fs::create_dir(scratch.path("empty")).unwrap();
    scratch.judge("export p --to kattis -o empty").exits(0);
}

#[test]
fn an_accepted_loss_of_points_needs_no_other() {
    let scratch = sum("scoring = 'sum'");
    scratch.write("p/solutions/partially_accepted/most.sh", wrong_on(50));
    scratch.judge("export p --to bapctools -o there").exits(1).says("--accept scoring");
    scratch.judge("export p --to bapctools -o there --accept scoring").exits(0);
    let report = scratch.json("verify there").exits(0).verdicts(&["AC", "WA"]).report();
    assert_eq!(report["results"][1]["score"], 0.0);
}
