//! `[grade]` in judge.toml.

use super::*;

const TERM: &str = "[grade]
problem = ['sum']
points = { sum = 10 }
due = 2025-03-07T23:59:00
late = '10%/day'
time_zone = 'Europe/Berlin'
times = 'admin/times.csv'
csv = 'out/grades.csv'
lazy = true
";

#[test]
fn the_file_stands_for_flags_that_are_not_typed() {
    let scratch = class_of(&["a", "b"]);
    scratch
        .write("judge.toml", TERM)
        .write("admin/times.csv", "contestant,time\na,2025-03-08 10:00\nb,2025-03-01 10:00\n");
    scratch
        .json("grade class")
        .exits(0)
        .has_totals(&["a 9", "b 10"])
        .says("[grade] adds --problem");
    let mut below = scratch.command();
    below.current_dir(scratch.path("admin"));
    Outcome::of(below, "grade ../class --late 50% --all-tests --json -")
        .exits(0)
        .has_totals(&["a 5", "b 10"]);
    let whole = scratch.read("out/grades.csv");
    assert!(whole.contains("\na,5,5,"), "{whole}");
    scratch.json("grade class --contestant b").exits(0).has_totals(&["b 10"]);
    assert_eq!(scratch.read("out/grades.csv"), whole);
    scratch.judge("list").exits(0);
}

#[test]
fn a_bad_setting_is_refused_at_its_line() {
    let scratch = class_of(&["a"]);
    for (setting, words) in [
        ("atempts = 'best'", "did you mean `attempts`?"),
        ("attempts = 'first'", "latest, best, all"),
        ("late = 10", "10%/day"),
        ("lazy = 'yes'", "true or false"),
        ("roster = ['a', 'b']", "one value"),
        ("sandbox = 'none'", "on the command line"),
        ("html = '../page.html'", "inside this file's folder"),
    ] {
        scratch.write("judge.toml", format!("[grade]\n{setting}\n"));
        scratch.judge("grade class").exits(2).says("judge.toml:2").says(words);
    }
}
