//! Running programs: what is measured, where they are stopped, and what they leave.
//!
//! The judged program is the C in `acts/`. A test's input names the act that it is to do.

mod blame;
mod causes;
mod endings;
mod failures;
mod faults;
mod inherited;
mod memory;
mod pausing;
mod streams;
mod tasks;
mod time;
mod warm;

use std::sync::Mutex;

use serde_json::Value;

use crate::support::tiers::{Setting, Site};
use crate::support::{Outcome, Scratch};

const SOURCE: &str = concat!(
    include_str!("acts/main.c"),
    include_str!("acts/time.c"),
    include_str!("acts/memory.c"),
    include_str!("acts/streams.c"),
    include_str!("acts/tasks.c"),
);

fn polling(setting: Setting) -> Setting {
    Setting { variables: &[("JUDGE_NO_PTRACE", "1")], ..setting }
}

fn is_traced(setting: &Setting) -> bool {
    setting.variables.is_empty()
}

/// The confining tiers for each user and `none` for one, each with ptrace and without.
fn every_setting() -> Vec<Setting> {
    let mut settings = Setting::all();
    let user = crate::support::tiers::User::all()[0];
    settings.push(Setting { tier: "none", user, variables: &[] });
    settings.iter().copied().chain(settings.iter().copied().map(polling)).collect()
}

/// The three tiers for one user, and one of them without ptrace too.
fn every_tier() -> Vec<Setting> {
    let mut settings = every_setting();
    let first = settings[0];
    settings.retain(|it| it.user == first.user && (is_traced(it) || it.tier == "none"));
    settings
}

fn number(test: &Value, field: &str) -> f64 {
    test[field].as_f64().unwrap()
}

/// The problem `acts`, with the program `act`.
struct Acts {
    tests: Mutex<Vec<[String; 3]>>,
}

impl Acts {
    fn new() -> Self {
        Self { tests: Mutex::default() }
    }

    fn test(&self, name: &str, input: impl Into<String>, answer: &str) -> &Self {
        self.tests.lock().unwrap().push([name.into(), input.into(), answer.into()]);
        self
    }

    fn add_as(&self, name: &str, act: &str, amount: u64) -> &Self {
        self.test(name, format!("{act} {amount}\n"), "ok\n")
    }

    fn add(&self, act: &str, amount: u64) -> &Self {
        self.add_as(act, act, amount)
    }

    fn site(&self, setting: &Setting) -> Site {
        let scratch = Scratch::new();
        for [name, input, answer] in self.tests.lock().unwrap().iter() {
            scratch.test("acts", name, input, answer);
        }
        scratch.compile_c("act", SOURCE);
        Site::new(*setting, scratch)
    }

    fn run(&self, setting: &Setting, flags: &str) -> Run {
        Run::of(setting, &self.site(setting).json(&format!("run acts act --all-tests {flags}")))
    }
}

struct Run {
    setting: Setting,
    tests: Vec<Value>,
}

impl Run {
    #[track_caller]
    fn of(setting: &Setting, outcome: &Outcome) -> Self {
        let tests = outcome.report()["results"][0]["tests"].as_array().cloned();
        Self { setting: *setting, tests: tests.unwrap_or_else(|| panic!("{}", outcome.text())) }
    }

    /// Asserts a test's verdict and some words of its message.
    #[track_caller]
    fn expect(&self, name: &str, verdict: &str, words: &str) -> &Value {
        let test = self.tests.iter().find(|test| test["name"] == name).unwrap();
        let fits = test["verdict"] == verdict && test["message"].as_str().unwrap().contains(words);
        assert!(fits, "{}: not {verdict} with {words:?}: {test}", self.setting);
        test
    }
}
