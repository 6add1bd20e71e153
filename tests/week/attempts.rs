use super::*;
use crate::support::strings;

const RULE: &str = "--times times.csv --due 2025-03-07 --late 30%/day";

/// `a` is half right in time, right two days late, and then wrong.
fn with_attempts() -> Scratch {
    let scratch = class_of(&["b"]);
    scratch
        .sh("class/a/v1/sum.sh", HALF)
        .sh("class/a/v2/sum.sh", ADD)
        .sh("class/a/v3/sum.sh", "echo 0");
    scratch.write("times.csv", "contestant,time\na,2025-03-07 10:00\na,2025-03-09 10:00\na,2025-03-09 11:00\nb,2025-03-07 10:00\n");
    scratch
}

#[test]
fn the_best_attempt_is_chosen_after_penalties() {
    let scratch = with_attempts();
    let grade = |flags: &str| scratch.json(&format!("{GRADE} {flags}"));
    grade("").has_totals(&["a 0", "b 100"]).verdicts(&["WA", "AC"]);
    grade("--attempts best").has_totals(&["a 100", "b 100"]).verdicts(&["AC", "AC"]);
    let best = grade(&format!("--attempts best {RULE}"));
    best.exits(0)
        .has_totals(&["a 50", "b 100"])
        .says("attempt 1 of 3 is the best")
        .says("gives 40 (AC, late)");
    let all = grade(&format!("--attempts all {RULE}"));
    all.exits(0).has_totals(&["a 50", "b 100"]).verdicts(&["WA", "AC", "WA", "AC"]);
    assert_eq!(
        [0, 1, 2].map(|it| all.report()["results"][it]["superseded"] == true),
        [false, true, true]
    );

    scratch.write("all.json", &all.stdout).write("latest.json", grade(RULE).stdout);
    scratch
        .json("report all.json all.json")
        .has_totals(&["a 50", "b 100"])
        .verdicts(&["WA", "AC", "WA", "AC"]);
    scratch
        .json("report all.json latest.json")
        .exits(2)
        .verdicts(&["WA", "AC"])
        .says("differ in this problem's due time");
}

#[test]
fn an_attempt_that_could_not_be_judged_leaves_no_mark_unless_it_could_not_be_the_best() {
    let scratch = with_attempts();
    scratch.sh("sum/checker.sh", r#"grep -qx 0 "$2" && exit 99; cmp -s "$2" "$3""#);
    scratch.json(&format!("{GRADE} --attempts best")).has_totals(&["a 100", "b 100"]);
    scratch.sh("class/a/v2/sum.sh", HALF);
    scratch.json(&format!("{GRADE} --attempts best")).exits(3).has_totals(&["a -", "b 100"]);
}

#[test]
fn the_times_put_files_that_lie_side_by_side_in_order() {
    let scratch = class_of(&["b"]);
    scratch.sh("class/a/x.sh", ADD).sh("class/a/y.sh", HALF);
    let times = "contestant,problem,file,time\na,sum,class/a/x.sh,2025-03-07 11:00\na,,y.sh,2025-03-07 10:00\n";
    scratch.write("times.csv", times);
    scratch
        .json(&format!("{GRADE} --times times.csv"))
        .exits(0)
        .has_totals(&["a 100", "b 100"])
        .never_says("warning");
    let all = scratch.json(&format!("{GRADE} --times times.csv --attempts all")).report();
    assert_eq!(strings(&all["results"], "submission"), ["a/y.sh", "a/x.sh", "b/sum.sh"]);
    scratch.write("times.csv", times.replace("y.sh", "z.sh"));
    scratch
        .judge(&format!("{GRADE} --times times.csv"))
        .exits(2)
        .says("times.csv:3")
        .says("no `z.sh`");
}

#[test]
fn the_files_of_one_program_are_one_attempt_and_the_last_gives_its_time() {
    if !crate::support::have("python3") {
        return;
    }
    let scratch = class_of(&["b"]);
    scratch
        .write("class/a/main.py", "from util import add\nprint(add(*map(int, input().split())))\n");
    scratch.write("class/a/util.py", "def add(a, b):\n    return a + b\n");
    scratch.write("times.csv", "contestant,file,time\na,main.py,2025-03-07 10:00\na,util.py,2025-03-08 10:00\nb,,2025-03-01 10:00\n");
    scratch
        .json(&format!("{GRADE} {RULE} --attempts all"))
        .exits(0)
        .has_totals(&["a 70", "b 100"])
        .verdicts(&["AC", "AC"]);
}
