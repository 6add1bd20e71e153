//! Ten lines of ten integers that form a permutation of 1 to 100.

mod judge;

fn main() {
    judge::validate(|input| {
        let mut seen = [false; 101];
        for _ in 0..10 {
            for column in 0..10 {
                if column > 0 {
                    input.space();
                }
                let round: usize = input.int("a round", 1..=100);
                if seen[round] {
                    input.reject(format!("round {round} occurs twice"));
                }
                seen[round] = true;
            }
            input.newline();
        }
    })
}
