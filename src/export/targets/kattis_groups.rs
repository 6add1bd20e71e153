//! The folders under data/, each with the testdata.yaml that scores it.

use super::Target;
use crate::export::draft::{Material, Package};
use crate::export::names::{in_order, list, number, quoted};
use crate::export::scheme::{OWN_TESTS, Scheme, Subtask};
use crate::export::statement::write_shown;
use crate::export::validators::Validators;
use crate::model::Scoring;

pub struct Groups<'a, 'm> {
    pub material: &'m Material<'m>,
    pub scheme: &'a Scheme,
    pub target: Target,
    pub validators: &'a mut Validators<'m>,
    /// For the output validator.
    pub flags: Vec<String>,
    pub takes_worth: bool,
    pub package: &'a mut Package,
}

/// A folder of tests.
#[derive(Default)]
struct Folder<'a> {
    name: String,
    tests: &'a [usize],
    /// The lines that score it.
    rule: Vec<String>,
    /// What the adapter is told that a test is worth.
    worth: Option<f64>,
    /// The tests whose validation it gets, if not its own. Copies of others' have none.
    declared: Option<&'a [usize]>,
}

impl Groups<'_, '_> {
    pub fn write(&mut self) {
        let Scheme { samples, subtasks, unscored, .. } = self.scheme;
        let folder = |name: &str, tests, rule| Folder {
            name: name.to_owned(),
            tests,
            rule,
            ..Folder::default()
        };
        if self.scheme.is_pass_fail() {
            let secret = self.scheme.secret();
            self.folder(folder("sample", samples, Vec::new()));
            // A package must have secret tests.
            let tests = if secret.is_empty() { samples } else { &secret };
            return self.folder(Folder { name: "secret".to_owned(), tests, ..Folder::default() });
        }
        let total = self.scheme.total();
        self.config("", self.rule("sum ignore_sample", "continue", total, None));
        self.config("secret", self.rule("sum accept_if_any_accepted", "continue", total, None));
        self.folder(folder("sample", samples, self.rule("sum", "continue", 0.0, Some(0.0))));
        let folders = self.scheme.folders();
        for (subtask, name) in subtasks.iter().zip(&folders) {
            self.subtask(subtask, name.clone());
        }
        if let Some(name) = folders.get(subtasks.len()) {
            self.folder(folder(name, unscored, self.rule("min", "break", 0.0, Some(0.0))));
        }
    }

    fn subtask(&mut self, subtask: &Subtask, mut name: String) {
        if !subtask.needs.is_empty() {
            // The format has no requirements. Kattis can stop at a copy of their tests, but DOMjudge
            // counts whatever has been judged by then, so there the copy is the ceiling.
            let (rule, points) =
                if self.is_for_domjudge() { ("min", subtask.points) } else { ("sum", 0.0) };
            self.config(&name, self.rule(rule, "break", subtask.points, None));
            self.folder(Folder {
                name: format!("{name}/required"),
                tests: &Vec::from_iter(subtask.needs.iter().copied()),
                rule: self.rule("min", "break", points, Some(points)),
                declared: Some(&[]),
                worth: None,
            });
            name = format!("{name}/{OWN_TESTS}");
        }
        let (flags, on_reject) = match subtask.rule {
            Scoring::Sum => ("sum accept_if_any_accepted", "continue"),
            _ => ("min", "break"),
        };
        let worth =
            Some(subtask.worth()).filter(|_| self.takes_worth && subtask.rule != Scoring::All);
        let (each, declared) = (Some(subtask.worth()), Some(&subtask.declared[..]));
        let rule = self.rule(flags, on_reject, subtask.points, each);
        if !self.is_for_domjudge() || subtask.rule == Scoring::All {
            return self.folder(Folder { name, tests: &subtask.tests, rule, worth, declared });
        }
        // DOMjudge gives `accept_score` once for a folder, and passes over a failure that has no score.
        self.config(&name, rule);
        let names =
            in_order(subtask.tests.iter().map(|&it| self.material.problem.tests[it].name.as_str()));
        for (tests, own) in subtask.tests.chunks(1).zip(names) {
            let rule = self.rule("min", "break", subtask.worth(), each);
            self.folder(Folder { name: format!("{name}/{own}"), tests, rule, worth, declared });
        }
    }

    fn is_for_domjudge(&self) -> bool {
        self.target == Target::Domjudge
    }

    /// Every key is stated, since DOMjudge's groups inherit none.
    fn rule(&self, flags: &str, on_reject: &str, most: f64, each: Option<f64>) -> Vec<String> {
        let flags = match self.target {
            Target::Domjudge => flags.replace(" accept_if_any_accepted", ""),
            _ => format!("{flags} first_error"),
        };
        // The grader rounds to six places.
        let most = (most * 1e5 - 1e-4).ceil() / 1e5 + 0.0;
        let lines = [
            format!("on_reject: {on_reject}"),
            format!("grader_flags: {flags}"),
            format!("range: 0 {}", number(most)),
        ];
        lines.into_iter().chain(each.map(|it| format!("accept_score: {}", number(it)))).collect()
    }

    fn folder(&mut self, Folder { name: folder, tests, rule: mut lines, worth, declared }: Folder) {
        if tests.is_empty() {
            return;
        }
        let problem = self.material.problem;
        let names = in_order(tests.iter().map(|&it| problem.tests[it].name.as_str()));
        for (&test, name) in tests.iter().zip(names) {
            let name = format!("{folder}/{name}");
            if folder == "sample" {
                write_shown(self.material, test, &format!("data/{name}"), self.package);
            }
            self.package.add_test(self.material, "data", name, test);
        }
        let of_input = self.validators.args_for(tests, declared, self.package);
        let of_output =
            self.flags.iter().cloned().chain(worth.map(|it| format!("worth={}", number(it))));
        for (key, flags) in [("input", of_input), ("output", of_output.collect())] {
            let line = match self.target {
                Target::Bapctools => format!("{key}_validator_args: {}", list(&flags)),
                _ => format!("{key}_validator_flags: {}", quoted(&flags.join(" "))),
            };
            lines.extend((!flags.is_empty()).then_some(line));
        }
        self.config(&folder, lines);
    }

    fn config(&mut self, folder: &str, lines: Vec<String>) {
        let name = if self.target == Target::Bapctools { "test_group" } else { "testdata" };
        // DOMjudge refuses an empty one.
        if !lines.is_empty() {
            self.package
                .files
                .add_lines(format!("data/{folder}/{name}.yaml").replace("//", "/"), &lines);
        }
    }
}
