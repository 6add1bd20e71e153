//! `random FEWEST MOST SEED`: each digit occurs from FEWEST to MOST times. If that leaves no
//! digit at all, one digit occurs once.

mod judge;

fn main() {
    judge::generate(|arguments, random| {
        let fewest = arguments.int("fewest", 0..=50);
        let most = arguments.int("most", fewest..=50);
        let mut counts = [0_u8; 10].map(|_| random.int(fewest..=most));
        if counts == [0; 10] {
            counts[random.int(0..10_usize)] = 1;
        }
        println!("{}", counts.map(|count: u8| count.to_string()).join(" "));
    })
}
