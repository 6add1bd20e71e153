//! Programs that pass every test, and the valid inputs that prove them wrong.

use std::time::Duration;

use super::mutants::Original;
use super::{Audit, Closing, Subject, bounds, solutions, survivors};
use crate::batch::search::{
    Deadline, Differential, Effort, Example, Hunt, InputSource, Proof, Quarry, minimize,
};
use crate::judge::{Executable, Purpose, Result};
use crate::model::{Code, Finding, Level, Program, Verdict};

/// For each hole.
const SHRINKING: Duration = Duration::from_secs(2);
/// Of the duration, whatever the searches before them took.
const LEAST_FOR_MUTANTS: f64 = 0.25;

/// A program that passes every test, and an input that it fails.
pub struct Hole {
    pub executable: Executable,
    /// Unless it is a mutant.
    pub program: Option<Program>,
    pub example: Example,
}

impl Hole {
    pub fn new(quarry: &Quarry, example: Example) -> Self {
        Self { executable: quarry.executable.clone(), program: quarry.program.cloned(), example }
    }
}

/// What all of a problem's searches for holes share.
pub struct Searches<'a> {
    pub subject: &'a Subject<'a>,
    pub hunt: &'a Hunt<'a>,
    pub reference: &'a Program,
    /// Its deadline is the end of them all.
    pub effort: Effort<'a>,
}

impl<'a> Searches<'a> {
    /// With this share of the time that is left.
    pub fn effort(&self, share: f64) -> Effort<'a> {
        Effort { deadline: self.effort.deadline.part(share), ..self.effort }
    }

    /// The quarries' proofs, made small.
    pub fn shrunk(&self, proved: &[&Quarry]) -> Vec<Option<Proof>> {
        self.subject.session.engine.each("shrinking", proved, |quarry| {
            let proof = quarry.proof.get()?.clone();
            // Each step of shrinking a time-out costs the whole limit.
            if proof.example.result.verdict == Verdict::Tle {
                return Some(proof);
            }
            let origin = proof.origin.clone();
            Some(Proof {
                example: minimize(self.hunt.differential, quarry, proof, SHRINKING).example,
                origin,
            })
        })
    }

    /// It is an error only if a validator or the author's own generator stands for the input.
    pub fn report(&self, program: &Program, proof: &Proof, mut finding: Finding) {
        let differential = self.hunt.differential;
        if !differential.has_validator() && proof.origin.is_none() {
            finding.level = Level::Warning;
            finding.message += "; no validator vouches for this input";
        }
        let excess = differential.excess(&proof.example).join(", nor ");
        if let Some(model) = differential.input_model().filter(|_| !excess.is_empty()) {
            let remedy = "if the statement forbids that, correct the validator";
            let layout = model.shape.outline().replace('\n', " / ");
            finding = finding.with_detail(format!("of `{layout}`, no test has {excess}; {remedy}"));
        }
        self.subject.say_of(program, differential.about(&proof.example, finding));
    }

    fn report_reference(&self) {
        let Self { subject, hunt, reference, .. } = self;
        if let Some(example) = hunt.unanswered.get() {
            let (verdict, why) = (example.result.verdict, &example.result.message);
            let message = format!(
                "the accepted solution gets {verdict} on an input that no validator rejects: {why}"
            );
            subject.say_of(
                reference,
                hunt.differential.about(example, Finding::warning(Code::SolverFailed, message)),
            );
        }
        if let Some(example) = hunt.outvoted.get().filter(|_| hunt.differential.has_validator()) {
            let mut example = example.clone();
            std::mem::swap(&mut example.answer, &mut example.output);
            let message = "this passes every test, yet most of the other accepted solutions answer otherwise here";
            let finding = Finding::error(Code::Hole, message).with_detail(
                "the expected output is only that of one of them, which may be wrong too",
            );
            subject.say_of(reference, hunt.differential.about(&example, finding));
        }
        hunt.differential.unsure_note().into_iter().for_each(|it| subject.say(it));
    }
}

/// Returns enough of the holes' inputs to close them all.
pub fn find(subject: &Subject, settings: &Audit) -> Result<Closing> {
    let original = Original::choose(subject);
    if original.is_none() {
        subject.skip("the tests' strength was not measured by mutants; that needs an accepted solution in C, C++, Rust, Python or Java");
    }
    let mut accepted = Vec::from_iter(subject.accepted().map(|it| it.0));
    accepted.sort_by_key(|&it| subject.problem.reference.as_ref() != Some(it));
    let Some(reference) = original.as_ref().map(|it| it.program).or(accepted.first().copied())
    else {
        return Ok(Closing::default());
    };
    let Ok(executable) =
        subject.session.judge.build(subject.problem, reference, Purpose::Solution).result
    else {
        return Ok(Closing::default());
    };
    let differential = &Differential::new(subject.prepared, (reference, &executable))?;
    let (inputs, notes) = InputSource::of_problem(differential)?;
    notes.into_iter().for_each(|note| subject.say(note));
    let inputs = &inputs.with_extremes();
    if inputs.is_empty() {
        subject.skip("no new input can be made, since the tests have no layout in common; add a generator or a validator");
    }
    let after = |time| Deadline::after(Some(time), subject.session);
    bounds::untouched(subject, differential, after(settings.duration / 2));

    let runs = Some(if inputs.is_empty() { 0 } else { settings.runs });
    let effort = Effort { seed: settings.seed, runs, deadline: after(settings.duration) };
    let searches = Searches { subject, hunt: &Hunt::new(differential, inputs), reference, effort };
    let mut holes = solutions::declared_wrong(&searches);
    holes.extend(solutions::accepted(&searches));
    if let Some(original) = &original {
        // A slow solution's last runs can outlast the whole time.
        let least = settings.duration.mul_f64(LEAST_FOR_MUTANTS);
        let deadline = if effort.deadline.allows(least) { effort.deadline } else { after(least) };
        let searches = Searches { effort: Effort { deadline, ..effort }, ..searches };
        holes.extend(survivors::mutants(&searches, original)?);
    }
    searches.report_reference();

    // A larger input often closes a smaller one's hole too.
    holes.sort_by_key(|it| std::cmp::Reverse(it.example.input.len()));
    let broken = holes.iter().filter_map(|it| it.program.clone()).collect();
    let mut closing: Vec<Example> = Vec::new();
    for Hole { executable, example, .. } in holes {
        let catches = |it: &Example| {
            differential
                .failure(&executable, &it.input, it.answer.as_ref())
                .is_ok_and(|it| it.is_some())
        };
        let has_answer = example.answer.is_some() || !subject.problem.has_answers();
        if has_answer && !closing.iter().any(catches) {
            closing.push(example);
        }
    }
    Ok(Closing { examples: closing, broken })
}
