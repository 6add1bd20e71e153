//! Cuts one snake through all the cells into threes, and drills wherever it meets a fence.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let mut farm: Vec<Vec<u8>> = input.lines().skip(1).map(Vec::from).collect();

    let mut snake = Vec::new();
    for (turn, row) in (0..farm.len()).filter(|row| row % 6 < 5).enumerate() {
        let start = snake.len();
        let free = (0..farm[row].len()).filter(|&column| farm[row][column] == b'.');
        snake.extend(free.map(|column| (row, column)));
        if turn % 2 == 1 {
            snake[start..].reverse();
        }
    }
    for (sprinkler, letter) in snake.chunks(3).zip((b'a'..=b'z').cycle()) {
        for &(row, column) in sprinkler {
            farm[row][column] = letter;
        }
        for pair in sprinkler.windows(2) {
            let between = &mut farm[pair[0].0.midpoint(pair[1].0)][pair[0].1.midpoint(pair[1].1)];
            if matches!(*between, b'|' | b'-') {
                *between = b'_';
            }
        }
    }
    println!("{}", String::from_utf8_lossy(&farm.join(&b'\n')));
}
