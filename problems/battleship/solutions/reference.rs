//! Puts a ship of length 1 on the cell shot last, then each other ship, longest first, in the
//! first place where it fits.

use std::io;

type Board = [[char; 10]; 10];

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let last = input.split_whitespace().position(|round| round == "100");
    let last = last.expect("some cell is shot in round 100");

    let mut board = [['.'; 10]; 10];
    board[last / 10][last % 10] = '#';
    for length in [4, 3, 3, 2, 2, 2, 1, 1, 1] {
        let (row, column) = (0..100)
            .map(|cell| (cell / 10, cell % 10))
            .find(|&(row, column)| fits(&board, row, column, length))
            .expect("the fleet needs only half of the board");
        board[row][column..column + length].fill('#');
    }
    for row in board {
        println!("{}", String::from_iter(row));
    }
}

fn fits(board: &Board, row: usize, column: usize, length: usize) -> bool {
    let rows = row.saturating_sub(1)..(row + 2).min(10);
    let columns = column.saturating_sub(1)..(column + length + 1).min(10);
    column + length <= 10 && board[rows].iter().all(|cells| !cells[columns.clone()].contains(&'#'))
}
