use std::io::{self, Read, Seek, SeekFrom};

use proptest::prelude::*;

use super::*;
use crate::model::{CompareMode, DiffSide, LineBreaks};
use crate::text::printable;

const TOKENS: Comparison = Comparison {
    ends_lines: false,
    line_breaks: LineBreaks::Free,
    allows_rounding: false,
    space_sensitive: false,
    mode: CompareMode::Tokens,
    ignore_case: false,
    absolute_tolerance: None,
    relative_tolerance: None,
};
const LINES: Comparison = Comparison { mode: CompareMode::Lines, ..TOKENS };
const SPACED: Comparison = Comparison { space_sensitive: true, ..TOKENS };
const EXACT: Comparison = Comparison { mode: CompareMode::Exact, ..TOKENS };

fn absolute(tolerance: f64) -> Comparison {
    Comparison { absolute_tolerance: Some(tolerance), ..TOKENS }
}

fn relative(tolerance: f64) -> Comparison {
    Comparison { relative_tolerance: Some(tolerance), ..TOKENS }
}

fn run(how: Comparison, output: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Option<Mismatch> {
    compare(&how, io::Cursor::new(output), io::Cursor::new(answer)).unwrap()
}

fn diff(how: Comparison, output: &str, answer: &str) -> Vec<String> {
    let sign = |side| match side {
        DiffSide::Both => ' ',
        DiffSide::Expected => '-',
        DiffSide::Output => '+',
    };
    let rows = run(how, output, answer).unwrap().diff;
    rows.iter().map(|row| format!("{}{} {}", sign(row.side), row.line, row.text)).collect()
}

#[test]
#[rustfmt::skip]
fn says_what_is_wrong() {
    for (how, output, answer, message) in [
        (TOKENS, "1 2", "12", r#"line 1: expected "12", found "1""#),
        (TOKENS, "\n\n7", "8", r#"line 3: expected "8", found "7" (line 1 of the answer)"#),
        (TOKENS, "", "1", r#"the output is empty; expected "1""#),
        (LINES, " \n", "1", r#"the output is empty but for whitespace; expected "1""#),
        (EXACT, "", "\n", r#"the output is empty; expected "\n"; only whitespace at line ends differs (a final newline is missing)"#),
        (TOKENS, "1\n", "1\n2\n", r#"the output is too short: it ends on line 1; expected "2" (line 2 of the answer)"#),
        (LINES, "1\n\nx y\n", "1", r#"line 3: the output goes on after the answer, with "x y""#),
        (LINES, "a  b\n", "a b\n", r#"line 1: expected "a b", found "a  b"; only whitespace differs"#),
        (EXACT, "1\r\n", "1\n", r#"line 1: expected "1\n", found "1\r\n"; only whitespace at line ends differs (CRLF in the output, LF in the answer)"#),
        (EXACT, "1\n\n", "1\n", r#"line 2: expected the end of the answer, found "\n"; only whitespace at line ends differs (a final newline too many)"#),
        (SPACED, "1", "1\n", r#"line 1: expected "1\n", found "1"; only whitespace at line ends differs (a final newline is missing)"#),
        (SPACED, "1  2 4", "1 2 3", r#"line 1: expected "3", found "4""#),
        (Comparison { space_sensitive: true, ..absolute(0.1) }, "1.0  2", "1 2", r#"line 1: expected "1 2", found "1.0  2"; only whitespace differs"#),
        (TOKENS, "Yes", "YES", r#"line 1: expected "YES", found "Yes"; only letter case differs"#),
        (TOKENS, "\u{feff}1", "1", r#"line 1: expected "1", found "\u{feff}1"; the output starts with a BOM (byte order mark)"#),
        (TOKENS, "1.0", "1", r#"line 1: expected "1", found "1.0"; without a tolerance, numbers are compared as text"#),
        (TOKENS, "\x1b[2J\0", "é", r#"line 1: expected "é", found "\x1b[2J\0""#),
        (absolute(0.1), "nan", "1", r#"line 1: expected "1", found "nan"; that is not a number"#),
        (absolute(0.1), "1.10001", "1", r#"line 1: expected "1", found "1.10001"; absolute error 0.10001 > 0.1"#),
        (relative(1e-6), "201", "200", r#"line 1: expected "200", found "201"; relative error 0.005 > 1e-6"#),
    ] {
        assert_eq!(run(how, output, answer).unwrap().message, message);
    }
}

#[test]
fn numbers_are_judged_as_written() {
    for (how, output, answer, accepted) in [
        (absolute(1e-6), "1e-08 .5 +3 -0.0 5. 1E+2", "0 0.5 3 0 5 100", true),
        (absolute(0.1), "1.1 0.9", "1.0 1.0", true),
        (absolute(0.1), "1.1000000000000000000000000000000000000000001", "1.0", false),
        (absolute(1e-6), "0.300001", "0.3", true),
        (absolute(0.0), "1.50", "15e-1", true),
        (relative(0.5), "1", "2", true),
        (relative(0.5), "2", "1", false),
        (relative(0.5), "1e-400", "0", false),
        (Comparison { absolute_tolerance: Some(0.5), ..relative(0.1) }, "0.5 110", "0 100", true),
        (TOKENS, "9223372036854775807", "9223372036854775806", false),
        (absolute(1e-6), "9223372036854775807", "9223372036854775806", false),
        (absolute(1e-6), "1e999", "2e999", false),
        (relative(1e-6), "10e999999999999", "1e1000000000000", true),
        (relative(1e-6), "1e99999999999999999999", "1e99999999999999999998", false),
        (absolute(1.0), "1", "1e-999999999999", true),
        (absolute(1.0), "1", "-1e-999999999999", false),
        (absolute(1.0), "nan inf 0x10", "nan inf 0x10", true),
        (absolute(1.0), "inf", "infinity", false),
        (Comparison { absolute_tolerance: Some(1.0), ..LINES }, "1.0", "1", false),
    ] {
        assert_eq!(run(how, output, answer).is_none(), accepted, "{output} against {answer}");
    }
    for text in ["nan", "inf", "-inf", "0x1", "1e", "1e+", ".", "-", "e1", "1,0", "1f", "1.0.0"] {
        assert!(run(absolute(f64::MAX), text, "1").is_some(), "{text}");
    }
}

#[test]
fn a_number_past_the_limit_is_text() {
    let longest = "1.".to_owned() + &"0".repeat(tolerance::LONGEST_NUMBER - 2);
    assert_eq!(run(absolute(0.1), &longest, "1"), None);
    let message = run(absolute(0.1), longest + "0", "1").unwrap().message;
    assert!(message.ends_with("longer than 1 MiB is compared as text"), "{message}");
}

#[test]
fn the_diff_shows_only_what_counts() {
    let changed = diff(absolute(0.1), "a\nb\nc\nX\n1.01 \r\n\nf\ng\n", "a\nb\nc\nd\n1\nf\ng\n");
    assert_eq!(changed, [" 2 b", " 3 c", "-4 d", "+4 X", " 5 1.01", " 7 f"]);
    assert_eq!(diff(LINES, "a\nc\nd\n\n", "a\nb\nc\nd"), [" 1 a", "-2 b", " 2 c", " 3 d"]);
    assert_eq!(diff(TOKENS, "a\n", "a\nb\nc\n"), [" 1 a", "-2 b", "-3 c"]);
    assert_eq!(diff(TOKENS, "a\nb\n", "a\n"), [" 1 a", "+2 b"]);
    assert_eq!(diff(TOKENS, "a b\n", "a b c\n"), ["-1 a b c", "+1 a b"]);
    assert_eq!(diff(TOKENS, "1 2 9 4\n", "1\n2\n3\n4\n"), ["-3 3", "+1 1 2 9 4"]);
    assert_eq!(diff(EXACT, "a \nb", "a\nb\n"), [r"-1 a\n", r"-2 b\n", r"+1 a \n", "+2 b"]);
    assert_eq!(diff(TOKENS, "N\nN\nY\n", "Y\nN\nY\n"), ["-1 Y", "+1 N", " 2 N", " 3 Y"]);
}

#[test]
fn a_huge_token_is_shown_where_it_differs() {
    let half = "李".repeat(100_000);
    for how in [TOKENS, LINES, EXACT, absolute(0.1)] {
        let mismatch = run(how, format!("{half}杏{half}"), format!("{half}材{half}")).unwrap();
        let shown = |middle, width: usize| {
            format!("…{}{middle}{}…", "李".repeat(width / 2), "李".repeat(width / 2 - 1))
        };
        let (expected, found) = (shown('材', 40), shown('杏', 40));
        assert_eq!(mismatch.message, format!("line 1: expected {expected:?}, found {found:?}"));
        let texts: Vec<_> = mismatch.diff.into_iter().map(|row| row.text).collect();
        assert_eq!(texts, [shown('材', 98), shown('杏', 98)]);
    }
}

/// Reads a few bytes at a time.
struct Trickle<'a>(io::Cursor<&'a [u8]>, usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(self.1);
        self.0.read(&mut buffer[..most])
    }
}

impl Seek for Trickle<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// The rules at their plainest. The texts hold no exponents, and few enough digits for `f64`.
fn naively_equal(how: &Comparison, output: &[u8], answer: &[u8]) -> bool {
    let pieces = |bytes: &[u8]| -> Vec<String> {
        let text: String = bytes.iter().map(|&byte| char::from(byte)).collect();
        let text = if how.ignore_case { text.to_ascii_lowercase() } else { text };
        let space = [' ', '\x0c', '\n', '\r', '\t', '\x0b'];
        match how.mode {
            CompareMode::Exact => vec![text],
            CompareMode::Lines => {
                let lines = text.trim_end_matches(space).split('\n');
                lines.map(|line| line.trim_end_matches(space).to_owned()).collect()
            }
            CompareMode::Tokens if how.space_sensitive => {
                let runs = text.as_bytes().chunk_by(|a, b| is_space(*a) == is_space(*b));
                runs.map(|run| String::from_utf8(run.to_vec()).unwrap()).collect()
            }
            _ => text.split(space).filter(|token| !token.is_empty()).map(str::to_owned).collect(),
        }
    };
    let close = |a: &str, b: &str| match (how.mode, how.absolute_tolerance, a.parse(), b.parse()) {
        (CompareMode::Tokens, Some(most), Ok::<f64, _>(a), Ok::<f64, _>(b)) => {
            (a - b).abs() <= most
        }
        _ => false,
    };
    let (found, expected) = (pieces(output), pieces(answer));
    found.len() == expected.len() && found.iter().zip(&expected).all(|(a, b)| a == b || close(a, b))
}

fn comparisons() -> impl Strategy<Value = Comparison> {
    let modes =
        prop::sample::select(&[CompareMode::Exact, CompareMode::Lines, CompareMode::Tokens]);
    let flags = (modes, any::<[bool; 2]>(), prop::option::of(Just(1.5)));
    flags.prop_map(|(mode, [ignore_case, space_sensitive], most)| Comparison {
        allows_rounding: false,
        mode,
        ignore_case,
        space_sensitive,
        absolute_tolerance: most,
        ..TOKENS
    })
}

/// Two texts that are mostly alike, since random ones would part at their first byte.
fn similar_texts() -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let bytes = |pattern| prop::string::bytes_regex(pattern).unwrap();
    let pair = |pattern| (bytes(pattern), bytes(pattern));
    let piece = prop_oneof![
        12 => bytes(r"[aB1][ \n]|[a \n]|李|(?-u:\xff)|\x00").prop_map(|same| (same.clone(), same)),
        1 => (0..1200_usize).prop_map(|length| (vec![b'x'; length], vec![b'x'; length])),
        3 => pair(r"[ \t\r\x0b\x0c]{0,2}\n"),
        1 => pair(r"[ \n]{0,2}"),
        1 => pair("[aA]"),
        1 => pair(r" 1[0-2](\.0)? "),
        1 => pair(r"([a1]\n?)?"),
    ];
    prop::collection::vec(piece, 0..24).prop_map(|pieces| {
        let (output, answer): (Vec<_>, Vec<_>) = pieces.into_iter().unzip();
        (output.concat(), answer.concat())
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500, ..crate::seeded()
    })]

    #[test]
    fn agrees_with_the_naive_rules_however_it_is_read(
        how in comparisons(),
        (output, answer) in similar_texts(),
        (block, output_step, answer_step) in (1..20_usize, 1..20_usize, 1..20_usize),
    ) {
        let result = run(how, &output, &answer);
        prop_assert_eq!(result.is_none(), naively_equal(&how, &output, &answer));
        let trickle = |bytes, step| Trickle(io::Cursor::new(bytes), step);
        let trickles = (trickle(&output[..], output_step), trickle(&answer[..], answer_step));
        prop_assert_eq!(&compare_in_blocks(&how, trickles.0, trickles.1, block)?, &result);
        if let Some(Mismatch { message, diff }) = result {
            prop_assert!(printable(&message) == message && message.chars().count() < 240);
            prop_assert!(diff.len() <= 8 && diff.iter().any(|row| row.side != DiffSide::Both));
            for row in diff {
                prop_assert!(printable(&row.text) == row.text && row.text.chars().count() <= 100);
                let file = if row.side == DiffSide::Expected { &answer } else { &output };
                let line = file.split_inclusive(|&byte| byte == b'\n').nth(row.line as usize - 1);
                let line = crate::text::excerpt(line.unwrap(), usize::MAX);
                prop_assert!(line.contains(row.text.trim_matches('…')), "{row:?}");
            }
        }
    }

    #[test]
    fn spacing_counts_around_numbers_of_any_length(
        pieces in prop::collection::vec((r"1(\.0{0,2})?", r"\+?0?1", r"[ \n]{1,2}"), 1..6),
        (place, other) in (any::<prop::sample::Index>(), r"[ \n\t]{0,2}"),
        block in 1..9_usize,
    ) {
        let how = Comparison { space_sensitive: true, ..absolute(0.1) };
        let place = place.index(pieces.len());
        let answer: String = pieces.iter().map(|(number, _, space)| format!("{number}{space}")).collect();
        let output: String = (pieces.iter().enumerate())
            .map(|(at, (_, number, space))| format!("{number}{}", if at == place { &other } else { space }))
            .collect();
        let result = compare_in_blocks(&how, io::Cursor::new(output), io::Cursor::new(answer), block)?;
        prop_assert_eq!(result.is_none(), other == pieces[place].2);
    }

    #[test]
    fn the_boundary_is_where_integers_put_it(
        answer in prop_oneof![-999..999_i128, -(10_i128.pow(22))..10_i128.pow(22)],
        (digits, places) in (0..999_i128, 0..9_u32),
        scale in prop_oneof![-12..3_i32, -340..-280_i32, 270..300_i32],
        (is_relative, above, beyond) in (any::<bool>(), any::<bool>(), -1..=1_i128),
    ) {
        // Everything is counted in units of 10^unit.
        let unit = scale - places as i32;
        let (how, margin) = if is_relative {
            (relative(format!("{digits}e-{places}").parse()?), digits * answer.abs())
        } else {
            prop_assume!(unit > -300);
            (absolute(format!("{digits}e{unit}").parse()?), digits)
        };
        let error = (margin + beyond) * if above { 1 } else { -1 };
        let output = (answer * 10_i128.pow(places) + error).to_string();
        let (whole, last) = output.split_at(output.len() - 1);
        let result = run(how, format!("{whole}.{last}e{}", unit + 1), format!("{answer}e{scale}"));
        prop_assert_eq!(result.is_none(), error.abs() <= margin);
    }
}
