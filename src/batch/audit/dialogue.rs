//! The interactor against programs that talk nonsense.

use std::fmt::Write;

use super::Subject;
use super::jury::report;
use crate::batch::search::exhibit;
use crate::exec::Side;
use crate::judge::{BuildError, Case, Cause, Executable, JudgeError, Purpose, Result};
use crate::model::{Code, Finding, Problem, Program, Verdict};
use crate::mutation::{Damage, damaged};
use crate::store::Blob;
use crate::units::KIB;

const LONGEST_DIALOGUE: u64 = 16 * KIB;
/// Another well-formed question is no fault, so only these must be refused.
const NONSENSE: [&str; 4] =
    ["nothing at all", "binary bytes", "`nan` for a number", "a word for a number"];

/// A program that says this whatever it is told, and ends.
fn speaker(subject: &Subject, said: &[u8]) -> Result<Executable> {
    let escaped = said.iter().fold(String::new(), |mut text, byte| {
        write!(text, "\\{byte:03o}").ok();
        text
    });
    let folder = subject.session.scratch.folder("speaker")?;
    let program = Program::new("speaker", folder.path().join("speaker.sh"));
    std::fs::write(&program.path, format!("#!/bin/sh\nprintf '{escaped}'\n"))?;
    let judge = &subject.session.judge;
    let source = judge
        .source(&Problem::default(), &program, Purpose::Submission)
        .map_err(|it| JudgeError::new(it.to_string()))?;
    judge.build_source(&source, Side::Contestant).result.map_err(|error| match error {
        BuildError::Judge(error) => error,
        BuildError::Compile(words) => JudgeError::new(words),
    })
}

/// A small test, and what an accepted solution says on it.
fn right_dialogue<'a>(subject: &'a Subject) -> Option<(&'a Case<'a>, String)> {
    let (judge, jury) = (&subject.session.judge, subject.prepared.jury().ok()?);
    let solver = judge
        .build(subject.problem, subject.accepted().next()?.0, Purpose::Solution)
        .result
        .ok()?;
    let mut cases = Vec::from_iter(&subject.cases);
    cases.sort_by_key(|it| it.input.len());
    cases.into_iter().take(5).find_map(|case| {
        let trial = judge.trial(&jury, &solver, &Case { records: true, ..case.clone() }).ok()?;
        let text = trial
            .transcripts
            .first()
            .filter(|it| it.len() <= LONGEST_DIALOGUE)?
            .text(LONGEST_DIALOGUE)
            .ok()?;
        Some((case, text.split_inclusive('\n').filter_map(|it| it.strip_prefix("> ")).collect()))
    })
}

pub fn interactor(subject: &Subject) -> Result<()> {
    let problem = subject.problem;
    if !problem.kind.talks() {
        return Ok(());
    }
    let Some((interactor, (case, said))) =
        problem.kind.interactor().and_then(|it| Some((it, right_dialogue(subject)?)))
    else {
        subject.skip("the jury's side of the dialogue was not tried; that needs an interactor, an accepted solution and a short dialogue");
        return Ok(());
    };
    let first = said.split_inclusive('\n').next().unwrap_or("\n");
    let endless = Damage {
        kind: "one line again and again".into(),
        text: first.repeat(2000 / first.len()).into(),
    };
    let trials =
        Vec::from_iter(damaged(&said, true).into_iter().chain([endless]).map(|it| (case, it)));
    let jury = subject.prepared.jury()?;
    let findings = subject.session.engine.each(
        "trying the interactor",
        &trials,
        |(case, Damage { kind, text })| {
            let test = &case.test.name;
            let finding = match subject.session.judge.trial(&jury, &speaker(subject, text)?, case) {
                Ok(trial)
                    if trial.result.verdict == Verdict::Ac
                        && trial.result.share >= Some(1.0)
                        && NONSENSE.contains(&&**kind) =>
                {
                    Finding::warning(
                        Code::InteractorAccepts,
                        format!("it accepts {kind} on {test}; see whether this may be said"),
                    )
                }
                Ok(_) => return Ok(None),
                Err(error) if error.cause == Cause::Judge => return Err(error),
                Err(JudgeError { message, detail, .. }) => Finding::error(
                    Code::InteractorCrash,
                    format!("told {kind} on {test}, {message}"),
                )
                .with_detail(detail),
            };
            let exhibits = vec![exhibit("output", &Blob::from_bytes(text.clone()))];
            Ok(Some(problem.place(Finding { exhibits, ..finding }, &interactor.program.path)))
        },
    );
    report(subject, &trials, findings)
}
