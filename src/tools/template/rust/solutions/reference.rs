//! The solution whose outputs become the answers.

use std::error::Error;
use std::io;

fn main() -> Result<(), Box<dyn Error>> {
    let input = io::read_to_string(io::stdin())?;
    let mut sum: i64 = 0;
    for number in input.split_whitespace().skip(1) {
        sum += number.parse::<i64>()?;
    }
    println!("{sum}");
    Ok(())
}
