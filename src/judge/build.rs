//! From a program on disk to one that can run.

use std::sync::{Arc, PoisonError};
use std::time::Duration;

use super::classify::describe_ending;
use super::executable::{language_job, with_given_name};
use super::{Executable, Judge, JudgeError};
use crate::exec::{Collect, Job, JobOutcome, Reuse, Side};
use crate::language::{Blanks, Form, Language, Source, SourceError, main_class, script_toolchain};
use crate::model::{Problem, Program, Words};
use crate::sandbox::Caps;
use crate::store::{Bundle, Files};
use crate::units::{GIB, KIB, MIB};

const BUILD_TIME: Duration = Duration::from_secs(60);
/// Where tools keep what they can use again; a build's folder is its home.
const TOOL_CACHE: &str = ".cache";
const LONGEST_MESSAGE: u64 = 16 * KIB;

#[derive(Debug, Clone)]
pub enum BuildError {
    /// A `CE`, with the compiler's words.
    Compile(String),
    Judge(JudgeError),
}

impl<E: Into<JudgeError>> From<E> for BuildError {
    fn from(error: E) -> Self {
        Self::Judge(error.into())
    }
}

#[derive(Debug, Clone)]
pub struct Build {
    pub language: Option<String>,
    pub result: Result<Executable, BuildError>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A checker, interactor, validator, generator or grader.
    Jury,
    /// A solution that is part of the problem.
    Solution,
    Submission,
}

fn build_caps(language: &Language) -> Caps {
    let cpu = language.spec.build_time_limit.unwrap_or(BUILD_TIME);
    let wall = cpu * 2 + Duration::from_secs(1);
    Caps {
        cpu,
        wall,
        memory: language.spec.build_memory_limit.unwrap_or(2 * GIB),
        stack: 64 * MIB,
        output: 64 * MIB,
        disk: 512 * MIB,
        tasks: 512,
    }
}

impl Judge {
    pub fn build(&self, problem: &Problem, program: &Program, purpose: Purpose) -> Build {
        let home = (purpose != Purpose::Submission).then_some(problem.root.as_path());
        let side = if purpose == Purpose::Jury { Side::Jury } else { Side::Contestant };
        match Source::read(program, home, &self.languages) {
            Ok(source) => self.build_source(&source, side),
            Err(SourceError::Unfit(why)) => {
                Build { language: None, result: Err(BuildError::Compile(why)) }
            }
            Err(other) => {
                Build { language: None, result: Err(JudgeError::new(other.to_string()).into()) }
            }
        }
    }

    pub fn build_source(&self, source: &Source, side: Side) -> Build {
        let language = match &source.form {
            Form::Language(language) => &language.name,
            Form::Binary => "binary",
            Form::Script { .. } => "script",
        };
        Build { language: Some(language.to_owned()), result: self.executable(source, side) }
    }

    fn executable(&self, source: &Source, side: Side) -> Result<Executable, BuildError> {
        let mut class = String::new();
        let (toolchain, files) = match &source.form {
            Form::Binary => (None, source.files.clone()),
            Form::Script { interpreter, .. } => (
                Some(script_toolchain(interpreter).map_err(JudgeError::new)?),
                source.files.clone(),
            ),
            Form::Language(language) => {
                let files = self.compiled(language, source, side)?;
                if language.spec.run.as_ref().is_some_and(|run| run.uses("class")) {
                    let stem = source.given_name.split('.').next().unwrap_or_default();
                    class = main_class(&files, stem).map_err(BuildError::Compile)?;
                }
                (Some(Arc::clone(&language.installed().map_err(JudgeError::new)?.toolchain)), files)
            }
        };
        Ok(Executable {
            form: source.form.clone(),
            toolchain,
            bundle: Bundle::new(files),
            main: source.main.clone(),
            class,
            given_name: source.given_name.clone(),
        })
    }

    fn compiled(
        &self,
        language: &Arc<Language>,
        source: &Source,
        side: Side,
    ) -> Result<Files, BuildError> {
        let flags = self.working_flags(language)?;
        // A library that was missing may have been installed since, which no key shows.
        let reuse = if self.reuses_runs { Reuse::AnyExit } else { Reuse::SUCCESS };
        let Some(outcome) = self.compile(language, source, &flags, side, reuse)? else {
            return Ok(source.files.clone());
        };
        if outcome.status() != Some(0) {
            return Err(BuildError::Compile(complaint(language, source, &outcome)?));
        }
        let binary = Blanks::default().fill_word("{binary}");
        let needs_binary = language.spec.run.as_ref().is_some_and(|run| run.uses("binary"));
        match outcome.files.get(binary.trim_start_matches('/')) {
            // Go makes a library of any package but `main`, and calls that success.
            built
                if needs_binary
                    && built.is_none_or(|it| it.head(7).is_ok_and(|it| it == b"!<arch>")) =>
            {
                Err(BuildError::Compile(
                    "the build made no program to run; is `main` missing?".into(),
                ))
            }
            _ => Ok(outcome.files),
        }
    }

    /// `None` for a language with no build step.
    fn compile(
        &self,
        language: &Arc<Language>,
        source: &Source,
        flags: &[String],
        side: Side,
        reuse: Reuse,
    ) -> Result<Option<JobOutcome>, JudgeError> {
        let Some(mut job) = build_job(language, source, flags, side)? else { return Ok(None) };
        job.reuse = reuse;
        job.files.extend(self.tool_cache(language, flags)?);
        Ok(Some(self.executor.execute(&job)?))
    }

    /// What the compiler cached while it built the language's `warm_up`. Each build gets a copy,
    /// so no program can change what another is built from.
    fn tool_cache(&self, language: &Arc<Language>, flags: &[String]) -> Result<Files, JudgeError> {
        let Some(text) = &language.spec.warm_up else { return Ok(Files::new()) };
        let source = Source::of_text(language, text.as_str());
        let Some(job) = build_job(language, &source, flags, Side::Jury)? else {
            return Ok(Files::new());
        };
        let job = Job { collect: Collect::Only(TOOL_CACHE.into()), reuse: Reuse::SUCCESS, ..job };
        let outcome = self.executor.execute(&job)?;
        Ok(if outcome.status() == Some(0) { outcome.files } else { Files::new() })
    }

    /// The first flags with which the language's sample builds. Trying it first also keeps a
    /// broken toolchain from being blamed on a contestant.
    pub fn working_flags(&self, language: &Arc<Language>) -> Result<Vec<String>, JudgeError> {
        let mut known = self.flags.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = Arc::clone(known.entry(language.name.clone()).or_default());
        drop(known);
        cell.get_or_init(|| self.try_flags(language)).clone()
    }

    fn try_flags(&self, language: &Arc<Language>) -> Result<Vec<String>, JudgeError> {
        let none = [Words::default()];
        let choices = language.spec.flags.as_deref().filter(|it| !it.is_empty()).unwrap_or(&none);
        let Some(sample) = &language.spec.sample else { return Ok(choices[0].0.clone()) };
        let sample = Source::of_text(language, sample.as_str());
        let mut words = String::new();
        for Words(flags) in choices {
            match self.compile(language, &sample, flags, Side::Jury, Reuse::SUCCESS)? {
                Some(failed) if failed.status() != Some(0) => {
                    words = complaint(language, &sample, &failed)?
                }
                _ => return Ok(flags.clone()),
            }
        }
        let name = &language.name;
        let message =
            format!("the {name} toolchain can't build even a small program; see `judge doctor`");
        Err(JudgeError::new(message).with_detail(words))
    }
}

fn build_job(
    language: &Language,
    source: &Source,
    flags: &[String],
    side: Side,
) -> Result<Option<Job>, JudgeError> {
    let toolchain = Arc::clone(&language.installed().map_err(JudgeError::new)?.toolchain);
    let Some(command) = language.spec.build.as_ref().filter(|it| !it.0.is_empty()) else {
        return Ok(None);
    };
    let caps = build_caps(language);
    let (sources, main) = (&source.sources, &source.main);
    let blanks = Blanks { dir: ".", sources, main, class: "", flags, memory: caps.memory };
    let mut job = language_job(language, side, blanks.fill(command), &blanks, caps);
    job.toolchain = Some(toolchain);
    job.files = source.files.clone();
    job.collect = Collect::Everything;
    Ok(Some(job))
}

fn complaint(
    language: &Language,
    source: &Source,
    outcome: &JobOutcome,
) -> Result<String, JudgeError> {
    let said = outcome.stdout.text(LONGEST_MESSAGE)? + &outcome.report.stderr;
    let said = with_given_name(said.trim_end(), &source.main, &source.given_name);
    if outcome.status().is_some() && !said.is_empty() {
        return Ok(said);
    }
    let ending = describe_ending(&outcome.report, &build_caps(language));
    Ok(format!("the compiler {ending}\n{said}").trim_end().to_owned())
}
