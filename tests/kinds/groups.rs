use super::{ECHO, failing, with_groups};
use crate::support::Scratch;

const TESTS: [&str; 5] = ["sample/1", "t/1-small/1", "t/1-small/2", "t/2-large/1", "t/2-large/2"];

/// `large` is added to the second group's table.
fn problem(large: &str) -> Scratch {
    let config =
        "[[group]]\nname = 't/1-small'\npoints = 30\n[[group]]\nname = 't/2-large'\npoints = 70";
    with_groups(&format!("{config}\n{large}"), &TESTS)
}

/// Asserts the marks when tests are skipped, and the score however they are run.
#[track_caller]
fn earns(scratch: &Scratch, fails: &str, marks: &str, score: f64) {
    scratch.sh("a.sh", &failing(fails));
    let marks: Vec<_> = marks.split(' ').collect();
    for flags in ["-j1", "-j4"] {
        scratch.json(&format!("run p a.sh {flags}")).marks(&marks).scores(Some(score));
    }
    scratch.json("run p a.sh --all-tests").scores(Some(score)).never_says("SKIP");
}

#[test]
fn a_group_is_all_or_nothing_by_default() {
    let scratch = problem("");
    earns(&scratch, "none", "AC AC AC AC AC", 100.0);
    earns(&scratch, "*small/1", "AC WA SKIP AC AC", 70.0);
    earns(&scratch, "sample/1", "WA AC AC AC AC", 100.0);
}

#[test]
fn sum_shares_the_points_out() {
    earns(&problem("scoring = 'sum'"), "*large/1", "AC AC AC WA AC", 65.0);
}

#[test]
fn partial_scores_follow_the_rule() {
    let checker = "read word < $2; [ $word = no ] || exit 0; echo points 0.5 >&2; exit 7";
    for (rule, last, score) in [("all", "SKIP", 30.0), ("sum", "AC", 82.5), ("min", "AC", 65.0)] {
        let scratch = problem(&format!("scoring = '{rule}'"));
        earns(
            scratch.sh("p/checker.sh", checker),
            "*large/1",
            &format!("AC AC AC WA {last}"),
            score,
        );
    }
    earns(&problem("scoring = 'min'"), "*large/1", "AC AC AC WA SKIP", 30.0);
}

#[test]
fn a_group_scores_only_if_those_it_requires_pass() {
    let scratch = problem("requires = ['t/1-small']");
    earns(&scratch, "*small/2", "AC AC WA SKIP SKIP", 0.0);
    let outcome = scratch.json("run p a.sh --all-tests --markdown r.md --junit r.xml");
    assert_eq!(outcome.first_result()["groups"][3]["barred_by"], "t/1-small");
    let row = "t/2-large  AC   0/70  requires t/1-small, which failed";
    assert!(outcome.says(row).exits(1).stderr.contains("subtasks"));
    assert!(scratch.read("r.md").contains(row));
    assert!(scratch.read("r.xml").contains(r#"name="score:t/2-large" value="0/70""#));
    scratch.sh("b.sh", ECHO).judge("run p a.sh b.sh").says("a.sh       WA 0       *0      0");
}

#[test]
fn a_required_group_may_come_later_or_lie_in_a_lost_one() {
    let config =
        "[[group]]\nname = 'a'\npoints = 1\nrequires = 'b/y'\n[[group]]\nname = 'b'\npoints = 2";
    let scratch = with_groups(config, &["a/1", "b/x/1", "b/x/2", "b/y/1"]);
    earns(&scratch, "b/x/1", "AC WA SKIP AC", 1.0);
    earns(&scratch, "b/y/1", "AC AC AC WA", 0.0);
}

#[test]
fn mistakes_in_groups_are_errors_with_their_line() {
    for (more, words) in [
        ("requires = ['t/1-smal']", "did you mean `t/1-small`?"),
        ("requires = ['1-small']", "did you mean `t/1-small`?"),
        ("requires = ['t']", "cycle"),
        ("requires = ['sample']\n[[group]]\nname = 'sample'\nrequires = ['t/2-large']", "cycle"),
        ("[[group]]\nname = 'empty'\npoints = 5", "no tests in tests/empty"),
        ("[[group]]\nname = 'T/1-small'", "declared twice"),
        ("[[group]]\nname = 't'\npoints = 90", "have 100 points, not 90"),
        ("[[group]]\nname = 't'\nscoring = 'min'", "the sum of those inside"),
        ("[[group]]\nname = 'sample'\npoints = -1", "from 0 to"),
        ("required = ['sample']", "did you mean `requires`?"),
        ("time_limit = 1", "at the top of the file"),
    ] {
        let scratch = problem(more);
        std::fs::create_dir(scratch.path("p/tests/empty")).unwrap();
        scratch.judge("list p").exits(2).says(words).says("problem.toml:");
    }
}

#[test]
fn tests_that_score_nothing_get_a_warning_unless_that_is_meant() {
    let unscored = |more: &str, paths: &[&str]| {
        problem(more).test("p", "extra/1", "", "").json("list p").finds("unscored-tests", paths);
    };
    unscored("", &["tests/extra"]);
    unscored("[[group]]\nname = 'extra'\npoints = 0", &[]);
    unscored("requires = ['extra']", &[]);
}
