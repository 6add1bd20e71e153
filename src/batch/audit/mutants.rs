//! An accepted solution's mutants on the problem's tests.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::Subject;
use crate::batch::search::Deadline;
use crate::exec::Side;
use crate::judge::{BuildError, Case, Cause, Executable, JudgeError, Jury, Purpose, Result};
use crate::language::Source;
use crate::model::{Program, SubmissionResult, Verdict};
use crate::mutation::{Mutant, mutants};
use crate::store::Blob;
use crate::units::MIB;

/// A mutant that takes this many times as long as the original, and [`SLACK`] more, counts as
/// caught. Many never end, and each would cost the whole time limit.
const SLOWER: f64 = 10.0;
const SLACK: Duration = Duration::from_millis(200);

pub struct Original<'a> {
    pub program: &'a Program,
    pub text: String,
    pub executable: Executable,
    source: Source,
    result: &'a SubmissionResult,
}

pub enum Fate {
    Untried,
    Unbuilt,
    Caught,
    BrokeJury(JudgeError),
    Survived(Box<(Mutant, Executable)>),
}

impl<'a> Original<'a> {
    /// The reference solver, unless it can't be mutated or another solution is far quicker.
    pub fn choose(subject: &'a Subject) -> Option<Self> {
        let Subject { session, problem, .. } = subject;
        let mut candidates: Vec<_> = (subject.accepted())
            .filter_map(|(program, result)| {
                let source = session.judge.source(problem, program, Purpose::Solution).ok()?;
                source.language()?.spec.syntax?;
                let text =
                    String::from_utf8(source.files.get(&source.main)?.head(MIB).ok()?).ok()?;
                Some((program, result, source, text))
            })
            .collect();
        let time =
            |result: &SubmissionResult| result.tests.iter().filter_map(|it| it.cpu_ms).sum::<f64>();
        let least = candidates.iter().map(|it| time(it.1)).min_by(f64::total_cmp)?;
        candidates.retain(|it| time(it.1) <= 5.0 * least + 1000.0);
        candidates.sort_by_key(|it| problem.reference.as_ref() != Some(it.0));
        let (program, result, source, text) = candidates.into_iter().next()?;
        let executable = session.judge.build_source(&source, Side::Contestant).result.ok()?;
        Some(Self { program, text, executable, source, result })
    }

    pub fn judge_mutants(&self, subject: &Subject, deadline: Deadline) -> Result<Vec<Fate>> {
        let syntax = self.source.language().and_then(|language| language.spec.syntax);
        let all = syntax.map(|syntax| mutants(&self.text, syntax)).unwrap_or_default();
        let catches: Vec<AtomicUsize> = subject.cases.iter().map(|_| AtomicUsize::new(0)).collect();
        let jury = subject.prepared.jury()?;
        let fate = |mutant: &Mutant| {
            if deadline.has_passed() {
                return Ok(Fate::Untried);
            }
            let mut source = self.source.clone();
            source.files.insert(source.main.clone(), Blob::from_bytes(mutant.text(&self.text)));
            match subject.session.judge.build_source(&source, Side::Contestant).result {
                Ok(executable) => Ok(self
                    .on_tests(subject, &jury, &executable, &catches, deadline)?
                    .unwrap_or_else(|| Fate::Survived(Box::new((mutant.clone(), executable))))),
                Err(BuildError::Compile(_)) => Ok(Fate::Unbuilt),
                Err(BuildError::Judge(error)) => Err(error),
            }
        };
        subject.session.engine.each("judging mutants", &all, fate).into_iter().collect()
    }

    /// `None` if it passes them all. The tests that have caught the most go first.
    fn on_tests(
        &self,
        subject: &Subject,
        jury: &Jury,
        mutant: &Executable,
        catches: &[AtomicUsize],
        deadline: Deadline,
    ) -> Result<Option<Fate>> {
        let mut order: Vec<usize> = (0..subject.cases.len()).collect();
        order.sort_by_cached_key(|&it| {
            (usize::MAX - catches[it].load(Ordering::Relaxed), subject.cases[it].input.len())
        });
        for index in order {
            if deadline.has_passed() {
                return Ok(Some(Fate::Untried));
            }
            let case = &subject.cases[index];
            let own =
                Duration::from_secs_f64(self.result.tests[index].cpu_ms.unwrap_or(0.0) / 1000.0);
            let case = Case {
                time_limit: case.time_limit.min(own.mul_f64(SLOWER) + SLACK),
                ..case.clone()
            };
            let result = match subject.session.judge.trial(jury, mutant, &case) {
                Ok(trial) => trial.result,
                // An output that breaks the checker is no rejection, and no acceptance either.
                Err(error) if error.cause == Cause::Jury => {
                    return Ok(Some(Fate::BrokeJury(error)));
                }
                Err(error) => return Err(error),
            };
            if result.verdict != Verdict::Ac || result.share < self.result.tests[index].share {
                catches[index].fetch_add(1, Ordering::Relaxed);
                return Ok(Some(Fate::Caught));
            }
        }
        Ok(None)
    }
}
