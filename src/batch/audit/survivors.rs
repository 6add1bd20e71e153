//! What becomes of the mutants that pass the tests.

use super::holes::{Hole, Searches};
use super::mutants::{Fate, Original, Trials};
use crate::batch::search::{Deadline, Proof, Quarry};
use crate::judge::Result;
use crate::model::{Code, Document, Finding};
use crate::mutation::Mutant;
use crate::units::count;

/// Of the time that is left: for the quick tests, for the slow ones, and for new inputs.
const FOR_QUICK: f64 = 0.75;
const FOR_SLOW: f64 = 0.35;
const FOR_NEW: f64 = 0.8;

struct Survivor<'a> {
    mutant: &'a Mutant,
    quarry: Quarry<'a>,
    /// On the slow tests.
    fate: Fate,
}

fn diff(original: &Original, mutant: &Mutant) -> Document {
    let mutated = mutant.text(&original.text);
    let diff = similar::TextDiff::from_lines(&original.text, &mutated);
    let changes = diff.iter_all_changes().filter(|it| it.tag() != similar::ChangeTag::Equal);
    let text = changes.map(|it| format!("{} {}\n", it.tag(), it.value().trim())).collect();
    Document { name: "diff".to_owned(), text }
}

fn on_slow_tests(
    searches: &Searches,
    trials: &Trials,
    survivors: Vec<&mut Survivor>,
    deadline: Deadline,
) -> Result<()> {
    let engine = &searches.subject.session.engine;
    let fates = engine.each("judging mutants on slow tests", &survivors, |it| {
        trials.on_slow_tests(&it.quarry.executable, deadline)
    });
    for (survivor, fate) in survivors.into_iter().zip(fates) {
        survivor.fate = fate?;
    }
    Ok(())
}

/// A hole is claimed of the mutant as it is shown, so that is built by itself and tried again.
fn confirmed(
    searches: &Searches,
    original: &Original,
    survivor: &Survivor,
) -> Option<Quarry<'static>> {
    let Proof { example, origin } = survivor.quarry.proof.get()?.clone();
    let quarry = Quarry::new(original.build(searches.subject, survivor.mutant).ok()??, None);
    let again = searches.hunt.differential.failure(
        &quarry.executable,
        &example.input,
        example.answer.as_ref(),
    );
    quarry.proof.set(Proof { example: again.ok()??, origin }).ok()?;
    Some(quarry)
}

pub fn mutants(searches: &Searches, original: &Original) -> Result<Vec<Hole>> {
    let (subject, mutants) = (searches.subject, original.mutants());
    if mutants.is_empty() {
        subject.skip(format!("the tests' strength was not measured by mutants, since {} has no comparison or constant to change", original.program.name));
        return Ok(Vec::new());
    }
    let trials = Trials::new(subject, original)?;
    let (mut survivors, mut fates) = (Vec::new(), Vec::new());
    for (mutant, (fate, executable)) in
        mutants.iter().zip(trials.on_quick_tests(&mutants, searches.effort(FOR_QUICK).deadline)?)
    {
        match executable.filter(|_| matches!(fate, Fate::Passed)) {
            Some(it) => survivors.push(Survivor {
                mutant,
                quarry: Quarry::new(it, None),
                fate: Fate::Untried,
            }),
            None => fates.push(fate),
        }
    }
    on_slow_tests(
        searches,
        &trials,
        survivors.iter_mut().collect(),
        searches.effort(FOR_SLOW).deadline,
    )?;
    let is_open = |it: &Survivor| matches!(it.fate, Fate::Passed | Fate::Untried);
    let open = Vec::from_iter(survivors.iter().filter(|it| is_open(it)).map(|it| &it.quarry));
    let inputs = if open.is_empty() {
        0
    } else {
        searches.hunt.run("seeking holes", &open, searches.effort(FOR_NEW))
    };

    // Only a mutant that is known to be wrong must have met every test.
    let is_proved = |it: &Survivor| it.quarry.proof.get().is_some();
    let undecided =
        survivors.iter_mut().filter(|it| is_proved(it) && matches!(it.fate, Fate::Untried));
    on_slow_tests(searches, &trials, undecided.collect(), searches.effort(1.0).deadline)?;
    let mut proved = Vec::from_iter(
        survivors.iter().filter(|it| is_proved(it) && matches!(it.fate, Fate::Passed)),
    );
    proved.sort_by_key(|it| it.mutant.line);
    let alone = subject
        .session
        .engine
        .each("confirming holes", &proved, |it| confirmed(searches, original, it));
    let (proved, alone): (Vec<_>, Vec<_>) = proved
        .iter()
        .zip(&alone)
        .filter_map(|(it, alone)| Some((it.mutant, alone.as_ref()?)))
        .unzip();
    let mut holes = Vec::new();
    for ((mutant, quarry), proof) in proved.into_iter().zip(&alone).zip(searches.shrunk(&alone)) {
        let Some(proof) = proof else { continue };
        let (change, verdict, why) =
            (&mutant.change, proof.example.result.verdict, &proof.example.result.message);
        let hole = Finding::error(
            Code::Hole,
            format!("with {change}, this passes every test, yet gets {verdict} here: {why}"),
        );
        searches.report(
            original.program,
            &proof,
            Finding { line: Some(mutant.line), exhibits: vec![diff(original, mutant)], ..hole },
        );
        holes.push(Hole::new(quarry, proof.example));
    }

    let half_tried =
        survivors.iter().filter(|it| !is_proved(it) && matches!(it.fate, Fate::Untried)).count();
    fates.extend(survivors.into_iter().map(|it| it.fate));
    report_tally(searches, original, &fates, [holes.len(), half_tried, inputs]);
    Ok(holes)
}

fn report_tally(
    searches: &Searches,
    original: &Original,
    fates: &[Fate],
    [holes, half_tried, inputs]: [usize; 3],
) {
    let subject = searches.subject;
    let tally = |is_it: fn(&Fate) -> bool| fates.iter().filter(|it| is_it(it)).count();
    let (caught, passed) = (
        tally(|it| matches!(it, Fate::Caught)),
        tally(|it| matches!(it, Fate::Passed)) + half_tried,
    );
    if let Some(Fate::BrokeJury(error)) = fates.iter().find(|it| matches!(it, Fate::BrokeJury(_))) {
        let message = format!("given a mutant's output, {error}; such mutants are not counted");
        subject.say(Finding::warning(Code::CheckerCrash, message).with_detail(&error.detail));
    }
    let mut message = format!("the tests catch {caught} of {}", count(caught + passed, "mutant"));
    if passed > 0 {
        let (alike, inputs) = (passed - holes, count(inputs, "new input"));
        message += &format!(
            "; of the others, {holes} proved wrong and {alike} did as well as the original on {inputs}"
        );
    }
    if half_tried > 0 {
        message += &format!(", so {half_tried} of those were spared the slowest tests");
    }
    subject.say_of(original.program, Finding::note(Code::Mutants, message));
    let untried = tally(|it| matches!(it, Fate::Untried)) - half_tried;
    if untried > 0 {
        subject.skip(format!(
            "time ran out with {} untried; raise --duration",
            count(untried, "mutant")
        ));
    }
}
