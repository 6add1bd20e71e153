//! Copies the whole farm before each sprinkler, so that it could take the latest ones back.

use std::collections::VecDeque;
use std::io;

/// A row and a column of the drawing.
type Cell = (usize, usize);
/// Its middle cell comes first.
type Sprinkler = [Cell; 3];

/// As offsets from a shape's first cell, in a field with bit 6·row + column for each cell.
const SHAPES: [[usize; 3]; 6] = [[1, 0, 2], [6, 0, 12], [0, 1, 6], [1, 0, 7], [6, 0, 7], [6, 0, 5]];

/// About 1 GiB of copies of the largest farm.
const UNDO_STEPS: usize = 2800;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let mut farm: Vec<Vec<u8>> = input.lines().skip(1).map(Vec::from).collect();
    let mut undo = VecDeque::new();
    for sprinkler in plan(&farm) {
        undo.truncate(UNDO_STEPS);
        undo.push_front(farm.concat());
        let (middle_row, middle_column) = sprinkler[0];
        // The middles of neighbouring sprinklers are at most 3 cells apart.
        let class = |index: usize| ((index - index / 6) % 5) as u8;
        let letter = b'a' + 5 * class(middle_row) + class(middle_column);
        for (row, column) in sprinkler {
            farm[row][column] = letter;
            if row.abs_diff(middle_row) + column.abs_diff(middle_column) == 2 {
                farm[row.midpoint(middle_row)][column.midpoint(middle_column)] = b'_';
            }
        }
    }
    println!("{}", String::from_utf8_lossy(&farm.join(&b'\n')));
}

fn plan(farm: &[Vec<u8>]) -> Vec<Sprinkler> {
    let (rows, columns) = (farm.len() / 6 + 1, farm[0].len() / 6 + 1);
    let corners: Vec<Cell> = (0..rows * columns)
        .map(|index| (index % rows, index / rows))
        .map(|(step, column)| ([step, rows - 1 - step][column % 2] * 6, column * 6))
        .collect();
    let mut laid: Vec<Sprinkler> = Vec::new();
    // For each field on the way: how many sprinklers came before it, and the lane taken out of it.
    let mut path = Vec::new();
    let mut lane = 0;
    while let Some(&(top, left)) = corners.get(path.len()) {
        let before = laid.len();
        let free = |laid: &[Sprinkler]| -> u64 {
            let recent = laid[before.saturating_sub(1)..].as_flattened();
            let cells = (0..29).map(|bit| (bit, (top + bit / 6, left + bit % 6)));
            cells
                .filter(|&(bit, cell)| {
                    bit % 6 < 5 && farm[cell.0][cell.1] == b'.' && !recent.contains(&cell)
                })
                .fold(0, |free, (bit, _)| free | 1 << bit)
        };
        let spare = free(&laid).count_ones() as usize % 3;
        let exit = (spare > 0 && lane < 5)
            .then(|| straight((top, left), corners[path.len() + 1], spare, lane));
        laid.extend(exit);
        let is_clear = exit.iter().flatten().all(|&(row, column)| farm[row][column] == b'.');
        if lane < 5 && is_clear && tile(free(&laid), (top, left), &mut laid) {
            // The next field looks at the last sprinkler only.
            laid[before..].reverse();
            path.push((before, lane));
            lane = 0;
        } else {
            let (kept, tried) =
                if lane < 5 { (before, lane) } else { path.pop().expect("a layout exists") };
            laid.truncate(kept);
            lane = tried + 1;
        }
    }
    laid
}

/// The sprinkler with `own` cells in the field at `corner`, and the rest in the one at `next`.
fn straight(corner: Cell, next: Cell, own: usize, lane: usize) -> Sprinkler {
    let (top, left) = corner.min(next);
    let steps = if (own == 2) == (corner < next) { [4, 3, 6] } else { [6, 4, 7] };
    if corner.0 == next.0 {
        steps.map(|step| (top + lane, left + step))
    } else {
        steps.map(|step| (top + step, left + lane))
    }
}

fn tile(free: u64, corner: Cell, laid: &mut Vec<Sprinkler>) -> bool {
    let first = free.trailing_zeros() as usize;
    free == 0
        || SHAPES.iter().any(|shape| {
            let bits = shape.map(|offset| first + offset);
            let cells = bits.iter().fold(0, |cells, bit| cells | 1 << bit);
            let fits = free & cells == cells && tile(free & !cells, corner, laid);
            if fits {
                laid.push(bits.map(|bit| (corner.0 + bit / 6, corner.1 + bit % 6)));
            }
            fits
        })
}
