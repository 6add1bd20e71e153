//! Cells lined up in columns.

use super::line::{DIM, Line};

pub const GAP: usize = 2;
const NARROWEST_COLUMN: usize = 10;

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

/// Rules off the first row, and wraps the cells of the widest columns until the table fits.
pub fn fitted(rows: &[Vec<Line>], columns: &[Align], room: usize) -> Vec<Line> {
    let natural = widths(rows, columns.len());
    let total = |most: usize| natural.iter().map(|&it| it.min(most) + GAP).sum::<usize>();
    let most =
        (NARROWEST_COLUMN..=room).rev().find(|&most| total(most) <= room.saturating_add(GAP));
    let most = most.unwrap_or(NARROWEST_COLUMN);
    let mut lines = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let wrap = |cell: &Line| cell.wrap(most).iter().flat_map(|line| line.chop(most)).collect();
        let cells: Vec<Vec<Line>> = row.iter().map(wrap).collect();
        for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            lines.push(
                cells.iter().map(|cell| cell.get(line).cloned().unwrap_or_default()).collect(),
            );
        }
        if index == 0 {
            lines
                .push(natural.iter().map(|&it| Line::new(DIM, "─".repeat(it.min(most)))).collect());
        }
    }
    align(lines, columns)
}

/// Columns that don't fit go on in another table below, with the names again.
pub fn bands(names: &[Line], columns: Vec<Vec<Line>>, room: usize) -> Vec<Line> {
    let width = |column: &[Line]| column.iter().map(Line::width).max().unwrap_or(0);
    let (mut lines, mut columns) = (Vec::new(), columns.into_iter().peekable());
    while columns.peek().is_some() {
        let mut rows: Vec<_> = names.iter().map(|name| vec![name.clone()]).collect();
        let (mut used, mut aligns) = (width(names), vec![Align::Left]);
        while let Some(column) =
            columns.next_if(|it| aligns.len() == 1 || used + GAP + width(it) <= room)
        {
            used += GAP + width(&column);
            aligns.push(Align::Right);
            rows.iter_mut().zip(column).for_each(|(row, cell)| row.push(cell));
        }
        lines.extend((!lines.is_empty()).then(Line::default));
        lines.extend(align(rows, &aligns));
    }
    lines
}
