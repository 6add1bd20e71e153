//! Holding a test's files to validators, grammars and checksums.

use std::io;
use std::path::Path;
use std::time::Instant;

use sha2::{Digest, Sha256};

use super::prepared::{Prepared, Role, Setback};
use crate::ctd::FailureKind;
use crate::diagnostic::Diagnostic;
use crate::judge::{Case, Fault, Judge, JudgeError, Result};
use crate::model::{Code, Finding, Grammar, JuryProgram, Test, Validation};
use crate::store::Blob;

impl Prepared<'_> {
    /// What the first validator to reject the input says. One that didn't build is reported once
    /// for all tests, and stops none of the others.
    pub fn rejection(&self, test: &Test, input: &Blob) -> Result<Option<Fault>, Setback> {
        let failed = |error| Setback::from(self.judge_error(error, &test.input));
        let case = self.case_of(test, input.clone(), None).map_err(|error| failed(error.into()))?;
        let is_unbuilt = |it: &Validation| self.executable(Role::Validator(it.validator)).is_err();
        let is_unread = self.problem.grammars.iter().any(|it| it.script.is_err());
        match self.rejection_by(&self.session.judge, &case).map_err(failed)? {
            None if is_unread || self.problem.validations(test).iter().any(is_unbuilt) => {
                Err(Setback::Unbuilt)
            }
            fault => Ok(fault),
        }
    }

    /// Passes over validators that didn't build.
    pub fn rejection_by(&self, judge: &Judge, case: &Case) -> Result<Option<Fault>> {
        for call in self.problem.validations(case.test) {
            let validator =
                (Role::Validator(call.validator), &self.problem.validators[call.validator]);
            if let Some(fault) = self.ask(judge, validator, &call, case, None)? {
                return Ok(Some(fault));
            }
        }
        self.against_grammars(judge, &self.problem.grammars, &case.input, "input")
    }

    fn ask(
        &self,
        judge: &Judge,
        (role, validator): (Role, &JuryProgram),
        call: &Validation,
        case: &Case,
        answer: Option<&Blob>,
    ) -> Result<Option<Fault>> {
        let Ok(executable) = self.executable(role) else { return Ok(None) };
        let what = if answer.is_some() { "answer" } else { "input" };
        let named = |fault: Fault| Fault {
            message: format!("{} rejects this {what}: {}", validator.program.name, fault.message),
            ..fault
        };
        Ok(judge.validate((executable, validator.protocol), call, case, answer)?.err().map(named))
    }

    fn against_grammars(
        &self,
        judge: &Judge,
        grammars: &[Grammar],
        file: &Blob,
        what: &str,
    ) -> Result<Option<Fault>> {
        for (path, script) in
            grammars.iter().filter_map(|it| Some((&it.path, it.script.as_ref().ok()?)))
        {
            let name = self.problem.relative(path).display();
            let check = || {
                let start = Instant::now();
                let may_go_on = || {
                    start.elapsed() < self.problem.limits.jury_time
                        && !self.session.engine.cancel.is_requested()
                };
                let Err(failure) = script.check(&file.head(file.len())?, &may_go_on) else {
                    return Ok(None);
                };
                let command = Diagnostic::new(path, "").at(&script.text, failure.command);
                let (line, snippet) =
                    (command.line.unwrap_or(1), command.snippet.unwrap_or_default());
                if failure.kind == FailureKind::GaveUp {
                    return Err(JudgeError::of_jury(format!(
                        "{name}:{line} gave up: {}",
                        failure.message
                    ))
                    .with_detail(snippet));
                }
                let place = format!("line {}, column {}", failure.line, failure.column);
                Ok(Some((
                    line,
                    format!("{place}: {}", failure.message),
                    snippet,
                    failure.kind == FailureKind::Mistake,
                )))
            };
            let found = if judge.keeps_runs {
                self.remembered(&("grammar", &script.text, file), check)
            } else {
                check()
            };
            if let Some((line, why, detail, is_crash)) = found? {
                let how = if is_crash { "fails on" } else { "rejects" };
                return Ok(Some(Fault {
                    message: format!("{name}:{line} {how} this {what}: {why}"),
                    detail,
                    is_crash,
                    is_slow: false,
                }));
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

    pub fn invalid_answer(
        &self,
        test: &Test,
        input: &Blob,
        answer: &Blob,
    ) -> Result<Option<Finding>> {
        let (validators, judge) = (&self.problem.answer_validators, &self.session.judge);
        let mut fault = self.against_grammars(judge, &validators.grammars, answer, "answer")?;
        for (index, validator) in validators.programs.iter().enumerate() {
            if fault.is_none() {
                let call = Validation {
                    args: test.setup.answer_validator_args.clone(),
                    ..Validation::default()
                };
                let case = self.case_of(test, input.clone(), None)?;
                fault = self.ask(
                    judge,
                    (Role::AnswerValidator(index), validator),
                    &call,
                    &case,
                    Some(answer),
                )?;
            }
        }
        let finding =
            |it: Fault| Finding::error(Code::InvalidAnswer, it.message).with_detail(it.detail);
        Ok(fault.map(|it| self.problem.place(finding(it), &test.answer)))
    }

    /// For the input, or else for the answer, if it is not the file that its author had.
    pub fn wrong_checksum(
        &self,
        test: &Test,
        files: [Option<&Blob>; 2],
    ) -> Result<Option<Finding>> {
        let paths: [&Path; 2] = [&test.input, &test.answer];
        for ((file, stated), path) in files.into_iter().zip(&test.stated().sha256).zip(paths) {
            let (Some(file), Some(stated)) = (file, stated) else { continue };
            let found = self.remembered(&("sha256", file), || {
                let mut hasher = Sha256::new();
                io::copy(&mut file.reader()?, &mut hasher)?;
                Ok(format!("{:x}", hasher.finalize()))
            })?;
            if !found.eq_ignore_ascii_case(stated) {
                let message = "this is not the file whose checksum the problem lists; undo the change to what makes it, or list the new one";
                let finding = Finding::error(Code::WrongChecksum, message)
                    .with_detail(format!("listed {stated}\nfound  {found}"));
                return Ok(Some(self.problem.place(finding, path)));
            }
        }
        Ok(None)
    }
}
