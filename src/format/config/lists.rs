//! `[[group]]` and `[[expect]]`, as written. The loader ties their names to the problem's files.

use std::ops::RangeInclusive;

use globset::{Glob, GlobMatcher};
use toml::de::DeValue;

use super::reader::{Item, Reader};
use super::settings::SCORINGS;
use super::source::Place;
use crate::model::{Scoring, Verdict};

const MOST_POINTS: f64 = 1e9;
const VERDICTS: [(&str, Verdict); 6] = [
    ("AC", Verdict::Ac),
    ("WA", Verdict::Wa),
    ("TLE", Verdict::Tle),
    ("MLE", Verdict::Mle),
    ("OLE", Verdict::Ole),
    ("RTE", Verdict::Rte),
];

/// A value, and where it stands.
pub type Placed<T> = (T, Place);

#[derive(Debug, Clone)]
pub struct GroupEntry {
    pub name: Placed<String>,
    pub points: Option<Placed<f64>>,
    pub scoring: Option<Placed<Scoring>>,
    pub requires: Vec<Placed<String>>,
    pub validator_args: Option<Placed<Vec<String>>>,
}

#[derive(Debug, Clone, Default)]
pub struct ExpectEntry {
    pub solutions: Vec<Placed<GlobMatcher>>,
    pub tests: Vec<Placed<GlobMatcher>>,
    pub group: Option<Placed<String>>,
    pub permitted: Vec<Verdict>,
    pub required: Vec<Verdict>,
    pub score: Option<RangeInclusive<f64>>,
    pub message: Option<String>,
}

fn has(items: &[Item], key: &str) -> bool {
    items.iter().any(|item| item.key == key)
}

/// The sound ones of a list's values, or of a lone value.
fn each<T>(
    reader: &mut Reader,
    item: &Item,
    read: impl Fn(&mut Reader, &Item) -> Option<T>,
) -> Vec<T> {
    item.elements().iter().filter_map(|element| read(reader, element)).collect()
}

/// The same, where an empty list would mean the opposite of what it says.
fn some<T>(
    reader: &mut Reader,
    item: &Item,
    read: impl Fn(&mut Reader, &Item) -> Option<T>,
) -> Vec<T> {
    if item.elements().is_empty() {
        reader.bad_value::<()>(item, "list at least one, or remove the key");
    }
    each(reader, item, read)
}

fn path(reader: &mut Reader, item: &Item) -> Option<Placed<String>> {
    let text = reader.text(item)?.trim().replace('\\', "/");
    Some(reader.placed(item, text.trim_matches('/').to_owned()))
}

/// A list of words, or one text that is split as a shell would.
fn arguments(reader: &mut Reader, item: &Item) -> Option<Placed<Vec<String>>> {
    let words = match item.value.get_ref() {
        DeValue::Array(_) => {
            Some(each(reader, item, |reader, it| reader.text(it).map(str::to_owned)))
        }
        _ => shlex::split(reader.text(item)?),
    };
    match words.filter(|words| !words.concat().contains('\0')) {
        Some(words) => Some(reader.placed(item, words)),
        None => reader.bad_value(item, "close every quote in the arguments, and use no NUL"),
    }
}

fn glob(reader: &mut Reader, item: &Item) -> Option<Placed<GlobMatcher>> {
    let (pattern, place) = path(reader, item)?;
    // Globs panic when their automaton grows too large.
    if pattern.len() > 1000 {
        return reader.bad_value(item, "a pattern has at most 1000 characters; write a list");
    }
    match Glob::new(&pattern) {
        Ok(glob) => Some((glob.compile_matcher(), place)),
        Err(error) => reader.bad_value(item, &error.kind().to_string()),
    }
}

fn points(reader: &mut Reader, item: &Item) -> Option<f64> {
    let points = Some(reader.number(item, "30")?).filter(|it| (0.0..=MOST_POINTS).contains(it));
    points.or_else(|| reader.bad_value(item, "write a number from 0 to 1000000000"))
}

fn score(reader: &mut Reader, item: &Item) -> Option<RangeInclusive<f64>> {
    let ends = some(reader, item, points);
    match ends[..] {
        _ if ends.is_empty() || ends.len() < item.elements().len() => None,
        [exact] => Some(exact..=exact),
        [low, high] if low <= high => Some(low..=high),
        _ => reader.bad_value(item, "write one score, or the lowest and the highest: [30, 60]"),
    }
}

/// Gives each table of a list to `read`, with the table as an item and then its own items.
pub fn entries<T>(
    reader: &mut Reader,
    list: &Item,
    read: fn(&mut Reader, &Item, &[Item]) -> Option<T>,
) -> Vec<T> {
    let help = format!("start each one with [[{}]], in double brackets", list.dotted_name());
    if !matches!(list.value.get_ref(), DeValue::Array(_)) {
        return reader.wrong_type(list, "a list of tables", &help).unwrap_or_default();
    }
    each(reader, list, |reader, table| {
        if !table.value.get_ref().is_table() {
            return reader.wrong_type(table, "a list of tables", &help);
        }
        let items = reader.table(table, "");
        read(reader, table, &items)
    })
}

pub fn group(reader: &mut Reader, table: &Item, items: &[Item]) -> Option<GroupEntry> {
    let (mut name, mut worth, mut scoring, mut requires, mut validator_args) = Default::default();
    for item in items {
        match item.key {
            "name" => name = path(reader, item),
            "points" => worth = points(reader, item).map(|it| reader.placed(item, it)),
            "scoring" => scoring = reader.choice(item, &SCORINGS).map(|it| reader.placed(item, it)),
            "requires" => requires = each(reader, item, path),
            "validator_args" => validator_args = arguments(reader, item),
            _ => reader.unknown(item),
        }
    }
    if !has(items, "name") {
        let help = "name its folder under tests/, as in name = \"large\"";
        reader.fault(table.value.span(), "this group has no `name`", help);
    }
    Some(GroupEntry { name: name?, points: worth, scoring, requires, validator_args })
}

pub fn expect(reader: &mut Reader, table: &Item, items: &[Item]) -> Option<ExpectEntry> {
    let verdict = |reader: &mut Reader, item: &Item| reader.choice(item, &VERDICTS);
    let mut entry = ExpectEntry::default();
    for item in items {
        match item.key {
            "solutions" => entry.solutions = some(reader, item, glob),
            "tests" => entry.tests = some(reader, item, glob),
            "group" => entry.group = path(reader, item),
            "permitted" => entry.permitted = some(reader, item, verdict),
            "required" => entry.required = some(reader, item, verdict),
            "score" => entry.score = score(reader, item),
            "message" => entry.message = reader.text(item).map(str::to_owned),
            _ => reader.unknown(item),
        }
    }
    let forbidden = |verdict| !entry.permitted.is_empty() && !entry.permitted.contains(verdict);
    let (message, help) = if !has(items, "solutions") {
        ("this names no `solutions`", "add solutions = \"rejected/slow.*\" or the like")
    } else if !["permitted", "required", "score", "message"].iter().any(|key| has(items, key)) {
        ("this expects nothing", "add `permitted`, `required`, `score` or `message`")
    } else if has(items, "tests") && has(items, "group") {
        ("this has both `tests` and `group`", "keep one")
    } else if has(items, "tests") && has(items, "score") {
        ("`score` doesn't go with `tests`", "name a `group`, or neither for the whole score")
    } else if entry.required.iter().any(forbidden) {
        ("a `required` verdict is not `permitted`", "add it to `permitted`")
    } else {
        return Some(entry);
    };
    reader.fault(table.value.span(), message, help);
    None
}
