//! What release 0.1.0 wrote and accepted, which every later version must still take.
//!
//! `fixtures/record` made `fixtures/results/` with the released binary. If a test here fails, mend
//! the code: people hold files like these.

mod command_line;
mod configs;
mod helper;
mod results;

use std::path::PathBuf;

use serde_json::Value;

use crate::support::repository;

fn fixture(name: &str) -> PathBuf {
    repository().join("tests/released/fixtures").join(name)
}

fn text(name: &str) -> String {
    std::fs::read_to_string(fixture(name)).unwrap()
}

fn saved(name: &str) -> Value {
    serde_json::from_str(&text(&format!("results/{name}.json"))).unwrap()
}

/// Asserts that `new` is `old`, but for fields that were added. `place` starts the message.
#[track_caller]
fn assert_keeps(old: &Value, new: &Value, place: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (name, old) in old {
                let place = format!("{place}.{name}");
                let Some(new) = new.get(name) else { panic!("{place} is lost") };
                assert_keeps(old, new, &place);
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                assert_keeps(old, new, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(old, new, "{place} has changed"),
    }
}
