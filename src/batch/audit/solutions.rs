//! The problem's own solutions that pass every test, on new inputs.

use super::holes::{Hole, Searches};
use crate::batch::search::{Effort, Proof, Quarry, slowest};
use crate::judge::Purpose;
use crate::model::{Code, Finding, Program, Solution, TimeBound, Verdict};
use crate::units::count;

/// Of the time that is left.
const FOR_WRONG: f64 = 0.7;
const FOR_ACCEPTED: f64 = 0.2;

fn quarry<'a>(searches: &Searches, program: &'a Program) -> Option<Quarry<'a>> {
    let subject = searches.subject;
    let executable =
        subject.session.judge.build(subject.problem, program, Purpose::Solution).result.ok()?;
    Some(Quarry::new(executable, Some(program)))
}

/// How a solution that is declared wrong may be made to fail.
#[derive(Clone, Copy, PartialEq)]
enum Weakness {
    Slow,
    Wrong,
    Either,
}

fn weakness(solution: &Solution) -> Weakness {
    let declares = |verdict: Verdict| {
        solution
            .expectations
            .iter()
            .any(|it| it.required.contains(&verdict) || it.overall.contains(&verdict))
    };
    let bounds_time = solution.expectations.iter().any(|it| it.bounds_time == TimeBound::Upper);
    match (bounds_time || declares(Verdict::Tle), declares(Verdict::Wa)) {
        (true, false) => Weakness::Slow,
        (true, true) => Weakness::Either,
        (false, _) => Weakness::Wrong,
    }
}

/// `what` says what kind of solution the quarries are.
fn holes(searches: &Searches, quarries: &[&Quarry], what: &str) -> Vec<Hole> {
    let proved = quarries.iter().zip(searches.shrunk(quarries));
    let hole = |(quarry, proof): (&&Quarry, Option<Proof>)| {
        let proof = proof?;
        let (verdict, why) = (proof.example.result.verdict, &proof.example.result.message);
        let message = format!("this {what} and passes every test, yet gets {verdict} here: {why}");
        searches.report(quarry.program?, &proof, Finding::error(Code::Hole, message));
        Some(Hole::new(quarry, proof.example))
    };
    proved.filter_map(hole).collect()
}

pub fn declared_wrong(searches: &Searches) -> Vec<Hole> {
    let Searches { subject, hunt, .. } = searches;
    let passing =
        subject.problem.solutions.iter().zip(&subject.results).filter(|(solution, result)| {
            !solution.must_pass()
                && result.as_expected == Some(false)
                && !result.tests.is_empty()
                && result.tests.iter().all(|it| it.verdict == Verdict::Ac)
        });
    let built = passing.filter_map(|(it, _)| Some((weakness(it), quarry(searches, &it.program)?)));
    let all = Vec::from_iter(built);
    let all_but =
        |kind: Weakness| Vec::from_iter(all.iter().filter(|it| it.0 != kind).map(|it| &it.1));
    let (mut slow, wrong) = (all_but(Weakness::Wrong), all_but(Weakness::Slow));
    let mut effort = searches.effort(FOR_WRONG);
    let deadline = effort.deadline;
    let mut found = Vec::new();
    if !wrong.is_empty() {
        effort.deadline = deadline.part(if slow.is_empty() { 1.0 } else { 0.6 });
        // Such a solution is known to be wrong, so it is worth more inputs than any other.
        let inputs = hunt.run(
            "breaking wrong solutions",
            &wrong,
            Effort { runs: effort.runs.map(|it| it.saturating_mul(10)), ..effort },
        );
        found = holes(searches, &wrong, "is declared wrong");
        for program in
            wrong.iter().filter(|it| it.proof.get().is_none()).filter_map(|it| it.program)
        {
            let message =
                format!("this is declared wrong, but passed {} too", count(inputs, "new input"));
            subject.say_of(program, Finding::note(Code::NoCounterexample, message));
        }
    }
    slow.retain(|it| it.proof.get().is_none());
    for (index, quarry) in slow.iter().enumerate() {
        effort.deadline = deadline.part(1.0 / (slow.len() - index) as f64);
        let (Some(program), (Some(best), timed)) =
            (quarry.program, slowest(hunt.differential, hunt.inputs, quarry, effort))
        else {
            continue;
        };
        let time = best.against_limit();
        if best.is_over() {
            let message =
                format!("this is meant to fail and passes every test, yet takes {time} here");
            searches.report(program, &best.proof, Finding::error(Code::Hole, message));
            found.push(Hole::new(quarry, best.proof.example));
        } else {
            let message = format!(
                "this is meant to fail, but on the slowest of {} it takes {time}",
                count(timed, "new input")
            );
            subject.say_of(program, Finding::note(Code::Slowest, message));
        }
    }
    found
}

pub fn accepted(searches: &Searches) -> Vec<Hole> {
    let others = searches.subject.accepted().map(|it| it.0).filter(|&it| it != searches.reference);
    let quarries = Vec::from_iter(others.filter_map(|it| quarry(searches, it)));
    let quarries = Vec::from_iter(&quarries);
    if !quarries.is_empty() {
        searches.hunt.run("comparing accepted solutions", &quarries, searches.effort(FOR_ACCEPTED));
    }
    holes(searches, &quarries, &format!("is accepted as {} is,", searches.reference.name))
}
