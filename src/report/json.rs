//! The results as they are saved. A class's marks are added for scripts, and never read back.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

use crate::marks::{Cell, Column, Gradebook, Row};
use crate::model::Results;

#[derive(Serialize)]
struct Saved<'a> {
    #[serde(flatten)]
    results: &'a Results,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gradebook: Vec<Marks<'a>>,
}

#[derive(Serialize)]
struct Marks<'a> {
    contestant: &'a str,
    marks: Vec<Mark<'a>>,
    total: Option<f64>,
    changes: Vec<String>,
}

#[derive(Serialize)]
struct Mark<'a> {
    problem: &'a str,
    earned: Option<f64>,
    changes: Vec<String>,
    mark: Option<f64>,
    out_of: Option<f64>,
}

fn marks<'a>(book: &'a Gradebook, row: &'a Row) -> Marks<'a> {
    let mark = |(Column { problem, most }, cell): (&'a Column, &Cell)| Mark {
        problem: &problem.name,
        earned: cell.earned,
        changes: cell.changes(problem),
        mark: cell.mark,
        out_of: *most,
    };
    let marks = book.columns.iter().zip(&row.cells).map(mark).collect();
    Marks {
        contestant: &row.contestant.name,
        marks,
        total: row.total,
        changes: row.overall_changes(),
    }
}

/// Piece by piece, since the text of many tests is larger than their results.
pub fn write(results: &Results, book: &Gradebook, to: &mut dyn Write) -> io::Result<()> {
    let gradebook = book.rows.iter().map(|row| marks(book, row)).collect();
    let mut to = BufWriter::with_capacity(64 << 10, to);
    serde_json::to_writer_pretty(&mut to, &Saved { results, gradebook })?;
    to.write_all(b"\n")?;
    to.flush()
}
