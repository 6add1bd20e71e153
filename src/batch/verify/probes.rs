//! A package's own tests of its validators and its checker.

use std::path::Path;

use crate::batch::prepared::{Prepared, Setback};
use crate::judge::{JudgeError, Result};
use crate::model::{Code, Finding, Probe, ProbeKind, Verdict};
use crate::store::Blob;

pub fn run(prepared: &Prepared, probe: &Probe) -> Result<Option<Finding>> {
    let test = &probe.test;
    let content = |path: &Path| {
        let missing =
            || JudgeError::new(format!("{} is missing", prepared.problem.relative(path).display()));
        Ok::<_, JudgeError>(prepared.read(path)?.ok_or_else(missing)?.content)
    };
    let fail = |code, message: &str, path| {
        Some(prepared.problem.place(Finding::error(code, message), path))
    };
    let (path, is_valid) = match &probe.expects {
        ProbeKind::InvalidOutput(path) => (path, false),
        ProbeKind::ValidOutput(path) => (path, true),
        ProbeKind::ValidInput => {
            return Ok(match prepared.rejection(test, &content(&test.input)?) {
                Ok(Some(fault)) => {
                    let message = format!("this is declared valid, but {}", fault.message);
                    fail(Code::HarshValidator, &message, &test.input)
                }
                other => other.err().and_then(Setback::into_finding),
            });
        }
        // As it lies: a BOM or CRLF may be the very fault.
        ProbeKind::InvalidInput => {
            return Ok(match prepared.rejection(test, &Blob::from_path(&test.input)?) {
                Ok(None) => {
                    fail(Code::LaxValidator, "no validator rejects this invalid input", &test.input)
                }
                other => other.err().and_then(Setback::into_finding),
            });
        }
    };
    let case = prepared.case_of(test, content(&test.input)?, Some(content(&test.answer)?))?;
    let output = Blob::from_path(path)?;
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
