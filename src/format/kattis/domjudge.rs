//! What DOMjudge adds to a package.

use std::fs;
use std::ops::Range;

use crate::format::package::{Entry, Kind, Package};
use crate::format::values::{quoted, text_of};
use crate::format::yaml::Node;
use crate::model::{Code, Level};

pub const INI: &str = "domjudge-problem.ini";

#[derive(Default)]
pub struct Extras {
    /// That of `.timelimit`.
    pub time_limit: Option<Node>,
    ini: Vec<(String, Node)>,
}

impl Extras {
    pub fn read(package: &mut Package, entries: &[Entry]) -> Self {
        let mut extras = Self::default();
        // A listing passes over names that start with a dot.
        let path = package.root.join(".timelimit");
        if let Ok(file) = fs::symlink_metadata(&path) {
            let entry = Entry { name: ".timelimit".into(), path, file_type: file.file_type() };
            extras.time_limit = package
                .named(&[entry], ".timelimit", Kind::File)
                .and_then(|path| Some((text_of(package, &path)?, path)))
                .map(|(text, path)| Node::scalar(&path, &text, 0..text.len()));
        }
        let path = package.named(entries, INI, Kind::File);
        if let Some((text, path)) = path.and_then(|it| Some((text_of(package, &it)?, it))) {
            let pairs = ini_pairs(&text);
            for key in USED {
                let span = pairs.iter().rfind(|it| it.0.eq_ignore_ascii_case(key)).map(|it| &it.1);
                if let Some(span) = span.filter(|span| !span.is_empty()) {
                    extras.ini.push((key.to_owned(), Node::scalar(&path, &text, span.clone())));
                }
            }
        }
        extras
    }

    /// A value of the ini file.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.ini.iter().find(|pair| pair.0 == key).map(|pair| &pair.1)
    }

    /// The ini file may name programs that only the server has.
    pub fn refuse_server_programs(&self, package: &mut Package) {
        for node in ["special_run", "special_compare"].iter().filter_map(|key| self.get(key)) {
            let message = format!(
                "{} is a program on the DOMjudge server; put it in output_validators/ and set \
                 `validation: custom` in problem.yaml",
                quoted(node.as_str())
            );
            node.report(package, Level::Error, Code::Unsupported, &message);
        }
    }
}

/// The other keys place the problem in a contest.
const USED: [&str; 7] = [
    "name",
    "timelimit",
    "memlimit",
    "outputlimit",
    "special_run",
    "special_compare",
    "special_compare_args",
];

/// Each key, and where its value lies without quotes and comment.
fn ini_pairs(text: &str) -> Vec<(&str, Range<usize>)> {
    let mut pairs = Vec::new();
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        end += line.len();
        let Some((key, rest)) = line.split_once(['=', ':']) else { continue };
        let rest = rest.trim_start();
        let (rest, stop) = match rest.chars().next() {
            Some(quote @ ('"' | '\'')) => (&rest[1..], quote),
            _ => (rest, ';'),
        };
        let (start, value) = (end - rest.len(), rest.split(stop).next().unwrap_or_default());
        pairs.push((key.trim(), start..start + value.trim_end().len()));
    }
    pairs
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_ini_value_is_found_after_any_lines(
            before in "(?s)[é=:;'\" \n\ta]{0,30}",
            value in "[0-9é][0-9é.= ]{0,5}[0-9]",
            quote in "['\"]?",
            gap in "[ \t]{0,2}",
            comment in "( ; é)?\n?",
        ) {
            let text = format!("{before}\n{gap}name{gap}={gap}{quote}{value}{quote}{gap}{comment}");
            let mut found: Vec<_> =
                ini_pairs(&text).into_iter().map(|(key, span)| (key, &text[span])).collect();
            prop_assert_eq!(found.pop(), Some(("name", value.as_str())));
        }
    }
}
