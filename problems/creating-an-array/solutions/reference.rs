//! Swapping neighbours x < y into y, x adds 9·(y − x) to the value, so the only best array is
//! the non-increasing one.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let counts: Vec<usize> = input.split_whitespace().flat_map(str::parse).collect();

    let mut array = Vec::new();
    for digit in (0..=9).rev() {
        array.extend(vec![digit.to_string(); counts[digit]]);
    }
    println!("{}", array.join(" "));
}
