//! All that one contestant may know. Feedback is made from this copy alone.

use crate::marks::{Cell, Column, Gradebook, Row};
use crate::model::{Level, OpenTest, SubmissionResult};
use crate::report::{disclosure, summary};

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
            open_tests: cell
                .result
                .map(|it| disclosure::open_tests(it, problem))
                .unwrap_or_default(),
            result: cell.result.map(|result| disclosure::of_result(result, problem)),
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
