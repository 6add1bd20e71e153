//! What `verify` asks of each test and of each problem. A check is a function in one of two lists.

use super::oddities::{Oddities, describe, scan};
use crate::batch::prepared::Prepared;
use crate::batch::reading::TestFiles;
use crate::digest::Digest;
use crate::judge::Result;
use crate::model::{Answers, Code, Expectation, Finding, Problem, Test, Verdict};
use crate::store::Blob;

type Found = Result<Vec<Finding>>;

pub const OF_TESTS: &[fn(&Prepared, &Test, &TestFiles) -> Found] =
    &[is_plain_text, is_portable, input_is_current, input_is_valid];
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
    let Some(log) = prepared.digests.log(prepared.session, prepared.problem) else {
        return Ok(scan(file.reader()?)?);
    };
    let key = Digest::of_value(&("oddities", file.digest()?))?;
    if let Some(known) = log.get(key) {
        return Ok(known);
    }
    let found = scan(file.reader()?)?;
    let _ = log.put(key, &found);
    Ok(found)
}

fn is_portable(prepared: &Prepared, test: &Test, files: &TestFiles) -> Found {
    let problem = prepared.problem;
    // Only the jury's programs read an interaction's files.
    if problem.raw || problem.kind.interactor().is_some() {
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
    let recipe = test.recipe.as_ref().filter(|_| prepared.problem.answers == Answers::Exact);
    let (Some(recipe), Some(input)) = (recipe, &files.input) else { return Ok(Vec::new()) };
    Ok(match prepared.generate(test, recipe) {
        Ok(made) if made.same_content(&input.content)? => Vec::new(),
        Ok(_) => {
            let message = "its generator now makes another input; run `judge regen`";
            vec![prepared.problem.place(Finding::error(Code::StaleInput, message), &test.input)]
        }
        Err(setback) => Vec::from_iter(setback.into_finding()),
    })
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
    problem.validators.is_empty().then(|| Finding::note(Code::NoValidator, message))
}
