//! What is said of a problem's test files.

use crate::support::Scratch;
use crate::support::scripts::ADD;

#[test]
fn verify_warns_of_text_that_languages_read_differently() {
    let scratch = Scratch::with_sum();
    scratch.test("sum", "a", "1 2", "3").test("sum", "b", "1 2\n\u{a0}\n", "3\n");
    scratch.test("sum", "c", "1 2\n\x1a\n", "3\r\r").test("sum", "d", b"1 2\n\xe9\n", "3\n");
    scratch.test("sum", "e", "1 2\n\té李\n", "3\n").test("sum", "f", "", "0\n");
    // The second time, all comes from the cache.
    for _ in 0..2 {
        let outcome = scratch.json("verify sum");
        outcome.exits(0).finds("unportable-test", &["a.in", "b.in", "c.in", "c.ans", "d.in"]);
        outcome.says("no final newline").says("no-break space").says("U+001A").says("not UTF-8");
    }
    scratch
        .write("sum/problem.toml", "raw = true")
        .json("verify sum")
        .finds("unportable-test", &[]);
}

#[test]
fn an_answer_over_the_output_limit_gets_a_warning() {
    let scratch = Scratch::with_sum();
    scratch.test("sum", "fits", "1 2\n", "3\r\n".repeat(512));
    scratch.test("sum", "large", "1 2\n", "3\n".repeat(513)).sh("add", ADD);
    for command in ["verify sum", "run sum add"] {
        scratch
            .json(&format!("{command} --output-limit 1KiB"))
            .finds("large-answer", &["large.ans"]);
    }
}

#[test]
fn findings_that_are_alike_become_one_with_a_count() {
    let scratch = Scratch::with_sum();
    for number in 1..=60 {
        scratch.test("sum", &format!("crlf/{number}"), "1 2\r\n", "3\n");
        scratch.write(format!("sum/tests/bare/{number}.in"), "1 2\n");
    }
    scratch.test("sum", "bom", "\u{feff}1 2\n", "3\n");
    let outcome = scratch.json("verify sum");
    outcome
        .finds("test-encoding", &["bom.in", "crlf/1.in"])
        .finds("missing-answer", &["bare/1.in"]);
    let folded = outcome.says("save it that way (the first of 60 alike)").finding("missing-answer");
    assert_eq!(folded["other_paths"][58], "tests/bare/60.in");
}
