//! Making a failing input small. Each pass proposes many edits, and the caller says which hold.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::lists::{List, counts};
use super::table::{Place, Table, integer};
use crate::digest::Digest;

/// Of each size of piece, so that a large input first loses large pieces.
const MOST_PIECES: usize = 48;
/// Up to this many lines, every stretch of them is tried.
const FEW_LINES: usize = 24;
const MOST_LOWERED: usize = 200;

type Edit<'a> = Box<dyn Fn() -> Table + 'a>;
type Pass = for<'a> fn(&'a Table) -> Vec<Edit<'a>>;

const PASSES: [Pass; 7] =
    [counted_items, lines, vertices, tokens, letters, numbers_together, numbers_alone];

/// The smallest text that it reaches by steps for which `holds` is true. `None` from that ends it.
pub fn shrink(text: &str, mut holds: impl FnMut(&str) -> Option<bool>) -> String {
    let mut best = text.to_owned();
    let mut tried = HashSet::new();
    loop {
        let before = best.clone();
        for pass in PASSES {
            let mut done = 0;
            'edited: loop {
                let table = Table::new(&best);
                for edit in pass(&table).into_iter().skip(done) {
                    let text = edit().text();
                    let is_smaller = (text.len(), &text) < (best.len(), &best);
                    if is_smaller && tried.insert(Digest::of_bytes(text.as_bytes())) {
                        let Some(held) = holds(&text) else { return best };
                        if held {
                            best = text;
                            continue 'edited;
                        }
                    }
                    done += 1;
                }
                break;
            }
        }
        if best == before {
            return best;
        }
    }
}

/// All but one item at either end, then halves, quarters and so on.
fn pieces(length: usize) -> Vec<Range<usize>> {
    let mut pieces = vec![1..length, 0..length.saturating_sub(1)];
    let mut size = length.div_ceil(2);
    while size > 0 {
        let starts = (0..length).step_by(size).take(MOST_PIECES);
        pieces.extend(starts.map(|start| start..(start + size).min(length)));
        size = if size == 1 { 0 } else { size.div_ceil(2) };
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// The integers at these places replaced by their ranks, which keeps a permutation one.
fn ranked(table: Table, is_in: impl Fn(Place) -> bool, first: i128) -> Table {
    let values = table.integers().filter(|(place, _)| is_in(*place)).map(|it| it.1);
    let values = Vec::from_iter(values.collect::<BTreeSet<_>>());
    let rank = |value| values.binary_search(&value).ok().map(|rank| rank as i128 + first);
    table.mapped(|place, value| rank(value).filter(|_| is_in(place)))
}

fn counted_items(table: &Table) -> Vec<Edit<'_>> {
    let mut edits: Vec<Edit> = Vec::new();
    for count in counts(table) {
        for items in pieces(count.value) {
            for lists in count.readings() {
                let (count, items) = (count.clone(), items.clone());
                let (at, old, new) =
                    (count.place, count.value as i128, (count.value - items.len()) as i128);
                let row =
                    if let List::Tokens(rows, 0) = &lists[0] { Some(rows.start) } else { None };
                let without = move || count.without(table, &lists, items.clone());
                let [clamping, ranking] = [without.clone(), without.clone()];
                edits.push(Box::new(without));
                // Other numbers may be indices into the list, or a part of its length.
                edits.push(Box::new(move || {
                    clamping()
                        .mapped(|place, it| (place > at && it > new && it <= old).then_some(new))
                }));
                if let Some(row) = row {
                    edits.push(Box::new(move || ranked(ranking(), |place| place.0 == row, 1)));
                }
            }
        }
    }
    edits
}

/// Stretches of lines, also as one of several tests or as items of a count that wasn't recognised.
fn lines(table: &Table) -> Vec<Edit<'_>> {
    let length = table.lines.len();
    let mut stretches = pieces(length);
    let sizes = if length <= FEW_LINES { 1..length } else { 2..5 };
    for size in sizes.rev() {
        let starts = (0..=length - size).take(MOST_PIECES);
        stretches.extend(starts.map(|start| start..start + size));
    }
    let mut edits: Vec<Edit> = Vec::new();
    for rows in stretches {
        let (start, size) = (rows.start, rows.len() as i128);
        let without = move |mut table: Table| {
            table.lines.drain(rows.clone());
            table
        };
        for (place, count) in table.integers().take(3).filter(|it| it.0.0 < start) {
            let fewer = BTreeSet::from([1, count - 1, count - size, count - size / 2]);
            for fewer in fewer.into_iter().filter(|it| (0..count).contains(it)) {
                let without = without.clone();
                edits.push(Box::new(move || without(table.clone().with(place, fewer))));
            }
        }
        edits.push(Box::new(move || without(table.clone())));
    }
    edits
}

/// A graph's vertex goes with its edges, or is merged into another. The later ones move down.
fn vertices(table: &Table) -> Vec<Edit<'_>> {
    let mut edits: Vec<Edit> = Vec::new();
    for (at, size) in table.integers().take(2).filter(|it| it.1 > 1) {
        let is_end = move |(row, column): Place| {
            row > at.0 && column < 2 && (2..=3).contains(&table.lines[row].len())
        };
        let ends: BTreeSet<i128> =
            table.integers().filter(|it| is_end(it.0)).map(|it| it.1).collect();
        if ends.last().is_none_or(|&last| last > size) {
            continue;
        }
        let (first, used) = (i128::from(!ends.contains(&0)), ends.len());
        edits.push(Box::new(move || ranked(table.clone(), is_end, first).with(at, used)));
        let edges = (0..table.lines.len()).filter(|&row| is_end((row, 0))).take(MOST_PIECES * 2);
        for row in edges {
            let ends = [0, 1].map(|column| integer(&table.lines[row][column]));
            let [Some(one), Some(other)] = ends else { continue };
            let (kept, gone) = (one.min(other), one.max(other));
            let renumber =
                move |it: i128| if it == gone { kept } else { it - i128::from(it > gone) };
            for counts_edges in [false, true] {
                edits.push(Box::new(move || {
                    let is_edge_count = |place| counts_edges && place == (at.0, at.1 + 1);
                    let mut merged = table.clone().mapped(|place, it| match is_end(place) {
                        true => Some(renumber(it)),
                        false => (place == at || is_edge_count(place)).then_some(it - 1),
                    });
                    merged.lines.remove(row);
                    merged
                }));
            }
        }
    }
    edits
}

fn tokens(table: &Table) -> Vec<Edit<'_>> {
    let rows = table.lines.iter().enumerate().filter(|(_, line)| line.len() > 1).take(FEW_LINES);
    let pieces =
        rows.flat_map(|(row, line)| pieces(line.len()).into_iter().map(move |it| (row, it)));
    let edit = |(row, columns): (usize, Range<usize>)| -> Edit {
        Box::new(move || {
            let mut table = table.clone();
            table.lines[row].drain(columns.clone());
            table
        })
    };
    pieces.map(edit).collect()
}

/// Of words, of fractions, and of numbers too long to be read as such.
fn letters(table: &Table) -> Vec<Edit<'_>> {
    let words =
        table.tokens().filter(|(_, it)| it.len() > 1 && it.is_ascii() && integer(it).is_none());
    let pieces = words
        .take(FEW_LINES)
        .flat_map(|word| pieces(word.1.len()).into_iter().map(move |it| (word, it)));
    let edit = |((place, word), gone): ((Place, &str), Range<usize>)| -> Edit {
        let rest = [&word[..gone.start], &word[gone.end..]].concat();
        Box::new(move || table.clone().with(place, &rest))
    };
    pieces.map(edit).collect()
}

/// Numbers of the same sign but nearer to 0, the nearest first.
pub(super) fn lower(value: i128) -> Vec<i128> {
    let size = value.abs();
    let nines = (1..size.to_string().len() as u32).map(|digits| 10_i128.pow(digits) - 1);
    let steps = (1..8).map(|halvings| size - (size >> halvings));
    let sizes: BTreeSet<i128> =
        [0, 1, 2, 3, size - 1].into_iter().chain(nines).chain(steps).collect();
    sizes.into_iter().filter(|it| (0..size).contains(it)).map(|it| it * value.signum()).collect()
}

/// A failure often turns on which numbers are equal or in order, so they change as one.
fn numbers_together(table: &Table) -> Vec<Edit<'_>> {
    let mut edits: Vec<Edit> = Vec::new();
    for row in 0..table.lines.len().min(FEW_LINES) {
        for (rows, first) in [(row..usize::MAX, 1), (row..row + 1, 1), (row..row + 1, 0)] {
            edits.push(Box::new(move || ranked(table.clone(), |it| rows.contains(&it.0), first)));
        }
        for (rows, divisor) in
            [(row..usize::MAX, 1000), (row..usize::MAX, 10), (row..row + 1, 10), (row..row + 1, 2)]
        {
            let divided =
                move |place: Place, it: i128| rows.contains(&place.0).then_some(it / divisor);
            edits.push(Box::new(move || table.clone().mapped(&divided)));
        }
    }
    let values: BTreeSet<i128> = table.integers().take(MOST_LOWERED).map(|it| it.1).collect();
    for value in values.into_iter().rev().take(MOST_PIECES) {
        for new in lower(value) {
            edits
                .push(Box::new(move || table.clone().mapped(|_, it| (it == value).then_some(new))));
        }
    }
    edits
}

fn numbers_alone(table: &Table) -> Vec<Edit<'_>> {
    let mut edits: Vec<Edit> = Vec::new();
    let numbers: Vec<_> = table.integers().take(MOST_LOWERED).collect();
    for (index, &(place, value)) in numbers.iter().enumerate() {
        for new in lower(value).into_iter().chain((value < 0).then_some(-value)) {
            edits.push(Box::new(move || table.clone().with(place, new)));
        }
        // Where a sum matters, a neighbour takes over, and this one can then be removed.
        if let Some(&(next, other)) = numbers.get(index + 1).filter(|it| it.0.0 == place.0) {
            let moved =
                move |left| table.clone().with(place, left).with(next, other + value - left);
            edits.extend([0, 1].map(|left| -> Edit { Box::new(move || moved(left)) }));
        }
    }
    edits
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, ..crate::seeded() })]

        #[test]
        fn any_text_shrinks_to_one_that_held(text in "([0-4]|-7|é|ab| |\n){0,24}", salt: u8) {
            let mut held = vec![text.clone()];
            let end = shrink(&text, |text| {
                let holds = (Digest::of_bytes(text.as_bytes()).short() ^ u64::from(salt)).is_multiple_of(9);
                held.extend(holds.then(|| text.to_owned()));
                Some(holds)
            });
            prop_assert_eq!(Some(&end), held.last());
            prop_assert!(held.is_sorted_by(|a, b| (a.len(), a) > (b.len(), b)));
            prop_assert_eq!(Table::new(&text).text(), text);
        }

        #[test]
        fn a_count_is_kept_in_step(mut numbers in prop::collection::vec(1..1000_u32, 1..60), at: prop::sample::Index) {
            numbers.insert(at.index(numbers.len()), 5000);
            let words: Vec<String> = numbers.iter().map(u32::to_string).collect();
            let fails = |text: &str| {
                let (count, rest) = text.split_once('\n')?;
                Some(count.parse() == Ok(rest.split(' ').count()) && rest.contains("5000"))
            };
            let text = format!("{}\n{}\n", words.len(), words.join(" "));
            prop_assert_eq!(shrink(&text, |text| fails(text).or(Some(false))), "1\n5000\n");
        }
    }
}
