//! The statement's rule for the canonical layout, word for word and sharing nothing with the
//! reference solver. Cells are rows and columns of the drawing.

type Cell = (usize, usize);
type Sprinkler = [Cell; 3];

pub fn canonical_layout(input: &str) -> String {
    let mut drawing: Vec<Vec<char>> =
        input.lines().skip(1).map(|it| it.chars().collect()).collect();
    let mut fields: Vec<Vec<Cell>> = Vec::new();
    for top in (0..drawing.len()).step_by(6) {
        let mut lefts: Vec<usize> = (0..drawing[0].len()).step_by(6).collect();
        if top % 12 == 6 {
            lefts.reverse();
        }
        for left in lefts {
            let cells = (0..25).map(|cell| (top + cell / 5, left + cell % 5));
            fields.push(cells.filter(|&(row, column)| drawing[row][column] == '.').collect());
        }
    }

    let laid = lay(fields);
    for sprinkler in &laid {
        for (a, b) in sprinkler.iter().flat_map(|&a| sprinkler.map(|b| (a, b))) {
            if let Some((row, column)) = fence_between(a, b) {
                drawing[row][column] = '_';
            }
        }
    }
    for (index, sprinkler) in laid.iter().enumerate() {
        let is_open = |a, b| fence_between(a, b).is_none_or(|(y, x)| drawing[y][x] == '_');
        let taken: Vec<char> = (laid[..index].iter().flatten())
            .filter(|&&a| sprinkler.iter().any(|&b| are_neighbours(a, b) && is_open(a, b)))
            .map(|&(row, column)| drawing[row][column])
            .collect();
        let letter = ('a'..='z').find(|letter| !taken.contains(letter)).unwrap();
        for &(row, column) in sprinkler {
            drawing[row][column] = letter;
        }
    }
    drawing.iter().map(|row| String::from_iter(row) + "\n").collect()
}

fn lay(mut fields: Vec<Vec<Cell>>) -> Vec<Sprinkler> {
    let mut laid = Vec::new();
    for index in 0..fields.len() {
        let mut field = fields[index].clone();
        let spare = field.len() % 3;
        if spare != 0 {
            let next = &mut fields[index + 1];
            let mut both = [&field[..], next].concat();
            both.sort();
            let mut all = (0..both.len()).flat_map(|first| sprinklers_on_first(&both[first..]));
            let crossing = all.find(|sprinkler| {
                sprinkler.iter().filter(|cell| field.contains(cell)).count() == spare
                    && is_tileable(&without(&field, sprinkler))
                    && is_connected(&without(next, sprinkler))
            });
            let crossing = crossing.unwrap();
            *next = without(next, &crossing);
            field = without(&field, &crossing);
            laid.push(crossing);
        }
        while !field.is_empty() {
            let mut all = sprinklers_on_first(&field).into_iter();
            let smallest = all.find(|sprinkler| is_tileable(&without(&field, sprinkler))).unwrap();
            field = without(&field, &smallest);
            laid.push(smallest);
        }
    }
    laid
}

/// All connected triples of the sorted `cells` that hold the first, smallest first.
fn sprinklers_on_first(cells: &[Cell]) -> Vec<Sprinkler> {
    let near: Vec<Cell> = cells.iter().copied().filter(|&it| distance(cells[0], it) <= 2).collect();
    let pairs = (1..near.len()).flat_map(|b| (b + 1..near.len()).map(move |c| (b, c)));
    pairs.map(|(b, c)| [near[0], near[b], near[c]]).filter(|it| is_connected(it)).collect()
}

fn is_tileable(cells: &[Cell]) -> bool {
    cells.is_empty() || sprinklers_on_first(cells).iter().any(|it| is_tileable(&without(cells, it)))
}

fn is_connected(cells: &[Cell]) -> bool {
    let mut unreached = cells[1..].to_vec();
    let mut frontier = vec![cells[0]];
    while let Some(cell) = frontier.pop() {
        frontier.extend(unreached.extract_if(.., |other| are_neighbours(cell, *other)));
    }
    unreached.is_empty()
}

fn without(cells: &[Cell], sprinkler: &Sprinkler) -> Vec<Cell> {
    cells.iter().copied().filter(|cell| !sprinkler.contains(cell)).collect()
}

/// In steps from cell to cell; a fence takes none.
fn distance(a: Cell, b: Cell) -> usize {
    let apart = |a: usize, b: usize| (a - a / 6).abs_diff(b - b / 6);
    apart(a.0, b.0) + apart(a.1, b.1)
}

fn are_neighbours(a: Cell, b: Cell) -> bool {
    distance(a, b) == 1
}

fn fence_between(a: Cell, b: Cell) -> Option<Cell> {
    let in_one_field = (a.0 / 6, a.1 / 6) == (b.0 / 6, b.1 / 6);
    (are_neighbours(a, b) && !in_one_field).then_some((a.0.midpoint(b.0), a.1.midpoint(b.1)))
}
