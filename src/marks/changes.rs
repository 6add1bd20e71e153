//! How a regrading differs from an earlier one.

use std::collections::{BTreeMap, BTreeSet};

use super::{Cell, Gradebook, format_mark};
use crate::model::{Code, Finding, Results};

/// A note for each mark or verdict that is not what it was, or one that says none is.
pub fn changes(old: &Results, new: &Results) -> Vec<Finding> {
    fn cells(results: &Results) -> BTreeMap<(&str, &str), String> {
        let book = Gradebook::of(results);
        let describe = |cell: &Cell| {
            let verdict = cell.result.map_or("nothing to judge", |result| result.verdict.code());
            let mark = cell.mark.map_or("no mark".to_owned(), |it| format_mark(Some(it)));
            format!("{mark} ({verdict})")
        };
        let mut cells = BTreeMap::new();
        for row in &book.rows {
            for (column, cell) in book.columns.iter().zip(&row.cells) {
                cells.insert((&*row.contestant.name, &*column.problem.name), describe(cell));
            }
            if let Some(total) = row.set_total.and_then(|it| it.mark) {
                cells.insert(
                    (&*row.contestant.name, ""),
                    format!("a total of {}", format_mark(Some(total))),
                );
            }
        }
        cells
    }
    let (old, new) = (cells(old), cells(new));
    let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    let change = |key: &(&str, &str)| {
        let [was, is] =
            [&old, &new].map(|cells| cells.get(key).map_or("not listed", String::as_str));
        (was != is).then(|| {
            let note = Finding::note(Code::GradeChanged, format!("{}: {was} → {is}", key.0));
            if key.1.is_empty() { note } else { note.of(key.1) }
        })
    };
    let found: Vec<Finding> = keys.into_iter().filter_map(change).collect();
    if found.is_empty() {
        vec![Finding::note(Code::NoChange, "no grade has changed")]
    } else {
        found
    }
}
