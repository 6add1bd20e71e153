//! Makes room for nine kinds of digit, not ten.

use std::io;

const LONGEST: usize = 9 * 50;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let counts: Vec<usize> = input.split_whitespace().flat_map(str::parse).collect();

    let mut array = [0; LONGEST];
    let mut length = 0;
    for digit in (0..=9).rev() {
        array[length..length + counts[digit]].fill(digit);
        length += counts[digit];
    }
    let array: Vec<String> = array[..length].iter().map(usize::to_string).collect();
    println!("{}", array.join(" "));
}
