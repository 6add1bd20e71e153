use super::probe;
use crate::support::{Outcome, Scratch};

fn generate(steps: &str, arguments: &str) -> Outcome {
    Outcome::of(probe(&Scratch::new(), &format!("generate {steps}")), arguments)
}

/// If this fails, every problem's generated tests have changed: mend the helper, not the figures.
#[test]
fn the_stream_never_changes() {
    // SplitMix64's first output.
    assert_eq!(generate("seed-0", "").exits(0).stdout, "e220a8397b1dcdaf\n");
    let outcome = generate("million small i128 float chance choose shuffle", "1 23");
    let expected = [
        "816663",
        "2",
        "119827357064704677112872241537189382509",
        "0.7287941976834312",
        "false",
        "c",
        "[5, 3, 4, 1, 6, 2]",
    ];
    assert_eq!(outcome.exits(0).stdout.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn every_argument_changes_the_seed() {
    let draws =
        ["", "1 23", "12 3", "23 1", "1 24", "1 23 ''"].map(|it| generate("i128", it).stdout);
    assert_eq!(std::collections::BTreeSet::from(draws).len(), 6);
}

#[test]
fn draws_fill_their_range_evenly() {
    let outcome = generate(&["small"; 5000].join(" "), "1");
    let times = |value| outcome.stdout.lines().filter(|&line| line == value).count();
    let counts = ["-2", "-1", "0", "1", "2"].map(times);
    assert_eq!(counts.iter().sum::<usize>(), 5000);
    assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    generate("empty", "").exits(3).says("empty range");
}

#[test]
fn a_bad_argument_is_named() {
    let with = |arguments| generate("size shape density", arguments);
    assert_eq!(with("9 star 0.5 seed").exits(0).stdout, "9\nstar\n0.5\n");
    with("10").exits(3).says(r#"argument 1 (size) must be from 1 to 9, found "10""#);
    with("1").exits(3).says("argument 2 (shape) is missing");
    with("1 ring").exits(3).says("argument 2 (shape) must be one of path, star");
    with("1 path half").exits(3).says(r#"argument 3 (density) cannot be "half""#);
}
