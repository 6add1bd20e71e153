use super::{assert_invalid, assert_reference_passes, bundled_file, check, edited, without_tests};
use crate::support::Outcome;

const PROBLEM: &str = "battleship";

/// Covers row 6, column 5, which the sample shoots last.
const FLEET: &str = "\
####.###..
..........
##.##.##..
..........
..........
....#.....
..........
#.........
#.........
#...#.#.#.
";

fn sample() -> String {
    bundled_file("battleship/tests/sample/1.in")
}

fn on_sample(output: impl AsRef<[u8]>) -> Outcome {
    check(PROBLEM, &sample(), output)
}

#[test]
fn checker_accepts_any_legal_fleet_on_the_last_cell() {
    on_sample(bundled_file("battleship/tests/sample/1.ans")).exits(0);
    on_sample(FLEET).exits(0);
    on_sample(FLEET.trim_end()).exits(0);
    on_sample(FLEET.replace('\n', " \t\r\n") + "\n\n").exits(0);
}

#[test]
fn checker_names_each_broken_rule_of_the_fleet() {
    let cases: [(&[_], _); 9] = [
        (&[(6, 5, ".#")], "row 6, column 5: no ship covers the cell shot in round 100"),
        (&[(10, 5, "."), (7, 6, "#")], "row 7, column 6: two ships touch at a corner"),
        (&[(10, 5, "."), (7, 4, "#")], "row 7, column 4: two ships touch at a corner"),
        (&[(8, 1, "."), (10, 2, "#")], "row 10, column 2: a ship is bent"),
        (&[(3, 1, ".."), (2, 1, "##")], "two ships touch along a side"),
        (&[(6, 1, "#"), (7, 1, "#")], "row 6, column 1: a ship of length 5 is too long"),
        (&[(6, 10, "#")], "row 10, column 9: too many ships of length 1"),
        (&[(1, 9, "#")], "row 1, column 6: too many ships of length 4"),
        (&[(3, 1, "..")], "too few ships of length 2: found 2"),
    ];
    for (edits, rule) in cases {
        on_sample(edited(FLEET, edits)).exits(1).says(rule);
    }
}

#[test]
fn checker_names_each_broken_rule_of_the_format() {
    on_sample(edited(FLEET, &[(2, 3, "x")])).exits(1).says("row 2, column 3: a cell must be");
    on_sample(&FLEET[1..]).exits(1).says("line 1, column 1: a row must have 10 cells, found 9");
    on_sample(format!(".{FLEET}")).exits(1).says("a row must have 10 cells, found 11");
    on_sample(&FLEET[..99]).exits(1).says("line 10, column 1: expected a row of the board");
    on_sample(format!("{FLEET}.\n")).exits(1).says("line 11, column 1: expected the end");
    on_sample(b"\xff\0\n").exits(1).says("not valid UTF-8");
    on_sample("").exits(1).says("found the end of the output");
}

#[test]
fn reference_is_right_wherever_the_last_shot_falls() {
    let scratch = without_tests(PROBLEM);
    for place in 0..100 {
        let mut rounds: Vec<String> = (1..=100).map(|round| round.to_string()).collect();
        rounds.swap(place, 99);
        let input: String = rounds.chunks(10).map(|row| row.join(" ") + "\n").collect();
        scratch.test(PROBLEM, &place.to_string(), input, "unread\n");
    }
    assert_reference_passes(&scratch, PROBLEM, 100);
}

#[test]
fn validator_rejects_broken_inputs() {
    let with = |old, new| sample().replacen(old, new, 1);
    assert_invalid(
        PROBLEM,
        &[
            (with("1 2", "1 1"), "line 1, column 3: round 1 occurs twice"),
            (with("1 2", "0 2"), "must be from 1 to 100"),
            (with("100", "101"), "must be from 1 to 100"),
            (with("1 2", "1  2"), "expected a round, found a space"),
            (with("10\n", "10 "), "expected a newline"),
            (sample().trim_end().to_owned(), "expected a newline"),
            (sample() + "\n", "expected the end of the input"),
        ],
    );
}
