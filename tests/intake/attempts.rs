//! Attempts in folders, and work that is handed in and not judged.

use super::*;

#[test]
fn the_last_of_several_attempt_folders_counts() {
    for [first, last] in [
        ["001", "002"],
        ["9", "10"],
        ["Attempt 9", "attempt-10"],
        ["hw/v1", "hw/v2"],
        ["1/sum", "2/sum"],
        ["sum/1", "sum/2"],
        ["2024-09-30_21-26", "2024-10-01_08-00"],
    ] {
        let [first, last] = [first, last].map(|it| format!("a/{it}/sum.py"));
        for problems in [ONE, TWO] {
            let outcome = found(&[&first, &last, "b/sum.py"], problems);
            outcome.has_warnings(&[]).finds("earlier-attempt", &[&first]);
            outcome.has_entries(&[&format!("a | sum | {last}"), "b | sum | b/sum.py"]);
        }
    }
}

#[test]
fn each_problem_has_its_own_attempts_and_old_ones_draw_no_warning() {
    let files = [
        "sum/a/sub_001/a-1.c",
        "sum/a/sub_001/log.txt",
        "sum/a/sub_002/a-2.c",
        "sum/b/sub_001/b-1.c",
        "max-gap/a/sub_001/a-1.c",
    ];
    let outcome = found(&files, TWO);
    outcome.has_warnings(&[]).finds("earlier-attempt", &files[..2]).has_entries(&[
        "a | max-gap | max-gap/a/sub_001/a-1.c",
        "a | sum | sum/a/sub_002/a-2.c",
        "b | sum | sum/b/sub_001/b-1.c",
    ]);
}

#[test]
fn numbered_folders_that_may_be_something_else_are_not_guessed_at_in_silence() {
    let with = |first, second| found(&[first, second, "b/sum.py"], ONE);
    with("a/1/main.py", "a/2/main.py")
        .has_warnings(&["earlier-attempt | a | -"])
        .has_entries(&["a | sum | a/2/main.py", "b | sum | b/sum.py"]);
    with("a/1/sum.py", "a/2/other.py").has_entries(&["a | sum | a/1/sum.py", "b | sum | b/sum.py"]);
    with("a/part1/main.py", "a/part2/main.py").has_entries(&["b | sum | b/sum.py"]);
}

#[test]
fn work_that_is_not_judged_is_told_apart_from_none() {
    let scratch = class(&["a/sum.pdf", "a/max-gap.pdf", "c/.keep"]);
    scratch.sh("class/b/sum.sh", ADD).write("class/b/README.md", "Mine.");
    let outcome = scratch.judge(&format!("grade class {TWO} --csv out.csv"));
    outcome.exits(0).says("1 submission graded, 2 handed in but not judged").says("0 ?");
    let gradebook = scratch.read("out.csv");
    let rows: Vec<&str> = gradebook.lines().collect();
    assert!(rows[1].contains("sum: handed in but not judged"), "{gradebook}");
    assert!(rows[2].contains("max-gap: nothing to judge"), "{gradebook}");
    assert!(rows[3].contains("sum: nothing to judge"), "{gradebook}");
}
