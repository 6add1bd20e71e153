//! Properties of the config parser.

use std::sync::Arc;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::settings::Settings;
use super::source::Source;
use crate::diagnostic::Diagnostic;
use crate::model::TimeLimit;

const EVERY_KEY: &str = r#"title = "Sum"
time_limit = "2s"
memory_limit = 256
output_limit = "1MiB"
scoring = "sum"
raw = true
passes = 2
output_only = false
[compare]
mode = "tokens"
ignore_case = true
float_tolerance = 1e-6
absolute_tolerance = 0
relative_tolerance = 0.5
[checker]
protocol = "cms"
[validator]
protocol = "kattis"
[interactor]
protocol = "kattis"
[io]
input = "in.txt"
output = "out.txt"
[generate]
"secret/big" = "random 1 'a b'"
"#;

fn parse(text: &str) -> (Settings, Vec<Diagnostic>) {
    Settings::parse(&Arc::new(Source { path: "problem.toml".into(), text: text.to_owned() }))
}

/// The index and the key of each line that sets a known key.
fn key_lines() -> Vec<(usize, &'static str)> {
    let keys = EVERY_KEY.lines().map(|line| line.split_once(" = ").unwrap_or_default().0);
    keys.enumerate().filter(|(_, key)| key.starts_with(char::is_alphabetic)).collect()
}

fn with_line(index: usize, line: &str) -> String {
    let mut lines: Vec<_> = EVERY_KEY.lines().collect();
    lines[index] = line;
    lines.join("\n")
}

#[test]
fn every_key_is_read() {
    let (settings, faults) = parse(EVERY_KEY);
    assert_eq!(faults, []);
    assert_eq!(settings.compare.absolute.unwrap().0, 0.0);
    assert_eq!(settings.compare.relative.unwrap().0, 0.5);
    assert_eq!(settings.generate["secret/big"].args, ["1", "a b"]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_time_reads_the_same_in_every_spelling(millis in 1..1_000_000_u64) {
        let seconds = format!("{}.{:03}", millis / 1000, millis % 1000);
        for value in [format!("'{millis}ms'"), format!("'{seconds} s'"), format!("{millis}e-3"), seconds] {
            let (settings, _) = parse(&format!("time_limit = {value}"));
            prop_assert_eq!(settings.time_limit, Some(TimeLimit::Stated(Duration::from_millis(millis))));
        }
    }

    #[test]
    fn a_doubled_letter_in_a_key_gets_its_line_and_the_fix(
        (index, key) in select(key_lines()), at: Index,
    ) {
        let at = at.index(key.len());
        let line = format!("{}{} = 1", &key[..=at], &key[at..]);
        let (_, faults) = parse(&with_line(index, &line));
        prop_assert_eq!(faults.len(), 1);
        prop_assert_eq!(faults[0].line, Some(index + 1));
        prop_assert_eq!(&faults[0].help, &Some(format!("did you mean `{key}`?")));
    }

    #[test]
    fn no_key_takes_a_value_of_a_foreign_type(
        (index, key) in select(key_lines()),
        value in select(&["[]", "[1]", "{}", "{ a = 1 }", "2020-01-01", "nan", "-1", "-inf"][..]),
    ) {
        let (_, faults) = parse(&with_line(index, &format!("{key} = {value}")));
        prop_assert_eq!(faults.iter().map(|it| it.line).collect::<Vec<_>>(), [Some(index + 1)]);
    }

    #[test]
    fn a_damaged_file_gives_printable_faults_on_lines_that_exist(
        edits in prop::collection::vec((any::<Index>(), "(?s)[\\[\\]{}\"'=.,#\n\x1b\\\\]|."), 1..6),
    ) {
        let mut text = EVERY_KEY.to_owned();
        for (at, insert) in edits {
            text.insert_str(text.floor_char_boundary(at.index(text.len())), &insert);
        }
        let (_, faults) = parse(&text);
        prop_assert!(text.parse::<toml::Table>().is_ok() || !faults.is_empty());
        for fault in faults {
            prop_assert!(fault.line.is_some_and(|line| line <= text.lines().count()), "{fault:?}");
            let shown = fault.summary() + &fault.snippet.unwrap_or_default();
            prop_assert!(!shown.contains(|it: char| it.is_control() && it != '\n'));
        }
    }

    #[test]
    fn a_generated_test_stays_in_the_tests_folder(name in "(\\.|\\.\\.|/|a|b){0,6}") {
        let (settings, faults) = parse(&format!("[generate]\n'{name}' = 'random'"));
        let inside = name.split('/').all(|part| part.starts_with(['a', 'b']));
        prop_assert_eq!(settings.generate.contains_key(&name), inside);
        prop_assert_eq!(faults.is_empty(), inside);
    }
}
