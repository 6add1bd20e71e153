//! Judging a problem before and after it is exported, to show that nothing has changed.

use std::path::Path;
use std::sync::Arc;

use super::engine::{Engine, Pieces};
use super::prepared::Prepared;
use super::session::{Measured, Session};
use super::submission::{Author, Submission};
use super::test_data::missing_file;
use super::verify::verify;
use crate::export::{Package, TestData};
use crate::judge::JudgeError;
use crate::model::{
    Event, Finding, Level, Problem, Program, Recorder, Results, Sink, SubmissionResult, TestResult,
    Verdict,
};
use crate::store::Blob;
use crate::units::format_decimal;

/// On so many tests, the two checkers are also asked about outputs that no solution gave.
const PROBED_TESTS: usize = 8;

/// Passes on only how far the work is.
struct Progress<'a>(&'a Recorder<'a>);

impl Sink for Progress<'_> {
    fn emit(&self, event: &Event) {
        if matches!(event, Event::Stage { .. } | Event::Step) {
            self.0.emit(event.clone());
        }
    }
}

fn quietly(session: &Session, work: impl FnOnce(&Session)) -> Results {
    let progress = Progress(session.engine.events);
    let events = Recorder::new(&progress);
    work(&Session {
        judge: session.judge.clone(),
        scratch: Arc::clone(&session.scratch),
        engine: Engine { events: &events, ..session.engine },
        transcript: None,
        measured: Measured::default(),
        ..*session
    });
    events.results.into_inner()
}

/// A problem as it is at home.
pub struct Original {
    pub tests: Vec<TestData>,
    /// One for each solution.
    pub results: Vec<SubmissionResult>,
    /// The errors that `verify` finds.
    pub faults: Vec<Finding>,
}

/// `Err` holds why some test has no files, and is empty after an interruption.
pub fn original(session: &Session, problem: &Problem) -> Result<Original, Vec<Finding>> {
    let missing = Vec::from_iter(problem.tests.iter().filter_map(|it| missing_file(problem, it)));
    if !missing.is_empty() {
        return Err(missing);
    }
    let prepared = Prepared::new(session, problem);
    let indices = Vec::from_iter(0..problem.tests.len());
    let tests = session.engine.each("making tests", &indices, |&index| {
        let test = &problem.tests[index];
        let case = match test.setup.is_static || problem.kind.suite().is_some() {
            true => Ok(None),
            false => prepared.case(index),
        };
        let case = case.map_err(|error| vec![prepared.judge_error(error, &test.input)])?;
        let (input, answer) = case.map_or((Blob::empty(), None), |it| (it.input, it.answer));
        Ok(TestData { input, answer: answer.unwrap_or_else(Blob::empty) })
    });
    let tests = tests.into_iter().collect::<Result<Vec<_>, Vec<Finding>>>()?;
    prepared.jury().map_err(|error| vec![error.into_finding().of(&problem.name)])?;
    let Results { results, mut findings, .. } =
        quietly(session, |it| verify(it, std::slice::from_ref(problem), None));
    if tests.len() < problem.tests.len() || results.len() < problem.solutions.len() {
        return Err(Vec::new());
    }
    findings.retain(|it| it.level == Level::Error);
    Ok(Original { tests, results, faults: findings })
}

/// What the exported problem does.
#[derive(Default)]
pub struct Proof {
    /// Each with how it differs, if it does.
    pub results: Vec<(SubmissionResult, Option<String>)>,
    /// The ways in which its tests, validators and checker differ.
    pub differences: Vec<String>,
}

pub struct Pair<'a> {
    pub home: &'a Problem,
    pub original: &'a Original,
    /// As it was loaded from `package`'s files.
    pub exported: &'a Problem,
    pub package: &'a Package,
}

impl Pair<'_> {
    pub fn prove(&self, session: &Session) -> Proof {
        let names = self.exported.tests.iter().map(|it| &it.name);
        let origins: Option<Vec<usize>> =
            names.map(|it| self.package.origins.get(it).copied()).collect();
        let Some(origins) = origins.filter(|it| it.len() == self.package.origins.len()) else {
            return Proof {
                differences: vec!["it has other tests than were written".to_owned()],
                ..Proof::default()
            };
        };
        let mut differences = Vec::new();
        let results = quietly(session, |session| {
            let (home, exported) =
                (Prepared::new(session, self.home), Prepared::new(session, self.exported));
            let tests = Vec::from_iter(
                origins.iter().copied().enumerate().filter(|_| self.home.kind.suite().is_none()),
            );
            let check = |&(index, origin): &(usize, usize)| {
                self.test_difference([&home, &exported], [origin, index])
                    .unwrap_or_else(|it| Some(it.in_full()))
            };
            differences.extend(
                session.engine.each("checking tests", &tests, check).into_iter().flatten().take(3),
            );
            let programs =
                Vec::from_iter(self.package.solutions.iter().map(|it| self.program(&it.1)));
            let mut pieces = Pieces::new();
            for program in programs.iter().filter(|_| differences.is_empty()) {
                pieces.push(Box::new(Submission::new(&exported, program, Author::User)));
            }
            session.engine.run("judging the export", pieces);
        });
        let compared = |(after, (index, _)): (SubmissionResult, &(usize, String))| {
            let before = &self.original.results[*index];
            let difference = self.difference(before, &after, &origins);
            (
                SubmissionResult {
                    problem: before.problem.clone(),
                    submission: before.submission.clone(),
                    ..after
                },
                difference,
            )
        };
        let results =
            results.results.into_iter().zip(&self.package.solutions).map(compared).collect();
        Proof { results, differences }
    }

    fn program(&self, path: &str) -> Program {
        let path = self.exported.root.join(Path::new(path));
        let declared = self.exported.solutions.iter().find(|it| it.program.path == path);
        declared
            .map_or_else(|| Program::new(path.to_string_lossy(), &path), |it| it.program.clone())
    }

    /// Each pair has the original first.
    fn test_difference(
        &self,
        sides: [&Prepared; 2],
        tests: [usize; 2],
    ) -> Result<Option<String>, JudgeError> {
        let name = &self.home.tests[tests[0]].name;
        let (Some(before), Some(after)) = (sides[0].case(tests[0])?, sides[1].case(tests[1])?)
        else {
            return Ok(Some(format!("{name} lacks a file")));
        };
        let answer = before.answer.clone().unwrap_or_else(Blob::empty);
        let same_answer = answer.same_content(after.answer.as_ref().unwrap_or(&Blob::empty()))?;
        if !before.input.same_content(&after.input)? || !same_answer {
            return Ok(Some(format!("{name} is read with other bytes")));
        }
        match sides[1].rejection(after.test, &after.input) {
            Ok(None) => {}
            _ if !matches!(sides[0].rejection(before.test, &before.input), Ok(None)) => {}
            Ok(Some(fault)) => {
                return Ok(Some(format!(
                    "{name} is no longer valid: {}\n{}",
                    fault.message, fault.detail
                )));
            }
            Err(_) => {
                let words = sides[1].build_findings().filter_map(|it| it.detail);
                return Ok(Some(format!(
                    "its validator can't be run\n{}",
                    String::from_iter(words)
                )));
            }
        }
        let juries = [sides[0].jury()?, sides[1].jury()?];
        if self.home.kind.talks() || self.package.checks_roughly || tests[1] >= PROBED_TESTS {
            return Ok(None);
        }
        for (what, output) in probes(&answer)? {
            let ask = |side: usize, case| {
                let judge = &sides[side].session.judge;
                judge
                    .check_output(&juries[side], case, &output)
                    .unwrap_or_else(|it| it.into_result(name))
            };
            let (old, new) = (ask(0, &before), ask(1, &after));
            if old.verdict != Verdict::Je && !self.agree(&old, &new) {
                return Ok(Some(format!(
                    "on {name}, {what} was {} and is {}: {}",
                    old.verdict, new.verdict, new.message
                )));
            }
        }
        Ok(None)
    }

    /// Systems differ in what they call a test with partial marks, which the scores then settle.
    fn agree(&self, before: &TestResult, after: &TestResult) -> bool {
        let is_graded = |it: &TestResult| {
            it.points.is_some() || it.share.is_some_and(|it| it < 1.0 && (it > 0.0))
        };
        let is_checked = |it: &TestResult| matches!(it.verdict, Verdict::Ac | Verdict::Wa);
        let has_nothing = |it: &TestResult| it.share == Some(0.0);
        // A manager's rejection does not stop the program, which may then crash or wait.
        let is_relinked =
            self.home.kind.interactor().is_some() != self.exported.kind.interactor().is_some();
        (before.verdict == after.verdict && (has_nothing(before) == has_nothing(after)))
            || ((is_graded(before) || is_graded(after)) && is_checked(before) && is_checked(after))
            || (has_nothing(before)
                && has_nothing(after)
                && (is_relinked || (is_checked(before) && is_checked(after))))
    }

    fn difference(
        &self,
        before: &SubmissionResult,
        after: &SubmissionResult,
        origins: &[usize],
    ) -> Option<String> {
        if before.verdict == Verdict::Je {
            return None;
        }
        let ran = |it: &TestResult| it.verdict != Verdict::Skip;
        let mut pairs = origins.iter().map(|&it| &before.tests[it]).zip(&after.tests);
        let score = |it: Option<f64>| it.map_or("nothing".to_owned(), |it| format_decimal(it, 3));
        let is_near = |old: Option<f64>, new: Option<f64>| {
            self.package.scores_roughly
                || old.zip(new).is_none_or(|(old, new)| (old - new).abs() < 1e-3)
        };
        let change = if after.verdict == Verdict::Ce || !after.tests.iter().any(ran) {
            format!("it was {}, and is {} there", before.verdict, after.verdict)
        } else if let Some((old, new)) =
            pairs.find(|it| ran(it.0) && ran(it.1) && !self.agree(it.0, it.1))
        {
            format!("on {} it was {}, and is {} there", old.name, old.verdict, new.verdict)
        } else if after.verdict == Verdict::Je || !is_near(before.score, after.score) {
            format!("it scored {}, and scores {} there", score(before.score), score(after.score))
        } else if !is_near(before.max_score, after.max_score) {
            format!(
                "it scored out of {}, and out of {} there",
                score(before.max_score),
                score(after.max_score)
            )
        } else {
            return None;
        };
        Some(
            match before.language.as_ref().zip(after.language.as_ref()).filter(|it| it.0 != it.1) {
                Some((old, new)) => format!("{change}, where it runs as {new} and not as {old}"),
                None => change,
            },
        )
    }
}

/// Outputs that comparisons tend to disagree on.
fn probes(answer: &Blob) -> std::io::Result<Vec<(&'static str, Blob)>> {
    const LARGEST: u64 = 1 << 20;
    let mut probes = vec![("its answer", answer.clone()), ("an empty output", Blob::empty())];
    if answer.len() <= LARGEST {
        let text = answer.head(LARGEST)?;
        let with = |old: u8, new: u8| {
            Vec::from_iter(text.iter().map(|&it| if it == old { new } else { it }))
        };
        let variants = [
            ("its answer on one line", with(b'\n', b' ')),
            ("its answer with a token a line", with(b' ', b'\n')),
            ("its answer in capitals", text.to_ascii_uppercase()),
            ("its answer with one more token", [&text[..], b" 0\n"].concat()),
        ];
        probes.extend(
            variants.into_iter().filter(|it| it.1 != text).map(|it| (it.0, Blob::from_bytes(it.1))),
        );
    }
    Ok(probes)
}
