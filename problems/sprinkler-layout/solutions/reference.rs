//! Prints the statement's canonical layout.
//!
//! A field's uncovered cells are a bit set, with bit 6·row + column for each. The sixth column
//! stays empty, so a shape that is shifted over the edge never fits.

use std::collections::HashMap;
use std::io::{self, Write};

/// A row and a column: of the farm's cells without its fences, or of its fields.
type Point = (i32, i32);
/// Its cells, sorted.
type Sprinkler = [Point; 3];
type CellSet = u64;

/// The six shapes, from their first cell, smallest first.
const SHAPES: [Sprinkler; 6] = [
    [(0, 0), (0, 1), (0, 2)],
    [(0, 0), (0, 1), (1, 0)],
    [(0, 0), (0, 1), (1, 1)],
    [(0, 0), (1, -1), (1, 0)],
    [(0, 0), (1, 0), (1, 1)],
    [(0, 0), (1, 0), (2, 0)],
];

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut farm: Vec<Vec<u8>> = input.lines().skip(1).map(Vec::from).collect();
    let (rows, columns) = (farm.len() as i32 / 6 + 1, farm[0].len() as i32 / 6 + 1);
    let snake: Vec<Point> = (0..rows * columns)
        .map(|index| (index / columns, index % columns))
        .map(|(row, step)| (row, if row % 2 == 0 { step } else { columns - 1 - step }))
        .collect();

    let mut tiler = Tiler::default();
    for (index, &field) in snake.iter().enumerate() {
        if !uncovered(&farm, field).count_ones().is_multiple_of(3) {
            let sprinkler = crossing(&farm, field, snake[index + 1], &mut tiler);
            lay(&mut farm, sprinkler);
        }
        let mut free = uncovered(&farm, field);
        while let Some(inside) = tiler.first_sprinkler(free) {
            free &= !cells_in((0, 0), inside);
            lay(&mut farm, moved(inside, (5 * field.0, 5 * field.1)));
        }
    }

    let mut text = farm.join(&b'\n');
    text.push(b'\n');
    io::stdout().write_all(&text)
}

/// Step 2: the sprinkler that leads from `field` into `next`.
fn crossing(farm: &[Vec<u8>], field: Point, next: Point, tiler: &mut Tiler) -> Sprinkler {
    let (free, next_free) = (uncovered(farm, field), uncovered(farm, next));
    let own_cells = free.count_ones() % 3;
    let (first, last) = (field.min(next), field.max(next));
    (5 * first.0..5 * last.0 + 5)
        .flat_map(|row| (5 * first.1..5 * last.1 + 5).map(move |column| (row, column)))
        .flat_map(|cell| SHAPES.map(|shape| moved(shape, cell)))
        .find(|&sprinkler| {
            let here = cells_in(field, sprinkler) & free;
            let there = cells_in(next, sprinkler) & next_free;
            here.count_ones() == own_cells
                && there.count_ones() == 3 - own_cells
                && is_connected(next_free & !there)
                && tiler.is_tileable(free & !here)
        })
        .expect("some sprinkler leads into the next field")
}

/// Remembers its answers, since the same few fields recur all over a farm.
#[derive(Default)]
struct Tiler(HashMap<CellSet, Option<Sprinkler>>);

impl Tiler {
    fn is_tileable(&mut self, free: CellSet) -> bool {
        free == 0 || self.first_sprinkler(free).is_some()
    }

    /// Step 3: the smallest sprinkler on the first free cell that leaves the rest tileable.
    fn first_sprinkler(&mut self, free: CellSet) -> Option<Sprinkler> {
        if let Some(&known) = self.0.get(&free) {
            return known;
        }
        let first = free.trailing_zeros() as i32;
        let candidates = SHAPES.map(|shape| moved(shape, (first / 6, first % 6)));
        let found = candidates.into_iter().find(|&sprinkler| {
            let cells = cells_in((0, 0), sprinkler) & free;
            cells.count_ones() == 3 && self.is_tileable(free & !cells)
        });
        self.0.insert(free, found);
        found
    }
}

/// Drills the sprinkler's hole, and gives it the earliest letter (step 4).
///
/// A hole only ever lies between two cells of one sprinkler, so no letter across a fence matters.
fn lay(farm: &mut [Vec<u8>], sprinkler: Sprinkler) {
    let cells = sprinkler.map(in_drawing);
    let mut taken = [false; 256];
    for (row, column) in cells {
        let (above, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
        for (row, column) in [(above, column), (row, left), (row, column + 1), (row + 1, column)] {
            if let Some(&symbol) = farm.get(row).and_then(|symbols| symbols.get(column)) {
                taken[usize::from(symbol)] = true;
            }
        }
    }
    let letter = (b'a'..=b'z').find(|&letter| !taken[usize::from(letter)]);
    for (row, column) in cells {
        farm[row][column] = letter.expect("a sprinkler has at most 8 neighbours");
        if row % 6 == 4 && cells.contains(&(row + 2, column)) {
            farm[row + 1][column] = b'_';
        }
        if column % 6 == 4 && cells.contains(&(row, column + 2)) {
            farm[row][column + 1] = b'_';
        }
    }
}

fn in_drawing((row, column): Point) -> (usize, usize) {
    ((row + row / 5) as usize, (column + column / 5) as usize)
}

fn moved(sprinkler: Sprinkler, by: Point) -> Sprinkler {
    sprinkler.map(|(row, column)| (row + by.0, column + by.1))
}

fn uncovered(farm: &[Vec<u8>], field: Point) -> CellSet {
    let (top, left) = in_drawing((5 * field.0, 5 * field.1));
    (0..30)
        .filter(|bit| bit % 6 < 5 && farm[top + bit / 6][left + bit % 6] == b'.')
        .fold(0, |cells, bit| cells | 1 << bit)
}

fn cells_in(field: Point, sprinkler: Sprinkler) -> CellSet {
    moved(sprinkler, (-5 * field.0, -5 * field.1))
        .into_iter()
        .filter(|(row, column)| (0..5).contains(row) && (0..5).contains(column))
        .fold(0, |cells, (row, column)| cells | 1 << (6 * row + column))
}

fn is_connected(cells: CellSet) -> bool {
    let mut reached = cells & cells.wrapping_neg();
    loop {
        let grown = (reached | reached << 1 | reached >> 1 | reached << 6 | reached >> 6) & cells;
        if grown == reached {
            return reached == cells;
        }
        reached = grown;
    }
}
