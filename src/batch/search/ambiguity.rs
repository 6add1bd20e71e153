//! Where another output than the reference solver's may be right too, and no checker can tell.

use std::sync::LazyLock;

use regex::Regex;

use super::Example;
use crate::batch::documents::statement;
use crate::model::{Comparison, Problem};
use crate::units::MIB;

/// As close as statements mostly ask a decimal to be.
const USUAL_TOLERANCE: f64 = 1e-6;

static TAKES_ANY: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let offers = r"(may|can|,|;)\s+(print|output|return|report|give)\s+any\b";
    let accepts = r"\bany\s+(one\s+)?(of\s+them|such|valid|correct)\b[^.]{0,40}\b(accepted|correct|will\s+do)";
    Regex::new(&format!(r"(?i){offers}|{accepts}|\b(print|output)\s+any\s+(one\s+)?of\b")).ok()
});

pub fn statement_takes_any(problem: &Problem) -> bool {
    let text = problem.statement.as_deref().map(|it| statement(it).text).unwrap_or_default();
    TAKES_ANY.as_ref().is_some_and(|it| it.is_match(&text))
}

/// Whether the output and the answer differ only in the last of many decimals, where the problem
/// sets no tolerance.
pub fn differs_by_rounding(comparison: Comparison, example: &Example) -> bool {
    let texts =
        [&example.output, &example.answer].map(|it| it.as_ref().and_then(|it| it.text(MIB).ok()));
    let [Some(output), Some(answer)] = texts else { return false };
    let [output, answer] = [&output, &answer].map(|it| Vec::from_iter(it.split_whitespace()));
    let is_close = |(a, b): (&&str, &&str)| {
        let is_long = |it: &str| it.split_once('.').is_some_and(|it| it.1.len() >= 6);
        let numbers =
            a.parse::<f64>().ok().zip(b.parse::<f64>().ok()).filter(|_| is_long(a) || is_long(b));
        a == b
            || numbers
                .is_some_and(|(a, b)| (a - b).abs() <= 1.5 * USUAL_TOLERANCE * b.abs().max(1.0))
    };
    comparison.absolute_tolerance.or(comparison.relative_tolerance).is_none()
        && output != answer
        && output.len() == answer.len()
        && output.iter().zip(&answer).all(is_close)
}
