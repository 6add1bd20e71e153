//! Rolls one fixed fleet down until its first row is that of the cell shot last. That row or its
//! mirror image covers every column.

use std::io;

const FLEET: [&str; 3] = ["####.###.#", "###.##.#.#", "##.##.#..."];

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let last = input.split_whitespace().position(|round| round == "100");
    let last = last.expect("some cell is shot in round 100");

    let mirrored = FLEET[0].as_bytes()[last % 10] == b'.';
    let mut board = vec![".".repeat(10); 10];
    for (index, ships) in FLEET.into_iter().enumerate() {
        board[(last / 10 + 2 * index) % 10] =
            if mirrored { ships.chars().rev().collect() } else { ships.to_owned() };
    }
    println!("{}", board.join("\n"));
}
