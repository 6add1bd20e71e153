//! Swaps neighbours while that helps, and adds up all pairs anew to find out: O(n⁴).

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let counts: Vec<usize> = input.split_whitespace().flat_map(str::parse).collect();

    let mut array: Vec<usize> = (0..=9).flat_map(|digit| vec![digit; counts[digit]]).collect();
    let mut improved = true;
    while improved {
        improved = false;
        for right in 1..array.len() {
            let mut swapped = array.clone();
            swapped.swap(right - 1, right);
            if value(&swapped) > value(&array) {
                array = swapped;
                improved = true;
            }
        }
    }
    let array: Vec<String> = array.iter().map(usize::to_string).collect();
    println!("{}", array.join(" "));
}

fn value(array: &[usize]) -> usize {
    let mut sum = 0;
    for (start, first) in array.iter().enumerate() {
        for second in &array[start..] {
            sum += 10 * first + second;
        }
    }
    sum
}
