//! A problem with its programs built and its tests read, each on first use and only once.

use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::engine::{Pieces, WarmUp};
use super::{JUDGE_ERROR, Session};
use crate::exec::Side;
use crate::judge::{BuildError, Checker, Executable, Fault, JudgeError};
use crate::model::{
    CompareMode, Event, Finding, Problem, ProblemSummary, Program, Protocol, Recipe, Test,
};
use crate::store::{Blob, Scratch};
use crate::text::{Quirks, normalize, quirks};
use crate::units::KIB;

pub fn summary(problem: &Problem) -> ProblemSummary {
    let compare = &problem.comparison;
    let comparison = match &problem.checker {
        Some(checker) => match checker.protocol {
            Protocol::Testlib => "checker".to_owned(),
            Protocol::Kattis => "checker (Kattis)".to_owned(),
            Protocol::Cms => "checker (CMS)".to_owned(),
        },
        None => {
            let mode = match compare.mode {
                CompareMode::Exact => "exact",
                CompareMode::Lines => "lines",
                CompareMode::Tokens => "tokens",
            };
            let tolerance = compare.absolute_tolerance.or(compare.relative_tolerance);
            let tolerance = tolerance.map(|it| format!(" ±{it:e}")).unwrap_or_default();
            format!("{mode}{tolerance}{}", if compare.ignore_case { ", any case" } else { "" })
        }
    };
    ProblemSummary {
        name: problem.name.clone(),
        title: problem.title.clone(),
        path: problem.root.to_string_lossy().into_owned(),
        format: problem.format.to_owned(),
        tests: problem.tests.len(),
        time_limit_ms: Some(problem.limits.time.as_millis() as u64),
        memory_limit_kib: problem.limits.memory.div_ceil(KIB),
        output_limit_kib: problem.limits.output.div_ceil(KIB),
        comparison,
    }
}

/// The same text in plain UTF-8 with LF, and what had to be changed for that.
fn plain_text(blob: Blob, scratch: &Scratch) -> io::Result<(Blob, Quirks)> {
    let found = quirks(blob.reader()?)?;
    if found.is_clean() {
        return Ok((blob, found));
    }
    let plain = scratch.blob(|file| {
        let mut writer = io::BufWriter::new(file);
        normalize(blob.reader()?, &mut writer).and_then(|()| io::Write::flush(&mut writer))
    });
    Ok((plain?, found))
}

/// A test's file as programs get it.
#[derive(Debug, Clone)]
pub struct TestFile {
    pub content: Blob,
    pub quirks: Quirks,
}

/// Each is `None` when it is missing.
#[derive(Debug, Clone)]
pub struct TestFiles {
    pub input: Option<TestFile>,
    pub answer: Option<TestFile>,
}

/// Why a step on one test gave nothing.
pub enum Setback {
    Finding(Box<Finding>),
    /// A jury's program did not build, which is reported once for all tests.
    Unbuilt,
}

impl Setback {
    pub fn into_finding(self) -> Option<Finding> {
        match self {
            Self::Finding(finding) => Some(*finding),
            Self::Unbuilt => None,
        }
    }
}

impl From<Finding> for Setback {
    fn from(finding: Finding) -> Self {
        Self::Finding(Box::new(finding))
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Checker,
    Reference,
    Validator(usize),
    Generator(usize),
}

type Built = Result<Executable, BuildError>;

pub struct Prepared<'a> {
    pub session: &'a Session<'a>,
    pub problem: &'a Problem,
    programs: Vec<(Role, &'a Program, OnceLock<Built>)>,
    files: Vec<OnceLock<Result<TestFiles, JudgeError>>>,
}

impl<'a> Prepared<'a> {
    pub fn new(session: &'a Session<'a>, problem: &'a Problem) -> Arc<Self> {
        let validators = problem.validators.iter().enumerate();
        let generators = problem.generators.iter().enumerate();
        let programs = (problem.checker.iter().map(|it| (Role::Checker, &it.program)))
            .chain(problem.reference.iter().map(|it| (Role::Reference, it)))
            .chain(validators.map(|(index, it)| (Role::Validator(index), &it.program)))
            .chain(generators.map(|(index, it)| (Role::Generator(index), it)));
        let programs = programs.map(|(role, program)| (role, program, OnceLock::new())).collect();
        let files = problem.tests.iter().map(|_| OnceLock::new()).collect();
        Arc::new(Self { session, problem, programs, files })
    }

    /// The problem's announcement, then a head start on building the programs that are `wanted`.
    pub fn opening(self: &Arc<Self>, wanted: impl Fn(Role) -> bool) -> Pieces<'a> {
        let findings = self.problem.findings.iter().cloned().map(Event::Finding);
        let events: Vec<Event> =
            [Event::Problem(summary(self.problem))].into_iter().chain(findings).collect();
        let mut pieces: Pieces = vec![Box::new(events)];
        let makes = |index| {
            self.problem.tests.iter().flat_map(|it| &it.recipe).any(|it| it.generator == index)
        };
        let is_used = |role| if let Role::Generator(index) = role { makes(index) } else { true };
        for role in
            self.programs.iter().map(|it| it.0).filter(|&role| wanted(role) && is_used(role))
        {
            let prepared = Arc::clone(self);
            pieces.push(Box::new(WarmUp(move || {
                prepared.built(role);
            })));
        }
        pieces
    }

    /// `None` if the problem has no such program.
    pub fn built(&self, role: Role) -> Option<Result<&Executable, &BuildError>> {
        let (_, program, cell) = self.programs.iter().find(|it| it.0 == role)?;
        let side = if role == Role::Reference { Side::Contestant } else { Side::Jury };
        let build = || self.session.judge.build(program, Some(&self.problem.root), side).result;
        Some(cell.get_or_init(build).as_ref())
    }

    pub fn executable(&self, role: Role) -> Result<&Executable, Setback> {
        self.built(role).and_then(Result::ok).ok_or(Setback::Unbuilt)
    }

    /// One for each program that was needed and did not build.
    pub fn build_findings(&self) -> impl Iterator<Item = Finding> {
        self.programs.iter().filter_map(|(_, program, cell)| {
            Some(match cell.get()?.as_ref().err()? {
                BuildError::Judge(error) => self.judge_error(error.clone(), &program.path),
                BuildError::Compile(words) => {
                    let finding = Finding::error("build-failed", "this does not compile");
                    self.problem.place(finding.with_detail(words), &program.path)
                }
            })
        })
    }

    pub fn judge_error(&self, error: JudgeError, path: &Path) -> Finding {
        self.problem
            .place(Finding::error(JUDGE_ERROR, error.message).with_detail(error.detail), path)
    }

    pub fn checker(&self) -> Result<Checker, JudgeError> {
        let (Some(checker), Some(built)) = (&self.problem.checker, self.built(Role::Checker))
        else {
            return Ok(Checker::Compare(self.problem.comparison));
        };
        let executable = built.map_err(|error| match error {
            BuildError::Judge(error) => error.clone(),
            BuildError::Compile(words) => {
                JudgeError::new(format!("the checker {} does not compile", checker.program.name))
                    .with_detail(words)
            }
        });
        let (protocol, time_limit) = (checker.protocol, self.problem.limits.jury_time);
        Ok(Checker::Program { executable: executable?.clone(), protocol, time_limit })
    }

    pub fn as_test_file(&self, content: Blob) -> io::Result<TestFile> {
        let (content, quirks) = match self.problem.raw {
            true => (content, Quirks::default()),
            false => plain_text(content, &self.session.scratch)?,
        };
        Ok(TestFile { content, quirks })
    }

    pub fn read(&self, path: &Path) -> Result<Option<TestFile>, JudgeError> {
        match Blob::from_path(path).and_then(|blob| self.as_test_file(blob)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                Err(JudgeError::new(format!(
                    "{}: {error}; save it as UTF-8, or set raw = true if it is binary",
                    path.display()
                )))
            }
            other => Ok(Some(other?)),
        }
    }

    pub fn files(&self, test: usize) -> Result<&TestFiles, JudgeError> {
        let Test { input, answer, .. } = &self.problem.tests[test];
        let read = || Ok(TestFiles { input: self.read(input)?, answer: self.read(answer)? });
        self.files[test].get_or_init(read).as_ref().map_err(JudgeError::clone)
    }

    pub fn generate(&self, test: &Test, recipe: &Recipe) -> Result<Blob, Setback> {
        let generator = self.executable(Role::Generator(recipe.generator))?;
        let failed = |error| self.judge_error(error, &test.input);
        let made =
            self.session.judge.generate(generator, &recipe.args, self.problem.limits.jury_time);
        let made = made.map_err(failed)?.map_err(|Fault { message, detail }| {
            let name = &self.problem.generators[recipe.generator].name;
            let finding = Finding::error("generator-failed", format!("{name} {message}"));
            self.problem.place(finding.with_detail(detail), &test.input)
        })?;
        Ok(self.as_test_file(made).map_err(|error| failed(error.into()))?.content)
    }

    pub fn validate(&self, test: &Test, input: &Blob) -> Result<(), Setback> {
        for (index, validator) in self.problem.validators.iter().enumerate() {
            let executable = self.executable(Role::Validator(index))?;
            let time_limit = self.problem.limits.jury_time;
            let verdict =
                self.session.judge.validate(executable, validator.protocol, input, time_limit);
            verdict.map_err(|error| self.judge_error(error, &test.input))?.map_err(|fault| {
                let message =
                    format!("{} rejects this input: {}", validator.program.name, fault.message);
                self.problem.place(
                    Finding::error("invalid-input", message).with_detail(fault.detail),
                    &test.input,
                )
            })?;
        }
        Ok(())
    }
}

/// An error for a test whose input or answer is not on disk.
pub fn missing_file(problem: &Problem, test: &Test) -> Option<Finding> {
    let finding = if !test.input.exists() {
        Finding::error("missing-input", "this input is not generated yet; run `judge regen`")
    } else if !test.answer.exists() {
        let answer = problem.relative(&test.answer).display();
        let remedy = if problem.reference.is_some() { "run `judge regen`, or add" } else { "add" };
        Finding::error("missing-answer", format!("this input has no answer; {remedy} {answer}"))
    } else {
        return None;
    };
    Some(problem.place(finding, &test.input))
}
