//! Where a new test goes, and what it may change there.

use crate::support::Scratch;

const GROUPS: &str = "[[group]]\nname = 'secret/small'\npoints = 30\nvalidator_args = '--most 10'\n\
                      [[group]]\nname = 'secret/large'\npoints = 70\n";

/// The answer is the input. Every test is even, and `odd.sh` fails on the input 99 that `gen` makes.
fn subtasks() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p/problem.toml", GROUPS).test("p", "secret/small/1", "2\n", "2\n");
    scratch.test("p", "secret/large/1", "50\n", "50\n").sh("p/solutions/reference", "cat");
    scratch.sh("p/validator", "read x; [ $x -le ${2:-99} ] && [ $x = 2 -o $x -ge 50 ] || exit 3");
    scratch.sh("gen", "echo 99").sh("odd.sh", "read x; echo $((x / 2 * 2))");
    scratch
}

const STRESS: &str = "stress p odd.sh --generator gen --runs 1 --save";

#[test]
fn a_test_that_breaks_its_subtask_is_invalid() {
    let scratch = subtasks();
    scratch.json("verify p --strict").exits(0);
    scratch.test("p", "secret/small/2", "50\n", "50\n");
    scratch.json("verify p").exits(1).finds("invalid-input", &["secret/small/2.in"]);
    scratch.remove("p/validator").json("verify p").says("no validator to take these");
}

#[test]
fn a_test_goes_only_where_it_is_valid() {
    let scratch = subtasks();
    scratch
        .json(&format!("{STRESS} secret/small/found"))
        .finds("written", &[])
        .finding("not-saved");
    scratch
        .json(&format!("{STRESS} secret/found"))
        .finds("written", &["large/found.in", "large/found.ans"]);
    scratch.json("verify p --strict").exits(0);
}

#[test]
fn a_test_that_would_cost_a_solution_its_points_needs_its_group_named() {
    let scratch = subtasks();
    let partial = "read x; [ $x = 50 ] && echo $x";
    scratch.sh("p/solutions/partially_accepted/large.sh", partial);
    scratch
        .json(&format!("{STRESS} found"))
        .finds("written", &[])
        .says("would lose the group's points");
    let named = scratch.json(&format!("{STRESS} secret/large/found"));
    named.finds("written", &["found.in", "found.ans"]).finding("changed-result");
}

#[test]
fn audit_keeps_a_large_input_out_of_the_small_subtask() {
    let scratch = Scratch::new();
    scratch.write("p/problem.toml", GROUPS.replace("validator_args", "#"));
    scratch.test("p", "secret/small/1", "2\n", "8\n").test(
        "p",
        "secret/large/1",
        "500\n",
        "500000\n",
    );
    let reference = r#"long long x; scanf("%lld", &x); printf("%lld\n", 2 * x * x);"#;
    scratch.write("p/solutions/reference.c", super::program(reference));
    scratch.write("p/validator.c", super::validator(r"get(1, 1000000000, '\n');"));
    scratch.sh(
        "p/solutions/partially_accepted/small.sh",
        "read x; [ $x -le 10 ] && echo $((2 * x * x))",
    );
    scratch.json("audit p --save --seed 1 --runs 60").finds(
        "written",
        &["large/hole-1.in", "large/hole-1.ans", "large/hole-2.in", "large/hole-2.ans"],
    );
    scratch.json("run p p/solutions/partially_accepted/small.sh").scores(Some(30.0));
    scratch
        .json("audit p --save --group secret/none")
        .exits(2)
        .says("has no tests in secret/none/");
}

#[test]
fn a_time_out_is_not_shrunk_to_the_very_limit() {
    let scratch = Scratch::new();
    // It spins for as many tenths of the limit as its input says.
    let spin = r#"long n, clock(void); scanf("%ld", &n); while (clock() < n * 10000); puts("0");"#;
    scratch.write("p/problem.toml", "time_limit = 0.1").test("p", "secret/1", "1\n", "0\n");
    scratch.write("p/solutions/time_limit_exceeded/slow.c", super::program(spin));
    scratch.sh("p/solutions/reference", "echo 0").sh("p/generators/gen", "echo $1");
    scratch.sh("p/validator", "read n; [ $n -ge 1 ] || exit 3");
    let line =
        "stress p solutions/time_limit_exceeded/slow.c --generator 'gen 1000' --save secret/big";
    let shrunk: u32 = scratch.json(line).exhibit("counterexample", "input").trim().parse().unwrap();
    assert!((16..100).contains(&shrunk), "{shrunk}");
    scratch.json("verify p --strict").exits(0);
}
