//! `judge regen`.

use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use crate::support::Scratch;
use crate::support::scripts::{ADD, SPIN};

fn with_reference(body: &str) -> Scratch {
    let scratch = Scratch::with_sum();
    scratch.sh("sum/solutions/reference", body);
    scratch
}

fn with_generator() -> Scratch {
    let scratch = with_reference(ADD);
    scratch.write("sum/problem.toml", "[generate]\n'secret/made' = 'pair 5 6'");
    scratch.sh("sum/generators/pair", "echo $1 $2");
    scratch
}

fn restores_every_secret_answer(problem: &str) {
    let scratch = Scratch::with_bundled(problem);
    let folder = format!("{problem}/tests/secret");
    let before = scratch.snapshot(&folder);
    let answers: Vec<_> =
        before.keys().filter(|it| it.extension().is_some_and(|it| it == "ans")).collect();
    for answer in &answers {
        scratch.remove(answer);
    }
    let regen = scratch.json("regen");
    assert_eq!(regen.exits(0).stdout.matches("\"written\"").count(), answers.len());
    let after = scratch.snapshot(&folder);
    assert!(before.keys().eq(after.keys()));
    for (path, (content, ..)) in &before {
        assert!(*content == after[path].0, "{} differs", path.display());
    }

    let name = answers[0].file_stem().unwrap().to_str().unwrap();
    scratch.write(answers[0], scratch.read(answers[0]) + "\n");
    let check = scratch.json(&format!("regen --check --test secret/{name}"));
    check.exits(1).finds("drift", &[&format!("tests/secret/{name}.ans")]);
}

#[test]
fn battleship_is_restored_byte_for_byte() {
    restores_every_secret_answer("battleship");
}

#[test]
fn creating_an_array_is_restored_byte_for_byte() {
    restores_every_secret_answer("creating-an-array");
}

#[test]
fn sprinkler_layout_is_restored_byte_for_byte() {
    restores_every_secret_answer("sprinkler-layout");
}

#[test]
fn only_files_that_change_are_touched() {
    let scratch = with_generator();
    scratch.test("sum", "secret/stale", "1 1\n", "3\n");
    let changing = ["secret/made.in", "secret/made.ans", "secret/stale.ans"];
    let before = scratch.snapshot("sum");
    scratch.json("regen --check").exits(1).finds("drift", &changing);
    assert_eq!(scratch.snapshot("sum"), before);

    scratch.json("regen").exits(0).finds("written", &changing);
    let contents = changing.map(|name| scratch.read(format!("sum/tests/{name}")));
    assert_eq!(contents, ["5 6\n", "11\n", "2\n"]);
    let after = scratch.snapshot("sum");
    let touched = before.keys().filter(|path| before[*path] != after[*path]);
    let touched: Vec<_> = touched.map(|path| path.to_str().unwrap()).collect();
    // The folder of tests gets the record of what was generated.
    assert_eq!(touched, ["sum/tests", "sum/tests/secret", "sum/tests/secret/stale.ans"]);

    scratch.json("regen").exits(0).finds("written", &[]);
    scratch.json("regen --check").exits(0);
    assert_eq!(scratch.snapshot("sum"), after);
}

#[test]
fn a_samples_answer_is_written_only_when_missing() {
    let scratch = with_reference(ADD);
    let answer = "sum/tests/sample/1.ans";
    scratch.write(answer, " 3").json("regen").exits(0).finds("written", &[]);
    scratch.write(answer, "4\n").json("regen").exits(1).finds("solver-failed", &["sample/1.in"]);
    assert_eq!(scratch.read(answer), "4\n");
    scratch.remove(answer).json("regen").exits(0);
    assert_eq!(scratch.read(answer), "3\n");
}

#[test]
fn a_failing_solver_overwrites_nothing() {
    for (ending, verdict) in [("exit 1", "RTE"), (SPIN, "TLE"), ("yes", "OLE")] {
        let scratch = with_reference(&format!("echo 4; {ending}"));
        let before = scratch.snapshot("sum");
        let regen = scratch.json("regen --test secret --time-limit 200ms --output-limit 1KiB");
        regen.exits(1).finds("solver-failed", &["secret/1.in"]).says(verdict);
        assert_eq!(scratch.snapshot("sum"), before);
    }
}

#[test]
fn one_failure_does_not_stop_the_other_tests() {
    let scratch = with_reference("read a b; echo $((a + b)); [ $a != 20 ]");
    scratch.write("sum/tests/secret/2.in", "4 4\n");
    let regen = scratch.json("regen");
    regen.exits(1).finds("solver-failed", &["secret/1.in"]).finds("written", &["secret/2.ans"]);
}

#[test]
fn nothing_is_written_that_the_jurys_programs_refuse() {
    for (program, body, code, status) in [
        ("generators/pair", "echo 5; exit 1", "generator-failed", 1),
        ("validator", "exit 1", "invalid-input", 1),
        ("checker", "exit 1", "solver-failed", 1),
        ("checker", "exit 99", "judge-error", 3),
    ] {
        let scratch = with_generator();
        let before = scratch.sh(&format!("sum/{program}"), body).snapshot("sum");
        scratch.json("regen --test secret/made").exits(status).finds(code, &["secret/made.in"]);
        assert_eq!(scratch.snapshot("sum"), before);
    }
}

#[test]
fn a_solver_that_does_not_compile_is_reported_once() {
    let scratch = Scratch::with_sum();
    scratch.write("sum/solutions/reference.rs", "fn main() { undeclared() }");
    scratch.json("regen").exits(1).finds("build-failed", &["reference.rs"]).says("undeclared");
}

#[test]
fn the_answer_comes_from_the_named_output_file() {
    let scratch = with_reference("read a b; echo noise; echo $((a + b)) > out.txt");
    scratch.write("sum/problem.toml", "[io]\noutput = 'out.txt'");
    scratch.remove("sum/tests/secret/1.ans").json("regen").exits(0);
    scratch.sh("sum/solutions/reference", ADD).json("regen").exits(1).says("did not write out.txt");
    assert_eq!(scratch.read("sum/tests/secret/1.ans"), "42\n");
}

#[test]
fn a_test_that_links_to_a_changed_file_is_left_right() {
    let scratch = with_generator();
    scratch.test("sum", "secret/made", "20 22\n", "42\n");
    scratch.write("sum/tests/secret/same-answer.in", "21 21\n");
    scratch.write("sum/tests/secret/same-input.ans", "42\n");
    symlink("made.ans", scratch.path("sum/tests/secret/same-answer.ans")).unwrap();
    symlink("made.in", scratch.path("sum/tests/secret/same-input.in")).unwrap();
    scratch.json("regen").exits(0);
    assert_eq!(scratch.read("sum/tests/secret/same-answer.ans"), "42\n");
    assert_eq!(scratch.read("sum/tests/secret/same-input.ans"), "11\n");
    scratch.json("regen --check").exits(0);
}

#[test]
fn a_killed_regen_leaves_every_answer_whole() {
    let scratch = Scratch::new();
    scratch.sh("big/solutions/reference", "printf '%300000s' new");
    let names: Vec<String> = (1..=30).map(|number| format!("secret/{number}")).collect();
    let answer = |name: &String| scratch.read(format!("big/tests/{name}.ans"));
    let new = " ".repeat(299_997) + "new";

    let is_killed_while_writing = || {
        for name in &names {
            scratch.test("big", name, name, "old");
        }
        let mut regen = scratch.command().arg("regen").stdout(Stdio::null()).spawn().unwrap();
        while answer(&names[0]) == "old" && regen.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
        regen.kill().unwrap();
        let was_killed = regen.wait().unwrap().signal() == Some(libc::SIGKILL);
        let answers: Vec<_> = names.iter().map(answer).collect();
        assert!(answers[0] == new);
        assert!(answers.iter().all(|answer| answer == "old" || *answer == new));
        was_killed && answers.iter().any(|answer| answer == "old")
    };
    assert!((0..100).any(|_| is_killed_while_writing()), "no kill came in time");

    scratch.json("regen").exits(0).finds("stray-file", &[]);
    assert!(names.iter().map(answer).all(|answer| answer == new));
}

#[test]
fn a_generated_test_that_nothing_makes_any_more_is_reported() {
    let scratch = with_generator();
    scratch.judge("regen sum").exits(0);
    scratch.write("sum/problem.toml", "[generate]\n'secret/renamed' = 'pair 5 6'");
    for line in ["regen sum", "regen sum --check", "verify sum"] {
        scratch.json(line).exits(1).finds("orphaned-test", &["secret/made.in"]);
    }
    scratch.remove("sum/tests/.generated");
    scratch.json("regen sum --check").exits(0).says("secret/made");
    scratch.remove("sum/tests/secret/renamed.in").judge("regen sum").exits(0);
    scratch.json("regen sum --check").exits(0).finds("orphaned-test", &[]);
}

#[test]
fn an_input_is_not_replaced_if_its_answer_cannot_be() {
    let scratch = with_generator();
    scratch.judge("regen sum").exits(0);
    scratch.write("sum/problem.toml", "[generate]\n'secret/made' = 'pair 7 8'");
    scratch.sh("sum/solutions/reference", &format!("{ADD}; [ $a != 7 ] || seq 100000"));
    let is_possible = std::process::Command::new("unshare").args(["-rm", "true"]).status();
    if crate::support::available("a mount namespace", is_possible.is_ok_and(|it| it.success())) {
        let script = "mkdir small && mount -t tmpfs -o size=256k none small && cp -r sum small && \
                      { \"$0\" regen small/sum; cat small/sum/tests/secret/made.*; ls -A small/sum/tests/secret; }";
        let mut command = scratch.command_of("unshare");
        command.args(["-rm", "sh", "-c", script, env!("CARGO_BIN_EXE_judge")]);
        let outcome = crate::support::Outcome::of(command, "");
        outcome.says("can't write this file").says("11\n5 6\n").never_says(".judge-");
    }
}

#[test]
fn what_a_killed_run_left_is_cleared() {
    let scratch = with_generator();
    scratch
        .write("sum/tests/secret/.judge-a1B2c3", "half")
        .write("sum/tests/secret/.judge-notes.txt", "mine");
    scratch.judge("regen sum").exits(0);
    assert!(!scratch.path("sum/tests/secret/.judge-a1B2c3").exists());
    assert!(scratch.path("sum/tests/secret/.judge-notes.txt").exists());
}
