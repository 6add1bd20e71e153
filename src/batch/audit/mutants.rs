//! An accepted solution's mutants on the problem's tests.

use std::cmp::Reverse;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::Subject;
use crate::batch::search::Deadline;
use crate::exec::Side;
use crate::judge::{BuildError, Case, Cause, Executable, JudgeError, Jury, Purpose, Result};
use crate::language::Source;
use crate::model::{Program, SubmissionResult, Syntax, Verdict};
use crate::mutation::{MUTANT_VARIABLE, Mutant, Schema, mutants};
use crate::store::Blob;
use crate::units::MIB;

/// A mutant that takes this many times as long as the original, and [`SLACK`] more, counts as
/// caught. Many never end, and each would cost the whole time limit.
const SLOWER: f64 = 10.0;
const SLACK: Duration = Duration::from_millis(50);
/// Every mutant first meets the quickest tests that take the original this long together.
const QUICK_MILLIS: f64 = 150.0;
/// How often the source that holds all mutants is built, each time without those that broke it.
const MOST_BUILDS: usize = 4;

pub struct Original<'a> {
    pub program: &'a Program,
    pub text: String,
    syntax: Syntax,
    source: Source,
    result: &'a SubmissionResult,
}

pub enum Fate {
    Untried,
    Unbuilt,
    Caught,
    BrokeJury(JudgeError),
    Passed,
}

impl<'a> Original<'a> {
    /// The reference solver, unless it can't be mutated or another solution is far quicker.
    pub fn choose(subject: &'a Subject) -> Option<Self> {
        let Subject { session, problem, .. } = subject;
        let mut candidates: Vec<_> = (subject.accepted())
            .filter_map(|(program, result)| {
                let source = session.judge.source(problem, program, Purpose::Solution).ok()?;
                let syntax = source.language()?.spec.syntax?;
                let text =
                    String::from_utf8(source.files.get(&source.main)?.head(MIB).ok()?).ok()?;
                Some(Self { program, text, syntax, source, result })
            })
            .collect();
        let time =
            |result: &SubmissionResult| result.tests.iter().filter_map(|it| it.cpu_ms).sum::<f64>();
        let least = candidates.iter().map(|it| time(it.result)).min_by(f64::total_cmp)?;
        candidates.retain(|it| time(it.result) <= 5.0 * least + 1000.0);
        candidates.into_iter().min_by_key(|it| problem.reference.as_ref() != Some(it.program))
    }

    pub fn mutants(&self) -> Vec<Mutant> {
        mutants(&self.text, self.syntax)
    }

    fn build_as(&self, subject: &Subject, text: String) -> Result<Executable, BuildError> {
        let mut source = self.source.clone();
        source.files.insert(source.main.clone(), Blob::from_bytes(text));
        subject.session.judge.build_source(&source, Side::Contestant).result
    }

    /// `None` if it does not compile.
    pub fn build(&self, subject: &Subject, mutant: &Mutant) -> Result<Option<Executable>> {
        match self.build_as(subject, mutant.text(&self.text)) {
            Ok(executable) => Ok(Some(executable)),
            Err(BuildError::Compile(_)) => Ok(None),
            Err(BuildError::Judge(error)) => Err(error),
        }
    }

    /// The lines of its own that a compiler's errors name.
    fn lines_in(&self, words: &str) -> Vec<usize> {
        let name = format!("{}:", self.source.shown.1);
        let places = words
            .lines()
            .filter(|it| !it.contains("warning"))
            .filter_map(|it| it.split_once(&name));
        places.filter_map(|(_, place)| place.split([':', ' ']).next()?.parse().ok()).collect()
    }

    fn build_all(&self, subject: &Subject, schema: &mut Schema) -> Option<Executable> {
        for _ in 0..MOST_BUILDS {
            match self.build_as(subject, schema.text()) {
                Ok(executable) => return Some(executable),
                Err(BuildError::Compile(words)) if schema.leave_out(&self.lines_in(&words)) => {}
                Err(_) => break,
            }
        }
        None
    }
}

pub struct Trials<'a> {
    subject: &'a Subject<'a>,
    original: &'a Original<'a>,
    jury: Jury,
    /// Indices of tests, the quickest first.
    quick: Vec<usize>,
    slow: Vec<usize>,
    /// For each test, how many mutants it has caught.
    catches: Vec<AtomicUsize>,
}

impl<'a> Trials<'a> {
    pub fn new(subject: &'a Subject<'a>, original: &'a Original<'a>) -> Result<Self> {
        let time = |&it: &usize| original.result.tests[it].cpu_ms.unwrap_or(0.0);
        let mut quick = Vec::from_iter(0..subject.cases.len());
        quick.sort_by(|a, b| time(a).total_cmp(&time(b)));
        let totals =
            quick.iter().scan(0.0, |total, it| Some(std::mem::replace(total, *total + time(it))));
        let slow = quick
            .split_off(totals.take_while(|&it| it <= QUICK_MILLIS).count().max(quick.len().min(3)));
        let catches = subject.cases.iter().map(|_| AtomicUsize::new(0)).collect();
        Ok(Self { subject, original, jury: subject.prepared.jury()?, quick, slow, catches })
    }

    /// Each mutant's fate so far, with its program if it was built.
    pub fn on_quick_tests(
        &self,
        mutants: &[Mutant],
        deadline: Deadline,
    ) -> Result<Vec<(Fate, Option<Executable>)>> {
        let Self { subject, original, .. } = self;
        let (planned, together) =
            (Schema::new(&original.text, original.syntax, mutants), OnceLock::new());
        let build_together = || {
            let mut schema = Schema::new(&original.text, original.syntax, mutants);
            let executable = original.build_all(subject, &mut schema)?;
            // With no mutant chosen, it must be the original.
            matches!(self.on_tests(&executable, &self.quick, deadline), Ok(Fate::Passed))
                .then_some((schema, executable))
        };
        let fate = |&index: &usize| {
            if deadline.has_passed() {
                return Ok((Fate::Untried, None));
            }
            let shared = planned
                .holds(index)
                .then(|| together.get_or_init(build_together).as_ref())
                .flatten();
            let executable = match shared.filter(|it| it.0.holds(index)) {
                Some((_, all)) => {
                    Some(all.clone().with_variable(MUTANT_VARIABLE, (index + 1).to_string()))
                }
                None => original.build(subject, &mutants[index])?,
            };
            let fate = executable
                .as_ref()
                .map(|it| self.on_tests(it, &self.quick, deadline))
                .transpose()?;
            Ok((fate.unwrap_or(Fate::Unbuilt), executable))
        };
        // Those that need a build of their own come last, but for one that is built beside the shared source.
        let mut order = Vec::from_iter(0..mutants.len());
        order.sort_by_key(|&it| (it > 0, !planned.holds(it)));
        let fates = subject.session.engine.each("judging mutants", &order, fate);
        let mut fates = Vec::from_iter(order.into_iter().zip(fates));
        fates.sort_by_key(|it| it.0);
        fates.into_iter().map(|it| it.1).collect()
    }

    pub fn on_slow_tests(&self, mutant: &Executable, deadline: Deadline) -> Result<Fate> {
        self.on_tests(mutant, &self.slow, deadline)
    }

    /// The tests that have caught the most go first.
    fn on_tests(&self, mutant: &Executable, tests: &[usize], deadline: Deadline) -> Result<Fate> {
        let mut order = tests.to_vec();
        order.sort_by_cached_key(|&it| Reverse(self.catches[it].load(Ordering::Relaxed)));
        for index in order {
            if deadline.has_passed() {
                return Ok(Fate::Untried);
            }
            let (case, usual) = (&self.subject.cases[index], &self.original.result.tests[index]);
            let own = Duration::from_secs_f64(usual.cpu_ms.unwrap_or(0.0) / 1000.0);
            let case = Case {
                time_limit: case.time_limit.min(own.mul_f64(SLOWER) + SLACK),
                ..case.clone()
            };
            let result = match self.subject.session.judge.trial(&self.jury, mutant, &case) {
                Ok(trial) => trial.result,
                // An output that breaks the checker is no rejection, and no acceptance either.
                Err(error) if error.cause == Cause::Jury => return Ok(Fate::BrokeJury(error)),
                Err(error) => return Err(error),
            };
            if result.verdict != Verdict::Ac || result.share < usual.share {
                self.catches[index].fetch_add(1, Ordering::Relaxed);
                return Ok(Fate::Caught);
            }
        }
        Ok(Fate::Passed)
    }
}
