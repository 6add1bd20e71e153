//! The bundled problems, and the helper that their programs use.

mod battleship;
mod creating_an_array;
mod helper;
mod sprinkler_layout;

use crate::support::{Outcome, Scratch, strings};

/// A copy of a bundled problem with no tests, and no solution but the reference.
fn without_tests(problem: &str) -> Scratch {
    let scratch = Scratch::with_bundled(problem);
    let reference = format!("{problem}/solutions/reference.rs");
    let source = scratch.read(&reference);
    for part in ["tests", "solutions", "problem.toml"] {
        scratch.remove(format!("{problem}/{part}"));
    }
    scratch.write(reference, source);
    scratch
}

/// Judges `output` on a test with this input. Neither bundled checker reads the answer.
fn check(problem: &str, input: &str, output: impl AsRef<[u8]>) -> Outcome {
    let scratch = Scratch::new();
    let checker = format!("{problem}/checker.rs");
    scratch.write(&checker, bundled_file(&checker));
    scratch.test(problem, "1", input, "unread\n").write("output", output);
    scratch.judge(&format!("check {problem} 1 output"))
}

fn bundled_file(name: &str) -> String {
    std::fs::read_to_string(crate::support::repository().join("problems").join(name)).unwrap()
}

/// `text` with the characters from each row and column on, both counted from 1, overwritten.
fn edited(text: &str, edits: &[(usize, usize, &str)]) -> String {
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    for &(row, column, new) in edits {
        lines[row - 1].replace_range(column - 1..column - 1 + new.len(), new);
    }
    lines.join("\n") + "\n"
}

/// Asserts that the reference solver is accepted on each of `count` tests.
#[track_caller]
fn assert_reference_passes(scratch: &Scratch, arguments: &str, count: usize) {
    let outcome = scratch.json(&format!("run {arguments}"));
    let tests = &outcome.exits(0).report()["results"][0]["tests"];
    assert_eq!(strings(tests, "verdict"), vec!["AC"; count]);
}

/// Asserts that `verify` finds each input invalid, with the given words.
#[track_caller]
fn assert_invalid(problem: &str, cases: &[(String, &str)]) {
    let scratch = without_tests(problem);
    for (index, (input, _)) in cases.iter().enumerate() {
        scratch.test(problem, &format!("secret/{index}"), input, "unread\n");
    }
    let outcome = scratch.json(&format!("verify {problem}"));
    assert_ne!(outcome.status, Some(0));
    let report = outcome.report();
    for (index, (_, words)) in cases.iter().enumerate() {
        let path = format!("tests/secret/{index}.in");
        let mut findings = report["findings"].as_array().unwrap().iter();
        let finding = findings.find(|it| it["code"] == "invalid-input" && it["path"] == *path);
        let message = finding.map_or("no finding", |it| it["message"].as_str().unwrap());
        assert!(message.contains(words), "{path}: no {words:?} in {message:?}");
    }
}
