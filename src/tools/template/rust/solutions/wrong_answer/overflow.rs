//! Adds in 32 bits. `judge verify` demands that some test catches it.

use std::error::Error;
use std::io;

fn main() -> Result<(), Box<dyn Error>> {
    let input = io::read_to_string(io::stdin())?;
    let mut sum: i32 = 0;
    for number in input.split_whitespace().skip(1) {
        sum = sum.wrapping_add(number.parse()?);
    }
    println!("{sum}");
    Ok(())
}
