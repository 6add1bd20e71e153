//! The keys that say how a hand-in is built, started and tested.

use std::collections::BTreeMap;

use super::lists::Placed;
use super::reader::{Item, Reader};
use crate::model::ReportKind;

const REPORTS: [(&str, ReportKind); 2] = [("junit", ReportKind::Junit), ("tap", ReportKind::Tap)];

#[derive(Debug, Clone, Default)]
pub struct AssignmentKeys {
    pub takes_any_status: Option<bool>,
    pub memcheck: Option<bool>,
    pub forbid: Option<Vec<String>>,
    pub call: Option<Placed<bool>>,
    pub build: Option<Placed<String>>,
    pub run: Option<Placed<String>>,
    /// By language, as it was typed.
    pub flags: BTreeMap<String, Placed<Vec<String>>>,
    pub unit: Option<Placed<UnitKeys>>,
}

#[derive(Debug, Clone)]
pub struct UnitKeys {
    pub command: String,
    pub report: ReportKind,
    pub tests: Vec<String>,
}

impl AssignmentKeys {
    pub fn fill(&mut self, reader: &mut Reader, item: &Item) {
        match item.key {
            "exit_status" if item.value.get_ref().is_integer() => {
                let is_zero = reader.number(item, "0") == Some(0.0);
                let help = "write \"any\" or 0; another status belongs in a test's NAME.exit";
                self.takes_any_status =
                    if is_zero { Some(false) } else { reader.bad_value(item, help) };
            }
            "exit_status" => {
                self.takes_any_status = reader.choice(item, &[("any", true), ("zero", false)])
            }
            "memcheck" => self.memcheck = reader.boolean(item),
            "forbid" => {
                let phrases = texts(reader, item);
                let is_code = |it: &String| !it.trim().is_empty() && !it.contains(['"', '\'']);
                self.forbid = match phrases.iter().all(is_code) {
                    true => Some(phrases),
                    false => reader.bad_value(
                        item,
                        "write pieces of code with no string in them, such as [\"sorted(\"]",
                    ),
                };
            }
            "call" => self.call = reader.boolean(item).map(|it| reader.placed(item, it)),
            "build" => self.build = command(reader, item).map(|it| reader.placed(item, it)),
            "run" => self.run = command(reader, item).map(|it| reader.placed(item, it)),
            "flags" => {
                let languages = reader.table(item, "c = \"-Wall -Werror\"");
                let flags = |it: &Item| {
                    Some((
                        it.key.to_owned(),
                        (words(reader, it)?, reader.place(it.key_span.clone())),
                    ))
                };
                self.flags = languages.iter().filter_map(flags).collect();
            }
            "unit" => {
                self.unit = unit(reader, item).map(|it| (it, reader.place(item.key_span.clone())))
            }
            _ => reader.unknown(item),
        }
    }
}

fn command(reader: &mut Reader, item: &Item) -> Option<String> {
    let text = reader.text(item)?.trim().replace("\r\n", "\n");
    match text.is_empty() || text.contains('\0') {
        true => reader.bad_value(item, "write a shell command, such as \"make\""),
        false => Some(text),
    }
}

fn texts(reader: &mut Reader, item: &Item) -> Vec<String> {
    item.elements().iter().filter_map(|it| reader.text(it)).map(str::to_owned).collect()
}

fn words(reader: &mut Reader, item: &Item) -> Option<Vec<String>> {
    let words =
        shlex::split(&texts(reader, item).join(" ")).filter(|it| !it.concat().contains('\0'));
    words.or_else(|| reader.bad_value(item, "close every quote, and use no NUL"))
}

fn unit(reader: &mut Reader, table: &Item) -> Option<UnitKeys> {
    let (mut given, mut report, mut tests) = (None, None, Vec::new());
    let items = reader.table(table, "command = \"./run-tests\"");
    for item in &items {
        match item.key {
            "command" => given = command(reader, item),
            "report" => report = reader.choice(item, &REPORTS),
            "tests" => tests = texts(reader, item),
            _ => reader.unknown(item),
        }
    }
    for (key, help) in [
        ("command", "add command = \"./run-tests\" or the like"),
        ("report", "add report = \"junit\" or report = \"tap\""),
    ] {
        if table.value.get_ref().is_table() && !items.iter().any(|it| it.key == key) {
            reader.fault(table.key_span.clone(), &format!("[unit] has no `{key}`"), help);
        }
    }
    Some(UnitKeys { command: given?, report: report?, tests })
}
