//! Names that every target takes, and values as config files spell them.

use std::collections::BTreeSet;

use crate::model::Problem;
use crate::text::natural_order;
use crate::units::format_decimal;

const LONGEST_NAME: usize = 100;

/// Of ASCII letters, digits, `_`, `-` and `.`, and starting with neither of the last two.
pub fn plain(name: &str) -> String {
    let is_kept = |it: char| it.is_ascii_alphanumeric() || "_-.".contains(it);
    let name = String::from_iter(name.chars().map(|it| if is_kept(it) { it } else { '_' }));
    let name = name[name.len().saturating_sub(LONGEST_NAME)..].trim_start_matches(['.', '-']);
    if name.is_empty() { "_".to_owned() } else { name.to_owned() }
}

/// Names that were given out. Letter case does not tell two apart.
#[derive(Default)]
pub struct Taken(BTreeSet<String>);

impl Taken {
    pub fn claim(&mut self, stem: &str, separator: &str) -> String {
        let numbered = (2..).map(|number| format!("{stem}{separator}{number}"));
        let mut names = [stem.to_owned()].into_iter().chain(numbered);
        names.find(|it| self.0.insert(it.to_lowercase())).unwrap_or_default()
    }
}

/// One for each problem, of small letters and digits alone.
pub fn short_names(problems: &[Problem]) -> Vec<String> {
    let mut taken = Taken::default();
    let short = |problem: &Problem| {
        let kept = problem.name.chars().filter(char::is_ascii_alphanumeric).take(LONGEST_NAME);
        let name = String::from_iter(kept).to_lowercase();
        taken.claim(if name.is_empty() { "problem" } else { &name }, "")
    };
    problems.iter().map(short).collect()
}

/// The last parts of `paths`, numbered unless they already sort in their order, by any rule.
pub fn in_order<'a>(paths: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let last = |path: &str| plain(path.rsplit('/').next().unwrap_or(path)).replace('.', "_");
    let names = Vec::from_iter(paths.into_iter().map(last));
    let is_sorted = names.is_sorted_by(|left, right| {
        let with_ending = |name: &str| format!("{}.", name.to_lowercase());
        left < right && with_ending(left) < with_ending(right) && natural_order(left, right).is_lt()
    });
    if is_sorted {
        return names;
    }
    let width = names.len().to_string().len();
    names.iter().zip(1..).map(|(name, number)| format!("{number:0width$}-{name}")).collect()
}

/// A string in JSON, which is one in YAML and in TOML too.
pub fn quoted(text: &str) -> String {
    let is_plain = |it: char| {
        !it.is_control() && !matches!(it, '\u{2028}' | '\u{2029}' | '\u{fffe}'..='\u{ffff}')
    };
    let text = String::from_iter(text.chars().map(|it| if is_plain(it) { it } else { ' ' }));
    serde_json::Value::from(text).to_string()
}

pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    format!("[{}]", Vec::from_iter(items.into_iter().map(|it| quoted(it.as_ref()))).join(", "))
}

pub fn number(value: f64) -> String {
    format_decimal(value, 12)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn names_keep_their_order_under_every_sorting(
            paths in prop::collection::vec("([ab]/)?[aAb1902. é-]{0,4}", 0..14),
        ) {
            let names = in_order(paths.iter().map(String::as_str));
            prop_assert_eq!(names.len(), paths.len());
            for pair in names.windows(2) {
                let [left, right] = [0, 1].map(|it| format!("{}.in", pair[it]));
                prop_assert!(pair[0] < pair[1] && left < right);
                prop_assert!(natural_order(&pair[0], &pair[1]).is_lt());
            }
            prop_assert!(names.iter().all(|it| plain(it) == *it));
        }

        #[test]
        fn a_quoted_text_is_one_string_in_toml(text in "\\PC*|.*") {
            let table: toml::Table = format!("key = {}", quoted(&text)).parse().unwrap();
            prop_assert_eq!(table["key"].as_str().unwrap().chars().count(), text.chars().count());
        }
    }
}
