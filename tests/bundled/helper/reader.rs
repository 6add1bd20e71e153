use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::probe;
use crate::support::{Outcome, Scratch};

fn check(steps: &str, output: impl AsRef<[u8]>) -> Outcome {
    let scratch = Scratch::new();
    scratch.write("input", "in\n").write("output", output).write("answer", "ans\n");
    Outcome::of(probe(&scratch, &format!("check {steps}")), "input output answer")
}

#[test]
fn a_fault_is_blamed_on_the_owner_of_the_file() {
    check("i64", "out").exits(1).says("output line 1, column 1: x must be an integer");
    check("input:i64", "").exits(3).says("input line 1, column 1: x must be an integer");
    check("answer:i64", "").exits(3).says("answer line 1, column 1: x must be an integer");
    check("token token reject", "é\n é b").exits(1).says("line 2, column 2: not this");
    check("token token reject", "é b").exits(1).says("line 1, column 3: not this");
    check("answer:reject", "").exits(3);
}

#[test]
fn verdicts_have_testlibs_statuses() {
    check("token", "a").exits(0);
    check("wrong", "").exits(1).says("no");
    check("fail", "").exits(3).says("broken");
    check("panic", "").exits(3).says("unknown step");
    assert_eq!(check("partial:0.25", "").exits(7).stderr, "points 0.25 nearly\n");
    for share in ["1.5", "-0.1", "nan"] {
        check(&format!("partial:{share}"), "").exits(3).says("must be from 0 to 1");
    }
}

#[test]
fn missing_files_and_arguments_are_failures() {
    let scratch = Scratch::new();
    Outcome::of(probe(&scratch, "check"), "a b").exits(3).says("input output answer");
    Outcome::of(probe(&scratch, "check"), "a b c").exits(3).says("cannot open a");
}

#[test]
fn unread_output_is_wrong() {
    check("token", "a \n\t\r\n").exits(0);
    check("token", "a\n\nb c").exits(1).says("line 3, column 1: expected the end of the output");
    check("token partial:0.5", "a \0").exits(1).says(r#"found "\x00""#);
}

#[test]
fn integers_are_canonical_and_in_range() {
    for value in [i128::MIN, 0, i128::MAX] {
        assert_eq!(check("i128", value.to_string()).exits(0).stdout, format!("{value}\n"));
    }
    for token in ["+1", "01", "-0", "-", "--1", "1.0", "1e3", "0x1", "1\0", "١"] {
        check("i64", token).exits(1).says("must be an integer");
    }
    for token in ["-1", "10", "256", "18446744073709551617", &"9".repeat(50)] {
        check("digit", token).exits(1).says("must be from 0 to 9");
    }
}

#[test]
fn floats_are_finite_and_in_range() {
    assert_eq!(check("float float", "-1 2.5E2").exits(0).stdout, "-1\n250\n");
    for token in ["nan", "-NaN", "inf", "infinity", "1e999", "0x1p0", "1,5", "."] {
        check("float", token).exits(1).says("must be a finite number");
    }
    check("float", "1e9").exits(1).says("must be in [-1.0, 1000000000.0)");
}

#[test]
fn lines_and_tokens_mix() {
    let outcome = check("i64 line line i64 line", "1 \r\n a b \r\n\n2  c d");
    assert_eq!(outcome.exits(0).stdout, "1\n[ a b]\n[]\n2\n[c d]\n");
    check("token end_line token end_line", "a \nb").exits(0);
    check("token end_line", "a b").exits(1).says("column 3: expected the end of the line");
    check("line line", "a\n").exits(1).says("expected x, found the end of the output");
}

#[test]
fn huge_claims_and_tokens_get_short_messages() {
    check("counted", format!("{} 1", usize::MAX)).exits(1).says("found the end of the output");
    for (steps, byte) in [("i64", b'1'), ("float", b'1'), ("token", 0xff), ("line", 0xff)] {
        assert!(check(steps, vec![byte; 200_000]).exits(1).stderr.len() < 250);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn integers_survive_any_whitespace(items in vec(("[ \t-\r]{1,4}", any::<i64>()), 0..20)) {
        let text: String = items.iter().map(|(gap, value)| format!("{gap}{value}")).collect();
        let values: Vec<i64> = items.iter().map(|item| item.1).collect();
        let outcome = check("counted", format!("{}{text}", items.len()));
        prop_assert_eq!(&outcome.exits(0).stdout, &format!("{values:?}\n"));
    }

    #[test]
    fn a_fault_has_the_place_of_its_token(before in "([a-cé😀]{0,3}[ \t\n]){0,12}") {
        let steps = "token ".repeat(before.split_whitespace().count()) + "i64";
        let line = before.matches('\n').count() + 1;
        let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
        check(&steps, before + "bad").exits(1).says(&format!("line {line}, column {column}:"));
    }

    #[test]
    fn no_output_makes_the_checker_fail(
        output in vec(prop_oneof![any::<u8>(), prop::sample::select(&b"019-.e \n"[..])], 0..24),
        steps in "(i64|digit|float|token|line|counted)( (i64|float|token|line|end_line)){0,3}",
    ) {
        let outcome = check(&steps, output);
        prop_assert!(matches!(outcome.status, Some(0 | 1)), "{}", outcome.stderr);
        prop_assert!(outcome.stderr.trim_end().bytes().all(|byte| (b' '..=b'~').contains(&byte)));
    }
}
