//! Outputs against answers, test files as editors save them, and `judge check`.

use crate::support::scripts::ADD;
use crate::support::{JUDGE, Outcome, Scratch};

const TOLERANT: &str = "[compare]\nabsolute_tolerance = 1e-6";

/// Judges a program that prints `output`.
fn printing(config: &str, output: impl AsRef<[u8]>, answer: &str) -> Outcome {
    let scratch = Scratch::new();
    scratch.write("echo/problem.toml", format!("raw = true\n{config}"));
    scratch.test("echo", "1", output, answer).sh("copy", "exec cat").json("run echo copy")
}

#[test]
fn tokens_are_not_joined() {
    printing("", "1 2\n", "12\n").exits(1).verdicts(&["WA"]).says(r#"expected "12", found "1""#);
    printing("", "12\n", "1 2\n").verdicts(&["WA"]);
    printing("", " 1\r\n\n\t2", "1 2\n").exits(0);
}

#[test]
fn nan_and_infinity_are_near_no_number() {
    for output in ["nan", "-NaN", "inf", "-infinity", "1e999"] {
        printing("[compare]\nfloat_tolerance = 1e-6", output, "1.5").verdicts(&["WA"]);
    }
}

#[test]
fn every_spelling_of_a_number_is_read_under_a_tolerance() {
    printing(TOLERANT, "1e-08 .5 +3 -0.0", "0.00000001 0.5 3 0").exits(0);
    printing("", ".5", "0.5").verdicts(&["WA"]).says("without a tolerance");
}

#[test]
fn an_error_of_exactly_the_tolerance_is_accepted() {
    printing(TOLERANT, "0.100001 0.299999 1000.000001", "0.1 0.3 1000").exits(0);
    printing(TOLERANT, "0.1000011", "0.1").verdicts(&["WA"]);
    let relative = "[compare]\nrelative_tolerance = 0.01";
    printing(relative, "303", "300").exits(0);
    printing(relative, "303.01", "300").verdicts(&["WA"]);
}

#[test]
fn a_huge_tolerance_gets_a_warning() {
    let run = printing("[compare]\nfloat_tolerance = 1e6", "1", "1");
    assert_eq!(run.exits(0).says("1e-6").finding("large-tolerance")["level"], "warning");
}

#[test]
fn long_integers_differ_in_their_last_digit() {
    for start in ["922337203685477580", "123456789012345678901234567890123456789"] {
        printing("", format!("{start}6"), &format!("{start}7")).verdicts(&["WA"]);
    }
}

#[test]
fn garbage_is_shown_short_and_escaped() {
    let huge = "李".repeat(500_000);
    for output in [b"\xff\xc3(x", &b"4\x002"[..], b"\x1b[2J\x1b]0;title\x07", huge.as_bytes()] {
        let run = printing("", output, "42\n");
        run.exits(1).verdicts(&["WA"]).says(r#"expected "42""#).never_says("\u{fffd}");
        // The JSON also keeps 4 KiB of the input and 1 KiB of the output.
        assert!(run.text().len() < 5000 + 5 * 1024, "{}", run.text());
        assert!(!run.stderr.contains(|it: char| it.is_control() && it != '\n'), "{}", run.stderr);
    }
    printing("", huge, "42\n").says("李李").never_says("\\x");
}

#[test]
fn too_little_and_too_much_are_told_apart() {
    printing("", "1\n", "1\n2\n").verdicts(&["WA"]).says("too short");
    printing("", "1\n2\n3\n", "1\n2\n").verdicts(&["WA"]).says("goes on after the answer");
    printing("", "", "1\n").verdicts(&["WA"]).says("the output is empty");
    printing("", "", "").exits(0);
}

#[test]
fn each_mode_forgives_what_it_says() {
    let (exact, lines) = ("[compare]\nmode = 'exact'", "[compare]\nmode = 'lines'");
    printing(exact, "a b\n", "a b\n").exits(0);
    printing(exact, "a b\r\n", "a b\n").verdicts(&["WA"]).says("CRLF");
    printing(lines, "a b \r\n\n\n", "a b\n").exits(0);
    printing(lines, "a  b\n", "a b\n").verdicts(&["WA"]).says("only whitespace differs");
    printing("", "Yes", "YES").verdicts(&["WA"]).says("letter case");
    printing("[compare]\nignore_case = true", "Yes", "YES").exits(0);
}

fn as_editors_save(text: &str) -> [Vec<u8>; 4] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

#[test]
fn test_files_are_read_as_plain_text_unless_raw() {
    let scratch = Scratch::new();
    let files = as_editors_save("1 2\n").into_iter().zip(as_editors_save("3\n"));
    for (index, (input, answer)) in files.enumerate() {
        scratch.test("sum", &format!("input-{index}"), input, "3\n");
        scratch.test("sum", &format!("answer-{index}"), "1 2\n", answer);
    }
    scratch.sh("sum/solutions/reference", ADD);
    scratch.json("run sum --compare exact").exits(0).marks(&["AC"; 8]);
    let verify = scratch.json("verify");
    assert_eq!(verify.exits(0).stdout.matches("\"test-encoding\"").count(), 8);
    scratch.json("regen --check").exits(0);

    scratch.write("sum/problem.toml", "raw = true");
    scratch.json("run sum --compare exact --all-tests --test 'answer*'").marks(&["WA"; 4]);
    scratch.test("sum", "bytes", b"\xff\xfe1\r\n", "5\n").sh("count", "wc -c");
    scratch.json("run sum count --test bytes").exits(0);
}

#[test]
fn check_judges_a_file_on_a_test_given_by_name_or_path() {
    let scratch = Scratch::with_sum();
    scratch.write("out", "42\n");
    scratch.json("check sum secret/1 out").exits(0).marks(&["AC"]);
    scratch.json("check sum sum/tests/secret/1.in out").exits(0).marks(&["AC"]);
    scratch.json("check sum sample/1 out").exits(1).marks(&["WA"]);
    scratch.json("check sum secret/1 out --output-limit 2B").exits(1).marks(&["OLE"]);
    scratch.json("check sum secrt/1 out").exits(2).says("did you mean `secret/1`");
    scratch.json("check sum secret/1 absent").exits(2).finds("usage", &["absent"]);
    scratch.json("check sum secret/1 sum").exits(2).says("can't read the output");
    for output in as_editors_save("42\n") {
        scratch.write("out", output).json("check sum secret/1 out").exits(0);
    }
}

#[test]
fn check_reads_a_pipe_even_an_endless_one() {
    let scratch = Scratch::with_sum();
    for (source, file, verdict) in
        [("echo 42", "-", "AC"), ("echo 41", "/dev/stdin", "WA"), ("yes 42", "-", "OLE")]
    {
        let line = format!("{source} | \"$0\" check sum secret/1 {file} --output-limit 1 --json -");
        let output = scratch.command_of("sh").args(["-c", &line, JUDGE]).output().unwrap();
        Outcome::from(output).verdicts(&[verdict]);
    }
}
