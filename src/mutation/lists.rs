//! Guessing which numbers of an input count which of its parts. The validator has the last word.

use std::ops::Range;

use super::table::{Place, Table};

/// A count stands among this many tokens at the start of its line.
const HEADER: usize = 5;
/// Its lists begin within this many lines, not counting the lines that other counts cover.
const NEAR: usize = 4;
const MOST_COUNTS: usize = 40;

/// Items that a count may number.
#[derive(Debug, Clone, PartialEq)]
pub enum List {
    /// In each of these lines, the tokens from this one on.
    Tokens(Range<usize>, usize),
    /// In each of these lines, the characters of its last token.
    Letters(Range<usize>),
    Lines(Range<usize>),
}

#[derive(Debug, Clone)]
pub struct Count {
    pub place: Place,
    pub value: usize,
    /// Each has `value` items, or one fewer as a tree's edges do. Lists of lines come last.
    pub lists: Vec<List>,
}

/// The longest runs of neighbours that have the same key.
fn runs<K: PartialEq>(rows: Range<usize>, key: impl Fn(usize) -> K) -> Vec<(Range<usize>, K)> {
    let mut runs: Vec<(Range<usize>, K)> = Vec::new();
    for row in rows {
        match (runs.last_mut(), key(row)) {
            (Some((run, last)), key) if *last == key => run.end += 1,
            (_, key) => runs.push((row..row + 1, key)),
        }
    }
    runs
}

fn lists(table: &Table, (row, column): Place, value: usize) -> Vec<List> {
    let lines = &table.lines;
    let fits = |length: usize| length == value || (length + 1 == value && length > 0);
    let mut lists = Vec::new();
    if lines[row].len() == column + 1 + value {
        lists.push(List::Tokens(row..row + 1, column + 1));
    }
    let letters = |row: usize| lines[row].last().map_or(0, String::len);
    let shapes = runs(row + 1..lines.len(), |row| lines[row].len());
    for (rows, width) in shapes.iter().take(NEAR).cloned() {
        if fits(width) {
            lists.push(List::Tokens(rows, 0));
        } else if width == 1 {
            let words = runs(rows, letters).into_iter().take(NEAR).filter(|it| it.1 == value);
            lists.extend(words.map(|(rows, _)| List::Letters(rows)));
        }
    }
    let mut spans = Vec::new();
    for (rows, _) in shapes.iter().take(NEAR) {
        // Lists with lines of one shape may follow one another, so either end may be its own.
        let lengths = [value, value - 1].into_iter().filter(|&it| it > 0 && it <= rows.len());
        for length in lengths.take(if rows.len() == value { 1 } else { 2 }) {
            spans.extend([rows.start..rows.start + length, rows.end - length..rows.end]);
        }
    }
    if row + value < lines.len() {
        spans.extend([row + 1..row + 1 + value, lines.len() - value..lines.len()]);
    }
    for span in spans.into_iter().map(List::Lines) {
        if !lists.contains(&span) {
            lists.push(span);
        }
    }
    lists
}

/// The numbers that may be counts, the first ones first.
pub fn counts(table: &Table) -> Vec<Count> {
    let is_header = |(row, column): Place| column == 0 || table.lines[row].len() <= HEADER;
    let numbers = table.integers().filter(|(place, _)| is_header(*place)).take(MOST_COUNTS);
    let count = |(place, value): (Place, i128)| {
        let value = usize::try_from(value).ok().filter(|it| (1..1 << 30).contains(it))?;
        Some(Count { place, value, lists: lists(table, place, value) })
    };
    numbers.filter_map(count).filter(|count| !count.lists.is_empty()).collect()
}

impl Count {
    /// The sets of its lists that may have to change together, the likeliest first.
    pub fn readings(&self) -> Vec<Vec<List>> {
        let (lines, across): (Vec<_>, Vec<_>) =
            self.lists.iter().cloned().partition(|list| matches!(list, List::Lines(_)));
        let mut readings = vec![across.clone()];
        readings.extend(self.lists.iter().map(|list| vec![list.clone()]));
        readings.extend(lines.into_iter().map(|list| [&across[..], &[list]].concat()));
        // The next test of several may have a list of the same length.
        if let Some(List::Tokens(rows, from)) = across.first() {
            readings.push(vec![List::Tokens(rows.start..rows.start + 1, *from)]);
        }
        let mut distinct = Vec::new();
        for reading in readings.into_iter().filter(|it| !it.is_empty()) {
            if !distinct.contains(&reading) {
                distinct.push(reading);
            }
        }
        distinct
    }

    /// Without these items of each list, and with the count lowered to match.
    pub fn without(&self, table: &Table, lists: &[List], items: Range<usize>) -> Table {
        let mut table = table.clone().with(self.place, self.value - items.len());
        // A list that is one short lacks the first item.
        let within = |length: usize| {
            let start = items.start.min(length.saturating_sub(items.len()));
            start..(start + items.len()).min(length)
        };
        for list in lists {
            match list.clone() {
                List::Tokens(rows, from) => table.lines[rows].iter_mut().for_each(|line| {
                    let gone = within(line.len() - from);
                    line.drain(gone.start + from..gone.end + from);
                }),
                List::Letters(rows) => {
                    let words = table.lines[rows].iter_mut().filter_map(|line| line.last_mut());
                    words
                        .filter(|it| it.is_ascii())
                        .for_each(|it| drop(it.drain(within(it.len()))));
                }
                List::Lines(rows) => {
                    let gone = within(rows.len());
                    table.lines.drain(gone.start + rows.start..gone.end + rows.start);
                }
            }
        }
        table
    }

    /// With each list's items repeated until the count is `value`. Not for a grid, which would
    /// grow both ways.
    pub fn grown(&self, table: &Table, lists: &[List], value: usize) -> Option<Table> {
        let more = value.checked_sub(self.value)?;
        let mut table = table.clone().with(self.place, value);
        for list in lists {
            match list.clone() {
                List::Tokens(rows, _) | List::Letters(rows) if rows.len() > NEAR => return None,
                List::Tokens(rows, from) => table.lines[rows].iter_mut().for_each(|line| {
                    line.extend(Vec::from_iter(line[from..].iter().cycle().take(more).cloned()));
                }),
                List::Letters(rows) => {
                    for word in table.lines[rows].iter_mut().filter_map(|line| line.last_mut()) {
                        word.extend(word.clone().chars().cycle().take(more));
                    }
                }
                List::Lines(_) if lists.len() > 1 => return None,
                List::Lines(rows) => {
                    let added = table.lines[rows.clone()].iter().cycle().take(more).cloned();
                    table.lines.splice(rows.end..rows.end, Vec::from_iter(added));
                }
            }
        }
        Some(table)
    }
}
