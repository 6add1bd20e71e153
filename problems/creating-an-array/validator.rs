//! One line of ten counts from 0 to 50, not all zero.

mod judge;

fn main() {
    judge::validate(|input| {
        let counts = input.ints("a count", 10, 0..=50);
        if counts.iter().all(|&count| count == 0) {
            input.reject("the counts must not all be zero");
        }
        input.newline();
    })
}
