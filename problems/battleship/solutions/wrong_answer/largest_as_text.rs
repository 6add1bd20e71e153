//! Compares the rounds as text, where "99" comes after "100".

use std::io;

const FLEET: [&str; 3] = ["####.###.#", "###.##.#.#", "##.##.#..."];

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let rounds: Vec<&str> = input.split_whitespace().collect();
    let last = (0..100).max_by_key(|&cell| rounds[cell]).unwrap_or(0);

    let mirrored = FLEET[0].as_bytes()[last % 10] == b'.';
    let mut board = vec![".".repeat(10); 10];
    for (index, ships) in FLEET.into_iter().enumerate() {
        board[(last / 10 + 2 * index) % 10] =
            if mirrored { ships.chars().rev().collect() } else { ships.to_owned() };
    }
    println!("{}", board.join("\n"));
}
