//! Cells lined up in columns.

use super::line::Line;

pub const GAP: usize = 2;

#[derive(Debug, Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

/// The width of each column's widest cell.
pub fn widths(rows: &[Vec<Line>], columns: usize) -> Vec<usize> {
    let widest = |column| rows.iter().filter_map(|row| row.get(column)).map(Line::width).max();
    (0..columns).map(|column| widest(column).unwrap_or(0)).collect()
}

pub fn align(rows: Vec<Vec<Line>>, columns: &[Align]) -> Vec<Line> {
    let widths = widths(&rows, columns.len());
    let join = |row: Vec<Line>| {
        let cells = row.into_iter().zip(columns).zip(&widths);
        let line = cells.fold(Line::default(), |line, ((cell, align), &width)| {
            let cell = match align {
                Align::Left => cell.left_aligned(width),
                Align::Right => cell.right_aligned(width),
            };
            line.then(cell).then(Line::spaces(GAP))
        });
        line.trimmed_end()
    };
    rows.into_iter().map(join).collect()
}
