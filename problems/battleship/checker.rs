//! Accepts every legal fleet that covers the cell shot in round 100.

mod judge;

use std::fmt;

const SIZE: usize = 10;
/// How many ships there are of length 1, 2, 3 and 4.
const FLEET: [usize; 4] = [4, 3, 2, 1];

type Board = [[bool; SIZE]; SIZE];

#[derive(Clone, Copy)]
struct Cell(usize, usize);

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "row {}, column {}", self.0 + 1, self.1 + 1)
    }
}

fn main() {
    judge::check(|input, output, _answer| {
        let rounds = input.ints("a round", SIZE * SIZE, 1..=100);
        let Some(last) = rounds.iter().position(|&round| round == 100) else {
            judge::fail("the input has no round 100")
        };
        let board = read_board(output);
        check_contacts(&board);
        check_fleet(&board);

        let last = Cell(last / SIZE, last % SIZE);
        if !board[last.0][last.1] {
            let ship_cells = rounds.iter().zip(board.as_flattened());
            let hits = ship_cells.filter_map(|(&round, &ship)| ship.then_some(round));
            let end = hits.max().unwrap_or(0);
            judge::wrong(format!(
                "{last}: no ship covers the cell shot in round 100, so the game ends in round {end}"
            ));
        }
        judge::accept()
    })
}

fn read_board(output: &mut judge::Reader) -> Board {
    let mut board = Board::default();
    for (row, cells) in board.iter_mut().enumerate() {
        let line = output.line("a row of the board");
        if let Some(column) = line.find(|symbol| symbol != '#' && symbol != '.') {
            let found = judge::excerpt(&line[column..]);
            let cell = Cell(row, column);
            judge::wrong(format!("{cell}: a cell must be '#' or '.', found {found}"));
        }
        if line.len() != SIZE {
            let found = line.len();
            output.reject(format!("a row must have {SIZE} cells, found {found}"));
        }
        for (cell, symbol) in cells.iter_mut().zip(line.bytes()) {
            *cell = symbol == b'#';
        }
    }
    board
}

/// Every bend and every contact puts two ship cells on a diagonal of some 2×2 square.
fn check_contacts(board: &Board) {
    for row in 0..SIZE - 1 {
        for left in 0..SIZE - 1 {
            for (above, below) in [(left, left + 1), (left + 1, left)] {
                if !(board[row][above] && board[row + 1][below]) {
                    continue;
                }
                let rule = if board[row][below] || board[row + 1][above] {
                    "a ship is bent, or two ships touch along a side"
                } else {
                    "two ships touch at a corner"
                };
                let (first, second) = (Cell(row, above), Cell(row + 1, below));
                judge::wrong(format!("{first} and {second}: {rule}"));
            }
        }
    }
}

fn check_fleet(board: &Board) {
    let mut ships: [Vec<Cell>; FLEET.len()] = Default::default();
    for row in 0..SIZE {
        for column in 0..SIZE {
            let continues =
                (row > 0 && board[row - 1][column]) || (column > 0 && board[row][column - 1]);
            if !board[row][column] || continues {
                continue;
            }
            let across = board[row][column..].iter().take_while(|&&ship| ship);
            let down = board[row..].iter().take_while(|cells| cells[column]);
            let length = across.count().max(down.count());
            let bow = Cell(row, column);
            match ships.get_mut(length - 1) {
                Some(same_length) => same_length.push(bow),
                None => judge::wrong(format!("{bow}: a ship of length {length} is too long")),
            }
        }
    }
    // A ship too many comes first, because it has a place to point at.
    let by_length = || ships.iter().zip(FLEET).zip(1..);
    for ((found, wanted), length) in by_length() {
        if let Some(extra) = found.get(wanted) {
            judge::wrong(format!(
                "{extra}: too many ships of length {length}, the fleet has {wanted}"
            ));
        }
    }
    for ((found, wanted), length) in by_length() {
        if found.len() < wanted {
            let found = found.len();
            judge::wrong(format!(
                "too few ships of length {length}: found {found}, the fleet has {wanted}"
            ));
        }
    }
}
