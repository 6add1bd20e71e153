//! Checktestdata, as a native problem's validator.

use super::*;

pub const PROBLEM: Files = &[
    ("problem.toml", "time_limit = 5\n"),
    (
        "validator.ctd",
        "# A count, and that many different numbers.
INT(1, 10^30, n) NEWLINE
REPI(i, n, SPACE) INT(-2^70, 2^70, a[i]) END NEWLINE
ASSERT(UNIQUE(a))
IF(!ISEOF) FLOATP(0, 1.5, 1, 3, x, FIXED) SPACE REGEX(\"[a-z]+\") NEWLINE END
",
    ),
    ("tests/1.in", "2\n1180591620717411303424 5\n"),
    ("tests/1.ans", "2\n"),
    ("solutions/reference.sh", "head -1\n"),
];

#[test]
fn a_bad_input_is_placed_in_both_files() {
    let scratch = problem(PROBLEM);
    scratch.judge("verify p").exits(0);
    for (input, in_input, in_grammar) in [
        ("2\n5 1180591620717411303425\n", "line 2, column 3", "validator.ctd:3"),
        ("2\n5 5\n", "line 3", "validator.ctd:4"),
        ("2\n5 6\n1.501 a\n", "line 3, column 1", "validator.ctd:5"),
        ("02\n5 6\n", "line 1, column 1", "validator.ctd:2"),
    ] {
        scratch.write("p/tests/1.in", input);
        scratch.judge("verify p").says("1.in").says(in_input).says(in_grammar).never_says("panic");
        assert_ne!(scratch.judge("verify p").status, Some(0));
    }
}

#[test]
fn a_fault_of_the_grammar_is_reported_at_its_line() {
    let deep = format!("{}UNIQUE(a){}", "(".repeat(5000), ")".repeat(5000));
    for (old, new, words) in [("ASSERT", "ASERT", "ASERT"), ("UNIQUE(a)", &deep, "128")] {
        let scratch = problem(PROBLEM);
        edit(&scratch, "p/validator.ctd", old, new);
        scratch.judge("verify p").exits(1).says("validator.ctd:4").says(words);
    }
}

#[test]
fn a_mistake_of_the_grammar_is_not_called_a_rejection() {
    let scratch = problem(PROBLEM);
    edit(&scratch, "p/validator.ctd", "UNIQUE(a)", "n / 0 == 1");
    scratch.judge("verify p").exits(1).says("validator.ctd:4 fails on").never_says("rejects");
}
