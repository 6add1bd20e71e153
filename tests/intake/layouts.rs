//! Plain folders, and doubts about them.

use super::*;

#[test]
fn names_match_problems_however_they_are_spelled() {
    let files = [
        "s10/SUM (1).PY",
        "s10/Max_Gap-1.cpp",
        "s2/sum.py.txt",
        "s2/widest step/a.c",
        "O'李/-x/sum.sh",
    ];
    found(&files, TWO)
        .has_layout("by-contestant")
        .has_rows(&["O'李", "s2", "s10"])
        .has_warnings(&[])
        .has_entries(&[
            "O'李 | sum | O'李/-x/sum.sh",
            "s10 | max-gap | s10/Max_Gap-1.cpp",
            "s10 | sum | s10/SUM (1).PY",
            "s2 | max-gap | s2/widest step/a.c",
            "s2 | sum | s2/sum.py.txt",
        ]);
}

#[test]
fn a_folder_for_each_problem_may_be_wrapped_and_graded_in_part() {
    let files = [
        "x/y/sum/a.py",
        "x/y/sum/b/main.c",
        "x/y/Max Gap/A.java",
        "x/y/Max Gap/c.py",
        "x/read.pdf",
    ];
    let all = found(&files, TWO);
    all.has_layout("by-problem").says("inside `x/y`").has_rows(&["A", "b", "c"]);
    all.has_warnings(&["no-owner | - | x/read.pdf"]).finding("same-contestant");
    found(&files, ONE).has_entries(&["A | sum | x/y/sum/a.py", "b | sum | x/y/sum/b/main.c"]);
}

#[test]
fn with_one_problem_a_file_or_folder_is_a_contestant() {
    let files = ["w/s-1.py", "w/s-2/anything.c", "w/s-3.pdf", "w/s-4/.DS_Store", "w/README.md"];
    found(&files, ONE)
        .has_rows(&["s-1", "s-2", "s-3", "s-4"])
        .has_entries(&["s-1 | sum | w/s-1.py", "s-2 | sum | w/s-2/anything.c"])
        .has_warnings(&["no-owner | - | w/README.md", "not-judged | s-3 | w/s-3.pdf"]);
}

#[test]
fn a_class_of_one_is_not_taken_for_a_wrapper() {
    found(&["a/sum.py", "a/max-gap.py"], TWO).has_rows(&["a"]);
    found(&["a/x.py"], ONE).has_entries(&["a | sum | a/x.py"]);
    found(&["sum/main.py", "max-gap.py"], TWO).has_layout("single").has_rows(&["class"]);
    dry(&class(&["a.py"]), "class/a.py --problem sum").has_entries(&["a | sum | a.py"]);
}

#[test]
fn a_doubt_names_the_layouts_that_settle_it() {
    let scratch = class(&["main.py", "other.py"]);
    dry(&scratch, "class --problem sum")
        .exits(2)
        .says("--layout by-contestant")
        .says("--layout single");
    dry(&scratch, "class --problem sum --layout by-contestant").has_rows(&["main", "other"]);
    dry(&scratch, "class --problem sum --layout single").has_entries(&["class | sum | main.py"]);
    dry(&scratch, "class --problem sum --layout moodle").exits(2).says("no name here is like");

    let scratch = class(&["sum/a.py", "b/sum.py"]);
    dry(&scratch, &format!("class {TWO}")).exits(2).says("--layout by-problem");
    dry(&class(&["a/x.py", "b/y.py"]), &format!("class {TWO}")).exits(2).says("--problem");
}

#[test]
fn nothing_to_grade_is_an_error() {
    let scratch = class(&[".DS_Store"]);
    for path in ["class", "class.zip", "missing"] {
        dry(&scratch, &format!("{path} {ONE}")).exits(2).finds("no-submissions", &[path]);
    }
}

#[test]
fn a_problem_among_the_submissions_is_no_contestant() {
    let scratch = Scratch::with_sum();
    scratch.sh("a.sh", ADD).sh("b.sh", ADD).sh("sum/solutions/reference.sh", ADD);
    dry(&scratch, ". --problem sum").has_rows(&["a", "b"]).has_warnings(&[]);
}
