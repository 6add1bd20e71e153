//! What a submission must earn by DOMjudge's folders, and by the tags in its source.

use std::fs::File;
use std::io::Read;
use std::ops::{Bound, Range};
use std::path::Path;

use crate::format::languages::files_of;
use crate::format::package::Package;
use crate::format::values::quoted;
use crate::format::yaml::Node;
use crate::model::{Code, Expectation, ExpectedScore, Level, TimeBound, Verdict};
use crate::text::normalize;
use crate::units::MIB;

const RESULTS: &str = "@EXPECTED_RESULTS@";
const SCORE: &str = "@EXPECTED_SCORE@";

/// The verdicts that one of DOMjudge's names stands for, in a tag or as a folder.
pub fn verdicts_named(name: &str) -> Option<&'static [Verdict]> {
    Some(match name.to_lowercase().replace('_', "-").as_str() {
        "correct" | "accepted" => &[Verdict::Ac],
        "wrong-answer" | "no-output" | "presentation-error" => &[Verdict::Wa],
        "timelimit" | "time-limit-exceeded" => &[Verdict::Tle],
        "run-error" | "run-time-error" => &[Verdict::Rte, Verdict::Mle, Verdict::Ole],
        "memory-limit" | "memory-limit-exceeded" => &[Verdict::Mle],
        "output-limit" | "output-limit-exceeded" => &[Verdict::Ole],
        "compiler-error" | "compile-error" => &[Verdict::Ce],
        _ => return None,
    })
}

/// The submission as a whole must get one of these.
pub fn expecting(source: &str, verdicts: &[Verdict]) -> Expectation {
    let must_pass = verdicts == [Verdict::Ac];
    Expectation {
        source: source.to_owned(),
        permitted: if must_pass { verdicts.to_vec() } else { Vec::new() },
        overall: verdicts.to_vec(),
        first_failure_decides: true,
        bounds_time: if must_pass { TimeBound::Lower } else { TimeBound::None },
        ..Expectation::default()
    }
}

/// The first value of each tag among a program's files.
#[derive(Default)]
pub struct Tags {
    results: Option<Node>,
    score: Option<Node>,
}

impl Tags {
    pub fn read(package: &mut Package, program: &Path) -> Self {
        let mut tags = Self::default();
        for (_, path) in files_of(package, program) {
            let mut bytes = Vec::new();
            if File::open(&path).and_then(|it| normalize(it.take(MIB), &mut bytes)).is_err() {
                continue;
            }
            let text = String::from_utf8_lossy(&bytes);
            let value = |tag| Some(Node::scalar(&path, &text, value_of(tag, &text)?));
            tags.results = tags.results.or_else(|| value(RESULTS));
            tags.score = tags.score.or_else(|| value(SCORE));
        }
        tags
    }

    /// Older DOMjudges take either tag for a list of verdicts.
    pub fn verdicts(&self, package: &mut Package) -> Option<Expectation> {
        let as_list = self.score.as_ref().filter(|it| is_list(it)).map(|it| (SCORE, it));
        let (tag, node) = self.results.as_ref().map(|it| (RESULTS, it)).or(as_list)?;
        let mut verdicts = Vec::new();
        for name in node.as_str().split(',').map(|it| it.trim_matches([' ', '\t', '.'])) {
            let Some(named) = verdicts_named(name) else {
                let message = format!(
                    "{} is no verdict, so the tag is not used; write CORRECT, WRONG-ANSWER, \
                     TIMELIMIT, RUN-ERROR, NO-OUTPUT, OUTPUT-LIMIT or COMPILER-ERROR",
                    quoted(name)
                );
                node.report(package, Level::Warning, Code::UnsortedSolution, &message);
                return None;
            };
            verdicts.extend(named);
        }
        verdicts.dedup();
        Some(expecting(tag, &verdicts))
    }

    pub fn score(&self, package: &mut Package, is_scoring: bool) -> Option<Expectation> {
        let node = self.score.as_ref().filter(|it| !is_list(it))?;
        let (code, message) = match rounding_to(node.as_str()) {
            Some(range) if is_scoring => {
                return Some(Expectation {
                    source: SCORE.to_owned(),
                    score: Some(ExpectedScore { group: String::new(), range }),
                    first_failure_decides: true,
                    ..Expectation::default()
                });
            }
            Some(_) => (Code::UnusedKey, "a pass-fail problem has no score; remove this tag"),
            None => (Code::UnsortedSolution, "this is no score; write a number such as 72.5"),
        };
        node.report(package, Level::Warning, code, message);
        None
    }
}

fn is_list(value: &Node) -> bool {
    value.as_str().starts_with(char::is_alphabetic)
}

/// The end of a comment may follow the value.
fn value_of(tag: &str, text: &str) -> Option<Range<usize>> {
    let after = text.to_ascii_uppercase().find(&format!("{tag}:"))? + tag.len() + 1;
    let rest = text[after..].trim_start_matches([' ', '\t']);
    let value = rest.split(|it: char| !it.is_alphanumeric() && !"-_,. \t".contains(it)).next()?;
    let start = text.len() - rest.len();
    Some(start..start + value.trim_end_matches([' ', '\t', '-', '.']).len())
}

/// The scores that a written one stands for: `74.42` is rounded, and `74` is not.
fn rounding_to(written: &str) -> Option<(Bound<f64>, Bound<f64>)> {
    let score = written.parse::<f64>().ok().filter(|it| it.is_finite())?;
    let Some((_, decimals)) = written.split_once('.') else {
        return Some((Bound::Included(score), Bound::Included(score)));
    };
    let scale = 10_f64.powi(decimals.len().min(9) as i32 + 1);
    let end = |half: f64| Bound::Included(((score * scale).round() + half) / scale);
    Some((end(-5.0), end(5.0)))
}

#[cfg(test)]
mod tests {
    use std::ops::RangeBounds;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_rounded_score_is_found_in_any_comment(
            before in "(?s)[éß@:/* \n]{0,20}",
            score in 0.0..1000.0_f64,
            decimals in 1..5_usize,
            after in r"( \*/| -\}| -->)?\n?",
        ) {
            let text = format!("{before}@Expected_Score@: {score:.decimals$}{after}");
            let range = rounding_to(&text[value_of(SCORE, &text).unwrap()]).unwrap();
            prop_assert!(range.contains(&score) && !range.contains(&(score + 0.11)));
        }
    }
}
