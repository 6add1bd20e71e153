//! Which key belongs in which table, to suggest the one that was meant.

use crate::format::error::listing;
use crate::text::nearest;

const PROBLEM: [(&str, &[&str]); 9] = [
    (
        "",
        &[
            "title",
            "time_limit",
            "memory_limit",
            "output_limit",
            "jury_time_limit",
            "scoring",
            "raw",
            "compare",
            "checker",
            "validator",
            "io",
            "generate",
            "interactor",
            "passes",
            "output_only",
            "group",
            "expect",
            "exit_status",
            "memcheck",
            "forbid",
            "call",
            "build",
            "run",
            "flags",
            "unit",
        ],
    ),
    ("unit", &["command", "report", "tests"]),
    (
        "compare",
        &["mode", "ignore_case", "float_tolerance", "absolute_tolerance", "relative_tolerance"],
    ),
    ("checker", &["protocol"]),
    ("validator", &["protocol"]),
    ("interactor", &["protocol"]),
    ("io", &["input", "output"]),
    ("group", &["name", "points", "scoring", "requires", "validator_args"]),
    ("expect", &["solutions", "tests", "group", "permitted", "required", "score", "message"]),
];
const SET: [&str; 4] = ["problems", "defaults", "languages", "grade"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Problem,
    Set,
}

/// Each key of the file, with the dotted name of its table.
fn known_keys(file: FileKind) -> Vec<(String, &'static str)> {
    let mut known = Vec::new();
    if file == FileKind::Set {
        known.extend(SET.map(|key| (String::new(), key)));
    }
    for (table, keys) in PROBLEM {
        let table = match (file, table) {
            (FileKind::Problem, _) => table.to_owned(),
            (FileKind::Set, "") => "defaults".to_owned(),
            (FileKind::Set, _) => format!("defaults.{table}"),
        };
        known.extend(keys.iter().map(|&key| (table.clone(), key)));
    }
    known
}

/// A table's first line.
pub fn header(table: &str) -> String {
    match table.rsplit('.').next() {
        Some("group" | "expect") => format!("[[{table}]]"),
        _ => format!("[{table}]"),
    }
}

/// Where `key` belongs, if it is a key of this file.
pub fn home_of(file: FileKind, key: &str) -> Option<String> {
    let homes = known_keys(file).into_iter().filter(|(_, known)| *known == key);
    let describe = |(table, _): (String, _)| match table.as_str() {
        "" => "at the top of the file, above the first table".to_owned(),
        _ => format!("under {}", header(&table)),
    };
    Some(listing(homes.map(describe), "or")).filter(|homes| !homes.is_empty())
}

/// The remedy for a key that `table` doesn't have.
pub fn advice(file: FileKind, table: &str, key: &str) -> String {
    let in_group = table.ends_with("group");
    match key {
        "due" | "late" | "grace" | "roster" | "attempts" => {
            return "it belongs under [grade] in judge.toml".to_owned();
        }
        "name" if table.is_empty() => return "did you mean `title`?".to_owned(),
        "score" | "max_score" | "weight" if in_group => return "did you mean `points`?".to_owned(),
        "required" | "depends" if in_group => return "did you mean `requires`?".to_owned(),
        _ => {}
    }
    if let Some(home) = home_of(file, key) {
        return format!("it belongs {home}");
    }
    if file == FileKind::Problem && SET.contains(&key) {
        return "it belongs in judge.toml".to_owned();
    }
    let known = known_keys(file);
    let here = || known.iter().filter(|(home, _)| home == table).map(|(_, key)| *key);
    let all = || known.iter().map(|(_, key)| *key);
    let meant = match key {
        "tolerance" | "epsilon" | "eps" | "precision" => Some("float_tolerance"),
        _ if header(table).starts_with("[[") => nearest(key, here()),
        _ => nearest(key, all()),
    };
    match meant.and_then(|meant| Some((meant, home_of(file, meant)?))) {
        Some((meant, _)) if here().any(|key| key == meant) => format!("did you mean `{meant}`?"),
        Some((meant, home)) => format!("did you mean `{meant}`, {home}?"),
        None => format!("the keys here are {}", here().collect::<Vec<_>>().join(", ")),
    }
}
