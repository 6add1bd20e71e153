//! Tries fleets in order until one covers the cell shot last. If that cell is next to the first
//! ship, every placement of the other nine comes first.

use std::io;

type Board = [[char; 10]; 10];

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let last = input.split_whitespace().position(|round| round == "100");
    let last = last.expect("some cell is shot in round 100");

    let mut board = [['.'; 10]; 10];
    search(&mut board, &[4, 3, 3, 2, 2, 2, 1, 1, 1, 1], last);
    for row in board {
        println!("{}", String::from_iter(row));
    }
}

fn search(board: &mut Board, lengths: &[usize], last: usize) -> bool {
    let Some((&length, others)) = lengths.split_first() else {
        return board[last / 10][last % 10] == '#';
    };
    for (row, column) in (0..100).map(|cell| (cell / 10, cell % 10)) {
        if fits(board, row, column, length) {
            board[row][column..column + length].fill('#');
            if search(board, others, last) {
                return true;
            }
            board[row][column..column + length].fill('.');
        }
    }
    false
}

fn fits(board: &Board, row: usize, column: usize, length: usize) -> bool {
    let rows = row.saturating_sub(1)..(row + 2).min(10);
    let columns = column.saturating_sub(1)..(column + length + 1).min(10);
    column + length <= 10 && board[rows].iter().all(|cells| !cells[columns.clone()].contains(&'#'))
}
