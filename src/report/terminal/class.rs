//! The gradebook, and what a dry run found.

use crate::marks::{Cell, Column, Gradebook, format_mark};
use crate::model::Verdict;
use crate::report::console::Page;
use crate::report::evidence::verdict_style;
use crate::report::line::{BOLD, CYAN, DIM, Line, PLAIN, YELLOW};
use crate::report::table::{Align, align, bands};

const WIDEST_NAME: usize = 32;
const WIDEST_HEADING: usize = 18;

fn cell(cell: &Cell, has_late: bool) -> Line {
    let verdict = cell.result.map(|result| result.verdict);
    let line = Line::new(if verdict.is_some() { PLAIN } else { DIM }, format_mark(cell.mark))
        .with(PLAIN, " ");
    let line = if cell.is_set_by_hand() { Line::new(CYAN, "*").then(line) } else { line };
    let (style, sign) = if cell.is_unjudged { (YELLOW, "?") } else { (DIM, "-") };
    let code = format!("{:3}", verdict.map_or(sign, Verdict::code));
    let line = line.with(verdict.map_or(style, verdict_style), code);
    match cell.result.is_some_and(|result| result.late) {
        true => line.with(YELLOW, " late"),
        false => line.then(Line::spaces(if has_late { 5 } else { 0 })),
    }
}

fn out_of(most: Option<f64>) -> Line {
    Line::new(DIM, most.map(|it| format!("of {}", format_mark(Some(it)))).unwrap_or_default())
}

pub fn gradebook(book: &Gradebook, page: Page) -> Vec<Line> {
    let names = book.rows.iter().map(|row| Line::plain(&row.contestant.name).cut_end(WIDEST_NAME));
    let names: Vec<Line> =
        [Line::new(BOLD, "contestant"), Line::default()].into_iter().chain(names).collect();
    let of_problem = |(index, column): (usize, &Column)| {
        let cells = || book.rows.iter().map(move |row| &row.cells[index]);
        let has_late = cells().any(|it| it.result.is_some_and(|result| result.late));
        let head =
            [Line::new(BOLD, &column.problem.name).cut_end(WIDEST_HEADING), out_of(column.most)];
        head.into_iter().chain(cells().map(|it| cell(it, has_late))).collect::<Vec<_>>()
    };
    let totals = book.rows.iter().map(|row| Line::new(BOLD, format_mark(row.total)));
    let totals =
        [Line::new(BOLD, "total"), out_of(book.most())].into_iter().chain(totals).collect();
    let columns = book.columns.iter().enumerate().map(of_problem).chain([totals]);
    bands(&names, columns.collect(), page.width)
}

/// A line for each mark that is not simply the last attempt's score.
pub fn changes(book: &Gradebook, page: Page) -> Vec<Line> {
    let mut lines = Vec::new();
    for row in &book.rows {
        for change in book.changes(row) {
            lines.extend(page.paragraph(
                &Line::new(BOLD, &row.contestant.name).with(DIM, " · ").with(PLAIN, change),
                0,
                2,
            ));
        }
    }
    lines
}

pub fn found(book: &Gradebook) -> Vec<Line> {
    let mut rows = vec![["contestant", "problem", "file"].map(|it| Line::new(BOLD, it)).to_vec()];
    for row in &book.rows {
        let name = Line::plain(&row.contestant.name).cut_end(WIDEST_NAME);
        let before = rows.len();
        let attempts = row.cells.iter().flat_map(|cell| {
            let mut own =
                Vec::from_iter(cell.others.iter().chain([cell]).filter_map(|it| it.result));
            own.sort_by_key(|it| it.attempt);
            own
        });
        for result in attempts {
            let file = Line::plain(&result.submission)
                .with(DIM, result.time.map(|it| format!("  {it}")).unwrap_or_default())
                .with(YELLOW, if result.late { " (late)" } else { "" });
            rows.push(vec![name.clone(), Line::plain(&result.problem), file]);
        }
        for problem in &row.contestant.unjudged {
            let words = Line::new(YELLOW, "handed in but not judged");
            rows.push(vec![name.clone(), Line::plain(problem), words]);
        }
        if rows.len() == before {
            rows.push(vec![name, Line::new(DIM, "-"), Line::new(DIM, "nothing to judge")]);
        }
    }
    align(rows, &[Align::Left; 3])
}
