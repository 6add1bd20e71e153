//! The tests that Hydro finds by their names.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

pub struct Found {
    pub answer: String,
    /// Its subtask, if its name says so.
    pub subtask: Option<u64>,
    pub number: u64,
}

/// `stem` is what an answer's name keeps. `test` counts in `subtask`.
const PATTERNS: [&str; 4] = [
    r"^(?<stem>[0-9A-Za-z_./-]*?(?:(?<subtask>[0-9]*)[-_])?(?<test>[0-9]+))\.(?:in|IN|txt|TXT|in\.txt|IN\.TXT)$",
    r"^(?<stem>[^0-9]*)\.(?:in|IN)(?<after>[0-9]+)$",
    r"^(?<stem>[^0-9]*(?<subtask>[0-9]+)[-_](?<test>[0-9]+))\.(?:in|IN)$",
    r"^(?<stem>(?<test>[0-9]+)[-_].*)\.(?:in|IN)$",
];

/// `None` unless it is an input whose answer is among `files`.
pub fn test_of(name: &str, files: &BTreeSet<String>) -> Option<Found> {
    static COMPILED: LazyLock<Vec<Regex>> =
        LazyLock::new(|| PATTERNS.iter().flat_map(|it| Regex::new(it)).collect());
    COMPILED.iter().find_map(|pattern| {
        let parts = pattern.captures(name)?;
        let text = |group| parts.name(group).map_or("", |it| it.as_str());
        let (stem, after) = (text("stem"), text("after"));
        let endings = [
            "out", "OUT", "out.txt", "OUT.TXT", "ans", "ANS", "ans.txt", "ANS.TXT", "ou", "OU",
            "txt",
        ];
        let renamed = stem.replace("input", "output").replace("INPUT", "OUTPUT");
        let answers = endings
            .iter()
            .flat_map(|ending| [stem, &renamed].map(|stem| format!("{stem}.{ending}{after}")));
        let answer = answers
            .filter(|it| it != name && *it != format!("{stem}.txt"))
            .find(|it| files.contains(it))?;
        Some(Found {
            answer,
            subtask: text("subtask").parse().ok(),
            number: [text("test"), after].concat().parse().unwrap_or(0),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_the_answer_and_the_subtask() {
        for (input, answer, subtask) in [
            ("a7.in", "a7.ans", None),
            ("x2-7.in", "x2-7.out", Some(2)),
            ("input7.txt", "output7.txt", None),
            ("A.IN7", "A.OU7", None),
            ("7-big.in", "7-big.out", None),
        ] {
            let found = test_of(input, &[input, answer].map(String::from).into()).unwrap();
            assert_eq!((&*found.answer, found.subtask, found.number), (answer, subtask, 7));
        }
    }
}
