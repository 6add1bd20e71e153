//! A package's own tests of its validators and its checker.

use std::path::Path;

use crate::batch::making::blob_of;
use crate::batch::prepared::{Prepared, Setback};
use crate::judge::{JudgeError, Result};
use crate::model::{Code, Content, Finding, Probe, ProbeKind, Verdict};
use crate::store::Blob;

pub fn run(prepared: &Prepared, probe: &Probe) -> Result<Option<Finding>> {
    let test = &probe.test;
    let content = |path: &Path| {
        let missing =
            || JudgeError::new(format!("{} is missing", prepared.problem.relative(path).display()));
        Ok::<_, JudgeError>(prepared.read(path)?.ok_or_else(missing)?.content)
    };
    let made = match test.is_made().then(|| prepared.make(test)).transpose() {
        Ok(made) => made,
        Err(setback) => return Ok(setback.into_finding()),
    };
    let input = || made.as_ref().map_or_else(|| content(&test.input), |it| Ok(it.input.clone()));
    let fail = |code, message: &str, path| {
        Some(prepared.problem.place(Finding::error(code, message), path))
    };
    let (output, is_valid) = match &probe.expects {
        ProbeKind::InvalidOutput(output) => (output, false),
        ProbeKind::ValidOutput(output) => (output, true),
        ProbeKind::ValidInput => {
            return Ok(match prepared.rejection(test, &input()?) {
                Ok(Some(fault)) => {
                    let message = format!("this is declared valid, but {}", fault.message);
                    fail(Code::HarshValidator, &message, &test.input)
                }
                other => other.err().and_then(Setback::into_finding),
            });
        }
        // As it lies: a BOM or CRLF may be the very fault.
        ProbeKind::InvalidInput => {
            let input = match &test.stated().input {
                Some(stated) => blob_of(stated)?,
                None if test.is_made() => input()?,
                None => Blob::from_path(&test.input)?,
            };
            return Ok(match prepared.rejection(test, &input) {
                Ok(None) => {
                    fail(Code::LaxValidator, "no validator rejects this invalid input", &test.input)
                }
                other => other.err().and_then(Setback::into_finding),
            });
        }
    };
    let answer =
        made.as_ref().and_then(|it| it.answer.clone()).map_or_else(|| content(&test.answer), Ok)?;
    let case = prepared.case_of(test, input()?, Some(answer))?;
    let path = if let Content::File(path) = output { path } else { &test.input };
    let output = blob_of(output)?;
    let result = prepared.session.judge.check_output(&prepared.jury()?, &case, &output)?;
    Ok(match (result.verdict == Verdict::Ac, is_valid) {
        (true, false) => fail(Code::LaxChecker, "this invalid output is accepted", path),
        (false, true) => {
            let message = format!("this valid output is rejected: {}", result.message);
            fail(Code::HarshChecker, &message, path)
        }
        _ => None,
    })
}
