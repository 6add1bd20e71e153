//! The shell command that shows a failure again.

use super::prepared::Prepared;
use crate::model::{Entry, Program};
use crate::text::{path_argument, shell_word};

pub fn command(
    prepared: &Prepared,
    given: &Program,
    entry: Option<&Entry>,
    test: Option<&str>,
) -> String {
    let Prepared { session, problem, .. } = prepared;
    // An archive's files have no lasting path, but `run` also looks in the problem.
    let (place, program) = match &problem.archive {
        Some(archive) => (archive, problem.relative(&given.path)),
        None => (&problem.root, &*given.path),
    };
    let program = given.archive.as_deref().unwrap_or(program);
    let mut words = vec!["judge".to_owned()];
    if let Some(entry) = entry {
        words.extend(["grade".to_owned()].into_iter().chain(session.class.command.iter().cloned()));
        words.extend(["-v".to_owned(), format!("--contestant={}", entry.contestant)]);
    } else {
        words.extend(["run".into(), path_argument(place), path_argument(program)]);
        words.extend(given.language.iter().flat_map(|name| ["--language".into(), name.clone()]));
    }
    match test {
        Some(name) if name.starts_with('-') => words.push(format!("--test={name}")),
        Some(name) => words.extend(["--test".into(), name.to_owned()]),
        None => {}
    }
    words.iter().chain(&session.flags).map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
}
