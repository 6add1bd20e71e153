//! A built program, and the job that runs it.

use std::sync::Arc;

use crate::exec::{Job, PROGRAM_FOLDER, Side, Toolchain};
use crate::language::{Blanks, Form, Language};
use crate::model::LanguageSpec;
use crate::sandbox::Caps;
use crate::store::Bundle;

#[derive(Debug, Clone)]
pub struct Executable {
    pub(super) form: Form,
    pub(super) toolchain: Option<Arc<Toolchain>>,
    pub(super) bundle: Bundle,
    pub(super) main: String,
    pub(super) class: String,
    /// What the author called `main`.
    pub(super) given_name: String,
}

pub(super) fn language_job(
    language: &Language,
    side: Side,
    argv: Vec<String>,
    blanks: &Blanks,
    caps: Caps,
) -> Job {
    let variables = language.spec.env.iter().flatten();
    let env = variables.map(|(name, value)| (name.clone(), blanks.fill_word(value))).collect();
    Job { env, ..Job::new(side, argv, caps) }
}

impl Executable {
    pub(super) fn spec(&self) -> Option<&LanguageSpec> {
        match &self.form {
            Form::Language(language) => Some(&language.spec),
            Form::Binary | Form::Script { .. } => None,
        }
    }

    pub fn time_factor(&self) -> f64 {
        self.spec().and_then(|spec| spec.time_factor).unwrap_or(1.0)
    }

    pub(super) fn job(&self, side: Side, args: &[String], caps: Caps) -> Job {
        let main = format!("{PROGRAM_FOLDER}/{}", self.main);
        let mut job = match &self.form {
            Form::Binary => Job::new(side, vec![main], caps),
            Form::Script { interpreter, args } => Job::new(
                side,
                [std::slice::from_ref(interpreter), &args[..], &[main]].concat(),
                caps,
            ),
            Form::Language(language) => {
                let blanks = Blanks {
                    dir: PROGRAM_FOLDER,
                    main: &self.main,
                    class: &self.class,
                    memory: caps.memory,
                    ..Blanks::default()
                };
                let jury_run = language.spec.jury_run.as_ref().filter(|_| side == Side::Jury);
                let command = jury_run.or(language.spec.run.as_ref());
                let argv = command.map(|command| blanks.fill(command)).unwrap_or_default();
                language_job(language, side, argv, &blanks, caps)
            }
        };
        job.argv.extend_from_slice(args);
        Job { toolchain: self.toolchain.clone(), program: Some(self.bundle.clone()), ..job }
    }

    /// A program's standard error, with its file under the author's name and no sandbox path.
    pub(super) fn tidy(&self, stderr: &str) -> String {
        with_given_name(stderr, &self.main, &self.given_name)
    }
}

/// Replaces each path that ends in the file `main` with `given`.
pub(super) fn with_given_name(text: &str, main: &str, given: &str) -> String {
    let name = main.rsplit('/').next().unwrap_or(main);
    if !name.contains('.') {
        return text.to_owned();
    }
    let in_path = |it: char| it.is_alphanumeric() || "/._-".contains(it);
    let (mut tidied, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(name) {
        let (before, after) = (&text[done..at], &text[at + name.len()..]);
        let starts = before.ends_with('/') || !before.ends_with(in_path);
        if starts && !after.starts_with(char::is_alphanumeric) {
            tidied.extend([before.trim_end_matches(in_path), given]);
            done = at + name.len();
        }
    }
    tidied + &text[done..]
}
