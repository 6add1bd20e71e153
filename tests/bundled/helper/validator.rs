use std::fs::File;

use super::probe;
use crate::support::{Outcome, Scratch};

fn validate(steps: &str, input: &str) -> Outcome {
    let scratch = Scratch::new();
    let input = File::open(scratch.write("input", input).path("input")).unwrap();
    probe(&scratch, &format!("validate {steps}")).stdin(input).output().unwrap().into()
}

#[test]
fn every_byte_counts() {
    assert_eq!(validate("pair newline", "-5 5\n").exits(0).stdout, "[-5, 5]\n");
    for (input, message) in [
        ("", "line 1, column 1: expected x, found the end of the input"),
        (" 1 2\n", "line 1, column 1: expected x, found a space"),
        ("1  2\n", "line 1, column 3: expected x, found a space"),
        ("1\t2\n", r#"line 1, column 2: expected a space, found "\t""#),
        ("1 6\n", "line 1, column 3: x must be from -5 to 5"),
        ("1 -0\n", "line 1, column 3: x must be an integer"),
        ("1 2 \n", "line 1, column 4: expected a newline, found a space"),
        ("1 2\r\n", r#"line 1, column 4: expected a newline, found "\r""#),
        ("1 2", "line 1, column 4: expected a newline, found the end of the input"),
        ("1 2\n\n", "line 2, column 1: expected the end of the input, found a newline"),
    ] {
        validate("pair newline", input).exits(3).says(message);
    }
}

#[test]
fn floats_are_plain_decimals() {
    for token in ["0", "-0.5", "9.00"] {
        validate("float", token).exits(0);
    }
    for token in ["1.", ".5", "01.5", "+1", "1e0", "1.0e0", "-0", "-0.0"] {
        validate("float", token).exits(3).says("must be a plain decimal");
    }
    validate("float", "1.234").exits(3).says("must have from 0 to 2 decimals, found 3");
    validate("float", "9.01").exits(3).says("must be in [-9.0, 9.0]");
}

#[test]
fn text_has_no_control_characters() {
    assert_eq!(validate("line line", " a \n\n").exits(0).stdout, "[ a ]\n[]\n");
    validate("line", "ab\r\n").exits(3).says("line 1, column 3: unexpected control character");
    validate("token", "a\0").exits(3).says("line 1, column 2: unexpected control character");
    validate("line", "ab").exits(3).says("expected a newline");
}
