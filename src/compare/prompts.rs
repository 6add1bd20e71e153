//! The modes that find an answer among prompts and other words.

use regex::bytes::RegexBuilder;

use super::Mismatch;
use super::tolerance::{Tolerance, same_number};
use crate::model::{CompareMode, Comparison, DiffLine, DiffSide};
use crate::text::excerpt;

const SHOWN_LINES: usize = 4;
const WIDTH: usize = 98;

/// The error says why the answer is unfit for its mode.
type Verdict = Result<Option<String>, String>;

pub fn compare(
    comparison: &Comparison,
    output: &[u8],
    answer: &[u8],
) -> Result<Option<Mismatch>, String> {
    let message = match comparison.mode {
        CompareMode::Numbers => last_numbers(comparison, output, answer),
        CompareMode::Regex => pattern(comparison, output, answer),
        _ => Ok(missing_line(comparison, output, answer)),
    }?;
    Ok(message.map(|message| Mismatch { message, diff: both_ends(output, answer) }))
}

/// The start of the answer, and the end of the output, where a program prints its result.
pub fn both_ends(output: &[u8], answer: &[u8]) -> Vec<DiffLine> {
    let rows = |side, text: &[u8], skipped| {
        let lines = text.trim_ascii_end().split(|&it| it == b'\n').zip(1..).skip(skipped);
        let row = |(text, line)| DiffLine { side, line, text: excerpt(text, WIDTH) };
        Vec::from_iter(lines.take(SHOWN_LINES).map(row))
    };
    let breaks = memchr::memchr_iter(b'\n', output.trim_ascii_end()).count();
    let skipped = (breaks + 1).saturating_sub(SHOWN_LINES);
    [rows(DiffSide::Expected, answer, 0), rows(DiffSide::Output, output, skipped)].concat()
}

fn is_number(token: &[u8]) -> bool {
    !token[0].is_ascii_alphabetic()
        && token[0].is_ascii()
        && token[0] != b'_'
        && token.iter().any(u8::is_ascii_digit)
}

/// Numbers, words and single signs, so that `Sum:3` holds `3` and `13`, `-3` and `3.5` do not.
fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].iter().position(|&it| !super::is_space(it))?;
        let follows_digit = start > 0 && text[start - 1].is_ascii_digit();
        let follows_word = start > 0 && text[start - 1].is_ascii_alphanumeric();
        let rest = &text[start..];
        let length = match rest[0] {
            b'-' if follows_digit => 1,
            b'.' if follows_word || (start > 0 && text[start - 1] == b'.') => 1,
            _ => number_length(rest).unwrap_or_else(|| word_length(rest)),
        };
        end = start + length;
        Some(&text[start..end])
    })
}

fn number_length(text: &[u8]) -> Option<usize> {
    let digits = |from: usize| text[from..].iter().take_while(|it| it.is_ascii_digit()).count();
    let after = |at: usize, mark: &[u8]| {
        let from = at + mark.len();
        let fits = text.get(at..from).is_some_and(|it| it.eq_ignore_ascii_case(mark));
        (fits && digits(from) > 0).then(|| from + digits(from))
    };
    let sign = usize::from(text[0] == b'-');
    let whole = sign + digits(sign);
    let end = Some(after(whole, b".").unwrap_or(whole)).filter(|&end| end > sign)?;
    Some([&b"e"[..], b"e-", b"e+"].iter().find_map(|mark| after(end, mark)).unwrap_or(end))
}

fn word_length(text: &[u8]) -> usize {
    let first = |at: usize| {
        let chunk = text[at..text.len().min(at + 4)].utf8_chunks().next()?;
        chunk.valid().chars().next()
    };
    // Chinese and Japanese put no space between a prompt and what follows it.
    let in_word = |it: &char| *it == '_' || (it.is_alphanumeric() && *it < '\u{2e80}');
    let mut length = 0;
    while let Some(letter) = first(length).filter(in_word) {
        length += letter.len_utf8();
    }
    if length > 0 { length } else { first(0).map_or(1, char::len_utf8) }
}

fn missing_line(comparison: &Comparison, output: &[u8], answer: &[u8]) -> Option<String> {
    let spaced = |text| {
        let mut spaced = vec![b' '];
        tokens(text).for_each(|token| spaced.extend(token.iter().chain(b" ")));
        if comparison.ignore_case {
            spaced.make_ascii_lowercase();
        }
        spaced
    };
    let (output, mut from) = (spaced(output), 0);
    for (line, number) in answer.split(|&it| it == b'\n').zip(1..) {
        let wanted = spaced(line);
        let Some(at) = memchr::memmem::find(&output[from..], &wanted) else {
            let is_earlier = memchr::memmem::find(&output, &wanted).is_some();
            let how = if is_earlier { "after the lines before it" } else { "anywhere" };
            let line = excerpt(line.trim_ascii(), 60);
            return Some(format!(
                "the output does not hold `{line}`, line {number} of the answer, {how}"
            ));
        };
        from += at + wanted.len() - 1;
    }
    None
}

fn last_numbers(comparison: &Comparison, output: &[u8], answer: &[u8]) -> Verdict {
    let numbers = |text| tokens(text).filter(|it| is_number(it));
    let (wanted, printed) = (numbers(answer).count(), numbers(output).count());
    if wanted == 0 {
        return Err("it holds no number; add one, or compare in another mode".to_owned());
    }
    let Some(skipped) = printed.checked_sub(wanted) else {
        return Ok(Some(format!(
            "the answer's numbers are {wanted}, and the output's only {printed}"
        )));
    };
    let tolerance = Tolerance::of(comparison);
    let pairs = numbers(output).skip(skipped).zip(numbers(answer)).zip(1..);
    for ((found, expected), place) in pairs {
        if !same_number(found, expected)
            && !tolerance.as_ref().is_some_and(|it| it.accepts(found, expected))
        {
            let place = if wanted == 1 {
                "the last number".to_owned()
            } else {
                format!("number {place} of the last {wanted}")
            };
            let [expected, found] = [expected, found].map(|it| excerpt(it, 40));
            return Ok(Some(format!("{place}: expected `{expected}`, found `{found}`")));
        }
    }
    Ok(None)
}

fn pattern(comparison: &Comparison, output: &[u8], answer: &[u8]) -> Verdict {
    let text = str::from_utf8(answer).map_err(|_| "it is no pattern in UTF-8; save it that way")?;
    let text = text.trim_end_matches('\n');
    let pattern =
        RegexBuilder::new(text).case_insensitive(comparison.ignore_case).multi_line(true).build();
    let is_found = pattern.map_err(|error| pattern_fault(&error))?.is_match(output);
    Ok((!is_found).then(|| {
        format!("the pattern `{}` is not found in the output", excerpt(text.as_bytes(), 60))
    }))
}

pub fn pattern_fault(error: &regex::Error) -> String {
    let said = error.to_string();
    let why = said.lines().next_back().unwrap_or_default().trim_start_matches("error: ");
    format!("it is no valid pattern: {why}; put a \\ before each sign that is meant as it stands")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn accepts(mode: CompareMode, output: &str, answer: &str) -> bool {
        let comparison = Comparison { mode, ..Comparison::default() };
        compare(&comparison, output.as_bytes(), answer.as_bytes()).unwrap().is_none()
    }

    #[test]
    fn a_number_is_found_only_whole() {
        for mode in [CompareMode::Contains, CompareMode::Numbers] {
            for output in
                ["Enter a number:3", "The sum is 3.", "x=3cm", "5-3", "Wait...3", "结果是3", "«3»"]
            {
                assert!(accepts(mode, output, "3\n"), "{output}");
            }
            for output in ["13", "31", "-3", "3.5", "0.3", " .3", "3e2", "x3", "é3", ""] {
                assert!(!accepts(mode, output, "3\n"), "{output}");
            }
        }
    }

    #[test]
    fn lines_are_found_in_their_order_and_once_each() {
        assert!(accepts(CompareMode::Contains, "? a  b ? c", "a b\n\nc\n"));
        for answer in ["c\na\n", "a c\n", "c\nc\n"] {
            assert!(!accepts(CompareMode::Contains, "? a  b ? c", answer), "{answer}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn tokens_lose_nothing_but_space(text in prop::collection::vec(prop::sample::select(&b"-+.eE1 a\n\xc3\xa9\xff"[..]), 0..24)) {
            let kept = Vec::from_iter(text.iter().copied().filter(|it| !it.is_ascii_whitespace()));
            prop_assert_eq!(Vec::from_iter(tokens(&text)).concat(), kept);
        }

        #[test]
        fn a_prompt_changes_no_verdict(prompt in "[a-z ]{0,9}[0-9]?[:>?] ?", numbers in prop::collection::vec(-99..99, 1..5)) {
            let text = |numbers: &[i32]| String::from_iter(numbers.iter().map(|it| format!("{it}\n")));
            let output = prompt + &text(&numbers);
            let wrong = [&numbers[1..], &[100]].concat();
            for mode in [CompareMode::Contains, CompareMode::Numbers] {
                prop_assert!(accepts(mode, &output, &text(&numbers)));
                prop_assert!(!accepts(mode, &output, &text(&wrong)));
            }
        }
    }
}
