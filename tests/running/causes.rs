//! A failure's message names its cause.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::scripts::ADD;
use crate::support::tiers::in_each_tier;
use crate::support::{Outcome, Scratch, available, have};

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
    if have("tclsh") {
        let scratch = Scratch::with_sum();
        scratch.write("sum/problem.toml", "").write("out", "3\n");
        for (body, verdict) in [("error oops", "JE"), ("puts stderr no; exit 1", "WA")] {
            scratch.write("sum/checker", format!("#!/usr/bin/tclsh\n{body}\n"));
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

#[test]
fn a_failure_after_a_refused_call_names_the_call() {
    let source = "#include <errno.h>\n#include <sys/shm.h>\n\
                  int main(void) { return shmget(IPC_PRIVATE, 0, 0) < 0 && errno == ENOSYS ? 7 : 0; }";
    in_each_tier(Scratch::with_sum, |site| {
        site.compile_c("shared", source).sh("plain.sh", "exit 7");
        let named = "status 7, after the sandbox refused its call `shmget`";
        site.json("run sum shared").verdicts(&["RTE"]).says(named);
        site.json("run sum plain.sh").verdicts(&["RTE"]).never_says("refused");
    });
}

#[test]
fn a_program_may_set_the_mode_of_its_own_files() {
    let prepare = || {
        let scratch = Scratch::with_sum();
        let made =
            "printf '#!/bin/sh\\necho 3\\n' | tee a b > c; chmod +x a \"$PWD/b\"; ./a > /dev/null";
        scratch.sh("a.sh", &format!("{made} && ! test -x c && ./b"));
        scratch.write("sum/problem.toml", "");
        scratch.write(
            "sum/checker/build",
            "echo 'cmp -s $2 $3' > made; chmod +x made; mv made run; test -x run",
        );
        scratch
    };
    in_each_tier(prepare, |site| {
        site.json("run sum a.sh --test sample/1").verdicts(&["AC"]);
    });
}

#[test]
fn a_source_that_is_all_errors_is_refused_after_a_few() {
    if have("gcc") {
        let outcome =
            Scratch::with_sum().write("a.c", "int f( = ;\n".repeat(100_000)).json("run sum a.c");
        outcome.verdicts(&["CE"]).says("compilation terminated");
    }
}

#[test]
fn a_cache_in_which_nothing_can_run_is_named() {
    let scratch = Scratch::with_sum();
    scratch.compile_c("nothing", "int main(void) { return 0; }").write("closed/.keep", "");
    let is_possible =
        Command::new("unshare").args(["-rm", "true"]).status().is_ok_and(|it| it.success());
    if available("a mount namespace", is_possible) {
        let mut command = scratch.command_of("unshare");
        let mount = "mount -t tmpfs -o noexec,size=16m none closed && exec \"$@\"";
        command.args(["-rm", "sh", "-c", mount, "sh", env!("CARGO_BIN_EXE_judge")]);
        command.env("JUDGE_CACHE_DIR", scratch.path("closed"));
        Outcome::of(command, "run sum nothing --json -").verdicts(&["JE"]).says("noexec");
    }
}

#[test]
fn root_is_told_when_the_cache_is_another_users() {
    if rustix::process::geteuid().is_root() {
        let scratch = Scratch::with_sum();
        scratch.sh("a.sh", ADD).write("theirs/.keep", "");
        std::os::unix::fs::chown(scratch.path("theirs"), Some(65534), None).unwrap();
        std::fs::set_permissions(scratch.path("theirs"), PermissionsExt::from_mode(0o700)).unwrap();
        let mut command = scratch.command();
        command.env("JUDGE_CACHE_DIR", scratch.path("theirs"));
        Outcome::of(command, "run sum a.sh").exits(3).says("user 65534").never_says("sandbox none");
    }
}
