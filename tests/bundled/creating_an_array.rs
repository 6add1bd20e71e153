use std::collections::BTreeMap;

use super::{assert_invalid, assert_reference_passes, bundled_file, without_tests};
use crate::support::Scratch;

const PROBLEM: &str = "creating-an-array";

fn value(array: &[usize]) -> usize {
    (0..array.len()).flat_map(|i| (i..array.len()).map(move |j| 10 * array[i] + array[j])).sum()
}

fn spaced(numbers: &[usize]) -> String {
    numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn statement_has_the_right_figures() {
    let statement = bundled_file("creating-an-array/statement.md");
    assert_eq!(value(&[1, 0, 3]), 70);
    assert!(statement.contains("= 70$"));
    let arrays = [[0, 2, 3], [0, 3, 2], [2, 0, 3], [2, 3, 0], [3, 0, 2], [3, 2, 0]];
    for (array, figure) in arrays.iter().zip([83, 92, 101, 128, 119, 137]) {
        assert_eq!(value(array), figure);
        assert!(statement.contains(&format!("| {} | {figure} |", spaced(array))));
    }
}

#[test]
fn reference_prints_the_only_optimum_of_small_arrays() {
    const DIGITS: [usize; 4] = [0, 1, 5, 9];
    let mut arrays_by_counts: BTreeMap<[usize; 10], Vec<Vec<usize>>> = BTreeMap::new();
    for length in 1..=5 {
        for code in 0..1_usize << (2 * length) {
            let array: Vec<usize> = (0..length).map(|at| DIGITS[code >> (2 * at) & 3]).collect();
            let counts = std::array::from_fn(|d| array.iter().filter(|&&it| it == d).count());
            arrays_by_counts.entry(counts).or_default().push(array);
        }
    }

    let scratch = without_tests(PROBLEM);
    for (index, (counts, arrays)) in arrays_by_counts.iter().enumerate() {
        let greatest = arrays.iter().map(|array| value(array)).max().unwrap();
        let best: Vec<_> = arrays.iter().filter(|array| value(array) == greatest).collect();
        assert_eq!(best.len(), 1, "comparing tokens needs one optimum for {counts:?}");
        scratch.test(PROBLEM, &index.to_string(), spaced(counts) + "\n", spaced(best[0]) + "\n");
    }
    assert_reference_passes(&scratch, PROBLEM, 125);
}

#[test]
fn any_spacing_is_accepted_but_no_other_order() {
    let scratch = Scratch::with_bundled(PROBLEM);
    scratch.write("spread", "3\n2  0").write("rising", "0 2 3\n");
    scratch.judge("check creating-an-array sample/2 spread").exits(0);
    scratch.judge("check creating-an-array sample/2 rising").exits(1);
}

#[test]
fn validator_rejects_broken_inputs() {
    let cases = [
        ("0 0 0 0 0 0 0 0 0 0\n", "must not all be zero"),
        ("1 1 1 1 1 1 1 1 1 51\n", "column 19: a count must be from 0 to 50"),
        ("-1 1 1 1 1 1 1 1 1 1\n", "must be from 0 to 50"),
        ("01 1 1 1 1 1 1 1 1 1\n", "without a leading zero"),
        ("1 1 1 1 1 1 1 1 1\n", "expected a space"),
        ("1 1 1 1 1 1 1 1 1 1 1\n", "expected a newline"),
    ];
    assert_invalid(PROBLEM, &cases.map(|(input, words)| (input.to_owned(), words)));
}
