//! Keeps ships apart along their sides, but lets them touch at a corner.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let last = input.split_whitespace().position(|round| round == "100");
    let last = last.expect("some cell is shot in round 100");

    let distance = |a: usize, b: usize| (a / 10).abs_diff(b / 10) + (a % 10).abs_diff(b % 10);
    let mut taken = vec![last];
    for length in [4, 3, 3, 2, 2, 2, 1, 1, 1] {
        let is_clear = |cell| taken.iter().all(|&other| distance(cell, other) > 1);
        let bow =
            (0..100).find(|&bow| bow % 10 + length <= 10 && (bow..bow + length).all(is_clear));
        let bow = bow.expect("the fleet needs only half of the board");
        taken.extend(bow..bow + length);
    }
    for row in 0..10_usize {
        let symbol = |column: usize| {
            if taken.contains(&(10 * row + column)) { '#' } else { '.' }
        };
        println!("{}", String::from_iter((0..10).map(symbol)));
    }
}
