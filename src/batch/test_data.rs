//! A problem's inputs and answers: read, made where they are missing, and validated.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::prepared::{Prepared, Role, Setback};
use super::reading::{TestFile, TestFiles};
use crate::judge::{Case, Fault, Judge, JudgeError, Result};
use crate::model::{Answers, Code, Finding, Problem, Recipe, Test, Timing, Verdict};
use crate::store::{Blob, Files};
use crate::units::{KIB, format_size};

impl<'a> Prepared<'a> {
    pub fn as_test_file(&self, content: Blob) -> io::Result<TestFile> {
        TestFile::new(self.problem, content, &self.session.scratch)
    }

    pub fn read(&self, path: &Path) -> Result<Option<TestFile>> {
        match self.digests.read(self.session, self.problem, path) {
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

    pub fn read_input(&self, test: &Test) -> Result<Option<TestFile>> {
        if test.setup.reads_nothing {
            Ok(Some(TestFile::as_it_is(Blob::empty())))
        } else {
            self.read(&test.input)
        }
    }

    pub fn read_answer(&self, test: &Test) -> Result<Option<TestFile>> {
        if test.setup.ignores_output {
            Ok(Some(TestFile::as_it_is(Blob::empty())))
        } else {
            self.read(&test.answer)
        }
    }

    pub fn files(&self, test: usize) -> Result<&TestFiles> {
        let resolve = || self.resolve(&self.problem.tests[test]);
        self.files[test].get_or_init(resolve).as_ref().map_err(JudgeError::clone)
    }

    fn resolve(&self, test: &Test) -> Result<TestFiles> {
        let (mut input, mut answer) = (self.read_input(test)?, self.read_answer(test)?);
        if test.was_whole && (input.is_none() || answer.is_none()) {
            let message = "a file of this test vanished while being judged; run again";
            return Err(JudgeError::new(message));
        }
        if self.problem.answers != Answers::OnDemand {
            return Ok(TestFiles { input, answer });
        }
        let made = TestFile::as_it_is;
        if let (None, Some(recipe)) = (&input, &test.recipe) {
            let generated =
                self.generated(&self.session.judge, recipe, self.problem.limits.jury_time)?;
            input = Some(made(generated.map_err(|Fault { message, detail, .. }| {
                JudgeError::new(format!("its input can't be made: {message}")).with_detail(detail)
            })?));
        }
        let can_answer = self.problem.has_answers() && self.problem.reference.is_some();
        if let (Some(input), None, true) = (&input, &answer, can_answer) {
            answer = Some(made(self.make_answer(test, &input.content)?));
        }
        Ok(TestFiles { input, answer })
    }

    /// Under a generous limit: the package's own was set for another machine.
    fn make_answer(&self, test: &Test, input: &Blob) -> Result<Blob> {
        let time_limit = self.problem.time_limit().max(Timing::CEILING);
        let case = Case { time_limit, ..self.case_of(test, input.clone(), None)? };
        let (name, solver) = match self.stand_in() {
            Some((name, solver)) => (name.as_str(), solver),
            None => ("the reference solver", self.needed(Role::Reference)?),
        };
        let trial = self.session.judge.trial(&self.jury()?, solver, &case)?;
        match trial
            .output
            .filter(|_| trial.result.verdict == Verdict::Ac || trial.result.share > Some(0.0))
        {
            Some(output) => Ok(self.as_test_file(output)?.content),
            None => {
                let (verdict, why) = (trial.result.verdict, trial.result.message);
                let message = format!("its answer can't be made: {name} gets {verdict}: {why}");
                Err(JudgeError::new(message).with_detail(trial.result.stderr))
            }
        }
    }

    /// A warning if the missing answers are not the reference solver's.
    pub fn borrowed_answers(&self) -> Option<Finding> {
        let problem = self.problem;
        let makes_answers = problem.answers == Answers::OnDemand
            && problem.has_answers()
            && problem.tests.iter().any(|test| !test.answer.exists());
        let reference = problem.reference.as_ref().filter(|_| makes_answers)?;
        let message = format!(
            "this does not build here, so programs are judged against answers that {} makes",
            self.stand_in()?.0
        );
        let why = self.needed(Role::Reference).err()?.in_full();
        let finding = Finding::warning(Code::StandInSolver, message).with_detail(why);
        Some(problem.place(finding, &reference.path))
    }

    /// A warning if a program that prints this test's answer would be `OLE`.
    pub fn large_answer(&self, index: usize) -> Option<Finding> {
        let (test, limit) = (&self.problem.tests[index], self.problem.limits.output);
        // Only a file that is large as it lies is worth reading.
        let is_large = self.problem.has_answers()
            && test.answer.metadata().ok()?.len() > limit
            && self.files(index).ok()?.answer.as_ref()?.content.len() > limit;
        let message = format!(
            "this answer is larger than the output limit of {}, so a program that prints it gets \
             OLE; raise the limit",
            format_size(limit)
        );
        is_large
            .then(|| self.problem.place(Finding::warning(Code::LargeAnswer, message), &test.answer))
    }

    pub fn case_of(
        &self,
        test: &'a Test,
        input: Blob,
        answer: Option<Blob>,
    ) -> io::Result<Case<'a>> {
        let files =
            test.setup.files.iter().map(|(name, path)| Ok((name.clone(), Blob::from_path(path)?)));
        let expected = |(name, path): &(String, PathBuf)| {
            let file = Blob::from_path(path)?;
            // One that is not text is compared as it lies.
            let is_text = !file.head(4 * KIB)?.contains(&0) || file.head(2)? == [0xff, 0xfe];
            Ok((name.clone(), if is_text { self.as_test_file(file)?.content } else { file }))
        };
        Ok(Case {
            files: files.collect::<io::Result<Files>>()?,
            expected_files: test
                .setup
                .expected_files
                .iter()
                .map(expected)
                .collect::<io::Result<Files>>()?,
            ..Case::new(self.problem, test, input, answer)
        })
    }

    /// `None` if the test lacks a file that it needs.
    pub fn case(&self, index: usize) -> Result<Option<Case<'a>>> {
        let TestFiles { input, answer } = self.files(index)?.clone();
        let Some(input) = input.filter(|_| answer.is_some() || !self.problem.has_answers()) else {
            return Ok(None);
        };
        let (test, answer) = (&self.problem.tests[index], answer.map(|it| it.content));
        Ok(Some(self.case_of(test, input.content, answer)?))
    }

    pub fn generated(
        &self,
        judge: &Judge,
        recipe: &Recipe,
        time: Duration,
    ) -> Result<Result<Blob, Fault>> {
        let name = &self.problem.generators[recipe.generator].name;
        Ok(match judge.generate(self.needed(Role::Generator(recipe.generator))?, recipe, time)? {
            Ok(made) => Ok(self.as_test_file(made)?.content),
            Err(fault) => Err(Fault { message: format!("{name} {}", fault.message), ..fault }),
        })
    }

    pub fn generate(&self, test: &Test, recipe: &Recipe) -> Result<Blob, Setback> {
        self.executable(Role::Generator(recipe.generator))?;
        let made = self
            .generated(&self.session.judge, recipe, self.problem.limits.jury_time)
            .map_err(|error| self.judge_error(error, &test.input))?;
        made.map_err(|Fault { message, detail, .. }| {
            let finding = Finding::error(Code::GeneratorFailed, message).with_detail(detail);
            self.problem.place(finding, &test.input).into()
        })
    }

    /// What the first validator to reject the input says. One that didn't build is reported once
    /// for all tests, and stops none of the others.
    pub fn rejection(&self, test: &Test, input: &Blob) -> Result<Option<Fault>, Setback> {
        let failed = |error| Setback::from(self.judge_error(error, &test.input));
        let case = self.case_of(test, input.clone(), None).map_err(|error| failed(error.into()))?;
        let is_unbuilt = |index| self.executable(Role::Validator(index)).is_err();
        match self.rejection_by(&self.session.judge, &case).map_err(failed)? {
            None if (0..self.problem.validators.len()).any(is_unbuilt) => Err(Setback::Unbuilt),
            fault => Ok(fault),
        }
    }

    /// Passes over validators that didn't build.
    pub fn rejection_by(&self, judge: &Judge, case: &Case) -> Result<Option<Fault>> {
        for (index, validator) in self.problem.validators.iter().enumerate() {
            if let Ok(executable) = self.executable(Role::Validator(index))
                && let Err(fault) = judge.validate((index, executable), case)?
            {
                let message =
                    format!("{} rejects this input: {}", validator.program.name, fault.message);
                return Ok(Some(Fault { message, ..fault }));
            }
        }
        Ok(None)
    }

    pub fn validate(&self, test: &Test, input: &Blob) -> Result<(), Setback> {
        let Some(Fault { message, detail, .. }) = self.rejection(test, input)? else {
            return Ok(());
        };
        let finding = Finding::error(Code::InvalidInput, message).with_detail(detail);
        Err(self.problem.place(finding, &test.input).into())
    }
}

/// An error for a test whose input or answer is not on disk, and will not be made.
pub fn missing_file(problem: &Problem, test: &Test) -> Option<Finding> {
    let can_make = |maker_exists: bool| problem.answers == Answers::OnDemand && maker_exists;
    let finding = if test.was_whole {
        return None;
    } else if !can_make(test.recipe.is_some()) && !test.setup.reads_nothing && !test.input.exists()
    {
        Finding::error(Code::MissingInput, "this input is not generated yet; run `judge regen`")
    } else if problem.has_answers()
        && !test.setup.ignores_output
        && !can_make(problem.reference.is_some())
        && !test.answer.exists()
    {
        let answer = problem.relative(&test.answer).display();
        let remedy = if problem.reference.is_some() { "run `judge regen`, or add" } else { "add" };
        Finding::error(Code::MissingAnswer, format!("this input has no answer; {remedy} {answer}"))
    } else {
        return None;
    };
    Some(problem.place(finding, &test.input))
}
