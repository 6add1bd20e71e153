//! Prints the digits as one number.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let counts: Vec<usize> = input.split_whitespace().flat_map(str::parse).collect();

    let mut array = Vec::new();
    for digit in (0..=9).rev() {
        array.extend(vec![digit.to_string(); counts[digit]]);
    }
    println!("{}", array.concat());
}
