mod naive;

use super::{assert_invalid, assert_reference_passes, bundled_file, check, edited, without_tests};
use crate::support::Outcome;

const PROBLEM: &str = "sprinkler-layout";

fn sample() -> String {
    bundled_file("sprinkler-layout/tests/sample/1.in")
}

fn layout() -> String {
    bundled_file("sprinkler-layout/tests/sample/1.ans")
}

fn on_sample(output: impl AsRef<[u8]>) -> Outcome {
    check(PROBLEM, &sample(), output)
}

/// An input with the scarecrows that `scarecrow` gives each field, as a cell from 0 to 24.
fn farm(rows: usize, columns: usize, scarecrow: impl Fn(usize) -> Option<usize>) -> String {
    let mut text = format!("{rows} {columns}\n");
    for row in 0..6 * rows - 1 {
        text.extend((0..6 * columns - 1).map(|column| match (row % 6, column % 6) {
            (5, 5) => '+',
            (5, _) => '-',
            (_, 5) => '|',
            (y, x) if scarecrow(row / 6 * columns + column / 6) == Some(5 * y + x) => '#',
            _ => '.',
        }));
        text.push('\n');
    }
    text
}

#[test]
fn checker_accepts_other_letters_and_loose_line_ends() {
    on_sample(layout()).exits(0);
    on_sample(layout().replace('a', "z").replace('b', "a")).exits(0);
    on_sample(layout().replace('\n', " \r\n") + "\n\n").exits(0);
    on_sample(layout().trim_end()).exits(0);
}

#[test]
fn checker_accepts_unused_holes_up_to_the_limit() {
    on_sample(edited(&layout(), &[(1, 6, "_"), (2, 6, "_")])).exits(0);
    on_sample(edited(&layout(), &[(1, 6, "_"), (2, 6, "_"), (3, 6, "_")]))
        .exits(1)
        .says("row 8, column 6: too many holes, found 5 where at most 4");
}

#[test]
fn checker_accepts_one_letter_on_both_sides_of_a_closed_fence_only() {
    assert_eq!([4, 6].map(|row| layout().lines().nth(row).unwrap().as_bytes()[0]), [b'a'; 2]);
    on_sample(layout()).exits(0);
    on_sample(edited(&layout(), &[(6, 1, "_")]))
        .exits(1)
        .says("row 5, column 1: 6 connected cells have the letter 'a'");
}

#[test]
fn checker_accepts_a_sprinkler_through_two_holes() {
    let input = farm(2, 2, |field| (field == 2).then_some(4));
    let output = "\
aaabb|aaabb
cccba|cccba
dddaa|dddaa
accbb|ccbbb
aacbz_zcaaa
-----+_----
aaab#|zcaaa
cccbb|ccbbb
aaadd|dddaa
bbbda|cccba
cccaa|aaabb
";
    check(PROBLEM, &input, output).exits(0);
}

#[test]
fn checker_names_each_broken_rule_of_the_layout() {
    let cases: [(&[_], _); 11] = [
        (&[(1, 1, "...")], "row 1, column 1: every cell must be covered"),
        (&[(1, 1, "AAA")], "row 1, column 1: a cell must be a letter"),
        (&[(1, 2, "_")], "row 1, column 2: a cell must be a letter"),
        (&[(3, 4, "z")], "row 3, column 4: a scarecrow must stay"),
        (&[(6, 6, "_")], "row 6, column 6: a crossing of fences must stay"),
        (&[(1, 6, "-")], "row 1, column 6: a fence must stay"),
        (&[(6, 1, "a")], "row 6, column 1: a fence must stay"),
        (&[(1, 1, "z")], "row 1, column 1: a sprinkler must have 3 connected cells"),
        (&[(1, 1, "ccc")], "neighbouring sprinklers must differ in letter"),
        (&[(8, 6, "|")], "to cross the fence at row 8, column 6 it needs a hole"),
        (&[(6, 7, "-")], "to cross the fence at row 6, column 7 it needs a hole"),
    ];
    for (edits, rule) in cases {
        on_sample(edited(&layout(), edits)).exits(1).says(rule);
    }
}

#[test]
fn checker_names_each_broken_rule_of_the_format() {
    on_sample(format!("2 2\n{}", layout())).exits(1).says("must have 11 characters, found 3");
    on_sample(format!("a{}", layout())).exits(1).says("must have 11 characters, found 12");
    on_sample(layout().replacen('a', "é", 1)).exits(1).says("row 1, column 1: a cell must be");
    on_sample(&layout()[..120]).exits(1).says("line 11, column 1: expected a row of the layout");
    on_sample(layout() + "a\n").exits(1).says("line 12, column 1: expected the end");
}

#[test]
fn reference_prints_the_canonical_layout() {
    assert_eq!(naive::canonical_layout(&sample()), layout());

    let mut inputs = vec![sample()];
    inputs.extend((0..25).map(|cell| farm(1, 1, |_| Some(cell))));
    // Sprinklers cross rightwards, downwards and leftwards, with one cell and with two.
    for cell in 0..25 {
        let empty = [[0, 3, 5], [0, 1, 4], [0, 2, 5]][cell % 3];
        inputs.push(farm(3, 2, |field| (!empty.contains(&field)).then_some((cell + field) % 25)));
    }
    let scratch = without_tests(PROBLEM);
    for (index, input) in inputs.iter().enumerate() {
        scratch.test(PROBLEM, &index.to_string(), input, naive::canonical_layout(input));
    }
    assert_reference_passes(&scratch, "sprinkler-layout --compare exact", inputs.len());
}

#[test]
fn validator_rejects_broken_inputs() {
    let with = |row, column, new| edited(&sample(), &[(row, column, new)]);
    assert_invalid(
        PROBLEM,
        &[
            (with(1, 1, "0"), "R must be from 1 to 100"),
            (farm(1, 101, |_| Some(0)), "C must be from 1 to 100"),
            (with(1, 3, "1"), "a row must have 5 characters"),
            (with(2, 6, "."), "line 2, column 6: expected one of \"|\""),
            (with(7, 1, "#"), "line 7, column 1: expected one of \"-\""),
            (with(7, 6, "-"), "line 7, column 6: expected one of \"+\""),
            (with(2, 1, "a"), "line 2, column 1: expected one of \".#\""),
            (with(6, 5, "#"), "line 6, column 5: a field has a second scarecrow"),
            (with(2, 7, "#"), "must be a multiple of 3, found 2"),
            (sample() + ".\n", "expected the end of the input"),
        ],
    );
}
