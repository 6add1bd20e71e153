//! Rolls a fixed fleet down to the cell shot last, and forgets to wrap around the bottom edge.

use std::io;

const FLEET: [&str; 3] = ["####.###.#", "###.##.#.#", "##.##.#..."];

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let last = input.split_whitespace().position(|round| round == "100");
    let last = last.expect("some cell is shot in round 100");

    let mirrored = FLEET[0].as_bytes()[last % 10] == b'.';
    let mut board = vec![".".repeat(10); 10];
    for (index, ships) in FLEET.into_iter().enumerate() {
        board[last / 10 + 2 * index] =
            if mirrored { ships.chars().rev().collect() } else { ships.to_owned() };
    }
    println!("{}", board.join("\n"));
}
