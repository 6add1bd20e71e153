//! One program on generated inputs, until it fails.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

use super::engine::WarmUp;
use super::prepared::{Prepared, Role};
use super::search::{
    Deadline, Differential, Drawn, Example, InputSource, Template, Tried, exhibit, minimize, search,
};
use super::session::{Rerun, Session};
use crate::judge::{BuildError, Executable, Fault, Result};
use crate::model::{Code, Event, Finding, Problem, Program, SubmissionResult, TestResult, Verdict};

use crate::units::{count, format_duration, format_size};

const SHRINKING: Duration = Duration::from_secs(30);

pub struct Stress {
    /// In place of the commands that make the problem's tests.
    pub template: Option<Template>,
    pub seed: u64,
    pub runs: Option<u64>,
    pub duration: Option<Duration>,
}

/// Why nothing could be tried.
#[derive(Debug)]
pub struct NoInputs;

enum Found {
    Case(Example, Drawn),
    Trouble(Finding),
}

struct Search<'a> {
    differential: &'a Differential<'a>,
    inputs: InputSource<'a>,
    program: &'a Executable,
    settings: &'a Stress,
    judged: AtomicU64,
    /// The first trusted input that the validator rejected.
    invalid: Mutex<Option<Finding>>,
}

/// Gives the small input on which the program fails, if there is one.
pub fn stress(
    session: &Session,
    problem: &Problem,
    program: &Program,
    settings: &Stress,
) -> Result<Option<Example>, NoInputs> {
    let prepared = Prepared::new(session, problem);
    let built = std::sync::OnceLock::new();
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
        Ok(executable) => seek(&prepared, executable, settings, &mut result),
        Err(BuildError::Judge(error)) => Err(error.clone()),
        Err(BuildError::Compile(words)) => {
            (result.verdict, result.message) = (Verdict::Ce, words.clone());
            Ok(Ok(None))
        }
    };
    let outcome = outcome.unwrap_or_else(|error| {
        (result.verdict, result.message) = (Verdict::Je, error.in_full());
        Ok(None)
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
    program: &Executable,
    settings: &Stress,
    result: &mut SubmissionResult,
) -> Result<Result<Option<Example>, NoInputs>> {
    let differential = &Differential::new(prepared, prepared.needed(Role::Reference)?)?;
    let (inputs, notes) = match settings.template.clone() {
        Some(template) => (InputSource::of_template(differential, template), Vec::new()),
        None => InputSource::of_problem(differential)?,
    };
    notes.into_iter().for_each(|note| prepared.session.say(note));
    if inputs.is_empty() {
        return Ok(Err(NoInputs));
    }
    let (judged, invalid) = Default::default();
    Ok(Ok(Search { differential, inputs, program, settings, judged, invalid }.run(result)))
}

impl Search<'_> {
    fn say(&self, finding: Finding) {
        let Prepared { session, problem, .. } = self.differential.prepared;
        session.say(finding.of(&problem.name));
    }

    fn command(&self, seed: u64) -> String {
        self.differential.prepared.session.reproducer.command(Rerun::Seed(seed))
    }

    fn attempt(&self, seed: u64) -> Option<Found> {
        let reproduce = || Some(self.command(seed));
        let trouble = |finding| Some(Found::Trouble(Finding { reproduce: reproduce(), ..finding }));

        let drawn = match self.inputs.draw(seed).transpose()? {
            Ok(Ok(drawn)) => drawn,
            Ok(Err(Fault { message, detail, .. })) => {
                return trouble(Finding::error(Code::GeneratorFailed, message).with_detail(detail));
            }
            Err(error) => return trouble(error.into_finding()),
        };
        let with_input =
            |finding| Finding { exhibits: vec![exhibit("input", &drawn.input)], ..finding };
        match self.differential.try_input(self.program, &drawn.input, drawn.is_trusted) {
            Ok(Tried::Failed(example)) => return Some(Found::Case(example, drawn)),
            Ok(Tried::Passed) => drop(self.judged.fetch_add(1, Ordering::Relaxed)),
            Ok(Tried::Invalid(fault)) if drawn.is_trusted => {
                let message = format!("inputs like this one were passed over: {}", fault.message);
                let finding = with_input(Finding::warning(Code::InvalidInput, message));
                self.invalid.lock().get_or_insert(Finding { reproduce: reproduce(), ..finding });
            }
            Ok(Tried::Invalid(_)) => {}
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

    fn run(&self, result: &mut SubmissionResult) -> Option<Example> {
        let Stress { seed, runs, duration, .. } = *self.settings;
        let attempt = |index| self.attempt(seed.wrapping_add(index)).map_or(Continue(()), Break);
        let session = self.differential.prepared.session;
        let bounds = (runs, Deadline::after(duration, session));
        let (found, _) = search(session, "searching", bounds, attempt);
        let is_cut_off = session.engine.cancel.is_requested();
        self.invalid.lock().take().into_iter().for_each(|finding| self.say(finding));
        let judged = self.judged.load(Ordering::Relaxed) as usize;
        let idle = "no valid input was made; raise --runs or --duration, or mend the generator";
        match found {
            Some((index, Found::Case(example, drawn))) => {
                return Some(self.report(index, example, drawn, result));
            }
            Some((_, Found::Trouble(finding))) if !is_cut_off => self.say(finding),
            _ if judged > 0 => {
                result.message =
                    format!("it passed {}, from seed {seed} on", count(judged, "input"));
                self.say(Finding::note(Code::NoCounterexample, &result.message));
            }
            _ if is_cut_off => {}
            _ => self.say(Finding::error(Code::NothingTried, idle)),
        }
        None
    }

    fn report(
        &self,
        index: u64,
        example: Example,
        drawn: Drawn,
        result: &mut SubmissionResult,
    ) -> Example {
        let Prepared { session, problem, .. } = self.differential.prepared;
        let seed = self.settings.seed.wrapping_add(index);
        let command = |origin: &Option<(Template, u64)>| {
            origin.as_ref().map(|(it, seed)| it.command(problem, *seed))
        };
        let (first, size) = (command(&drawn.origin).unwrap_or_default(), example.input.len());
        session.engine.events.emit(Event::Stage { name: "shrinking", steps: 0 });
        let small = minimize(self.differential, self.program, example, drawn.origin, SHRINKING);
        let mut message = format!("input {} fails, made by `{first}`", index + 1);
        if small.example.input.len() < size {
            let [from, to] = [size, small.example.input.len()].map(format_size);
            message += &format!("; shrunk from {from} to {to}");
            message.extend(command(&small.origin).map(|command| format!(" by `{command}`")));
        }
        if small.is_unfinished {
            message += &format!("; shrinking was stopped within {}", format_duration(SHRINKING));
        }
        let test = TestResult {
            name: format!("seed {seed}"),
            diff: Vec::new(),
            ..small.example.result.clone()
        };
        (result.verdict, result.message) =
            (test.verdict, format!("{}: {}", test.name, test.message));
        result.tests.push(test);
        let (exhibits, reproduce) = (small.example.exhibits(), Some(self.command(seed)));
        self.say(Finding { exhibits, reproduce, ..Finding::error(Code::Counterexample, message) });
        if !self.differential.has_validator() {
            let message = "there is no validator, so only generated inputs were used, and none was \
                           checked; see that this one is within the limits";
            self.say(Finding::note(Code::NoValidator, message));
        }
        small.example
    }
}
