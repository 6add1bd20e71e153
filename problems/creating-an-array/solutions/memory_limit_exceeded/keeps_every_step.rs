//! Swaps neighbours while that helps, and keeps every array on the way: up to 450 MB.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let counts: Vec<usize> = input.split_whitespace().flat_map(str::parse).collect();

    let mut array: Vec<usize> = (0..=9).flat_map(|digit| vec![digit; counts[digit]]).collect();
    let mut steps = vec![(0, array.clone())];
    let mut gain = 0;
    for _ in 0..array.len() {
        for right in 1..array.len() {
            if array[right - 1] < array[right] {
                gain += 9 * (array[right] - array[right - 1]);
                array.swap(right - 1, right);
                steps.push((gain, array.clone()));
            }
        }
    }
    let (_, best) = steps.iter().max().expect("the first array is a step");
    let best: Vec<String> = best.iter().map(usize::to_string).collect();
    println!("{}", best.join(" "));
}
