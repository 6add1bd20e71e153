//! Holds every input to the statement, byte for byte.

mod judge;

fn main() {
    judge::validate(|input| {
        let count = input.int("n", 1..=100_000);
        input.newline();
        input.ints("a number", count, -1_000_000_000..=1_000_000_000);
        input.newline();
    })
}
