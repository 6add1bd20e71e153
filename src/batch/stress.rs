//! One program on new inputs, until it fails or is too slow.

use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

use super::engine::WarmUp;
use super::prepared::{Prepared, Role};
use super::search::{
    Deadline, Differential, Drawn, Effort, Example, InputSource, Proof, Quarry, Template, Timed,
    Tried, exhibit, minimize, search, slowest,
};
use super::session::{Rerun, Session};
use crate::digest::Digest;
use crate::judge::{BuildError, Cause, Fault, JudgeError, Result};
use crate::model::{Code, Event, Finding, Problem, Program, SubmissionResult, TestResult, Verdict};

use crate::shape::Scale;
use crate::units::{count, format_duration, format_size};

/// As long as the search may take, within these bounds.
const SHRINKING: [Duration; 2] = [Duration::from_secs(10), Duration::from_secs(30)];
/// After this many draws in a row that bring nothing new, the model has no more to give.
const EXHAUSTED: u64 = 20_000;

pub struct Stress {
    /// In place of the commands that make the problem's tests.
    pub template: Option<Template>,
    pub seed: u64,
    pub runs: Option<u64>,
    pub duration: Option<Duration>,
    /// Seek the slowest input in place of a wrong answer.
    pub is_slow: bool,
}

/// Why nothing could be tried.
#[derive(Debug)]
pub struct NoInputs;

enum Found {
    Case(Example, Drawn),
    Trouble(Finding),
    NothingNew,
}

struct Search<'a> {
    differential: &'a Differential<'a>,
    inputs: InputSource<'a>,
    quarry: Quarry<'a>,
    settings: &'a Stress,
    judged: AtomicU64,
    /// Of the inputs that the model gave and that were no failure.
    seen: Mutex<HashSet<Digest>>,
    repeats: AtomicU64,
    /// The first trusted input that the validator rejected.
    invalid: Mutex<Option<Finding>>,
    /// Why the first of the model's inputs that did not count did not.
    uncounted: OnceLock<String>,
}

/// May add an input to the problem, and then gives the new test's name.
type Keep<'a> = &'a dyn Fn(&Example) -> Option<String>;

/// Gives `keep` the small input on which the program fails, or the slowest, if there is one.
pub fn stress(
    session: &Session,
    problem: &Problem,
    program: &Program,
    settings: &Stress,
    keep: Keep,
) -> Result<(), NoInputs> {
    let prepared = Prepared::new(session, problem);
    let built = OnceLock::new();
    let build = || {
        built.get_or_init(|| session.judge.build(problem, program, prepared.purpose_of(program)))
    };
    let mut pieces =
        prepared.opening(|role| !matches!(role, Role::Generator(_)) || settings.template.is_none());
    pieces.push(Box::new(WarmUp(|| {
        build();
    })));
    session.engine.run("building", pieces);

    let mut result = SubmissionResult::new(&problem.name, &program.name, Verdict::Ac);
    result.language.clone_from(&build().language);
    let outcome = match &build().result {
        Ok(executable) => {
            let quarry = Quarry::new(executable.clone(), Some(program));
            seek(&prepared, quarry, settings, keep, &mut result)
        }
        Err(BuildError::Judge(error)) => Err(error.clone()),
        Err(BuildError::Compile(words)) => {
            (result.verdict, result.message) = (Verdict::Ce, words.clone());
            Ok(Ok(()))
        }
    };
    let outcome = outcome.unwrap_or_else(|error| {
        (result.verdict, result.message) = (Verdict::Je, error.in_full());
        Ok(())
    });
    // One that was neither failed nor passed has no result, and a finding says why.
    let is_cut_off = session.engine.cancel.is_requested() && result.verdict == Verdict::Je;
    if !result.message.is_empty() && !is_cut_off {
        session.engine.events.emit(Event::Result(result));
    }
    outcome
}

fn seek(
    prepared: &Prepared,
    quarry: Quarry,
    settings: &Stress,
    keep: Keep,
    result: &mut SubmissionResult,
) -> Result<Result<(), NoInputs>> {
    let differential = &Differential::of_reference(prepared)?;
    let (inputs, notes) = match settings.template.clone() {
        Some(template) => (InputSource::of_template(differential, template), Vec::new()),
        None => InputSource::of_problem(differential)?,
    };
    notes.into_iter().for_each(|note| prepared.session.say(note));
    if inputs.is_empty() {
        return Ok(Err(NoInputs));
    }
    let inputs = if settings.is_slow { inputs.with_extremes() } else { inputs };
    let (judged, seen, repeats, invalid, uncounted) = Default::default();
    let search = Search {
        differential,
        inputs,
        quarry,
        settings,
        judged,
        seen,
        repeats,
        invalid,
        uncounted,
    };
    let deadline = Deadline::after(settings.duration, prepared.session);
    let effort = Effort { seed: settings.seed, runs: settings.runs, deadline };
    if settings.is_slow {
        search.run_slow(effort, keep, result);
    } else {
        search.run(effort, keep, result);
    }
    Ok(Ok(()))
}

impl Search<'_> {
    fn say(&self, finding: Finding) {
        let Prepared { session, problem, .. } = self.differential.prepared;
        session.say(finding.of(&problem.name));
    }

    fn command(&self, seed: u64) -> String {
        self.differential.prepared.session.reproducer.command(Rerun::Seed(seed))
    }

    /// A new test changes the model, and so what a seed draws.
    fn command_after_keeping(&self, seed: u64, example: &Example, keep: Keep) -> String {
        let Prepared { session, problem, .. } = self.differential.prepared;
        match keep(example).zip(self.quarry.program) {
            Some((name, program)) if self.settings.template.is_none() => {
                session.reproducer.command(Rerun::Program { problem, program, test: Some(&name) })
            }
            _ => self.command(seed),
        }
    }

    fn attempt(&self, seed: u64) -> Option<Found> {
        let reproduce = || Some(self.command(seed));
        let trouble = |finding| Some(Found::Trouble(Finding { reproduce: reproduce(), ..finding }));

        let drawn = match self.inputs.draw(seed, Scale::Any).transpose()? {
            Ok(Ok(drawn)) => drawn,
            Ok(Err(Fault { message, detail, .. })) => {
                return trouble(Finding::error(Code::GeneratorFailed, message).with_detail(detail));
            }
            Err(error) => return trouble(error.into_finding()),
        };
        if drawn.origin.is_none() {
            return self
                .attempt_modelled(drawn)
                .map_err(JudgeError::into_finding)
                .unwrap_or_else(trouble);
        }
        let with_input =
            |finding| Finding { exhibits: vec![exhibit("input", &drawn.input)], ..finding };
        match self.differential.try_input(&self.quarry.executable, &drawn.input, drawn.is_trusted) {
            Ok(Tried::Failed(example)) => return Some(Found::Case(example, drawn)),
            Ok(Tried::Passed) => drop(self.judged.fetch_add(1, Ordering::Relaxed)),
            Ok(Tried::Invalid(fault)) if drawn.is_trusted => {
                let message = format!("inputs like this one were passed over: {}", fault.message);
                let finding = with_input(Finding::warning(Code::InvalidInput, message));
                self.invalid.lock().get_or_insert(Finding { reproduce: reproduce(), ..finding });
            }
            Ok(Tried::Invalid(_) | Tried::Unsure) => {}
            Ok(Tried::Unanswered(example)) => {
                let TestResult { verdict, message, stderr, .. } = &example.result;
                let message = format!("the reference solver gets {verdict}: {message}");
                let finding = Finding::error(Code::SolverFailed, message).with_detail(stderr);
                return trouble(Finding { exhibits: example.exhibits(), ..finding });
            }
            Err(error) => return trouble(with_input(error.into_finding())),
        }
        None
    }

    /// Such an input may be no fair one, so a failure of the jury's on it is no finding.
    fn attempt_modelled(&self, drawn: Drawn) -> Result<Option<Found>> {
        let (differential, Quarry { executable, program, .. }) = (self.differential, &self.quarry);
        let digest = drawn.input.digest()?;
        if self.seen.lock().contains(&digest) || differential.is_too_large(&drawn.input) {
            let is_exhausted = self.repeats.fetch_add(1, Ordering::Relaxed) >= EXHAUSTED;
            return Ok(is_exhausted.then_some(Found::NothingNew));
        }
        self.repeats.store(0, Ordering::Relaxed);
        let has_passed = match differential.try_input(executable, &drawn.input, false) {
            Ok(Tried::Failed(example))
                if differential.confirms(executable, *program, &example)? =>
            {
                return Ok(Some(Found::Case(example, drawn)));
            }
            Err(error) if error.cause == Cause::Judge => return Err(error),
            Ok(Tried::Passed) => true,
            tried => {
                self.uncounted.get_or_init(|| match tried {
                    Ok(Tried::Invalid(fault)) => fault.message,
                    Ok(Tried::Unanswered(Example { result, .. })) => {
                        format!("the reference solver gets {}: {}", result.verdict, result.message)
                    }
                    Err(error) => error.message,
                    _ => "the accepted solutions do not handle it cleanly".to_owned(),
                });
                false
            }
        };
        let is_new = self.seen.lock().insert(digest);
        self.judged.fetch_add(u64::from(has_passed && is_new), Ordering::Relaxed);
        Ok(None)
    }

    fn say_nothing_was_tried(&self) {
        let message = match self.uncounted.get() {
            Some(why) => format!(
                "no input from the model counted, the first because {why}; name a generator with --generator"
            ),
            None => "no valid input was made; raise --runs or --duration, or mend the generator"
                .to_owned(),
        };
        if !self.differential.prepared.session.engine.cancel.is_requested() {
            self.say(Finding::error(Code::NothingTried, message));
        }
    }

    fn say_if_unvalidated(&self, is_generated: bool) {
        let why = match is_generated {
            true => "this input was not checked; see that it is within the limits",
            false => {
                "nothing vouches for this input but that it is like the tests; see that the statement allows it"
            }
        };
        if !self.differential.has_validator() {
            self.say(Finding::note(Code::NoValidator, format!("there is no validator, so {why}")));
        }
    }

    fn record(&self, seed: u64, example: &Example, result: &mut SubmissionResult) {
        let test =
            TestResult { name: format!("seed {seed}"), diff: Vec::new(), ..example.result.clone() };
        (result.verdict, result.message) =
            (test.verdict, format!("{}: {}", test.name, test.message));
        result.tests.push(test);
    }

    fn run_slow(&self, effort: Effort, keep: Keep, result: &mut SubmissionResult) {
        let (best, timed) = slowest(self.differential, &self.inputs, &self.quarry, effort);
        let Some(best) = best else { return self.say_nothing_was_tried() };
        let Timed { proof: Proof { example, origin }, seed, .. } = &best;
        let (size, time) = (format_size(example.input.len()), best.against_limit());
        let finding = if best.is_over() {
            self.record(*seed, example, result);
            Finding::error(
                Code::Counterexample,
                format!("on this input of {size}, it takes {time}"),
            )
        } else {
            result.message =
                format!("on the slowest of {}, it takes {time}", count(timed, "input"));
            Finding::note(Code::Slowest, &result.message)
        };
        let exhibits = vec![exhibit("input", &example.input)];
        let reproduce = Some(self.command_after_keeping(*seed, example, keep));
        self.say(Finding { exhibits, reproduce, ..self.differential.about(example, finding) });
        if best.is_over() || origin.is_some() {
            self.say_if_unvalidated(origin.is_some());
        } else if !self.differential.has_validator() {
            let message = "there is no validator, so each input kept all that the tests have in common, \
                 even by chance; add one to search more widely";
            self.say(Finding::note(Code::NoValidator, message));
        }
    }

    fn run(&self, effort: Effort, keep: Keep, result: &mut SubmissionResult) {
        let seed = effort.seed;
        let attempt =
            |index| self.attempt(self.inputs.seed_at(seed, index)).map_or(Continue(()), Break);
        let session = self.differential.prepared.session;
        let (found, _) = search(session, "searching", effort, attempt);
        let is_cut_off = session.engine.cancel.is_requested();
        self.invalid.lock().take().into_iter().for_each(|finding| self.say(finding));
        let judged = self.judged.load(Ordering::Relaxed) as usize;
        let unsure = self.differential.unsure_note();
        match found {
            Some((index, Found::Case(example, drawn))) => {
                self.report(index, example, drawn, keep, result);
            }
            Some((_, Found::Trouble(finding))) if !is_cut_off => self.say(finding),
            _ if let Some(unsure) = unsure => self.say(unsure),
            _ if judged > 0 => {
                result.message =
                    format!("it passed {}, from seed {seed} on", count(judged, "input"));
                self.say(Finding::note(Code::NoCounterexample, &result.message));
            }
            _ => self.say_nothing_was_tried(),
        }
    }

    fn report(
        &self,
        index: u64,
        example: Example,
        drawn: Drawn,
        keep: Keep,
        result: &mut SubmissionResult,
    ) {
        let Prepared { session, problem, .. } = self.differential.prepared;
        let seed = self.inputs.seed_at(self.settings.seed, index);
        let command = |origin: &Option<(Template, u64)>| {
            origin.as_ref().map(|(it, seed)| it.command(problem, *seed))
        };
        let (first, size) = (command(&drawn.origin), example.input.len());
        session.engine.events.emit(Event::Stage { name: "shrinking", steps: 0 });
        // Each step of shrinking a time-out costs the whole limit.
        let is_slow = first.is_none() && example.result.verdict == Verdict::Tle;
        let allowed =
            self.settings.duration.unwrap_or(Duration::MAX).clamp(SHRINKING[0], SHRINKING[1]);
        let time = if is_slow { Duration::ZERO } else { allowed };
        let small = minimize(
            self.differential,
            &self.quarry,
            Proof { example, origin: drawn.origin },
            time,
        );
        let source = first
            .as_ref()
            .map_or("drawn from a model of the input".to_owned(), |it| format!("made by `{it}`"));
        let mut message = format!("input {} fails, {source}", index + 1);
        if small.example.input.len() < size {
            let [from, to] = [size, small.example.input.len()].map(format_size);
            message += &format!("; shrunk from {from} to {to}");
            message.extend(command(&small.origin).map(|command| format!(" by `{command}`")));
        }
        if small.is_unfinished && !is_slow {
            message += &format!("; shrinking was stopped within {}", format_duration(allowed));
        }
        self.record(seed, &small.example, result);
        let mut finding =
            self.differential.about(&small.example, Finding::error(Code::Counterexample, message));
        let dissenters = self.differential.dissenters(&small.example, self.quarry.program);
        if !dissenters.is_empty() {
            let names = dissenters.join(", ");
            finding = finding.with_detail(format!(
                "it also breaks the accepted {names}; see that the statement allows this input"
            ));
        }
        let reproduce = Some(self.command_after_keeping(seed, &small.example, keep));
        self.say(Finding { reproduce, ..finding });
        self.say_if_unvalidated(first.is_some());
    }
}
