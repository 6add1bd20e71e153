//! The pairs that may be copies.

use crate::model::{Compared, Pair, Results};
use crate::report::console::Page;
use crate::report::line::{BOLD, DIM, Line, YELLOW};
use crate::report::similar::{CAUTION, pairs_of, score, shared, size};
use crate::report::table::{Align, fitted};
use crate::units::count;

const MOST_SHOWN: usize = 20;

fn of_problem(compared: &Compared, pairs: &[&Pair], most: usize, page: Page) -> Vec<Line> {
    let title = Line::new(BOLD, &compared.problem).with(DIM, format!("  {}", size(compared)));
    let heading =
        ["similarity", "one", "other", "they share"].map(|it| Line::new(BOLD, it)).to_vec();
    let row = |pair: &&Pair| {
        vec![
            Line::new(YELLOW, score(pair.similarity)),
            Line::plain(&pair.a),
            Line::plain(&pair.b),
            Line::new(DIM, shared(pair)),
        ]
    };
    let rows = Vec::from_iter([heading].into_iter().chain(pairs.iter().take(most).map(row)));
    let mut lines = page.paragraph(&title, 0, 2);
    let table = fitted(&rows, &[Align::Right, Align::Left, Align::Left, Align::Left], page.room(2));
    lines.extend(table.into_iter().map(|it| it.indented(2)));
    if pairs.len() > most {
        lines.push(Line::new(
            DIM,
            format!("  … {}; -v lists all", count(pairs.len() - most, "more pair")),
        ));
    }
    for cluster in &compared.clusters {
        let line = Line::new(BOLD, format!("cluster of {}: ", cluster.len()))
            .then(Line::plain(cluster.join("; ")));
        lines.extend(page.paragraph(&line, 2, 4));
    }
    lines
}

/// A block for each problem that has pairs.
pub fn pairs(results: &Results, shows_all: bool, page: Page) -> Vec<Vec<Line>> {
    let most = if shows_all { usize::MAX } else { MOST_SHOWN };
    let own = results.compared.iter().map(|it| (it, Vec::from_iter(pairs_of(results, it))));
    let mut blocks = Vec::from_iter(
        own.filter(|it| !it.1.is_empty())
            .map(|(compared, pairs)| of_problem(compared, &pairs, most, page)),
    );
    if !blocks.is_empty() {
        blocks.push(page.paragraph(
            &Line::new(DIM, format!("{CAUTION} --html shows each pair side by side.")),
            0,
            0,
        ));
    }
    blocks
}
