//! Accepts every valid layout.
//!
//! Neighbouring cells with one letter and no closed fence between them can only belong to one
//! sprinkler. So the layout is valid when each patch of such cells has exactly three.

mod judge;

use std::fmt;

type Grid = Vec<Vec<u8>>;

/// A row and a column of the drawing, fences included.
#[derive(Clone, Copy)]
struct Place(usize, usize);

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "row {}, column {}", self.0 + 1, self.1 + 1)
    }
}

fn main() {
    judge::check(|input, output, _answer| {
        let rows: usize = input.int("R", 1..=100);
        let columns: usize = input.int("C", 1..=100);
        let layout: Grid = (0..6 * rows - 1)
            .map(|row| read_row(row, &input.line("a row of the farm"), output))
            .collect();
        check_holes(&layout, rows * columns);
        check_sprinklers(&layout);
        judge::accept()
    })
}

fn read_row(row: usize, farm: &str, output: &mut judge::Reader) -> Vec<u8> {
    let line = output.line("a row of the layout");
    let (wanted, found) = (farm.len(), line.chars().count());
    if found != wanted {
        output.reject(format!("a row must have {wanted} characters, found {found}"));
    }
    for (column, symbols) in farm.chars().zip(line.chars()).enumerate() {
        let rule = match symbols {
            ('.', 'a'..='z') | ('#', '#') | ('+', '+') | ('|', '|' | '_') | ('-', '-' | '_') => {
                continue;
            }
            ('.', '.') => "every cell must be covered by a sprinkler",
            ('.', _) => "a cell must be a letter from a to z",
            ('#', _) => "a scarecrow must stay in place",
            ('+', _) => "a crossing of fences must stay '+'",
            ('|' | '-', _) => "a fence must stay as it is or become a hole '_'",
            (other, _) => judge::fail(format!("the input has the character {other:?}")),
        };
        let found = judge::excerpt(symbols.1.to_string());
        judge::wrong(format!("{}: {rule}, found {found}", Place(row, column)));
    }
    line.into_bytes()
}

fn places(layout: &Grid) -> impl Iterator<Item = (Place, u8)> + '_ {
    layout.iter().enumerate().flat_map(|(row, symbols)| {
        let symbols = symbols.iter().enumerate();
        symbols.map(move |(column, &symbol)| (Place(row, column), symbol))
    })
}

fn check_holes(layout: &Grid, allowed: usize) {
    let holes = || places(layout).filter(|&(_, symbol)| symbol == b'_');
    if let Some((place, _)) = holes().nth(allowed) {
        let found = holes().count();
        judge::wrong(format!(
            "{place}: too many holes, found {found} where at most {allowed} are allowed"
        ));
    }
}

fn check_sprinklers(layout: &Grid) {
    let mut seen = vec![vec![false; layout[0].len()]; layout.len()];
    for (start, letter) in places(layout) {
        if !letter.is_ascii_lowercase() || seen[start.0][start.1] {
            continue;
        }
        seen[start.0][start.1] = true;
        let mut patch = vec![start];
        let mut size = 0;
        while let Some(&cell) = patch.get(size) {
            size += 1;
            for (neighbour, closed_fence) in neighbours_with_same_letter(layout, cell) {
                if closed_fence.is_none() && !seen[neighbour.0][neighbour.1] {
                    seen[neighbour.0][neighbour.1] = true;
                    patch.push(neighbour);
                }
            }
        }
        if size != 3 {
            reject_patch(layout, &patch);
        }
    }
}

fn reject_patch(layout: &Grid, patch: &[Place]) -> ! {
    let (start, size) = (patch[0], patch.len());
    let letter = char::from(layout[start.0][start.1]);
    if size > 3 {
        judge::wrong(format!(
            "{start}: {size} connected cells have the letter '{letter}'; a sprinkler has 3 cells, \
             and neighbouring sprinklers must differ in letter"
        ));
    }
    let hint = patch
        .iter()
        .flat_map(|&cell| neighbours_with_same_letter(layout, cell))
        .find_map(|(_, closed_fence)| closed_fence)
        .map(|fence| format!("; to cross the fence at {fence} it needs a hole"))
        .unwrap_or_default();
    judge::wrong(format!(
        "{start}: a sprinkler must have 3 connected cells, but this '{letter}' has {size}{hint}"
    ))
}

/// Each comes with the fence between it and `cell`, if there is one without a hole.
fn neighbours_with_same_letter(
    layout: &Grid,
    cell: Place,
) -> impl Iterator<Item = (Place, Option<Place>)> + '_ {
    let directions = [(-1, 0), (0, -1), (0, 1), (1, 0)];
    directions.into_iter().filter_map(move |(down, right)| {
        let step = |from: Place| {
            let row = from.0.checked_add_signed(down)?;
            let column = from.1.checked_add_signed(right)?;
            Some((Place(row, column), *layout.get(row)?.get(column)?))
        };
        let ((neighbour, letter), closed_fence) = match step(cell)? {
            (hole, b'_') => (step(hole)?, None),
            (fence, b'|' | b'-') => (step(fence)?, Some(fence)),
            adjacent => (adjacent, None),
        };
        (letter == layout[cell.0][cell.1]).then_some((neighbour, closed_fence))
    })
}
