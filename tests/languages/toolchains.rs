//! Toolchains that are missing, in a home folder, or behind a version manager's shim.

use crate::support::{Outcome, Scratch, have};

/// With `home` as the home folder, and `bin` first on the `PATH`.
fn judge_at_home(scratch: &Scratch, bin: &str, line: &str) -> Outcome {
    let mut command = scratch.command();
    command.env("HOME", scratch.path("home"));
    command.env("PATH", format!("{}:/usr/bin:/bin", scratch.path(bin).display()));
    Outcome::of(command, &format!("{line} --json -"))
}

#[test]
fn a_toolchain_behind_a_shim_is_shown_without_the_rest_of_the_home() {
    let scratch = Scratch::with_sum();
    let prefix = "home/.toyenv/versions/1";
    let tool = "#!/bin/sh\ncase $1 in\n--where) echo \"$0\";;\n--version) echo toy 1;;\n\
                *) . \"${0%/*}/../lib/add\"; . \"$1\";;\nesac\n";
    scratch.write_executable(&format!("{prefix}/bin/toy"), tool);
    scratch.write(format!("{prefix}/lib/add"), "add() { read a b; echo $((a + b)); }\n");
    let shim = "#!/bin/sh\nexec \"$HOME/.toyenv/versions/1/bin/toy\" \"$@\"\n";
    scratch.write_executable("home/.toyenv/shims/toy", shim).write("home/decoy", "3\n");
    let table = "[languages.toy]\nextensions = ['toy']\nrun = 'toy {main}'\nlocate = '--where'\n";
    scratch.write("judge.toml", table).write("adds.toy", "add\n");
    scratch.write("reads.toy", format!("cat '{}'\n", scratch.path("home/decoy").display()));
    let run = |flags: &str| {
        let line = format!("run sum adds.toy reads.toy --test sample/1 --no-cache {flags}");
        judge_at_home(&scratch, "home/.toyenv/shims", &line)
    };
    run("").verdicts(&["AC", "RTE"]);
    run("--sandbox none").verdicts(&["AC", "AC"]);
    scratch.write("judge.toml", format!("{table}paths = ['~/decoy']\n"));
    run("").verdicts(&["AC", "AC"]);
}

#[test]
fn a_virtual_environment_brings_its_packages() {
    if !have("python3") {
        return;
    }
    let scratch = Scratch::with_sum();
    Outcome::of(scratch.command_of("python3"), "-m venv --without-pip home/venv").exits(0);
    let python = scratch.command_of(scratch.path("home/venv/bin/python3"));
    let packages = Outcome::of(python, "-c 'import site; print(site.getsitepackages()[0])'");
    scratch.write(format!("{}/three.py", packages.stdout.trim()), "VALUE = 3\n");
    scratch.write("a.py", "import three\nprint(three.VALUE)\n");
    judge_at_home(&scratch, "home/venv/bin", "run sum a.py --test sample/1").verdicts(&["AC"]);
    scratch.json("run sum a.py --test sample/1").verdicts(&["RTE"]);
}

#[test]
fn a_missing_toolchain_is_not_the_contestants_fault() {
    let scratch = Scratch::with_sum();
    // What pyenv leaves of a version that is not selected.
    scratch.write_executable("bin/python2", "#!/bin/sh\nexit 127\n");
    scratch.write("a.py", "#!/usr/bin/env python2\nprint 3\n").write("a.cpp", "").write("a.kt", "");
    let mut command = scratch.command();
    command.env("PATH", scratch.path("bin"));
    let outcome = Outcome::of(command, "run sum a.py a.cpp a.kt --json -");
    outcome.exits(3).verdicts(&["JE"; 3]);
    outcome.says("install python2").says("install g++").says("install Kotlin");
}

#[test]
fn a_broken_toolchain_is_not_the_contestants_fault() {
    let scratch = Scratch::with_sum();
    scratch.write_executable("home/broken/bin/gcc", "#!/bin/sh\necho lost my cc1 >&2; exit 1\n");
    scratch.write("a.c", "int main() {}");
    let outcome = judge_at_home(&scratch, "home/broken/bin", "run sum a.c");
    outcome.exits(3).verdicts(&["JE"]).says("lost my cc1");
}

#[test]
fn flags_follow_an_older_compiler() {
    if !have("gcc") {
        return;
    }
    let scratch = Scratch::with_sum();
    let old = "#!/bin/sh\ncase $* in\n--version) echo old gcc;;\n*gnu17*) exit 1;;\n\
               *) exec /usr/bin/gcc \"$@\";;\nesac\n";
    scratch.write_executable("home/old/bin/gcc", old);
    scratch.write(
        "a.c",
        "#include <stdio.h>\nint main() { puts(__STDC_VERSION__ == 201112 ? \"3\" : \"0\"); }",
    );
    judge_at_home(&scratch, "home/old/bin", "run sum a.c --test sample/1").verdicts(&["AC"]);
}
