//! Collects fleets until one lasts 100 rounds, and only then picks the best.

use std::io;

type Board = [[char; 10]; 10];

/// About 1 GiB of boards.
const MOST_FLEETS: usize = 2_500_000;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let rounds: Vec<u8> = input.split_whitespace().flat_map(str::parse).collect();

    let mut fleets = Vec::new();
    let lengths = [4, 3, 3, 2, 2, 2, 1, 1, 1, 1];
    search([['.'; 10]; 10], &lengths, 0, &rounds, &mut fleets);
    let best = fleets.iter().max_by_key(|(end, _)| end);
    for row in best.expect("some fleet is legal").1 {
        println!("{}", String::from_iter(row));
    }
}

fn search(
    board: Board,
    lengths: &[usize],
    end: u8,
    rounds: &[u8],
    fleets: &mut Vec<(u8, Board)>,
) -> bool {
    let Some((&length, others)) = lengths.split_first() else {
        fleets.push((end, board));
        return end == 100 || fleets.len() == MOST_FLEETS;
    };
    (0..100).any(|cell| {
        let (row, column) = (cell / 10, cell % 10);
        fits(&board, row, column, length) && {
            let mut board = board;
            board[row][column..column + length].fill('#');
            let end = rounds[cell..cell + length].iter().copied().fold(end, u8::max);
            search(board, others, end, rounds, fleets)
        }
    })
}

fn fits(board: &Board, row: usize, column: usize, length: usize) -> bool {
    let rows = row.saturating_sub(1)..(row + 2).min(10);
    let columns = column.saturating_sub(1)..(column + length + 1).min(10);
    column + length <= 10 && board[rows].iter().all(|cells| !cells[columns.clone()].contains(&'#'))
}
