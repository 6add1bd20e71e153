//! All that one contestant may know. Feedback is made from this copy alone.

use super::detail::{Submission, open_test, out_of};
use super::line;
use crate::marks::{Cell, Column, Gradebook, Row, on_scale};
use crate::model::{Contestant, Level, SubmissionResult};
use crate::report::{disclosure, summary};

pub struct Sheet {
    pub name: String,
    pub total: String,
    pub notes: Vec<String>,
    pub parts: Vec<Part>,
}

pub struct Part {
    pub title: String,
    pub terms: String,
    pub mark: String,
    /// What is said where there is no work.
    pub absence: &'static str,
    pub work: Option<Submission>,
    /// A line for each attempt that does not count.
    pub other_attempts: Vec<String>,
}

/// In a team's work, the path may name the member who handed it in.
fn own_name<'a>(path: &'a str, row: &Row) -> &'a str {
    let last = path.rsplit('/').next().unwrap_or(path);
    if row.contestant.team.is_some() { last.rsplit(" - ").next().unwrap_or(last) } else { path }
}

fn work(result: &SubmissionResult, column: &Column, cell: &Cell, row: &Row) -> Submission {
    let mut disclosed = disclosure::of_result(result, column.problem);
    disclosed.submission = own_name(&result.submission, row).to_owned();
    for source in disclosed.sources.iter_mut().filter(|it| result.submission.ends_with(&it.name)) {
        source.name = own_name(&source.name, row).to_owned();
    }
    let mut work = Submission::of(&on_scale(&disclosed, column.problem), None);
    work.add_mark(column, cell);
    // Taken over the open tests alone, these would mislead.
    work.facts.retain(|(name, _)| !["Slowest", "Memory"].contains(name));
    for open in disclosure::open_tests(result, column.problem).iter().map(open_test) {
        let Some(test) = work.tests.iter_mut().find(|it| it.name == open.name) else { continue };
        let files = [("Input", open.input), ("Answer", open.answer)]
            .into_iter()
            .filter(|it| !it.1.is_empty());
        test.texts.splice(..0, files.chain(test.output.take().map(|it| ("Output", it))));
    }
    work
}

fn other_attempt(cell: &Cell, column: &Column) -> Option<String> {
    let result = cell.result?;
    let time = result.time.map(|it| format!(", handed in {it}")).unwrap_or_default();
    let late = if result.late { ", late" } else { "" };
    Some(format!(
        "Attempt {}{time}{late}: {}, {}",
        result.attempt?,
        result.verdict.meaning(),
        out_of(cell.mark, column.most)
    ))
}

impl Sheet {
    pub fn of(book: &Gradebook, row: &Row) -> Self {
        let part = |(column, cell): (&Column, &Cell)| Part {
            title: super::problem::title(column.problem),
            terms: if column.problem.tests > 0 {
                summary::terms(column.problem)
            } else {
                String::new()
            },
            mark: out_of(cell.mark, column.most),
            absence: match cell.earned {
                Some(_) => "Nothing was handed in that could be judged.",
                None => "This was not judged.",
            },
            work: cell.result.map(|result| work(result, column, cell, row)),
            other_attempts: cell.others.iter().filter_map(|it| other_attempt(it, column)).collect(),
        };
        // The gradebook's notes leave out the mildest findings, such as which attempt counted.
        let remarks = row.findings.iter().filter(|it| it.level == Level::Note);
        let notes = book.notes(row).into_iter().chain(remarks.map(|it| it.with_path()));
        let results = row.cells.iter().filter_map(|it| Some(&it.result?.submission));
        let paths = Vec::from_iter(row.findings.iter().flat_map(|it| &it.path).chain(results));
        let note = |note: String| {
            line(&paths.iter().fold(note, |note, path| note.replace(*path, own_name(path, row))))
        };
        Self {
            name: line(&row.contestant.name),
            total: out_of(row.total, book.most()),
            notes: notes.map(note).collect(),
            parts: book.columns.iter().zip(&row.cells).map(part).collect(),
        }
    }

    /// One page for all of these, which holds nothing that is one member's alone.
    pub fn of_all(book: &Gradebook, rows: &[&Row]) -> Self {
        let (first, Some(team)) = (rows[0], &rows[0].contestant.team) else {
            return Self::of(book, rows[0]);
        };
        let is_alike =
            |it: &&Row| (it.total, book.changes(it)) == (first.total, book.changes(first));
        if rows.len() == 1 {
            return Self::of(book, first);
        }
        if rows.iter().all(is_alike) {
            return Self { name: line(team), ..Self::of(book, first) };
        }
        let contestant =
            Contestant { name: team.clone(), team: Some(team.clone()), ..Contestant::default() };
        let results = Vec::from_iter(
            first
                .cells
                .iter()
                .map(|it| it.result.map(|it| SubmissionResult { late: false, ..it.clone() })),
        );
        let cells = first.cells.iter().zip(&results).map(|(cell, result)| Cell {
            result: result.as_ref(),
            mark: cell.earned,
            lateness: None,
            lacks_time: false,
            adjustments: Vec::new(),
            others: Vec::new(),
            ..*cell
        });
        let total = first.sum(|it| it.earned);
        let shared = Row {
            contestant: &contestant,
            cells: cells.collect(),
            total,
            set_total: None,
            findings: first.findings.clone(),
        };
        let mut sheet = Self::of(book, &shared);
        sheet.notes.insert(0, "These are the marks that the work earned. The members' final marks differ, and each has their own in the course's gradebook.".to_owned());
        sheet
    }
}
