//! The problem's own solutions that pass every test, on new inputs.

use super::holes::{Hole, Searches};
use crate::batch::search::{Effort, Proof, Quarry, slowest};
use crate::judge::Purpose;
use crate::model::{Code, Finding, Program, Solution, TimeBound, Verdict};
use crate::units::count;

/// Of the time that is left.
const FOR_WRONG: f64 = 0.85;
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
    let wrong = Vec::from_iter(all.iter().filter(|it| it.0 != Weakness::Slow).map(|it| &it.1));
    let mut effort = searches.effort(FOR_WRONG);
    let (deadline, mut inputs) = (effort.deadline, 0);
    if !wrong.is_empty() {
        let may_be_slow = all.iter().any(|it| it.0 != Weakness::Wrong);
        effort.deadline = deadline.part(if may_be_slow { 0.4 } else { 0.6 });
        // Such a solution is known to be wrong, so it is worth more inputs than any other.
        let runs = effort.runs.map(|it| it.saturating_mul(10));
        inputs = hunt.run("breaking wrong solutions", &wrong, Effort { runs, ..effort });
    }
    // One that guesses or gives up after a while is wrong where it works hardest.
    let unbroken = Vec::from_iter(all.iter().filter(|it| it.1.proof.get().is_none()));
    let mut too_slow = Vec::new();
    for (index, (weakness, quarry)) in unbroken.iter().enumerate() {
        effort.deadline = deadline.part(1.0 / (unbroken.len() - index) as f64);
        too_slow.extend(at_its_slowest(searches, quarry, *weakness, effort));
    }
    let is_unbroken = |it: &&&Quarry| {
        it.proof.get().is_none() && too_slow.iter().all(|hole| hole.program.as_ref() != it.program)
    };
    for program in wrong.iter().filter(is_unbroken).filter_map(|it| it.program) {
        let message =
            format!("this is declared wrong, but passed {} too", count(inputs, "new input"));
        subject.say_of(program, Finding::note(Code::NoCounterexample, message));
    }
    holes(searches, &wrong, "is declared wrong").into_iter().chain(too_slow).collect()
}

/// Gives the hole if it runs out of time. Any other failure becomes its proof.
fn at_its_slowest(
    searches: &Searches,
    quarry: &Quarry,
    weakness: Weakness,
    effort: Effort,
) -> Option<Hole> {
    let (hunt, program) = (searches.hunt, quarry.program?);
    let (best, timed) = slowest(hunt.differential, hunt.inputs, quarry, effort);
    let best = best?;
    let time = best.against_limit();
    if best.is_over() {
        let message = format!("this is meant to fail and passes every test, yet takes {time} here");
        searches.report(program, &best.proof, Finding::error(Code::Hole, message));
        return Some(Hole::new(quarry, best.proof.example));
    }
    if weakness != Weakness::Slow && best.proof.example.result.verdict.is_failure() {
        hunt.confirm(quarry, best.proof);
    }
    if weakness != Weakness::Wrong && quarry.proof.get().is_none() {
        let inputs = count(timed, "new input");
        let message =
            format!("this is meant to fail, but on the slowest of {inputs} it takes {time}");
        searches.subject.say_of(program, Finding::note(Code::Slowest, message));
    }
    None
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
