//! The checker on damaged answers, and the validators on damaged inputs.

use std::collections::{BTreeSet, HashSet};

use super::Subject;
use crate::batch::search::exhibit;
use crate::judge::{Case, Cause, JudgeError, Result};
use crate::model::{Code, Finding, Verdict};
use crate::mutation::{Damage, damaged, misarranged, numbers_in, out_of_bounds};
use crate::store::Blob;
use crate::units::{KIB, MIB};

const MOST_TESTS: usize = 4;
const LARGEST_DAMAGED: u64 = MIB;
/// How much of each input is searched for its largest number.
const SEARCHED: u64 = 64 * KIB;

/// A few small tests that differ in the text that `part` gives, each with that text.
fn chosen<'a>(
    subject: &'a Subject,
    part: impl Fn(&Case) -> Option<Blob>,
) -> Vec<(&'a Case<'a>, String)> {
    let mut cases: Vec<_> =
        subject.cases.iter().filter_map(|case| Some((case, part(case)?))).collect();
    cases.retain(|(_, text)| text.len() <= LARGEST_DAMAGED);
    cases.sort_by_key(|(case, text)| case.input.len() + text.len());
    let mut seen = HashSet::new();
    cases.retain(|(_, text)| text.digest().is_ok_and(|digest| seen.insert(digest)));
    // The smallest answers are often all "impossible", so larger ones come too.
    let step = (cases.len() / MOST_TESTS).max(1);
    let text = |(case, text): (&'a Case, Blob)| {
        Some((case, String::from_utf8(text.head(text.len()).ok()?).ok()?))
    };
    cases.into_iter().step_by(step).take(MOST_TESTS).filter_map(text).collect()
}

/// The first finding of each code and kind of damage.
pub fn report(
    subject: &Subject,
    trials: &[(&Case, Damage)],
    findings: Vec<Result<Option<Finding>>>,
) -> Result<()> {
    let mut seen = HashSet::new();
    for ((_, damage), finding) in trials.iter().zip(findings) {
        if let Some(finding) = finding?.filter(|it| seen.insert((it.code, &damage.kind))) {
            subject.say(finding);
        }
    }
    Ok(())
}

/// How this problem's answers say that there is no solution, or else how most problems' do.
fn refusals(subject: &Subject) -> BTreeSet<String> {
    const USUAL: [&str; 2] = ["impossible", "-1"];
    let short = subject
        .cases
        .iter()
        .filter_map(|it| it.answer.as_ref().filter(|it| it.len() <= 20)?.text(20).ok());
    let is_refusal = |it: &String| {
        let it = it.to_lowercase();
        USUAL.contains(&&*it) || it.starts_with("no") || it.starts_with("im")
    };
    let own = BTreeSet::from_iter(short.map(|it| it.trim().to_owned()).filter(is_refusal));
    if own.is_empty() { USUAL.map(String::from).into() } else { own }
}

pub fn checker(subject: &Subject) -> Result<()> {
    let problem = subject.problem;
    if problem.kind.talks() {
        return Ok(());
    }
    let Some(checker) = problem.kind.checker() else { return Ok(()) };
    let (jury, cases) = (subject.prepared.jury()?, chosen(subject, |case| case.answer.clone()));
    if cases.is_empty() {
        subject.skip("the checker was not tried, since no answer is text of at most 1 MiB");
    }
    let refusals = refusals(subject);
    let mut trials = Vec::new();
    for (index, (case, answer)) in cases.iter().enumerate() {
        let other = &cases[(index + 1) % cases.len()].1;
        let other = (other != answer)
            .then(|| Damage { kind: "another test's answer".into(), text: other.clone().into() });
        let is_solvable = !refusals.iter().any(|it| it.eq_ignore_ascii_case(answer.trim()));
        let refused = refusals.iter().filter(|_| is_solvable).map(|it| Damage {
            kind: "a claim that there is no solution".into(),
            text: format!("{it}\n").into(),
        });
        let damages = damaged(answer, true)
            .into_iter()
            .chain(misarranged(answer))
            .chain(other)
            .chain(refused);
        trials.extend(damages.map(|damage| (*case, damage)));
    }
    let findings = subject.session.engine.each("trying the checker", &trials, |(case, damage)| {
        let (output, kind, test) =
            (Blob::from_bytes(damage.text.clone()), &damage.kind, &case.test.name);
        let doubt = format!("it accepts {kind} on {test}; see whether this output is right");
        let finding = match subject.session.judge.check_output(&jury, case, &output) {
            Ok(result) if result.verdict != Verdict::Ac || result.share < Some(1.0) => {
                return Ok(None);
            }
            Ok(_) if kind == Damage::SWAPPED => Finding::note(Code::CheckerAccepts, doubt),
            Ok(_) => Finding::warning(Code::CheckerAccepts, doubt),
            Err(error) if error.cause == Cause::Judge => return Err(error),
            Err(JudgeError { message, detail, .. }) => {
                Finding::error(Code::CheckerCrash, format!("given {kind} on {test}, {message}"))
                    .with_detail(detail)
            }
        };
        let answer = case.answer.iter().map(|answer| exhibit("answer", answer));
        let exhibits = answer.chain([exhibit("output", &output)]).collect();
        Ok(Some(problem.place(Finding { exhibits, ..finding }, &checker.program.path)))
    });
    report(subject, &trials, findings)
}

pub fn validators(subject: &Subject) -> Result<()> {
    let programs = subject.problem.validators.iter().map(|it| &it.program.path);
    let Some(first) = programs.chain(subject.problem.grammars.iter().map(|it| &it.path)).next()
    else {
        let message = "there is no validator, so nothing holds inputs to the statement";
        subject.say(Finding::note(Code::NoValidator, message));
        return Ok(());
    };
    let inputs = || subject.cases.iter().map(|case| &case.input);
    let starts = inputs().filter_map(|input| input.text(SEARCHED).ok());
    let largest = starts.filter_map(|text| numbers_in(&text).max()).max().unwrap_or(0);
    let longest = inputs().map(Blob::len).max().unwrap_or(0);
    let cases = chosen(subject, |case| Some(case.input.clone()));
    if cases.is_empty() {
        subject.skip("the validator was not tried, since no input is text of at most 1 MiB");
    }
    let mut trials = Vec::new();
    for (index, (case, input)) in cases.iter().enumerate() {
        // One very long input is enough.
        let longest = if index == 0 { longest } else { u64::MAX };
        let damages =
            damaged(input, false).into_iter().chain(out_of_bounds(input, largest, longest));
        trials.extend(damages.map(|damage| (*case, damage)));
    }
    let findings =
        subject.session.engine.each("trying the validator", &trials, |(case, damage)| {
            let (input, kind) = (Blob::from_bytes(damage.text.clone()), &damage.kind);
            let crash = |message, detail| {
                Finding::error(Code::ValidatorCrash, format!("given {kind}, {message}"))
                    .with_detail(detail)
            };
            let case = Case { input: input.clone(), ..(*case).clone() };
            let finding = match subject.prepared.rejection_by(&subject.session.judge, &case) {
                Ok(None) => {
                    let test = &case.test.name;
                    let message =
                        format!("it accepts {kind} in {test}; see whether this input is valid");
                    Finding::warning(Code::ValidatorAccepts, message)
                }
                Ok(Some(fault)) if fault.is_crash => crash(fault.message, fault.detail),
                Ok(Some(_)) => return Ok(None),
                Err(error) if error.cause == Cause::Jury => crash(error.message, error.detail),
                Err(error) => return Err(error),
            };
            let finding = Finding { exhibits: vec![exhibit("input", &input)], ..finding };
            Ok(Some(subject.problem.place(finding, first)))
        });
    report(subject, &trials, findings)
}
