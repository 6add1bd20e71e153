//! `random PLACE SEED`: a random order of shots, the last one `anywhere`, on an `edge` or in a
//! `corner`.

mod judge;

fn main() {
    judge::generate(|arguments, random| {
        let borders_needed = match arguments.one_of("place", &["anywhere", "edge", "corner"]) {
            "corner" => 2,
            "edge" => 1,
            _ => 0,
        };
        let on_border = |index| usize::from(index == 0 || index == 9);
        let places: Vec<usize> = (0..100)
            .filter(|cell| on_border(cell / 10) + on_border(cell % 10) >= borders_needed)
            .collect();

        let mut rounds: Vec<u8> = (1..100).collect();
        random.shuffle(&mut rounds);
        rounds.insert(*random.choose(&places), 100);
        for row in rounds.chunks(10) {
            let row: Vec<String> = row.iter().map(u8::to_string).collect();
            println!("{}", row.join(" "));
        }
    })
}
