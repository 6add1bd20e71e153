//! The keys of problem.toml, which `[defaults]` in judge.toml takes too.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::assignment::AssignmentKeys;
use super::generate;
use super::keys::FileKind;
use super::lists::{self, ExpectEntry, GroupEntry, Placed};
use super::reader::{Item, Reader};
use super::source::{Place, Source};
use crate::diagnostic::Diagnostic;

use crate::model::{CompareMode, Protocol, Scoring, TimeLimit};

use crate::units::{parse_duration, parse_size};

/// Leaves room for an extension within what file systems allow.
const LONGEST_NAME: usize = 240;
const MOST_PASSES: usize = 1000;

const MODES: [(&str, CompareMode); 6] = [
    ("exact", CompareMode::Exact),
    ("lines", CompareMode::Lines),
    ("tokens", CompareMode::Tokens),
    ("contains", CompareMode::Contains),
    ("numbers", CompareMode::Numbers),
    ("regex", CompareMode::Regex),
];
const PROTOCOLS: [(&str, Protocol); 3] =
    [("testlib", Protocol::Testlib), ("kattis", Protocol::Kattis), ("cms", Protocol::Cms)];
pub(super) const SCORINGS: [(&str, Scoring); 3] =
    [("all", Scoring::All), ("sum", Scoring::Sum), ("min", Scoring::Min)];

/// What one file says. `None` is a key that it leaves out.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub title: Option<String>,
    pub time_limit: Option<TimeLimit>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub jury_time_limit: Option<Duration>,
    pub scoring: Option<Placed<Scoring>>,
    pub raw: Option<bool>,
    pub compare: Compare,
    pub assignment: AssignmentKeys,
    pub checker: Role,
    pub validator: Role,
    pub interactor: Role,
    pub passes: Option<Placed<usize>>,
    pub output_only: Option<Placed<bool>>,
    pub groups: Option<Vec<GroupEntry>>,
    pub expect: Option<Vec<ExpectEntry>>,
    /// The names under `[languages]`, which only judge.toml has.
    pub languages: Vec<String>,
    pub input: Option<Stream>,
    pub output: Option<Stream>,
    /// By test name.
    pub generate: BTreeMap<String, Generated>,
}

#[derive(Debug, Clone, Default)]
pub struct Compare {
    pub declared: Option<Place>,
    pub mode: Option<CompareMode>,
    pub ignore_case: Option<bool>,
    pub absolute: Option<(f64, Place)>,
    pub relative: Option<(f64, Place)>,
}

#[derive(Debug, Clone, Default)]
pub struct Role {
    pub declared: Option<Place>,
    pub protocol: Option<Protocol>,
}

#[derive(Debug, Clone)]
pub struct Stream {
    /// `None` is the standard stream.
    pub file: Option<String>,
    pub place: Place,
}

#[derive(Debug, Clone)]
pub struct Generated {
    pub generator: String,
    pub args: Vec<String>,
    pub place: Place,
}

impl Settings {
    /// Reads a problem.toml: what is sound in it, and what is not.
    pub fn read(path: &Path) -> (Self, Vec<Diagnostic>) {
        Source::read(path).map_or_else(|faults| (Self::default(), faults), |it| Self::parse(&it))
    }

    pub(super) fn parse(source: &Arc<Source>) -> (Self, Vec<Diagnostic>) {
        let mut settings = Self::default();
        let faults =
            Reader::run(FileKind::Problem, source, |reader, items| settings.fill(reader, items));
        (settings, faults)
    }

    pub(super) fn fill(&mut self, reader: &mut Reader, items: &[Item]) {
        for item in items {
            let text = item.value.get_ref().as_str().unwrap_or_default().trim();
            match item.key {
                "title" => self.title = reader.text(item).map(|title| title.trim().to_owned()),
                "time_limit" if text.eq_ignore_ascii_case("auto") => {
                    self.time_limit = Some(TimeLimit::ToDerive);
                }
                "time_limit" => {
                    self.time_limit =
                        reader.quantity(item, "2s", parse_duration).map(TimeLimit::Stated)
                }
                "memory_limit" => self.memory_limit = reader.quantity(item, "512MiB", parse_size),
                "output_limit" => self.output_limit = reader.quantity(item, "64MiB", parse_size),
                "jury_time_limit" => {
                    self.jury_time_limit = reader.quantity(item, "30s", parse_duration)
                }
                "scoring" => {
                    self.scoring = reader.choice(item, &SCORINGS).map(|it| reader.placed(item, it))
                }
                "raw" => self.raw = reader.boolean(item),
                "compare" => self.compare = compare(reader, item),
                "checker" => self.checker = role(reader, item, &PROTOCOLS),
                "validator" => self.validator = role(reader, item, &PROTOCOLS),
                "io" => self.fill_io(reader, item),
                "generate" => {
                    let tests = reader.table(item, "\"secret/big\" = \"random 100\"");
                    self.generate = generate::tests(reader, &tests);
                }
                "interactor" => self.interactor = role(reader, item, &PROTOCOLS[..2]),
                "passes" => self.passes = passes(reader, item),
                "output_only" => {
                    self.output_only = reader.boolean(item).map(|it| reader.placed(item, it))
                }
                "group" => self.groups = Some(lists::entries(reader, item, lists::group)),
                "expect" => self.expect = Some(lists::entries(reader, item, lists::expect)),
                _ => self.assignment.fill(reader, item),
            }
        }
    }

    fn fill_io(&mut self, reader: &mut Reader, table: &Item) {
        for item in &reader.table(table, "input = \"input.txt\"") {
            match item.key {
                "input" => self.input = stream(reader, item, "stdin"),
                "output" => self.output = stream(reader, item, "stdout"),
                _ => reader.unknown(item),
            }
        }
    }
}

fn compare(reader: &mut Reader, table: &Item) -> Compare {
    let declared = Some(reader.place(table.key_span.clone()));
    let mut compare = Compare { declared, ..Compare::default() };
    let mut both = None;
    for item in &reader.table(table, "mode = \"tokens\"") {
        match item.key {
            "mode" => compare.mode = reader.choice(item, &MODES),
            "ignore_case" => compare.ignore_case = reader.boolean(item),
            "float_tolerance" => both = tolerance(reader, item),
            "absolute_tolerance" => compare.absolute = tolerance(reader, item),
            "relative_tolerance" => compare.relative = tolerance(reader, item),
            _ => reader.unknown(item),
        }
    }
    compare.absolute = compare.absolute.or_else(|| both.clone());
    compare.relative = compare.relative.or(both);
    compare
}

fn tolerance(reader: &mut Reader, item: &Item) -> Option<(f64, Place)> {
    let value = reader.number(item, "0.001 or 1e-6")?;
    if !(value.is_finite() && value >= 0.0) {
        return reader.bad_value(item, "a tolerance is a finite number from 0 up, such as 1e-6");
    }
    Some((value, reader.place(item.value.span())))
}

fn passes(reader: &mut Reader, item: &Item) -> Option<Placed<usize>> {
    let count = reader.number(item, "2")?;
    if count.fract() != 0.0 || !(1.0..=MOST_PASSES as f64).contains(&count) {
        return reader.bad_value(item, &format!("write a whole number from 1 to {MOST_PASSES}"));
    }
    Some((count as usize, reader.place(item.value.span())))
}

fn role(reader: &mut Reader, table: &Item, protocols: &[(&str, Protocol)]) -> Role {
    let mut role = Role { declared: Some(reader.place(table.key_span.clone())), protocol: None };
    for item in &reader.table(table, "protocol = \"testlib\"") {
        match item.key {
            "protocol" => role.protocol = reader.choice(item, protocols),
            _ => reader.unknown(item),
        }
    }
    role
}

pub(super) fn is_plain_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..")
        && name.len() <= LONGEST_NAME
        && name.trim() == name
        && !name.contains(|it: char| it == '/' || it == '\\' || it.is_control())
}

fn stream(reader: &mut Reader, item: &Item, standard: &str) -> Option<Stream> {
    let name = reader.text(item)?.trim();
    if !is_plain_name(name) {
        let help = format!("write a plain file name with no folder, such as \"{}.txt\"", item.key);
        return reader.bad_value(item, &help);
    }
    let file = (!name.eq_ignore_ascii_case(standard)).then(|| name.to_owned());
    Some(Stream { file, place: reader.place(item.value.span()) })
}
