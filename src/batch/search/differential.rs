//! A program against the reference solver, on an input that is no test.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::ambiguity::{differs_by_rounding, statement_takes_any};
use super::model_tests;
use super::modelling::InputModel;
use super::witnesses::Witnesses;
use crate::batch::prepared::{Prepared, Role};
use crate::judge::{Case, Executable, Fault, Judge, JudgeError, Jury, Result, Trial};
use crate::model::{Code, Document, Finding, Program, Test, TestResult, Verdict};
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
    pub(super) fn of(case: &Case, Trial { output, result, ending, .. }: Trial) -> Self {
        Self { input: case.input.clone(), answer: case.answer.clone(), output, result, ending }
    }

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
    /// The outputs differ, but both may be right.
    Unsure,
}

pub struct Differential<'a> {
    pub prepared: &'a Prepared<'a>,
    /// These runs would only crowd the cache.
    pub judge: Judge,
    pub(super) jury: Jury,
    pub(super) reference: (&'a Program, &'a Executable),
    /// New inputs are judged by its settings.
    model: &'a Test,
    input_model: OnceLock<Option<InputModel>>,
    pub(super) witnesses: Witnesses,
    takes_any_answer: bool,
    unsure: OnceLock<Example>,
    /// The size of the smallest large input that was too much for the reference solver.
    too_large: AtomicU64,
}

impl<'a> Differential<'a> {
    pub fn new(
        prepared: &'a Prepared<'a>,
        reference: (&'a Program, &'a Executable),
    ) -> Result<Self> {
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
        let (input_model, witnesses, unsure) = Default::default();
        let takes_any_answer = statement_takes_any(prepared.problem);
        let (jury, too_large) = (prepared.jury()?, AtomicU64::new(u64::MAX));
        Ok(Self {
            prepared,
            judge,
            jury,
            reference,
            model,
            input_model,
            witnesses,
            takes_any_answer,
            unsure,
            too_large,
        })
    }

    /// Against the problem's reference solver.
    pub fn of_reference(prepared: &'a Prepared<'a>) -> Result<Self> {
        let executable = prepared.needed(Role::Reference)?;
        let missing = || JudgeError::new("the problem has no reference solver");
        Self::new(prepared, (prepared.problem.reference.as_ref().ok_or_else(missing)?, executable))
    }

    /// It is learned when it is first asked for.
    pub fn input_model(&self) -> Option<&InputModel> {
        self.input_model.get_or_init(|| InputModel::of(self, self.model)).as_ref()
    }

    /// The input's values that lie outside the tests' ranges.
    pub fn excess(&self, example: &Example) -> Vec<String> {
        let text = example.input.text(example.input.len()).unwrap_or_default();
        self.input_model().map(|it| it.learned.shape.excess(&text)).unwrap_or_default()
    }

    /// A finding that shows a new input.
    pub fn about(&self, example: &Example, finding: Finding) -> Finding {
        let exhibits = [finding.exhibits.clone(), example.exhibits()].concat();
        Finding { exhibits, validated: Some(self.has_validator()), ..finding }
    }

    /// What is said if a difference was passed over, since both outputs may be right.
    pub fn unsure_note(&self) -> Option<Finding> {
        let why = match self.takes_any_answer {
            true => {
                "the statement seems to allow several answers, and there is no checker; add one"
            }
            false => "only in late decimals, and there is no tolerance; set one",
        };
        let message = format!("outputs differ here, but nothing is claimed: {why}");
        Some(self.about(self.unsure.get()?, Finding::warning(Code::AnswersMayDiffer, message)))
    }

    fn may_both_be_right(&self, example: &Example) -> bool {
        let problem = self.prepared.problem;
        example.result.verdict == Verdict::Wa
            && problem.kind.checker().or(problem.kind.peer()).is_none()
            && (self.takes_any_answer
                || differs_by_rounding(problem.comparison(self.model), example))
    }

    /// A slow reference solver would spend all the time on such inputs, and answer none.
    pub fn is_too_large(&self, input: &Blob) -> bool {
        input.len() >= self.too_large.load(Ordering::Relaxed)
    }

    pub fn has_validator(&self) -> bool {
        self.prepared.problem.has_validator()
    }

    pub(super) fn case(&self, input: &Blob, answer: Option<&Blob>) -> Result<Case<'a>> {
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
        let example = Example::of(&case, self.judge.trial(&self.jury, program, &case)?);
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
        self.answer_by(self.reference.1, input)
    }

    pub fn answer_by(&self, solver: &Executable, input: &Blob) -> Result<Option<Blob>> {
        let (problem, case) = (self.prepared.problem, self.case(input, None)?);
        let output = match (problem.has_answers(), &problem.kind.peer()) {
            (false, _) => None,
            (true, Some(_)) => self.judge.trial(&self.jury, solver, &case)?.output,
            (true, None) => {
                let run = self.judge.run(solver, &case)?;
                if run.failure.as_ref().is_some_and(|it| it.0 == Verdict::Tle) && input.len() > KIB
                {
                    self.too_large.fetch_min(input.len(), Ordering::Relaxed);
                }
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
        let tried = match answer.is_none() && self.prepared.problem.has_answers() {
            // If it fails once and passes once, the input tells nothing of the program.
            true => Tried::Passed,
            false => match self.against(program, input, answer)? {
                Tried::Passed => return Ok(Tried::Passed),
                tried => tried,
            },
        };
        Ok(self.failure(self.reference.1, input, answer)?.map_or(tried, Tried::Unanswered))
    }

    /// For an answer that is taken to be right.
    pub fn against(
        &self,
        program: &Executable,
        input: &Blob,
        answer: Option<&Blob>,
    ) -> Result<Tried> {
        Ok(match self.failure(program, input, answer)? {
            None => Tried::Passed,
            Some(failure) if self.may_both_be_right(&failure) => {
                self.unsure.set(failure).ok();
                Tried::Unsure
            }
            Some(failure) => Tried::Failed(failure),
        })
    }

    /// Whether a failure on an input that no author made is one to report. A time-out must be clear.
    pub fn confirms(
        &self,
        program: &Executable,
        suspect: Option<&Program>,
        example: &Example,
    ) -> Result<bool> {
        Ok(self.doubt(example, suspect)?.is_none()
            && (example.result.verdict != Verdict::Tle || self.keeps_margin(program, example)?))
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
