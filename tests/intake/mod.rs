//! Who and what `grade` finds in a download.

mod accounting;
mod archives;
mod attempts;
mod courses;
mod layouts;
mod programs;
mod roster;
mod sites;
mod teams;

use serde_json::Value;

use crate::archives::forge::{Item, zip};
use crate::support::scripts::ADD;
use crate::support::{Outcome, Scratch, strings};

const ONE: &str = "--problem sum";
const TWO: &str = "--problem sum --problem max-gap";

/// The problems `sum` and `max-gap`, and these files in `class/` and in `class.zip`.
fn class_of(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with_sum();
    scratch
        .write("max-gap/problem.toml", "title = 'Widest Step'")
        .test("max-gap", "1", "1 2\n", "3\n");
    for (name, content) in files {
        scratch.write(format!("class/{name}"), content);
    }
    let items: Vec<Item> = files.iter().map(|(name, content)| Item::file(name, content)).collect();
    scratch.write("class.zip", zip(&items));
    scratch
}

/// No two of the files are the same.
fn class(names: &[&str]) -> Scratch {
    let texts: Vec<String> = (0..names.len()).map(|it| format!("# {it}\n{ADD}\n")).collect();
    class_of(&names.iter().zip(&texts).map(|(name, text)| (*name, &**text)).collect::<Vec<_>>())
}

fn dry(scratch: &Scratch, words: &str) -> Outcome {
    scratch.json(&format!("grade --dry-run {words}"))
}

/// What is found in the folder, which must be what is found in the ZIP.
#[track_caller]
fn found(names: &[&str], words: &str) -> Outcome {
    let scratch = class(names);
    let [loose, zipped] = ["class", "class.zip"].map(|it| dry(&scratch, &format!("{it} {words}")));
    for part in ["contestants", "results", "findings"] {
        assert_eq!(loose.exits(0).report()[part], zipped.report()[part]);
    }
    loose
}

fn lines(items: &Value, fields: &[&str]) -> Vec<String> {
    let line = |item: &Value| {
        fields.iter().map(|it| item[it].as_str().unwrap_or("-")).collect::<Vec<_>>().join(" | ")
    };
    let mut lines: Vec<String> = items.as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}

impl Outcome {
    #[track_caller]
    fn has_layout(&self, layout: &str) -> &Self {
        self.says(&format!("the layout is {layout}:"))
    }

    #[track_caller]
    fn has_rows(&self, names: &[&str]) -> &Self {
        assert_eq!(strings(&self.report()["contestants"], "name"), names, "{}", self.text());
        self
    }

    /// Each is `contestant | problem | submission`, in sorted order.
    #[track_caller]
    fn has_entries(&self, expected: &[&str]) -> &Self {
        let entries = lines(&self.report()["results"], &["contestant", "problem", "submission"]);
        assert_eq!(entries, expected, "{}", self.text());
        self
    }

    /// Each is `code | contestant | path`, in sorted order.
    #[track_caller]
    fn has_warnings(&self, expected: &[&str]) -> &Self {
        let report = self.report();
        let all = report["findings"].as_array().unwrap().iter();
        let warnings = all.filter(|it| it["level"] == "warning").cloned().collect();
        assert_eq!(lines(&warnings, &["code", "contestant", "path"]), expected, "{}", self.text());
        self
    }
}
