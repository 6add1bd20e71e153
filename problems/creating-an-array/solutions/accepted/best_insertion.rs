//! Inserts the digits one by one, each where it gives the greatest value.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let counts: Vec<usize> = input.split_whitespace().flat_map(str::parse).collect();

    let mut array = Vec::new();
    for (digit, &count) in counts.iter().enumerate() {
        for _ in 0..count {
            let gain = |place: &usize| -> usize {
                let before = array[..*place].iter().map(|other| 10 * other + digit);
                let after = array[*place..].iter().map(|other| 10 * digit + other);
                before.chain(after).sum()
            };
            let best = (0..=array.len()).max_by_key(gain).unwrap_or(0);
            array.insert(best, digit);
        }
    }
    let array: Vec<String> = array.iter().map(usize::to_string).collect();
    println!("{}", array.join(" "));
}
