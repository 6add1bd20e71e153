//! A failure's message names its cause.

use crate::support::scripts::ADD;
use crate::support::{Scratch, have};

#[test]
fn a_right_output_with_a_wrong_status_is_said_to_be_right() {
    let scratch = Scratch::with_sum();
    scratch.sh("right.sh", &format!("{ADD}; exit 2")).sh("wrong.sh", "echo 0; exit 2");
    scratch.json("run sum right.sh").verdicts(&["RTE"]).says("status 2; its output was right");
    scratch.json("run sum wrong.sh").verdicts(&["RTE"]).never_says("was right");
}

#[test]
fn characters_that_pass_for_others_are_named() {
    let scratch = Scratch::new();
    for (answer, output, words) in [
        ("3\n", "3\u{a0}\n", "the output has a no-break space (U+00A0)"),
        ("-3\n", "\u{2212}3\n", "the output has a dash that is not - (U+2212)"),
        ("YES\n", "Y\u{415}S\n", "the output has a Cyrillic letter (U+0415)"),
        ("a\u{200b}b\n", "ab\n", "the answer has an invisible character (U+200B)"),
    ] {
        scratch.test("p", "1", "\n", answer).write("out", output);
        scratch.json("check p 1 out").verdicts(&["WA"]).says(words);
    }
    scratch.test("p", "1", "\n", "3\n").write("out", "\u{415}\n");
    scratch.json("check p 1 out").verdicts(&["WA"]).never_says("U+");
}

#[test]
fn a_quoted_line_that_speaks_of_memory_is_no_memory_error() {
    if have("python3") {
        let scratch = Scratch::with_sum();
        scratch.write("a.py", "1 / 0  # not a MemoryError\n").write("b.py", "raise MemoryError\n");
        scratch.json("run sum a.py b.py").verdicts(&["RTE", "MLE"]);
    }
}

#[test]
fn a_file_that_was_written_in_place_of_the_output_is_named() {
    let scratch = Scratch::with_sum();
    scratch.sh("file.sh", "echo 3 > result.txt").sh("both.sh", "echo 3 > result.txt; echo 0");
    scratch.json("run sum file.sh").verdicts(&["WA"]).says("the file result.txt").says("[io]");
    scratch.json("run sum both.sh").verdicts(&["WA"]).never_says("[io]");
}

#[test]
fn a_long_traceback_keeps_its_last_lines() {
    let scratch = Scratch::with_sum();
    scratch.sh("a.sh", "(echo first; seq 5000; echo the real cause) >&2; exit 1");
    scratch.judge("run sum a.sh").exits(1).says("first").says("the real cause");
}

#[test]
fn a_checker_in_an_undefined_language_that_crashes_rejects_nobody() {
    if have("perl") {
        let scratch = Scratch::with_sum();
        scratch.write("sum/problem.toml", "").write("out", "3\n");
        for (body, verdict) in [("$! = 1; die 'oops';", "JE"), ("print STDERR 'no'; exit 1;", "WA")]
        {
            scratch.write("sum/checker", format!("#!/usr/bin/perl\n{body}\n"));
            scratch.json("check sum sample/1 out").verdicts(&[verdict]);
        }
    }
}

#[test]
fn a_compile_error_names_the_compiler_and_its_standard() {
    if have("gcc") {
        let outcome = Scratch::with_sum().write("a.c", ")(").json("run sum a.c");
        outcome.verdicts(&["CE"]).says("The compiler is gcc").says("with -std=");
    }
}
