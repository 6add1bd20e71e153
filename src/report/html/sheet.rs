//! All that one contestant may know. Feedback is made from this copy alone.
//!
//! Fields are copied one by one, so that one added to the results stays secret until it is named.

use crate::marks::{Cell, Column, Gradebook, Row};
use crate::model::{Level, OpenTest, ProblemSummary, SubmissionResult, TestResult, Verdict};
use crate::report::summary;

pub struct Sheet {
    pub name: String,
    pub total: Option<f64>,
    pub most: Option<f64>,
    pub notes: Vec<String>,
    pub parts: Vec<Part>,
}

pub struct Part {
    pub title: String,
    pub terms: String,
    pub mark: Option<f64>,
    pub most: Option<f64>,
    pub open_tests: Vec<OpenTest>,
    pub result: Option<SubmissionResult>,
}

impl Sheet {
    pub fn of(book: &Gradebook, row: &Row) -> Self {
        let part = |(Column { problem, most }, cell): (&Column, &Cell)| Part {
            title: super::problem::title(problem),
            terms: if problem.tests > 0 { summary::terms(problem) } else { String::new() },
            mark: cell.mark,
            most: *most,
            open_tests: problem.open_tests.clone(),
            result: cell.result.map(|result| disclosed(result, problem)),
        };
        // The gradebook's notes leave out the mildest findings, such as which attempt counted.
        let remarks = row.findings.iter().filter(|it| it.level == Level::Note);

        Self {
            name: row.contestant.name.clone(),
            total: row.total,
            most: book.most(),
            notes: book.notes(row).into_iter().chain(remarks.map(|it| it.with_path())).collect(),
            parts: book.columns.iter().zip(&row.cells).map(part).collect(),
        }
    }
}

fn disclosed(result: &SubmissionResult, problem: &ProblemSummary) -> SubmissionResult {
    let test = |test: &TestResult| {
        let bare = TestResult::new(&test.name, test.verdict, "");
        let is_open = problem.open_tests.iter().any(|open| open.name == test.name);
        // What is said of a judge error is about the jury's programs.
        if !is_open || test.verdict == Verdict::Je {
            return bare;
        }
        TestResult {
            cpu_ms: test.cpu_ms,
            memory_kib: test.memory_kib,
            message: test.message.clone(),
            share: test.share,
            points: test.points,
            transcript: test.transcript.clone(),
            diff: test.diff.clone(),
            stderr: test.stderr.clone(),
            ..bare
        }
    };
    SubmissionResult {
        // Any other message is the deciding test's, which may be secret.
        message: if result.verdict == Verdict::Ce { result.message.clone() } else { String::new() },
        language: result.language.clone(),
        score: result.score,
        max_score: result.max_score,
        groups: result.groups.clone(),
        tests: result.tests.iter().map(test).collect(),
        late: result.late,
        sources: result.sources.clone(),
        ..SubmissionResult::new(&result.problem, &result.submission, result.verdict)
    }
}
