//! Names that are not a problem's, and yet fit only one.

use std::collections::BTreeSet;

use super::Wanted;
use crate::text::{is_number, joined, words};

/// What people put before a problem's number.
const NUMBERING_WORDS: [&str; 12] =
    ["e", "ex", "exercise", "no", "p", "part", "prob", "problem", "q", "question", "t", "task"];

/// Words and numbers apart, the numbers without leading zeros: `lab2Ex01` is `lab 2 ex 1`.
fn pieces(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        let parts = |last: char| {
            last.is_ascii_digit() != letter.is_ascii_digit()
                || (last.is_lowercase() && letter.is_uppercase())
        };
        spaced.extend(spaced.ends_with(parts).then_some(' '));
        spaced.push(letter);
    }
    let plain = |word: String| word.parse::<u64>().map_or(word, |it| it.to_string());
    words(&spaced).into_iter().map(plain).collect()
}

fn spellings(problem: &Wanted) -> [Vec<String>; 2] {
    [problem.name.rsplit('/').next().unwrap_or_default(), &problem.title].map(pieces)
}

/// The one problem whose name this holds, or else whose number it gives.
pub fn fitting(problems: &[Wanted], name: &str) -> Option<usize> {
    let own = pieces(name);
    let spelled: Vec<_> = problems.iter().map(spellings).collect();
    let mut spans = Vec::new();
    for (problem, spellings) in spelled.iter().enumerate() {
        for key in spellings.iter().map(joined) {
            for start in 0..own.len() {
                let ends = (start + 1..=own.len()).map(|end| (end, joined(&own[start..end])));
                let mut ends = ends.take_while(|(_, run)| key.starts_with(run));
                spans.extend(
                    ends.find(|(_, run)| *run == key).map(|(end, _)| (problem, start, end)),
                );
            }
        }
    }
    // `sum_of_squares_v2` holds `sum` only as a part of a longer name.
    let is_inner = |start, end| {
        spans.iter().any(|it| it.1 <= start && end <= it.2 && (it.1, it.2) != (start, end))
    };
    let whole = spans.iter().filter(|it| !is_inner(it.1, it.2));
    let mut fits: BTreeSet<usize> = whole.map(|it| it.0).collect();
    if fits.is_empty() {
        fits.extend((0..problems.len()).filter(|&it| has_same_number(&own, &spelled[it][0])));
    }
    fits.pop_first().filter(|_| fits.is_empty())
}

/// `1`, `q1` and `exercicio1` for `ex01`, but not `lab1` or `util1`.
fn has_same_number(own: &[String], problem: &[String]) -> bool {
    let [kind, number] = problem else { return false };
    let is_numbering = |word: &String| {
        NUMBERING_WORDS.contains(&&**word) || (kind.len() > 1 && word.starts_with(kind))
    };
    is_number(number)
        && match own {
            [only] => only == number,
            [word, last] => last == number && is_numbering(word),
            _ => false,
        }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_name_that_fits_two_problems_or_none_is_not_taken() {
        let all = ["ex01", "ex02", "ex11", "sum", "sum-of-squares"].map(|it| Wanted::new(it, None));
        let found = ["ex1_ex2", "lab2", "ex3", "summary", "ex1_1", "q2", "SumOfSquares2", "mySum"]
            .map(|name| fitting(&all, name).map_or("", |it| &all[it].name));
        assert_eq!(found, ["", "", "", "", "ex01", "ex02", "sum-of-squares", "sum"]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn what_surrounds_a_name_does_not_matter(
            number in 1..=12_usize,
            start in "(lab[1-9][-_ ]?|s[0-9]{5}_)?(ex|Ex|EX)[-_ ]?0{0,2}",
            end in "(_final|-v2| \\(new\\))?",
        ) {
            let all: Vec<_> = (1..=12).map(|it| Wanted::new(&format!("ex{it:02}"), None)).collect();
            prop_assert_eq!(fitting(&all, &[start, number.to_string(), end].concat()), Some(number - 1));
        }
    }
}
