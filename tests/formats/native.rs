//! Native problems whose generated tests are ignored by git.

use super::*;

pub const PROBLEM: Files = &[
    (
        "problem.toml",
        "time_limit = 5\n[generate]\nmany = { command = \"pair {count} {seed}\", count = 3 }\n",
    ),
    ("generators/pair.sh", "echo $1 $2\n"),
    ("solutions/reference.sh", ADD),
];

#[test]
fn a_count_makes_tests_whose_seeds_differ_and_last() {
    let scratch = problem(PROBLEM);
    scratch.judge("regen p").exits(0);
    let read = || [1, 2, 3].map(|it| scratch.read(format!("p/tests/many-{it}.in")));
    let before = read();
    assert!(before[2].starts_with("3 "));
    assert!(before[0][2..] != before[1][2..] && before[1][2..] != before[2][2..]);
    edit(&scratch, "p/problem.toml", "count = 3 }", "count = 4 }\nanother = \"pair 1 1\"");
    scratch.judge("regen p").exits(0);
    assert_eq!(read(), before);
}

#[test]
fn the_recipe_for_ci_works_on_a_fresh_clone() {
    let scratch = problem(PROBLEM);
    scratch.judge("regen p").exits(0);
    let committed = scratch.read("p/tests/.generated");
    scratch.remove("p/tests").write("p/tests/.generated", &committed);
    scratch.json("verify p").exits(1).says("judge regen").finding("missing-input");
    scratch.judge("regen p").exits(0);
    assert_eq!(scratch.read("p/tests/.generated"), committed);
    scratch.json("verify p").exits(0).marks(&["AC"; 3]);
}

#[test]
fn a_testlib_at_the_root_serves_every_problem() {
    if !crate::support::have("g++") {
        return;
    }
    let scratch = problem(PROBLEM);
    scratch.remove("p/generators/pair.sh").write("judge.toml", "");
    scratch.write("p/generators/pair.cpp", "#include \"testlib.h\"\nint main() { puts(PAIR); }\n");
    for pair in ["1 2", "3 4"] {
        scratch.write("testlib.h", format!("#include <stdio.h>\n#define PAIR \"{pair}\"\n"));
        scratch.judge("regen p").exits(0);
        assert_eq!(scratch.read("p/tests/many-1.in").trim(), pair);
    }
}

#[test]
fn a_fault_is_reported_at_its_line() {
    let faults =
        [("count = 3", "count = 1001", 3, "1000"), ("{count} {seed}", "1 2", 3, "the same")];
    assert_refuses(PROBLEM, "problem.toml", &faults);
}
