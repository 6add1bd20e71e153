//! A problem with its programs built and its tests read, each on first use and only once.

use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::documents::Announcement;
use super::engine::{Pieces, WarmUp};
use super::{JUDGE_ERROR, Session};
use crate::judge::{BuildError, Case, Executable, Fault, JudgeError, Jury, Purpose, Referee};
use crate::model::{Finding, JuryProgram, Problem, Program, Recipe, Test, Timing, Verdict};
use crate::store::{Blob, Files, Scratch};
use crate::text::{Quirks, normalize, quirks};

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
    Interactor,
    Grader,
    Reference,
    Validator(usize),
    Generator(usize),
}

impl Role {
    /// Whether judging any submission needs it.
    pub fn decides(self) -> bool {
        matches!(self, Self::Checker | Self::Interactor | Self::Grader)
    }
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
            .chain(problem.interactor.iter().map(|it| (Role::Interactor, &it.program)))
            .chain(problem.grader.iter().map(|it| (Role::Grader, it)))
            .chain(problem.reference.iter().map(|it| (Role::Reference, it)))
            .chain(validators.map(|(index, it)| (Role::Validator(index), &it.program)))
            .chain(generators.map(|(index, it)| (Role::Generator(index), it)));
        let programs = programs.map(|(role, program)| (role, program, OnceLock::new())).collect();
        let files = problem.tests.iter().map(|_| OnceLock::new()).collect();
        Arc::new(Self { session, problem, programs, files })
    }

    /// The problem's announcement, then a head start on building the programs that are `wanted`.
    pub fn opening(self: &Arc<Self>, wanted: impl Fn(Role) -> bool) -> Pieces<'a> {
        let mut pieces: Pieces = vec![Box::new(Announcement(Arc::clone(self)))];
        let makes = |index| {
            self.problem
                .tests
                .iter()
                .filter(|it| self.problem.exact_answers || !it.input.exists())
                .flat_map(|it| &it.recipe)
                .any(|it| it.generator == index)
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
        let purpose = if role == Role::Reference { Purpose::Solution } else { Purpose::Jury };
        let build = || self.session.judge.build(self.problem, program, purpose).result;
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

    /// A program without which nothing can be judged, so that its not building is a `JE`.
    pub fn needed(&self, role: Role) -> Result<&Executable, JudgeError> {
        let program = self.programs.iter().find(|it| it.0 == role).map_or("", |it| &it.1.name);
        match self.built(role) {
            Some(Ok(executable)) => Ok(executable),
            Some(Err(BuildError::Judge(error))) => Err(error.clone()),
            Some(Err(BuildError::Compile(words))) => {
                Err(JudgeError::new(format!("the problem's {program} does not compile"))
                    .with_detail(words))
            }
            None => Err(JudgeError::new(format!("the problem has no {role:?}").to_lowercase())),
        }
    }

    pub fn jury(&self) -> Result<Jury, JudgeError> {
        let referee = |role, program: &Option<JuryProgram>| {
            let Some(JuryProgram { protocol, marks, .. }) = *program else { return Ok(None) };
            Ok::<_, JudgeError>(Some(Referee {
                executable: self.needed(role)?.clone(),
                protocol,
                marks,
            }))
        };
        Ok(Jury {
            checker: referee(Role::Checker, &self.problem.checker)?,
            interactor: referee(Role::Interactor, &self.problem.interactor)?,
        })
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
        let resolve = || self.resolve(&self.problem.tests[test]);
        self.files[test].get_or_init(resolve).as_ref().map_err(JudgeError::clone)
    }

    fn resolve(&self, test: &Test) -> Result<TestFiles, JudgeError> {
        let (mut input, mut answer) = (self.read(&test.input)?, self.read(&test.answer)?);
        if !self.problem.makes_missing {
            return Ok(TestFiles { input, answer });
        }
        let made = |content| TestFile { content, quirks: Quirks::default() };
        if let (None, Some(recipe)) = (&input, &test.recipe) {
            let generator = self.needed(Role::Generator(recipe.generator))?;
            input = Some(made(self.generated(generator, recipe)?.map_err(|fault| {
                JudgeError::new(format!("its input can't be made: {}", fault.message))
                    .with_detail(fault.detail)
            })?));
        }
        let can_answer = self.problem.has_answers() && self.problem.reference.is_some();
        if let (Some(input), None, true) = (&input, &answer, can_answer) {
            answer = Some(made(self.make_answer(test, &input.content)?));
        }
        Ok(TestFiles { input, answer })
    }

    /// Under a generous limit: the package's own was set for another machine.
    fn make_answer(&self, test: &Test, input: &Blob) -> Result<Blob, JudgeError> {
        let time_limit = self.problem.time_limit().max(Timing::CEILING);
        let case = Case { time_limit, ..self.case_of(test, input.clone(), None)? };
        let trial = self.session.judge.trial(
            self.problem,
            &self.jury()?,
            self.needed(Role::Reference)?,
            &case,
        )?;
        match trial
            .output
            .filter(|_| trial.result.verdict == Verdict::Ac || trial.result.share > Some(0.0))
        {
            Some(output) => Ok(self.as_test_file(output)?.content),
            None => {
                let (verdict, why) = (trial.result.verdict, trial.result.message);
                let message =
                    format!("its answer can't be made: the reference solver gets {verdict}: {why}");
                Err(JudgeError::new(message).with_detail(trial.result.stderr))
            }
        }
    }

    pub fn case_of<'t>(
        &self,
        test: &'t Test,
        input: Blob,
        answer: Option<Blob>,
    ) -> io::Result<Case<'t>> {
        let files =
            test.setup.files.iter().map(|(name, path)| Ok((name.clone(), Blob::from_path(path)?)));
        Ok(Case {
            files: files.collect::<io::Result<Files>>()?,
            ..Case::new(self.problem, test, input, answer)
        })
    }

    /// `None` if the test lacks a file that it needs.
    pub fn case(&self, index: usize) -> Result<Option<Case<'a>>, JudgeError> {
        let TestFiles { input, answer } = self.files(index)?.clone();
        let Some(input) = input.filter(|_| answer.is_some() || !self.problem.has_answers()) else {
            return Ok(None);
        };
        Ok(Some(self.case_of(
            &self.problem.tests[index],
            input.content,
            answer.map(|it| it.content),
        )?))
    }

    fn generated(
        &self,
        generator: &Executable,
        recipe: &Recipe,
    ) -> Result<Result<Blob, Fault>, JudgeError> {
        let name = &self.problem.generators[recipe.generator].name;
        Ok(match self.session.judge.generate(self.problem, generator, recipe)? {
            Ok(made) => Ok(self.as_test_file(made)?.content),
            Err(fault) => Err(Fault { message: format!("{name} {}", fault.message), ..fault }),
        })
    }

    pub fn generate(&self, test: &Test, recipe: &Recipe) -> Result<Blob, Setback> {
        let generator = self.executable(Role::Generator(recipe.generator))?;
        let made = self
            .generated(generator, recipe)
            .map_err(|error| self.judge_error(error, &test.input))?;
        made.map_err(|Fault { message, detail }| {
            self.problem
                .place(Finding::error("generator-failed", message).with_detail(detail), &test.input)
                .into()
        })
    }

    /// What the first validator to reject the input says. One that didn't build is reported once
    /// for all tests, and stops none of the others.
    pub fn rejection(&self, test: &Test, input: &Blob) -> Result<Option<Fault>, Setback> {
        let failed = |error| Setback::from(self.judge_error(error, &test.input));
        let case = self.case_of(test, input.clone(), None).map_err(|error| failed(error.into()))?;
        let mut outcome = Ok(None);
        for (index, validator) in self.problem.validators.iter().enumerate() {
            let Ok(executable) = self.executable(Role::Validator(index)) else {
                outcome = Err(Setback::Unbuilt);
                continue;
            };
            if let Err(fault) = self
                .session
                .judge
                .validate(self.problem, (index, executable), &case)
                .map_err(failed)?
            {
                let message =
                    format!("{} rejects this input: {}", validator.program.name, fault.message);
                return Ok(Some(Fault { message, ..fault }));
            }
        }
        outcome
    }

    pub fn validate(&self, test: &Test, input: &Blob) -> Result<(), Setback> {
        let Some(Fault { message, detail }) = self.rejection(test, input)? else { return Ok(()) };
        Err(self
            .problem
            .place(Finding::error("invalid-input", message).with_detail(detail), &test.input)
            .into())
    }
}

/// An error for a test whose input or answer is not on disk, and will not be made.
pub fn missing_file(problem: &Problem, test: &Test) -> Option<Finding> {
    let can_make = |maker_exists: bool| problem.makes_missing && maker_exists;
    let finding = if !can_make(test.recipe.is_some()) && !test.input.exists() {
        Finding::error("missing-input", "this input is not generated yet; run `judge regen`")
    } else if problem.has_answers()
        && !can_make(problem.reference.is_some())
        && !test.answer.exists()
    {
        let answer = problem.relative(&test.answer).display();
        let remedy = if problem.reference.is_some() { "run `judge regen`, or add" } else { "add" };
        Finding::error("missing-answer", format!("this input has no answer; {remedy} {answer}"))
    } else {
        return None;
    };
    Some(problem.place(finding, &test.input))
}
