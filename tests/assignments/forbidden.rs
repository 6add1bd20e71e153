use super::{assert_tests, folder};
use crate::support::have;

#[test]
fn forbidden_code_is_found_however_it_is_spaced_but_not_in_words_about_it() {
    if !have("python3") {
        return;
    }
    let scratch = folder(&[
        ("p/problem.toml", "call = true\nforbid = ['sorted(', '.sort(']"),
        ("p/include/python/given.py", "ITEMS = sorted([2, 1])"),
        ("p/tests/1.in", "least(ITEMS)\n"),
        ("p/tests/1.ans", "1\n"),
        ("class/a.py", "# no sorted(x)\ndef is_sorted(x): return '.sort('\nleast = min"),
        ("class/b.py", "def least(x):\n    return sorted (x)[0]"),
        ("class/c.py", "def least(x):\n    x . sort()\n    return x[0]"),
    ]);
    let outcome = scratch.json("grade class --problem p");
    assert_tests(&outcome, &["AC", "SKIP", "SKIP"]);
    outcome.says("forbids `sorted(`, which b.py uses").says("return sorted (x)[0]");
}

#[test]
fn a_students_header_counts_and_the_teachers_does_not() {
    if !have("gcc") {
        return;
    }
    let main = "#include \"lab.h\"\nint main(void) { return 0; }\n";
    let scratch = folder(&[
        ("p/problem.toml", "forbid = '#include <string.h>'"),
        ("p/include/c/lab.h", "#include <string.h>\n"),
        ("p/tests/1.in", "1\n"),
        ("p/tests/1.ans", ""),
        ("class/a.c", main),
        ("class/b/main.c", "#include \"own.h\"\nint main(void) { return 0; }\n"),
        ("class/b/own.h", "# include<string.h> // strlen\n"),
    ]);
    let outcome = scratch.json("grade class --problem p");
    assert_tests(&outcome, &["AC", "SKIP"]);
    outcome.says("which own.h uses");
}

#[test]
fn a_rule_that_cannot_be_checked_is_an_error_and_no_mark() {
    if !have("perl") {
        return;
    }
    let scratch = folder(&[
        ("p/problem.toml", "forbid = ['sort']"),
        ("p/tests/1.in", "1\n"),
        ("p/tests/1.ans", "1\n"),
        ("class/a.pl", "print 1;\n"),
    ]);
    let outcome = scratch.json("grade class --problem p");
    assert_eq!(outcome.report()["results"][0]["verdict"], "JE");
    outcome.says("`forbid` can't read this kind of program");
    scratch.write("p/problem.toml", "forbid = ['']");
    scratch.json("list p").says("write pieces of code");
}
