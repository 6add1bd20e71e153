//! `random ROWS COLUMNS PERCENT PLACE SEED`: a farm with a scarecrow in about PERCENT of its
//! fields. It stands `anywhere` in the field, on its `border`, or in or beside its `corners`, where
//! a sprinkler from the next field can wall a cell in.

mod judge;

fn main() {
    judge::generate(|arguments, random| {
        let rows: usize = arguments.int("rows", 1..=100);
        let columns: usize = arguments.int("columns", 1..=100);
        let percent: usize = arguments.int("percent", 0..=100);
        let place = arguments.one_of("place", &["anywhere", "border", "corners"]);

        let from_fence = |index: usize| index.min(4 - index);
        let places: Vec<(usize, usize)> = (0..25)
            .map(|cell| (cell / 5, cell % 5))
            .filter(|&(row, column)| match place {
                "border" => from_fence(row).min(from_fence(column)) == 0,
                "corners" => from_fence(row).max(from_fence(column)) <= 1,
                _ => true,
            })
            .collect();

        let symbol = |row: usize, column: usize| match (row % 6 == 5, column % 6 == 5) {
            (true, true) => '+',
            (true, false) => '-',
            (false, true) => '|',
            (false, false) => '.',
        };
        let mut farm: Vec<Vec<char>> = (0..6 * rows - 1)
            .map(|row| (0..6 * columns - 1).map(|column| symbol(row, column)).collect())
            .collect();

        let mut fields: Vec<usize> = (0..rows * columns).collect();
        random.shuffle(&mut fields);
        // A layout exists only if the empty fields come in threes.
        let empty = fields.len() * (100 - percent) / 100 / 3 * 3;
        for field in &fields[empty..] {
            let (row, column) = random.choose(&places);
            farm[field / columns * 6 + row][field % columns * 6 + column] = '#';
        }

        println!("{rows} {columns}");
        for row in farm {
            println!("{}", String::from_iter(row));
        }
    })
}
