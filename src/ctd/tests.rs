use std::cell::Cell;
use std::path::Path;

use num_bigint::BigInt;
use proptest::prelude::*;

use super::tokens::WORDS;
use super::{Failure, FailureKind, Script};

fn check(script: &str, data: &str) -> Result<(), Failure> {
    let script = Script::parse(Path::new("a.ctd"), script).unwrap();
    let questions = Cell::new(0);
    script.check(data.as_bytes(), &|| questions.replace(questions.get() + 1) < 3)
}

#[test]
fn each_command_takes_what_the_specification_says() {
    let cases: [(&str, &[&str], &[&str]); 14] = [
        ("INT(-5, 5)", &["0", "-5", "5"], &["-0", "+1", "01", "6", "", "1 ", "1.0"]),
        (
            "INT(0, 10^30)",
            &["1000000000000000000000000000000"],
            &["1000000000000000000000000000001"],
        ),
        (
            "FLOAT(0, 0.3)",
            &["0.3", "3e-1", "-0", "0.30"],
            &["0.3000000000000000000000001", ".1", "0.", "00", "1e-01"],
        ),
        ("FLOAT(0, 100, x, FIXED)", &["10"], &["1e1"]),
        ("FLOAT(0, 100, x, SCIENTIFIC)", &["1E+1"], &["10"]),
        ("FLOATP(0, 100, 1, 2)", &["1.5", "1.25e1"], &["1", "1.125", "0.5e1", "12.5e0"]),
        (r#"STRING("a\101\n\q")"#, &["aA\n\\q"], &["aA\nq"]),
        (r#"REGEX("a|ab|.c", s) ASSERT(STRLEN(s) == 2)"#, &["ab", "\nc"], &["a"]),
        (r#"REGEX("[]\\a-c[:digit:]-]{2,100000}")"#, &["]\\b7-"], &["]", "dd"]),
        (
            "INT(0, 9, n) SPACE REPI(i, n, SPACE) INT(-i, 0) END ASSERT(i == n)",
            &["0 ", "2 0 -1"],
            &["2 0 -2", "2 0"],
        ),
        (
            "WHILEI(i, !ISEOF, SPACE) INT(0, 9, a[i]) END ASSERT(UNIQUE(a))",
            &["1 2 3"],
            &["1 2 1", ""],
        ),
        (
            "REPI(i, 2) FLOAT(0, 9, x[i, 0]) SPACE INT(0, 9, y[i, 0]) NEWLINE END ASSERT(UNIQUE(x, y))",
            &["1 1\n1 2\n"],
            &["1 1\n1.0 1\n"],
        ),
        (
            "SET(a[7] = 1) ASSERT(INARRAY(1, a)) INT(0, 9, a[7]) ASSERT(!INARRAY(1, a))",
            &["2"],
            &["1"],
        ),
        (r#"IF(MATCH("-x")) STRING("-") ELSE INT(0, 1) END"#, &["-", "1"], &["x", "-1"]),
    ];
    for (script, valid, invalid) in cases {
        valid
            .iter()
            .for_each(|data| assert_eq!(check(script, data), Ok(()), "{script} on {data:?}"));
        invalid
            .iter()
            .for_each(|data| assert!(check(script, data).is_err(), "{script} on {data:?}"));
    }
}

#[test]
fn operators_bind_as_in_the_original() {
    for truth in [
        "-2^2 == -4",
        "2^3^2 == 64",
        "-7/2 == -3",
        "-7%2 == -1",
        "7/2.0 == 3.5",
        "0.1+0.2 == 0.3",
        "1/3.0*3 == 1",
        "!(1==1 || 1==1 && 1==2)",
        "!1==2 && 1==2",
        "((1)+1) < 3",
        "\"a\" < \"b\"",
        "(-1)^(2^63+1) == -1",
    ] {
        assert_eq!(check(&format!("ASSERT({truth})"), ""), Ok(()), "{truth}");
    }
}

#[test]
fn a_failure_has_its_place_in_both_files() {
    let failure = check("INT(1, 9) NEWLINE\nINT(1, 9) SPACE INT(1, 9)", "1\n2 10").unwrap_err();
    assert_eq!((failure.line, failure.column, failure.command), (2, 3, 34..43));
    assert_eq!(failure.message, "expected a number from 1 to 9, found \"10\"");
}

#[test]
fn limits_end_a_run_and_a_parse() {
    for script in ["WHILE(1 < 2) END", "SET(a = 9^(10^9))", "SET(a = 3) REP(99) SET(a = a^9) END"] {
        assert_eq!(check(script, "").unwrap_err().kind, FailureKind::GaveUp, "{script}");
    }
    for (start, piece) in [
        ("ASSERT", "("),
        ("SET(a=a", "+a"),
        ("", "REP(1)"),
        ("ASSERT(", "!"),
        ("INT(", "-"),
        ("INT(", "a["),
    ] {
        let fault = Script::parse(Path::new("a"), &(start.to_owned() + &piece.repeat(100_000)));
        assert!(fault.unwrap_err().message.contains("deep"), "{piece}");
    }
}

#[test]
fn what_is_drawn_from_a_script_keeps_it() {
    let scripts = [
        "INT(1, 500, n) NEWLINE REP(n, SPACE) INT(-9, 10^18) END NEWLINE",
        "INT(2, 40, n) NEWLINE REPI(i, n - 1) INT(1, n, a) SPACE INT(1, n, b) NEWLINE ASSERT(a != b) END",
        r#"INT(1, 9, n) NEWLINE REP(n) REGEX("[a-c]{1,20}|#") SPACE FLOATP(0, 1, 1, 3) NEWLINE END"#,
        r#"WHILE(!ISEOF) IF(MATCH("+")) STRING("+ ") INT(0, 5) ELSE STRING("?") END NEWLINE END"#,
    ];
    let random = &mut fastrand::Rng::with_seed(1);
    for text in scripts {
        let script = Script::parse(Path::new("a.ctd"), text).unwrap();
        let drawn = (0..100).filter_map(|_| script.draw(crate::shape::Scale::Any, random));
        let drawn = std::collections::BTreeSet::from_iter(drawn);
        assert!(drawn.len() > 50, "{} of {text}", drawn.len());
        assert!(drawn.iter().all(|it| script.check(it, &|| true).is_ok()), "{text}");
    }
}

fn piece() -> impl Strategy<Value = String> {
    prop_oneof![
        prop::sample::select(&WORDS[..]).prop_map(str::to_owned),
        r#"a|b|[0-9]{1,22}|1\.5e3|"[a\[\]*(|\\é]{0,4}"?|#|\n|."#,
    ]
}

const EXPRESSION: &str = r#"-?(a|b\[a\]|0|2|0\.5|"x"|9{20})([-+*/%^](a|0|3|1e2|9{20})){0,3}"#;

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_text_parses_or_names_a_line(pieces in prop::collection::vec(piece(), 0..12)) {
        if let Err(fault) = Script::parse(Path::new("a"), &pieces.concat()) {
            prop_assert!(fault.line.is_some() && fault.message.contains("; "));
        }
    }

    #[test]
    fn any_run_ends_at_a_place_in_the_file(
        command in "INT|FLOAT", low in EXPRESSION, count in EXPRESSION, data in "[-0-9.e \n]{0,12}",
    ) {
        let script = format!("SET(a = 2) REPI(b[a], {count}, SPACE) {command}({low}, 99, a) END");
        if let Err(failure) = check(&script, &data) {
            let line = data.split('\n').nth(failure.line - 1);
            prop_assert!(line.is_some_and(|it| failure.column <= it.len() + 1));
        }
    }

    #[test]
    fn integers_are_exact_across_the_size_of_a_word(left in "-?[1-9][0-9]{0,21}", right in "-?[1-9][0-9]{0,21}") {
        let [a, b] = [&left, &right].map(|it| it.parse::<BigInt>().unwrap());
        for (sign, result) in [("+", &a + &b), ("-", &a - &b), ("*", &a * &b), ("/", &a / &b), ("%", &a % &b)] {
            let script = format!("SET(a = {left}, b = {right}) INT(a {sign} b, a {sign} b)");
            prop_assert_eq!(check(&script, &result.to_string()), Ok(()));
            prop_assert!(check(&script, &(result + 1_u8).to_string()).is_err());
        }
    }
}
