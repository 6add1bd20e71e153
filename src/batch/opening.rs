//! What the reports are told of a problem, beside its results.

use std::sync::Arc;

use super::documents::statement;
use super::engine::{Piece, Pieces, WarmUp};
use super::prepared::{Prepared, Role};
use super::reading::TestFile;
use super::summary::summary;
use crate::model::{Answers, Event, Feedback, OpenTest, ProblemSummary, Test, TestResult};
use crate::text::shortened;
use crate::units::KIB;

const LONGEST_TEST: usize = 4 * KIB as usize;
const MOST_OPEN_TEXTS: usize = 200;

impl<'a> Prepared<'a> {
    /// The problem's announcement, then a head start on building the programs that are `wanted`.
    pub fn opening(self: &Arc<Self>, wanted: impl Fn(Role) -> bool) -> Pieces<'a> {
        let mut pieces: Pieces = vec![Box::new(Announcement(Arc::clone(self)))];
        let is_made = |it: &Test| {
            self.problem.owns(it)
                || self.problem.answers == Answers::Unwritten
                || !it.input.exists()
        };
        let makes = |index| {
            let is_its =
                |test: &&Test| test.recipe.as_ref().is_some_and(|it| it.generator == index);
            self.problem.tests.iter().filter(is_its).any(is_made)
        };
        let is_used = |role| if let Role::Generator(index) = role { makes(index) } else { true };
        for role in self.roles().filter(|&role| wanted(role) && is_used(role)) {
            let prepared = Arc::clone(self);
            pieces.push(Box::new(WarmUp(move || {
                prepared.built(role);
            })));
        }
        pieces
    }

    /// The texts of the tests that these results are the first to fail.
    pub fn newly_failed(&self, results: &[TestResult]) -> Vec<Event> {
        let failed = results.iter().enumerate().filter(|(index, result)| {
            result.verdict.is_failure()
                && self.problem.kind.suite().is_none()
                && self.shown[*index].set(()).is_ok()
        });
        let event = |(index, result): (usize, &TestResult)| {
            let files = self.files(index).ok()?;
            let (input, answer) = (start(&files.input), start(&files.answer));
            let test =
                OpenTest { name: result.name.clone(), input, answer, only_on_failure: false };
            Some(Event::FailedTest { problem: self.problem.name.clone(), test })
        };
        failed.filter_map(event).collect()
    }
}

/// A problem's own events. A sample may have to be made first, which is work for a worker.
struct Announcement<'a>(Arc<Prepared<'a>>);

impl Piece for Announcement<'_> {
    fn finish(self: Box<Self>) -> Vec<Event> {
        let problem = self.0.problem;
        let summary = ProblemSummary {
            statement: problem.statement.as_deref().map(statement),
            open_tests: open_tests(&self.0),
            ..summary(problem)
        };
        let large = (0..problem.tests.len()).filter_map(|index| self.0.large_answer(index));
        let findings = problem.findings.iter().cloned().chain(self.0.borrowed_answers());
        let findings = findings.chain(large).map(Event::Finding);
        [Event::Problem(summary)].into_iter().chain(findings).collect()
    }
}

fn start(file: &Option<TestFile>) -> String {
    let bytes = file.as_ref().and_then(|it| it.content.head(LONGEST_TEST as u64 + 1).ok());
    shortened(&bytes.unwrap_or_default(), LONGEST_TEST)
}

fn open_tests(prepared: &Prepared) -> Vec<OpenTest> {
    let tests = prepared.problem.tests.iter().enumerate();
    let open = tests.filter(|(_, test)| match test.feedback {
        Feedback::Usual => test.sample || test.revealed,
        Feedback::OnFailure => true,
        Feedback::Withheld => test.revealed,
    });
    open.enumerate()
        .map(|(shown, (index, test))| {
            // An interaction's input is the interactor's secret, even in a sample.
            let is_shown = shown < MOST_OPEN_TEXTS
                && (prepared.problem.kind.peer().is_none() || test.revealed);
            let files = is_shown.then(|| prepared.files(index).ok()).flatten();
            let (input, answer) =
                files.map(|it| (start(&it.input), start(&it.answer))).unwrap_or_default();
            let only_on_failure = test.feedback == Feedback::OnFailure && !test.revealed;
            OpenTest { name: test.name.clone(), input, answer, only_on_failure }
        })
        .collect()
}
