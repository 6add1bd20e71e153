//! Mutants that pass every test, and the valid inputs that prove them wrong.

use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

use super::mutants::{Fate, Original};
use super::{Audit, Subject};
use crate::batch::search::{
    Deadline, Differential, Example, InputSource, Template, Tried, minimize, search,
};
use crate::judge::{Executable, Result};
use crate::model::{Code, Document, Finding};
use crate::mutation::Mutant;
use crate::units::count;

/// The share of the time that judging the mutants may take.
const JUDGING: f64 = 0.7;
/// For each hole.
const SHRINKING: Duration = Duration::from_secs(4);

struct Survivor {
    mutant: Mutant,
    executable: Executable,
    proof: OnceLock<(Example, Option<(Template, u64)>)>,
}

pub fn find(subject: &Subject, settings: &Audit) -> Result<Vec<Example>> {
    let Some(original) = Original::choose(subject) else {
        subject.skip("the tests' strength was not measured; that needs an accepted solution in C, C++, Rust, Python or Java");
        return Ok(Vec::new());
    };
    let [judging, deadline] = [JUDGING, 1.0]
        .map(|share| Deadline::after(Some(settings.duration.mul_f64(share)), subject.session));
    let (mut survivors, mut untried, mut caught) = (Vec::new(), 0, 0);
    let mut broken = None;
    for fate in original.judge_mutants(subject, judging)? {
        match fate {
            Fate::Untried => untried += 1,
            Fate::Unbuilt => {}
            Fate::Caught => caught += 1,
            Fate::BrokeJury(error) => broken = broken.or(Some(error)),
            Fate::Survived(survivor) => {
                survivors.push(Survivor {
                    mutant: survivor.0,
                    executable: survivor.1,
                    proof: OnceLock::new(),
                });
            }
        }
    }
    if let Some(error) = broken {
        let message = format!("given a mutant's output, {error}; such mutants are not counted");
        subject.say(Finding::warning(Code::CheckerCrash, message).with_detail(error.detail));
    }
    let differential = Differential::new(subject.prepared, &original.executable)?;
    let inputs = if survivors.is_empty() {
        0
    } else {
        seek_proofs(subject, &differential, &survivors, settings, deadline)?
    };
    let closing = report_holes(subject, &differential, &original, &survivors);

    let holes = survivors.iter().filter(|it| it.proof.get().is_some()).count();
    let mut message =
        format!("the tests catch {caught} of {}", count(caught + survivors.len(), "mutant"));
    if !survivors.is_empty() {
        let (alike, inputs) = (survivors.len() - holes, count(inputs, "new input"));
        message += &format!(
            "; of the others, {holes} proved wrong and {alike} did as well as the original on {inputs}"
        );
    }
    subject.say_of(original.program, Finding::note(Code::Mutants, message));
    if untried > 0 {
        let untried = count(untried, "mutant");
        subject.skip(format!("time ran out with {untried} untried; raise --duration"));
    }
    Ok(closing)
}

/// Returns how many valid inputs were tried.
fn seek_proofs(
    subject: &Subject,
    differential: &Differential,
    survivors: &[Survivor],
    settings: &Audit,
    deadline: Deadline,
) -> Result<usize> {
    let (inputs, notes) = InputSource::of_problem(differential)?;
    let inputs = inputs.with_extremes();
    notes.into_iter().for_each(|note| subject.say(note));
    if inputs.is_empty() {
        subject.skip(
            "no new input can be made for the mutants that pass; add a generator or a validator",
        );
        return Ok(0);
    }
    let (seen, unanswered) = (Mutex::new(HashSet::new()), OnceLock::new());
    let valid = AtomicUsize::new(0);
    let open = || survivors.iter().filter(|it| it.proof.get().is_none());
    let attempt = |index: u64| {
        let drawn = inputs.draw(settings.seed.wrapping_add(index)).ok()??.ok()?;
        let is_new = seen.lock().insert(drawn.input.digest().ok()?);
        if !is_new || differential.rejection(&drawn.input).ok()?.is_some() {
            return None;
        }
        let answer = differential.answer(&drawn.input).ok()?;
        for survivor in open() {
            match differential.contest(&survivor.executable, &drawn.input, answer.as_ref()) {
                Ok(Tried::Failed(example)) => {
                    drop(survivor.proof.set((example, drawn.origin.clone())))
                }
                Ok(Tried::Unanswered(example)) => return unanswered.set(example).ok(),
                _ if deadline.has_passed() => return None,
                _ => {}
            }
        }
        valid.fetch_add(1, Ordering::Relaxed);
        Some(())
    };
    search(subject.session, "seeking holes", (Some(settings.runs), deadline), |index| {
        attempt(index);
        if open().next().is_some() { Continue(()) } else { Break(()) }
    });
    if let Some(example) = unanswered.into_inner() {
        let (verdict, why) = (example.result.verdict, &example.result.message);
        let message = format!(
            "the accepted solution gets {verdict} on an input that no validator rejects: {why}"
        );
        subject.say(Finding {
            exhibits: example.exhibits(),
            ..Finding::warning(Code::SolverFailed, message)
        });
    }
    Ok(valid.into_inner())
}

/// Returns enough of the holes' inputs to close them all.
fn report_holes(
    subject: &Subject,
    differential: &Differential,
    original: &Original,
    survivors: &[Survivor],
) -> Vec<Example> {
    let proved: Vec<_> =
        survivors.iter().filter_map(|it| Some((it, it.proof.get()?.clone()))).collect();
    let examples =
        subject.session.engine.each("shrinking", &proved, |(survivor, (example, origin))| {
            minimize(differential, &survivor.executable, example.clone(), origin.clone(), SHRINKING)
                .example
        });
    let mut holes: Vec<(&Survivor, Example)> = proved.iter().map(|it| it.0).zip(examples).collect();
    holes.sort_by_key(|(survivor, _)| survivor.mutant.line);
    for (Survivor { mutant, .. }, example) in &holes {
        let mutated = mutant.text(&original.text);
        let diff = similar::TextDiff::from_lines(&original.text, &mutated);
        let changes = diff.iter_all_changes().filter(|it| it.tag() != similar::ChangeTag::Equal);
        let text = changes.map(|it| format!("{} {}\n", it.tag(), it.value().trim())).collect();
        let exhibits =
            [vec![Document { name: "diff".to_owned(), text }], example.exhibits()].concat();
        let (verdict, why) = (example.result.verdict, &example.result.message);
        let change = &mutant.change;
        let message =
            format!("with {change}, this passes every test, yet gets {verdict} here: {why}");
        let hole =
            Finding { line: Some(mutant.line), exhibits, ..Finding::error(Code::Hole, message) };
        subject.say_of(original.program, hole);
    }
    // A larger input often closes a smaller one's hole too.
    holes.sort_by_key(|(_, example)| std::cmp::Reverse(example.input.len()));
    let mut closing: Vec<Example> = Vec::new();
    for (survivor, example) in holes {
        let catches = |it: &Example| {
            differential
                .failure(&survivor.executable, &it.input, it.answer.as_ref())
                .is_ok_and(|it| it.is_some())
        };
        if !closing.iter().any(catches) {
            closing.push(example);
        }
    }
    closing
}
