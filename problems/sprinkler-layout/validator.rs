//! The size, the fences, at most one scarecrow in a field, and that a layout exists.

mod judge;

fn main() {
    judge::validate(|input| {
        let rows: usize = input.int("R", 1..=100);
        input.space();
        let columns: usize = input.int("C", 1..=100);
        input.newline();

        let width = 6 * columns - 1;
        let mut has_scarecrow = vec![false; rows * columns];
        for row in 0..6 * rows - 1 {
            let line = input.line("a row of the farm");
            let found = line.chars().count();
            if found != width {
                input.reject(format!("a row must have {width} characters, found {found}"));
            }
            for (column, symbol) in line.chars().enumerate() {
                let reject = |rule: &str| {
                    let (line, column) = (row + 2, column + 1);
                    judge::fail(format!("input line {line}, column {column}: {rule}"))
                };
                let allowed = match (row % 6 == 5, column % 6 == 5) {
                    (true, true) => "+",
                    (true, false) => "-",
                    (false, true) => "|",
                    (false, false) => ".#",
                };
                if !allowed.contains(symbol) {
                    reject(&format!("expected one of {allowed:?}, found {symbol:?}"));
                }
                if symbol == '#' {
                    let field = row / 6 * columns + column / 6;
                    if has_scarecrow[field] {
                        reject("a field has a second scarecrow");
                    }
                    has_scarecrow[field] = true;
                }
            }
        }

        let empty = has_scarecrow.iter().filter(|&&has| !has).count();
        if !empty.is_multiple_of(3) {
            judge::fail(format!(
                "the number of fields without a scarecrow must be a multiple of 3, found {empty}"
            ));
        }
    })
}
