//! What is found is built and judged as its author meant.

use std::os::unix::fs::symlink;

use super::*;
use crate::support::have;

const IMPORTER: &str = "from util import add\nprint(add(*map(int, input().split())))\n";
const MODULE: &str = "def add(a, b):\n    return a + b\n";

#[test]
fn modules_come_along_but_never_another_contestants() {
    if !have("python3") {
        return;
    }
    let scratch = class_of(&[
        ("a_1_10_sum.py", IMPORTER),
        ("a_1_11_util.py", "def add(a, b):\n    return 0\n"),
        ("a_1_12_util-1.py", MODULE),
        ("b_2_13_sum.py", IMPORTER),
    ]);
    let outcome = scratch.json("grade class --problem sum");
    outcome
        .verdicts(&["AC", "RTE"])
        .never_says("/scratch/")
        .finds("several-files", &["a_1_10_sum.py"]);

    let scratch = class_of(&[("a.py", IMPORTER), ("b.py", IMPORTER), ("util.py", MODULE)]);
    scratch.json("grade class --problem sum").verdicts(&["RTE", "RTE", "WA"]);
}

#[test]
fn a_program_of_several_files_is_built_without_its_tests_and_drafts() {
    if !have("gcc") {
        return;
    }
    let main = "#include <stdio.h>\n#include \"../inc/add.h\"\n\
                int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", add(a, b)); }";
    let scratch = class_of(&[
        ("a/sum/src/main.c", main),
        ("a/sum/src/impl.c", "int add(int a, int b) { return a + b; }"),
        ("a/sum/src/draft.c", "int main() {}"),
        ("a/sum/src/test_add.c", "broken"),
        ("a/sum/inc/add.h", "int add(int, int);"),
    ]);
    let before = scratch.snapshot("class");
    let outcome = scratch.json(&format!("grade class {TWO}"));
    outcome.verdicts(&["AC"]).finds("not-judged", &["a/sum/src/draft.c", "a/sum/src/test_add.c"]);
    assert!(before == scratch.snapshot("class"));
}

#[test]
fn a_ready_binary_counts_unless_its_source_is_there() {
    let scratch = class(&["b/sum.c"]);
    let binary = std::fs::read("/bin/true").unwrap();
    scratch.write("class/a/sum", &binary).write("class/b/sum", &binary);
    dry(&scratch, &format!("class {TWO}"))
        .has_entries(&["a | sum | a/sum", "b | sum | b/sum.c"])
        .has_warnings(&["not-judged | b | b/sum"]);
    scratch.json("grade class --problem sum --contestant a").verdicts(&["WA"]);
}

#[test]
fn outputs_are_judged_and_no_link_is_followed() {
    let scratch = class_of(&[
        ("a/1.out", "3\n"),
        ("a/9.out", ""),
        ("b/out/output_1.txt", "4\n"),
        ("c/.keep", ""),
    ]);
    scratch.write("max-gap/problem.toml", "output_only = true");
    symlink(scratch.path("max-gap/tests/1.ans"), scratch.path("class/c/1.out")).unwrap();
    symlink(scratch.path("class/a"), scratch.path("class/d")).unwrap();
    let outcome = scratch.json("grade class --problem max-gap");
    outcome.verdicts(&["AC", "WA"]).has_rows(&["a", "b", "c", "d"]);
    outcome.finds("not-judged", &["a/9.out", "c/1.out", "d"]).never_says("/scratch/");
}
