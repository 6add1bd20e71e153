//! New inputs where a problem has no generator.

use super::program;
use crate::support::{Scratch, have};

const LARGEST: &str = "read n; read all; printf '%s\\n' $all | sort -n | tail -n 1";
/// Wrong where the largest number occurs twice.
const LARGEST_SINGLE: &str =
    "read n; read all; printf '%s\\n' $all | sort -n | uniq -u | tail -n 1";

/// The largest number of a list. No test has it twice.
pub fn largest() -> Scratch {
    let scratch = Scratch::new();
    scratch.test("p", "1", "1\n4\n", "4\n").test("p", "2", "3\n1 1 9\n", "9\n");
    scratch.test("p", "3", "6\n2 30 2 5 7 5\n", "30\n").test("p", "4", "2\n8 3\n", "8\n");
    scratch.sh("p/solutions/reference.sh", LARGEST).sh("single.sh", LARGEST_SINGLE);
    scratch
}

#[test]
fn the_tests_alone_give_a_small_failing_input() {
    let scratch = largest();
    let outcome = scratch.json("stress p single.sh --seed 1");
    outcome.exits(1).verdicts(&["WA"]).says("nothing vouches for this input");
    assert_eq!(outcome.exhibit("counterexample", "input"), "2\n1 1\n");
    let found = outcome.finding("counterexample");
    assert_eq!(found["validated"], false);
    let again = found["reproduce"].as_str().unwrap().strip_prefix("judge ").unwrap();
    assert_eq!(scratch.json(again).finding("counterexample")["exhibits"], found["exhibits"]);
    scratch.judge("stress p single.sh --seed 1").never_says("a × (n)");
    scratch.judge("stress p single.sh --seed 1 -v").says("a × (n)").says("1 ≤ a ≤ 30");
}

#[test]
fn only_a_validator_allows_more_than_the_tests_show() {
    let scratch = largest();
    scratch.sh("low.sh", &format!("{LARGEST} | cut -c 1-2"));
    scratch.judge("stress p low.sh --seed 1 --runs 150").exits(0).says("no failing");
    scratch.write("p/validator.ctd", "INT(1, 9, n) NEWLINE REP(n, SPACE) INT(1, 500) END NEWLINE");
    let outcome = scratch.json("stress p low.sh --seed 1");
    assert_eq!(outcome.exits(1).exhibit("counterexample", "input"), "1\n100\n");
    assert_eq!(outcome.finding("counterexample")["validated"], true);
    let audited = scratch.json("audit p --runs 0");
    audited.says("n may be 9, but is at most 6; a may be 500, but is at most 30");
    audited.finding("bound-untouched");
    scratch.write("p/solutions/wrong_answer/low.sh", scratch.read("low.sh"));
    scratch.json("audit p --seed 1 --runs 20 --duration 10m").exits(1).says("no test has a = 100");
}

#[test]
fn an_input_that_the_right_programs_stumble_on_does_not_count() {
    let scratch = largest();
    for name in ["a", "b"] {
        scratch.sh(&format!("p/solutions/accepted/{name}.sh"), LARGEST_SINGLE);
    }
    scratch.judge("stress p single.sh --seed 1 --runs 60").exits(0);
    if have("gcc") {
        let reference = r#"int n, x, top = 0, ties = 0; scanf("%d", &n);
            while (n--) scanf("%d", &x), ties = x > top ? 0 : ties + (x == top), top = x > top ? x : top;
            volatile int sum = 2147483647; sum += ties; printf("%d\n", top);"#;
        scratch.remove("p/solutions").write("p/solutions/reference.c", program(reference));
        scratch.judge("stress p single.sh --seed 1 --runs 60").exits(0);
        scratch.write("p/solutions/reference.c", program(&reference.replace("sum += ties;", "")));
        scratch.judge("stress p single.sh --seed 1 --runs 60").exits(1);
    }
}

#[test]
fn nothing_is_claimed_where_answers_may_differ() {
    let scratch = largest();
    scratch.write("p/statement.md", "If there are several, you may print any of them.");
    let outcome = scratch.json("stress p single.sh --seed 1 --runs 60");
    outcome.exits(0).verdicts(&[]).says("there is no checker").finding("answers-may-differ");
}

#[test]
fn an_audit_breaks_wrong_solutions_that_pass_whatever_they_are_declared_to_be() {
    for (folder, words) in [("wrong_answer", "is declared wrong"), ("accepted", "is accepted as")] {
        let scratch = largest();
        scratch.sh(&format!("p/solutions/{folder}/single.sh"), LARGEST_SINGLE);
        let outcome = scratch.json("audit p --seed 1 --runs 60 --duration 10m --save");
        outcome.says(words).says("no validator vouches").finds("hole", &["single.sh"]);
        assert_eq!(outcome.finding("hole")["level"], "warning");
        scratch.json("run p single.sh").verdicts(&["WA"]);
    }
}

#[test]
fn each_subtask_is_held_to_its_own_limits() {
    let scratch = Scratch::new();
    let groups = "[[group]]\nname = 'small'\npoints = 1\nvalidator_args = ['10']
        [[group]]\nname = 'large'\npoints = 1\nvalidator_args = ['1000']";
    scratch.write("p/problem.toml", groups).sh("p/solutions/reference.sh", "cat");
    scratch.sh("p/validator.sh", "read n && [ $n -ge 1 ] && [ $n -le $1 ] || exit 3");
    for (name, text) in
        [("small/1", "1\n"), ("small/2", "7\n"), ("large/1", "1\n"), ("large/2", "1000\n")]
    {
        scratch.test("p", name, text, text);
    }
    let outcome = scratch.json("audit p --runs 0");
    outcome.says("the tests of small stop short").says("may be 10, but is at most 7");
    assert_eq!(outcome.all_of("bound-untouched").len(), 1);
}

#[test]
fn a_checker_meets_well_formed_wrong_answers() {
    let scratch = Scratch::new();
    scratch
        .test("p", "1", "4\n", "1 2 3 4\n")
        .sh("p/solutions/reference.sh", "read n; echo $(seq $n)");
    let numbers = "read all < $2; [ $(wc -w < $2) = $(cat $1) ] || exit 1
        for x in $all; do [ $x -ge 1 ] && [ $x -le $(cat $1) ] || exit 1; done";
    scratch.sh("p/checker.sh", &format!("grep -qix impossible $2 && exit 0; {numbers}"));
    scratch.json("audit p --runs 0").says("repeated").says("impossible").finding("checker-accepts");
}

#[test]
fn an_interactor_meets_bad_dialogue() {
    let scratch = Scratch::new();
    scratch.test("p", "1", "3\n", "").sh("p/solutions/reference.sh", "read n; echo $((2 * n))");
    let audit = |verdict: &str| {
        scratch.sh("p/interactor.sh", &format!("read n < $1; echo $n; read m; {verdict}"));
        scratch.json("audit p --runs 0")
    };
    audit("[ \"$m\" = $((2 * n)) ]").exits(0).never_says("interactor-");
    audit("[ -z \"$m\" ] || [ \"$m\" = $((2 * n)) ]")
        .says("nothing at all")
        .finding("interactor-accepts");
    audit("[ -z \"$m\" ] && exit 99; [ \"$m\" = $((2 * n)) ]").exits(1).finding("interactor-crash");
}

#[test]
fn a_product_that_overflows_to_exactly_zero_is_found() {
    if !have("gcc") {
        return;
    }
    let scratch = Scratch::new();
    for (a, b) in [(1, 1), (3, 7), (1_000_000_000, 999_999_937), (12_345, 1_000_000_000)] {
        scratch.test("p", &a.to_string(), format!("{a} {b}\n"), "1\n");
    }
    let is_not_zero = |kind: &str| {
        super::c::program(&format!(
            r#"long a, b; scanf("%ld %ld", &a, &b); printf("%d\n", ({kind}) (a * b) != 0);"#
        ))
    };
    scratch.write("p/problem.toml", "").write("p/solutions/reference.c", is_not_zero("long"));
    scratch.write("narrow.c", is_not_zero("unsigned"));
    scratch.json("stress p narrow.c --seed 1 --runs 200").verdicts(&["WA"]);
}

#[test]
fn a_saved_input_is_reproduced_by_its_name_and_a_dissenting_solution_is_named() {
    let scratch = largest();
    scratch.sh("p/solutions/accepted/same.sh", LARGEST);
    scratch.sh("p/solutions/accepted/odd.sh", LARGEST_SINGLE);
    let outcome = scratch.json("stress p single.sh --seed 1 --save found");
    outcome.says("also breaks the accepted").says("odd.sh").never_says("same.sh");
    let found = outcome.finding("counterexample");
    assert_eq!(found["reproduce"], "judge run p single.sh --test found");
    scratch.json("run p single.sh --test found").verdicts(&["WA"]);
}
