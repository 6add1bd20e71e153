//! One contestant's mark for one problem, and how it came about.

use std::borrow::Cow;

use super::late::Lateness;
use crate::model::{Adjustment, Contestant, Deadline, ProblemSummary, SubmissionResult, Verdict};
use crate::units::format_decimal;

#[derive(Clone)]
pub struct Cell<'a> {
    /// The attempt that counts. `None` if nothing judgeable was handed in.
    pub result: Option<&'a SubmissionResult>,
    /// What the tests gave, weighted and rounded.
    pub earned: Option<f64>,
    /// The final one. `None` if it could not be worked out, which is never a zero.
    pub mark: Option<f64>,
    /// There is no result, though work was handed in.
    pub is_unjudged: bool,
    pub lateness: Option<Lateness>,
    /// It is not known when the work came, and that matters.
    pub lacks_time: bool,
    /// Those that name this problem.
    pub adjustments: Vec<&'a Adjustment>,
    /// The attempts that do not count, each as if it did, where they are reported.
    pub others: Vec<Cell<'a>>,
}

/// Marks are rounded before they are added, so that a row adds up as it is printed.
pub fn rounded(mark: f64) -> f64 {
    (mark * 100.0).round() / 100.0 + 0.0
}

pub fn format_mark(mark: Option<f64>) -> String {
    mark.map(|mark| format_decimal(mark, 2)).unwrap_or_default()
}

fn weight(result: &SubmissionResult, problem: &ProblemSummary) -> Option<(f64, f64)> {
    problem.points.zip(result.max_score.filter(|most| *most > 0.0))
}

/// With every score on the gradebook's scale.
pub fn on_scale<'a>(
    result: &'a SubmissionResult,
    problem: &ProblemSummary,
) -> Cow<'a, SubmissionResult> {
    let Some((points, most)) = weight(result, problem) else { return Cow::Borrowed(result) };
    let mut scaled = result.clone();
    let of_groups = scaled.groups.iter_mut().flat_map(|it| [&mut it.score, &mut it.max_score]);
    let of_tests = scaled.tests.iter_mut().map(|it| &mut it.points);
    of_groups.chain(of_tests).flatten().for_each(|it| *it = *it * points / most);
    (scaled.score, scaled.max_score) =
        (result.score.map(|it| rounded(it * points / most)), Some(points));
    Cow::Owned(scaled)
}

fn because(adjustment: &Adjustment) -> String {
    if adjustment.reason.is_empty() { String::new() } else { format!(" ({})", adjustment.reason) }
}

/// `set by hand to 8 (appeal)`, `extension to …`, or the reason alone.
pub fn describe(adjustment: &Adjustment) -> String {
    let mark = adjustment.mark.map(|it| format!("set by hand to {}", format_mark(Some(it))));
    let what = Vec::from_iter(
        adjustment.due.map(|it| format!("extension to {it}")).into_iter().chain(mark),
    );
    if what.is_empty() { adjustment.reason.clone() } else { what.join(", ") + &because(adjustment) }
}

/// With their own due time, if they have one. One for the problem outranks one for all.
pub fn deadline(contestant: &Contestant, problem: &ProblemSummary) -> Option<Deadline> {
    let own = |meant: Option<&String>| {
        contestant
            .adjustments
            .iter()
            .rev()
            .filter(|it| it.problem.as_ref() == meant)
            .find_map(|it| it.due)
    };
    let usual = problem.deadline?;
    Some(Deadline { due: own(Some(&problem.name)).or(own(None)).unwrap_or(usual.due), ..usual })
}

impl<'a> Cell<'a> {
    /// What one attempt gives, or none, before any mark is set by hand. `absent` is the mark for no work.
    pub fn of_attempt(
        result: Option<&'a SubmissionResult>,
        contestant: &'a Contestant,
        problem: &ProblemSummary,
        absent: Option<f64>,
    ) -> Self {
        let weighted = |it: &SubmissionResult| {
            let score = it.score?;
            Some(rounded(weight(it, problem).map_or(score, |(points, most)| score * points / most)))
        };
        let (earned, deadline) = (result.map_or(absent, weighted), deadline(contestant, problem));
        let time = result.and_then(|it| it.time);
        let lateness = time.zip(deadline).and_then(|(time, deadline)| Lateness::of(time, deadline));
        let lacks_time =
            time.is_none() && earned > Some(0.0) && deadline.is_some_and(|it| it.rate.is_some());
        // A score below zero is not raised by a penalty.
        let after = |earned: f64| {
            rounded(earned * (100.0 - lateness.map_or(0.0, Lateness::percent_lost)) / 100.0)
                .min(earned)
        };
        Self {
            result,
            earned,
            mark: earned.map(after).filter(|_| !lacks_time),
            is_unjudged: result.is_none() && contestant.unjudged.contains(&problem.name),
            lateness,
            lacks_time,
            adjustments: Vec::new(),
            others: Vec::new(),
        }
    }

    pub fn adjusted(mut self, contestant: &'a Contestant, problem: &ProblemSummary) -> Self {
        let own =
            contestant.adjustments.iter().filter(|it| it.problem.as_ref() == Some(&problem.name));
        self.adjustments = own.collect();
        if let Some(mark) = self.adjustments.iter().find_map(|it| it.mark) {
            (self.mark, self.lacks_time) = (Some(rounded(mark)), false);
        }
        self
    }

    pub fn is_set_by_hand(&self) -> bool {
        self.adjustments.iter().any(|it| it.mark.is_some())
    }

    /// What stands between the tests and the mark, in words.
    pub fn changes(&self, problem: &ProblemSummary) -> Vec<String> {
        let is_changed = self.mark != self.earned || self.is_set_by_hand();
        let earned = self.earned.filter(|_| is_changed && self.result.is_some());
        let earned = earned.map(|it| format!("earned {}", format_mark(Some(it))));
        let attempt = self.result.filter(|it| !problem.attempts.is_latest() && !it.superseded);
        let attempt = attempt
            .and_then(|it| it.attempt.zip(it.attempts))
            .filter(|it| it.1 > 1 && self.mark.is_some());
        let attempt = attempt.map(|(number, all)| format!("attempt {number} of {all} is the best"));
        let late = match self.lateness.filter(|_| !self.is_set_by_hand()) {
            Some(lateness) => Some(lateness.describe()),
            None => self.result.is_some_and(|it| it.late).then(|| "late".to_owned()),
        };
        let outcome = match self.mark {
            None if self.lacks_time => {
                Some("no mark until it is known when it was handed in".to_owned())
            }
            Some(_) if is_changed && !self.is_set_by_hand() => {
                Some(format!("final {}", format_mark(self.mark)))
            }
            _ => None,
        };
        let adjustments = self.adjustments.iter().map(|it| describe(it));
        attempt.into_iter().chain(earned).chain(late).chain(adjustments).chain(outcome).collect()
    }

    /// Why it is not simply what the tests gave.
    pub fn remarks(&self, problem: &ProblemSummary) -> Vec<String> {
        let state = match self.result {
            None if self.is_unjudged => Some("handed in but not judged"),
            None if self.earned.is_none() => Some("not judged"),
            None => Some("nothing to judge"),
            Some(it) => {
                [Verdict::Ce, Verdict::Je].contains(&it.verdict).then(|| it.verdict.meaning())
            }
        };
        state.map(str::to_owned).into_iter().chain(self.changes(problem)).collect()
    }
}
