use serde_json::Value;

use super::table;
use crate::support::scripts::ADD;
use crate::support::{Outcome, Scratch, strings};

const GRADE: &str = "grade class --problem sum";
/// Right on the sample alone.
const HALF: &str = "echo 3";

fn class(scripts: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with_sum();
    for (name, body) in scripts {
        scratch.sh(&format!("class/{name}/sum.sh"), body);
    }
    scratch
}

#[test]
fn marks_follow_the_scoring_and_the_points() {
    let scratch = class(&[("s1", ADD), ("s2", HALF)]);
    let marks = |flags: &str| {
        scratch.judge(&format!("{GRADE} --csv out.csv {flags}")).exits(0);
        table(&scratch, "out.csv").iter().map(|row| row[..3].join(" ")).collect::<Vec<_>>()
    };
    assert_eq!(marks(""), ["contestant sum total", "s1 100 100", "s2 0 0"]);
    assert_eq!(marks("--scoring sum --points sum=5")[1..], ["s1 5 5", "s2 2.5 2.5"]);
    scratch
        .judge(&format!("{GRADE} --scoring sum --points 5 --csv out.csv --csv-semicolons"))
        .exits(0);
    assert!(scratch.read("out.csv").starts_with('\u{feff}'));
    assert!(scratch.read("out.csv").ends_with("s2;2,5;2,5;\r\n"));
    scratch.judge(&format!("{GRADE} --points sun=5")).exits(2).says("did you mean `sum`?");
}

#[test]
fn all_tests_run_unless_lazy() {
    let scratch = class(&[("s1", "echo 42")]);
    scratch.json(GRADE).marks(&["WA", "AC"]);
    scratch.json(&format!("{GRADE} --lazy")).marks(&["WA", "SKIP"]);
}

#[test]
fn what_could_not_be_judged_is_empty_and_what_was_not_handed_in_is_zero() {
    let scratch = class(&[("s1", ADD), ("s2", HALF)]);
    scratch.write("class/s3/essay.pdf", "%PDF-1.4");
    scratch.sh("sum/checker.sh", "grep -q 42 \"$2\" || grep -q '^1 2' \"$1\" || exit 9");
    scratch.judge(&format!("{GRADE} --csv out.csv")).exits(3).says("1 could not be judged");
    let rows = table(&scratch, "out.csv");
    assert_eq!(rows[2], ["s2", "", "", "sum: judge error"]);
    assert_eq!(rows[3][..3], ["s3", "0", "0"]);
    assert!(rows[3][3].contains("essay.pdf"), "{rows:?}");
}

#[test]
fn a_broken_problem_empties_the_totals_it_belongs_to() {
    let scratch = class(&[("s1", ADD), ("s2", ADD)]);
    scratch.test("other", "1", "1 1\n", "2\n").write("other/problem.toml", "time_limt = 1");
    scratch.sh("class/s1/other.sh", ADD);
    scratch
        .judge("grade class --problem sum --problem other --csv out.csv")
        .exits(3)
        .says("time_limit");
    let rows = table(&scratch, "out.csv");
    let total = rows[0].iter().position(|heading| heading == "total").unwrap();
    assert_eq!([&rows[1][total], &rows[2][total]], ["", "100"]);
}

#[test]
fn no_name_becomes_a_formula_or_an_escape_code() {
    let scratch = class(&[("=1+1", ADD), ("@x;-2", ADD), ("a\x1b[2J", ADD)]);
    scratch.judge(&format!("{GRADE} --csv out.csv")).exits(0).never_says("\x1b");
    let mut names: Vec<_> =
        table(&scratch, "out.csv").into_iter().skip(1).map(|row| row[0].clone()).collect();
    names.sort();
    assert_eq!(names, ["'=1+1", "'@x;'-2", r"a\x1b[2J"]);
}

#[test]
fn identical_submissions_are_pointed_out_whatever_their_line_ends() {
    let scratch = class(&[("s1", ADD), ("s2", HALF)]);
    scratch.write("class/s3/mine.sh", scratch.read("class/s1/sum.sh").replace('\n', "\r\n"));
    assert_eq!(
        scratch.json(GRADE).finding("identical")["message"],
        "2 submissions are identical: s1; s3"
    );
}

#[test]
fn since_lists_the_grades_that_changed() {
    let scratch = class(&[("s1", ADD), ("s2", HALF)]);
    scratch.judge(&format!("{GRADE} --json old.json")).exits(0);
    scratch.judge(&format!("{GRADE} --since old.json")).says("no grade has changed");
    scratch.sh("class/s2/sum.sh", ADD).sh("class/s3/sum.sh", HALF);
    let again = scratch.judge(&format!("{GRADE} --since old.json --json old.json"));
    again.says("s2: 0 (WA) → 100 (AC)").says("s3: not listed → 0 (WA)").never_says("s1: ");
    scratch.judge(&format!("{GRADE} --since sum/statement.md")).exits(2).says("no report");
}

#[test]
fn a_run_that_never_began_leaves_the_old_gradebook() {
    let scratch = class(&[("s1", ADD)]);
    scratch.write("out.csv", "last week's");
    scratch.judge("grade clas --problem sum --csv out.csv").exits(2);
    scratch.judge(&format!("{GRADE} --dry-run --csv out.csv")).exits(0).says("s1/sum.sh");
    assert_eq!(scratch.read("out.csv"), "last week's");
}

#[test]
fn the_command_in_a_result_grades_that_test_again() {
    let scratch = class(&[("s1", ADD), ("-O'Neil x", HALF)]);
    let report = scratch.json(GRADE).report();
    let command = strings(&report["results"], "reproduce").concat();
    let again = scratch.judge(command.strip_prefix("judge ").unwrap());
    again.exits(0).says("expected \"42\"").says("1 contestant,");
}

#[test]
fn gradescope_gets_the_score_and_hides_secret_tests() {
    let scratch = Scratch::with_sum();
    scratch.sh("submission/answer.sh", "read a b; echo \"$a $b\" >&2; echo 3");
    let line = "grade submission --problem sum --scoring sum --points 10 --gradescope results.json";
    let read = || serde_json::from_str::<Value>(&scratch.read("results.json")).unwrap();
    scratch.judge(line).exits(0);
    assert_eq!(read()["score"], 5.0);
    assert_eq!(strings(&read()["tests"], "visibility"), ["visible", "visible", "hidden"]);
    assert_eq!(strings(&read()["tests"], "status"), ["failed", "passed", "failed"]);
    assert!(!strings(&read()["tests"], "output")[..2].concat().contains("22"));
    scratch.judge(&format!("{line} --reveal secret")).exits(0);
    assert_eq!(read()["tests"][2]["visibility"], "visible");
    scratch.sh("sum/checker.sh", "exit 9").judge(line).exits(3);
    assert!(!scratch.read("results.json").contains("\"score\""));
}

#[test]
fn a_class_is_never_run_unconfined_unless_that_is_asked_for() {
    let scratch = class(&[("s1", ADD)]);
    let without_sandbox = |flags: &str| {
        let mut command = scratch.command();
        // Neither confining tier can be set up with this.
        command.env("JUDGE_LANDLOCK_ABI", "broken");
        Outcome::of(command, &format!("{GRADE} {flags}"))
    };
    without_sandbox("").exits(3).says("--sandbox none");
    without_sandbox("--sandbox none").exits(0).says("sandbox: none");
}
