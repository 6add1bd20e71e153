//! What `verify` asks of each test and of each problem. A check is a function in one of two lists.

use super::oddities::{Oddities, describe, scan};
use crate::batch::prepared::Prepared;
use crate::batch::reading::{TestFile, TestFiles};

use crate::judge::Result;
use crate::model::{Code, Expectation, Finding, Problem, Test, Verdict};
use crate::store::Blob;

type Found = Result<Vec<Finding>>;

pub const OF_TESTS: &[fn(&Prepared, &Test, &TestFiles) -> Found] =
    &[is_plain_text, is_portable, input_is_current, input_is_valid, answer_is_valid, has_checksums];
pub const OF_PROBLEMS: &[fn(&Problem) -> Option<Finding>] = &[has_solution, has_validator];

fn is_plain_text(prepared: &Prepared, test: &Test, files: &TestFiles) -> Found {
    let both = [(&files.input, &test.input), (&files.answer, &test.answer)].into_iter();
    let found = both.filter_map(|(file, path)| {
        let quirks = &file.as_ref().filter(|file| !file.quirks.is_clean())?.quirks;
        let message = format!(
            "this file has {quirks}; it is read as plain UTF-8 with LF, so save it that way"
        );
        Some(prepared.problem.place(Finding::warning(Code::TestEncoding, message), path))
    });
    Ok(found.collect())
}

/// Remembered, so that a file that has not changed is not read again.
fn oddities_of(prepared: &Prepared, file: &Blob) -> Result<Oddities> {
    prepared.remembered(&("oddities", file), || Ok(scan(file.reader()?)?))
}

fn is_portable(prepared: &Prepared, test: &Test, files: &TestFiles) -> Found {
    let problem = prepared.problem;
    // Only the jury's programs read an interaction's files.
    if problem.raw || problem.kind.peer().is_some() {
        return Ok(Vec::new());
    }
    let mut findings = Vec::new();
    let answer = files.answer.as_ref().filter(|_| problem.has_answers());
    for (file, path) in [(files.input.as_ref(), &test.input), (answer, &test.answer)] {
        let Some(file) = file else { continue };
        let mut warn = |line, message: &str| {
            let finding = Finding { line, ..Finding::warning(Code::UnportableTest, message) };
            findings.push(problem.place(finding, path));
        };
        let found = oddities_of(prepared, &file.content)?;
        if let Some((line, character)) = found.character {
            let what = describe(character);
            let message =
                format!("this has {what}, which languages read differently; replace that");
            warn(Some(line), &message);
        }
        if found.lacks_final_newline && *path == test.input {
            let message = "this input has no final newline, so a program that reads whole lines \
                           may lose the last line or its last character; add one";
            warn(None, message);
        }
    }
    Ok(findings)
}

fn input_is_current(prepared: &Prepared, test: &Test, files: &TestFiles) -> Found {
    // Elsewhere a generator is only a note of where an input once came from.
    let is_owned = test.is_made() && prepared.problem.owns(test) && test.input.exists();
    let Some(input) = files.input.as_ref().filter(|_| is_owned) else { return Ok(Vec::new()) };
    let stale =
        |code, message, path| vec![prepared.problem.place(Finding::error(code, message), path)];
    Ok(match prepared.make(test) {
        Ok(made) if !made.input.same_content(&input.content)? => {
            let message = match test.stated().input {
                Some(_) => "this is no longer the input that is stated for it; run `judge regen`",
                None => "its generator now makes another input; run `judge regen`",
            };
            stale(Code::StaleInput, message, &test.input)
        }
        Ok(made) => match made.answer.zip(files.answer.as_ref()) {
            Some((now, old)) if !now.same_content(&old.content)? => stale(
                Code::StaleAnswer,
                "this is no longer the answer that comes with its input; run `judge regen`",
                &test.answer,
            ),
            _ => Vec::new(),
        },
        Err(setback) => Vec::from_iter(setback.into_finding()),
    })
}

fn answer_is_valid(prepared: &Prepared, test: &Test, files: &TestFiles) -> Found {
    let (Some(input), Some(answer)) = (&files.input, &files.answer) else { return Ok(Vec::new()) };
    Ok(Vec::from_iter(prepared.invalid_answer(test, &input.content, &answer.content)?))
}

fn has_checksums(prepared: &Prepared, test: &Test, files: &TestFiles) -> Found {
    let both = [&files.input, &files.answer].map(|it| it.as_ref().map(|it: &TestFile| &it.content));
    Ok(Vec::from_iter(prepared.wrong_checksum(test, both)?))
}

fn input_is_valid(prepared: &Prepared, test: &Test, files: &TestFiles) -> Found {
    let setback = files.input.as_ref().and_then(|it| prepared.validate(test, &it.content).err());
    Ok(Vec::from_iter(setback.and_then(|it| it.into_finding())))
}

fn has_solution(problem: &Problem) -> Option<Finding> {
    let must_pass = |it: &Expectation| it.permitted == [Verdict::Ac] || it.overall == [Verdict::Ac];
    let has_one = problem.solutions.iter().flat_map(|it| &it.expectations).any(must_pass);
    let message = "no accepted solution confirms the answers; add one";
    (!has_one).then(|| Finding::warning(Code::NoSolution, message))
}

fn has_validator(problem: &Problem) -> Option<Finding> {
    if problem.tests.iter().all(|it| it.setup.reads_nothing) {
        return None;
    }
    let message = "the inputs were not checked, since there is no validator";
    (!problem.has_validator()).then(|| Finding::note(Code::NoValidator, message))
}
