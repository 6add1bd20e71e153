//! `[generate]`: the tests that generators make.

use std::collections::BTreeMap;

use super::keys::home_of;
use super::reader::{Item, Reader, brief};
use super::settings::{Generated, is_plain_name};
use crate::format::walk::DEEPEST;
use crate::text::is_litter;

const MOST_COUNT: usize = 1000;

/// By name.
pub fn tests(reader: &mut Reader, items: &[Item]) -> BTreeMap<String, Generated> {
    let mut tests = BTreeMap::new();
    for item in items {
        let Some((template, count)) = entry(reader, item) else { continue };
        let names = count.map_or(vec![(item.key.to_owned(), 1)], |count| {
            (1..=count).map(|it| (format!("{}-{it}", item.key), it)).collect()
        });
        for (name, number) in names {
            let fill = |word: &String| {
                let word = word.replace("{seed}", &seed(&name).to_string());
                if count.is_some() { word.replace("{count}", &number.to_string()) } else { word }
            };
            let test =
                Generated { args: template.args.iter().map(fill).collect(), ..template.clone() };
            if tests.insert(name.clone(), test).is_some() {
                reader.fault(
                    item.key_span.clone(),
                    &format!("`{}` is generated twice", brief(&name)),
                    "rename one",
                );
            }
        }
    }
    tests
}

/// From the name alone, so that a test stays the same whatever is added around it.
fn seed(name: &str) -> u32 {
    let [a, b, c, d, ..] = *blake3::hash(name.as_bytes()).as_bytes();
    u32::from_le_bytes([a, b, c, d]) >> 1
}

/// A command, or a table with a command and a count.
fn entry(reader: &mut Reader, item: &Item) -> Option<(Generated, Option<usize>)> {
    if let Some(help) = name_fault(item.key) {
        let message = format!("`{}` can't be a test's name", brief(item.key));
        reader.fault(item.key_span.clone(), &message, help);
        return None;
    }
    let table = item.value.get_ref().as_table();
    if !table.is_some_and(|it| it.keys().any(|key| matches!(&**key.get_ref(), "command" | "count")))
    {
        return Some((generated(reader, item)?, None));
    }
    let (mut command, mut count) = (None, None);
    for inner in reader.table(item, "") {
        match inner.key {
            "command" => command = Some(generated(reader, &inner)?),
            "count" => {
                let number = Some(reader.number(&inner, "20")?)
                    .filter(|it| it.fract() == 0.0 && (1.0..=MOST_COUNT as f64).contains(it));
                count = Some(number.or_else(|| {
                    reader
                        .bad_value(&inner, &format!("write a whole number from 1 to {MOST_COUNT}"))
                })? as usize);
            }
            _ => reader.bad_value(&inner, "the keys here are command and count")?,
        }
    }
    let command: Generated = command
        .or_else(|| reader.bad_value(item, "add command = \"random 100 {seed}\" or the like"))?;
    if count > Some(1)
        && !command.args.iter().any(|it| it.contains("{seed}") || it.contains("{count}"))
    {
        return reader.bad_value(
            item,
            "put {seed} or {count} in the command, or all these tests are the same",
        );
    }
    Some((command, count))
}

/// Why a generated test can't have this name.
fn name_fault(name: &str) -> Option<&'static str> {
    let parts = || name.split('/');
    if !parts().all(is_plain_name) {
        Some("write a path that stays inside the tests folder, such as \"secret/big\"")
    } else if parts().any(is_litter) {
        Some("hidden files and backups are passed over, so choose another")
    } else if parts().count() > DEEPEST + 1 {
        Some("it is nested too deep")
    } else if name.to_ascii_lowercase().ends_with(".in") {
        Some("leave out the `.in`")
    } else {
        None
    }
}

fn generated(reader: &mut Reader, item: &Item) -> Option<Generated> {
    let Some(command) = item.value.get_ref().as_str() else {
        let help = match home_of(reader.file, item.key) {
            Some(home) => format!("as a setting it belongs {home}"),
            None => "write both sides in quotes: \"secret/big\" = \"random 100\"".to_owned(),
        };
        return reader.wrong_type(item, "a generator and its arguments", &help);
    };
    // A shell would drop the rest of the line in silence.
    if command.split_whitespace().any(|word| word.starts_with('#')) {
        return reader.bad_value(item, "put an argument that holds # in single quotes");
    }
    let Some(words) = shlex::split(command).filter(|_| !command.contains('\0')) else {
        return reader.bad_value(item, "close every quote in the arguments, and use no NUL");
    };
    let mut words = words.into_iter();
    let Some(generator) = words.next() else {
        return reader.bad_value(item, "name a generator, as in \"random 100\"");
    };
    Some(Generated { generator, args: words.collect(), place: reader.place(item.value.span()) })
}
