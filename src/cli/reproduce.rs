//! The shell command that shows a failure again.

use crate::batch::{Reproducer, Rerun};
use crate::text::{path_argument, shell_word};

/// What was typed, as far as a rerun needs it.
pub struct Typed {
    /// The command's own arguments that find the same work.
    pub own: Vec<String>,
    /// The shared flags that can change a verdict.
    pub shared: Vec<String>,
}

/// Each flag that has a value, followed by that value.
pub fn flags<'a>(given: impl IntoIterator<Item = (&'a str, Option<String>)>) -> Vec<String> {
    let pairs = given.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
    pairs.flatten().collect()
}

impl Reproducer for Typed {
    fn command(&self, rerun: Rerun) -> String {
        let only = |test: Option<&str>| match test {
            Some(name) if name.starts_with('-') => vec![format!("--test={name}")],
            _ => flags([("--test", test.map(str::to_owned))]),
        };
        let (command, words) = match rerun {
            Rerun::Program { problem, program, test } => {
                // An archive's files have no lasting path, but `run` also looks in the problem.
                let (place, path) = match problem.archive() {
                    Some(archive) => (archive, problem.relative(&program.path)),
                    None => (problem.selector(), &*program.path),
                };
                let places = [place, program.archive.as_deref().unwrap_or(path)].map(path_argument);
                let language = flags([("--language", program.language.clone())]);
                ("run", [places.to_vec(), language, only(test)])
            }
            Rerun::Contestant { name, test } => {
                let who = vec!["-v".to_owned(), format!("--contestant={name}")];
                ("grade", [self.own.clone(), who, only(test)])
            }
            Rerun::Seed(seed) => {
                let once =
                    flags([("--seed", Some(seed.to_string())), ("--runs", Some("1".into()))]);
                ("stress", [self.own.clone(), once, only(None)])
            }
        };
        let words = words.iter().flatten().chain(&self.shared).map(|word| shell_word(word));
        format!("judge {command} {}", Vec::from_iter(words).join(" "))
    }
}
