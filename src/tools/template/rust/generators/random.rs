//! `random COUNT LARGEST SEED`: COUNT integers from -LARGEST to LARGEST.

mod judge;

fn main() {
    judge::generate(|arguments, random| {
        let count = arguments.int("count", 1..=100_000);
        let largest = arguments.int("largest", 0..=1_000_000_000);
        let numbers: Vec<String> =
            (0..count).map(|_| random.int(-largest..=largest).to_string()).collect();
        println!("{count}\n{}", numbers.join(" "));
    })
}
