//! Library Checker's `@{lang.en}`, `@{keyword.input}` and `@{param.N}`.

use std::collections::BTreeMap;
use std::path::Path;

use super::Lines;
use crate::statement::faults::Faults;
use crate::statement::tree::Place;
use crate::statement::words::Words;

/// The lines in `language`, with keywords and parameters filled in.
pub fn lines(
    text: &str,
    language: &str,
    parameters: &BTreeMap<String, String>,
    file: &Path,
    faults: &mut Faults,
) -> Lines {
    let (mut kept, mut is_shown) = (Vec::new(), true);
    for (number, line) in Lines::of(text).0 {
        let (mut pieces, mut filled) = (line.split("@{"), String::new());
        filled.extend(pieces.next().filter(|_| is_shown));
        for piece in pieces {
            let (mark, after) = piece.split_once('}').unwrap_or((piece, ""));
            let value = match mark.split_once('.') {
                Some(("lang", code)) => {
                    is_shown = code == language || code == "end";
                    Some(String::new())
                }
                Some(("keyword", name)) => keyword(name, Words::of(language)).map(str::to_owned),
                Some(("param", name)) => parameters.get(name).map(|it| number_in_tex(it)),
                Some(("example", _)) => Some(format!("@{{{mark}}}")),
                _ => None,
            };
            if is_shown && value.is_none() {
                let message = format!("`@{{{mark}}}` stands for nothing; correct its name");
                faults.unprintable(&Place { file: file.into(), line: number }, message);
            }
            filled.extend(is_shown.then(|| value.unwrap_or_else(|| mark.to_owned()) + after));
        }
        if filled.trim_start().starts_with("@{example.") {
            // A paragraph of its own.
            kept.extend(
                [String::new(), filled.trim().into(), String::new()].map(|it| (number, it)),
            );
        } else if !filled.trim().is_empty() || (is_shown && !line.contains("@{lang.")) {
            kept.push((number, filled));
        }
    }
    Lines(kept)
}

/// A formula without the backslashes that only kept Markdown off it.
pub(super) fn unescaped(tex: &str) -> String {
    let (mut plain, mut rest) = (String::new(), tex);
    while let Some((before, after)) = rest.split_once('\\') {
        let is_escape = match after.strip_prefix('\\') {
            Some(next) => next.starts_with(['\\', '#', '{', '}', ',', ';', '%', '|']),
            None => after.starts_with(['_', '*', '[', ']']),
        };
        let kept = if after.starts_with("\\\\\\") {
            1..3
        } else {
            0..after.ceil_char_boundary(1.min(after.len()))
        };
        plain.extend([before, if is_escape { "" } else { "\\" }, &after[kept.clone()]]);
        rest = &after[kept.end..];
    }
    plain + rest
}

fn keyword<'a>(name: &str, words: &'a Words) -> Option<&'a str> {
    Some(match name {
        "statement" => &words.statement,
        "constraints" => &words.constraints,
        "input" => &words.input,
        "output" => &words.output,
        "sample" => &words.samples,
        "note" => &words.notes,
        _ => return None,
    })
}

/// Round numbers as powers, as the site shows them.
fn number_in_tex(value: &str) -> String {
    let Ok(number) = value.parse::<u64>() else { return value.to_owned() };
    let digits = value.trim_end_matches('0');
    match value.len() - digits.len() {
        zeros @ 5.. if digits == "1" => format!("10^{{{zeros}}}"),
        zeros @ 5.. => format!("{digits} \\times 10^{{{zeros}}}"),
        _ if number >= 1 << 10 && number.is_power_of_two() => format!("2^{{{}}}", number.ilog2()),
        _ => value.to_owned(),
    }
}
