//! A program against the reference solver, on an input that is no test.

use super::model_tests;
use crate::batch::prepared::{Prepared, Role};
use crate::judge::{Case, Executable, Fault, Judge, JudgeError, Jury, Result, Trial};
use crate::model::{Document, Test, TestResult, Verdict};
use crate::sandbox::Ending;
use crate::store::Blob;
use crate::text::shortened;
use crate::units::{KIB, millis};

const LONGEST_EXHIBIT: usize = 16 * KIB as usize;
/// A time-out is kept this much beyond its margin, since the next run may be quicker.
const SPARE: f64 = 1.5;

/// An input on which a program fails.
#[derive(Debug, Clone)]
pub struct Example {
    pub input: Blob,
    pub answer: Option<Blob>,
    pub output: Option<Blob>,
    pub result: TestResult,
    ending: Option<Ending>,
}

pub fn exhibit(name: &str, content: &Blob) -> Document {
    let start = content.head(LONGEST_EXHIBIT as u64 + 1).unwrap_or_default();
    Document { name: name.to_owned(), text: shortened(&start, LONGEST_EXHIBIT) }
}

impl Example {
    pub fn exhibits(&self) -> Vec<Document> {
        let texts = [Some(&self.input), self.answer.as_ref(), self.output.as_ref()];
        let named = ["input", "expected", "output"].into_iter().zip(texts);
        named.filter_map(|(name, text)| Some(exhibit(name, text?))).collect()
    }

    /// A crash must be the same crash.
    pub fn fails_as(&self, other: &Self) -> bool {
        let verdict = self.result.verdict;
        verdict == other.result.verdict && (verdict != Verdict::Rte || self.ending == other.ending)
    }
}

pub enum Tried {
    Passed,
    Failed(Example),
    Invalid(Fault),
    /// It is the reference solver that fails.
    Unanswered(Example),
}

pub struct Differential<'a> {
    pub prepared: &'a Prepared<'a>,
    /// These runs would only crowd the cache.
    pub judge: Judge,
    jury: Jury,
    reference: &'a Executable,
    /// New inputs are judged by its settings.
    model: &'a Test,
}

impl<'a> Differential<'a> {
    pub fn new(prepared: &'a Prepared<'a>, reference: &'a Executable) -> Result<Self> {
        for index in 0..prepared.problem.validators.len() {
            prepared.needed(Role::Validator(index))?;
        }
        if let Some(fault) =
            prepared.problem.grammars.iter().find_map(|it| it.script.as_ref().err())
        {
            let message = format!(
                "{}: {}",
                prepared.problem.relative(&fault.path).display(),
                fault.summary()
            );
            return Err(
                JudgeError::new(message).with_detail(fault.snippet.clone().unwrap_or_default())
            );
        }
        let model = *model_tests(prepared.problem)
            .first()
            .ok_or_else(|| JudgeError::new("there are no tests"))?;
        let judge = prepared.session.judge.afresh();
        Ok(Self { prepared, judge, jury: prepared.jury()?, reference, model })
    }

    pub fn has_validator(&self) -> bool {
        self.prepared.problem.has_validator()
    }

    fn case(&self, input: &Blob, answer: Option<&Blob>) -> Result<Case<'a>> {
        Ok(self.prepared.case_of(self.model, input.clone(), answer.cloned())?)
    }

    pub fn rejection(&self, input: &Blob) -> Result<Option<Fault>> {
        self.prepared.rejection_by(&self.judge, &self.case(input, None)?)
    }

    /// `None` if the program is accepted.
    pub fn failure(
        &self,
        program: &Executable,
        input: &Blob,
        answer: Option<&Blob>,
    ) -> Result<Option<Example>> {
        let case = self.case(input, answer)?;
        let Trial { output, result, ending, .. } = self.judge.trial(&self.jury, program, &case)?;
        let (input, answer) = (input.clone(), answer.cloned());
        let example = Example { input, answer, output, result, ending };
        Ok(Some(example).filter(|it| it.result.verdict.is_failure()))
    }

    /// Whether a program is too slow on the example by the margin that `verify` demands.
    pub fn keeps_margin(&self, program: &Executable, example: &Example) -> Result<bool> {
        let overtime = self.prepared.problem.timing.margin * SPARE;
        let case = Case { overtime, ..self.case(&example.input, example.answer.as_ref())? };
        let result = self.judge.trial(&self.jury, program, &case)?.result;
        let limit = millis(case.time_limit) * program.time_factor();
        let slept_or_spun = |time: f64| time < limit || time >= limit * overtime;
        Ok(result.verdict == Verdict::Tle && result.cpu_ms.is_some_and(slept_or_spun))
    }

    /// The reference solver's output, unchecked. `None` where the problem needs none, or it failed.
    pub fn answer(&self, input: &Blob) -> Result<Option<Blob>> {
        let (problem, case) = (self.prepared.problem, self.case(input, None)?);
        let output = match (problem.has_answers(), &problem.kind.peer()) {
            (false, _) => None,
            (true, Some(_)) => self.judge.trial(&self.jury, self.reference, &case)?.output,
            (true, None) => {
                let run = self.judge.run(self.reference, &case)?;
                run.output.filter(|_| run.failure.is_none())
            }
        };
        Ok(output.map(|it| self.prepared.as_test_file(it)).transpose()?.map(|it| it.content))
    }

    /// For an input that is known to be valid, and its [`Self::answer`]. A failure counts only if
    /// the reference solver is accepted against the same answer.
    pub fn contest(
        &self,
        program: &Executable,
        input: &Blob,
        answer: Option<&Blob>,
    ) -> Result<Tried> {
        let failure = match answer.is_none() && self.prepared.problem.has_answers() {
            true => None,
            false => match self.failure(program, input, answer)? {
                None => return Ok(Tried::Passed),
                failure => failure,
            },
        };
        Ok(match (self.failure(self.reference, input, answer)?, failure) {
            (Some(own), _) => Tried::Unanswered(own),
            (None, Some(failure)) => Tried::Failed(failure),
            // It failed once and passed once, so the input tells nothing of the program.
            (None, None) => Tried::Passed,
        })
    }

    /// An input that `is_trusted` is validated only if something goes wrong on it.
    pub fn try_input(&self, program: &Executable, input: &Blob, is_trusted: bool) -> Result<Tried> {
        let contest = || self.contest(program, input, self.answer(input)?.as_ref());
        let early = is_trusted.then(contest);
        if !matches!(early, Some(Ok(Tried::Passed)))
            && let Some(fault) = self.rejection(input)?
        {
            return Ok(Tried::Invalid(fault));
        }
        early.unwrap_or_else(contest)
    }
}
