//! Where the cells of a table lie, when some span several rows or columns.

use super::tree::{Cell, Kind, Node};

pub struct Placed<'a> {
    pub row: usize,
    pub column: usize,
    /// Its spans are cut to the room that there is.
    pub cell: Cell,
    pub content: &'a [Node],
}

/// The cells in reading order, and the number of columns.
pub fn layout(rows: &[Node]) -> (Vec<Placed<'_>>, usize) {
    // For each column, the first row in which it is free.
    let (mut placed, mut free_from) = (Vec::new(), Vec::<usize>::new());
    for (row, cells) in rows.iter().enumerate() {
        let mut column = 0;
        for node in cells.children() {
            let Node::Element(Kind::Cell(cell), content) = node else { continue };
            let is_free = |column: &usize| free_from.get(*column).is_none_or(|it| *it <= row);
            column = (column..).find(is_free).unwrap_or(column);
            let columns = (column..column + cell.columns).take_while(is_free).count();
            let cell = Cell { columns, rows: cell.rows.min(rows.len() - row), ..*cell };
            free_from.resize(free_from.len().max(column + columns), 0);
            free_from[column..column + columns].fill(row + cell.rows);
            placed.push(Placed { row, column, cell, content });
            column += columns;
        }
    }
    (placed, free_from.len())
}

/// A span as its author wrote it.
pub(super) fn span(text: &str) -> usize {
    text.trim().parse().unwrap_or(1).clamp(1, 50)
}
