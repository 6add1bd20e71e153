//! A scoreboard.

use crate::model::{Effort, Rank, Rules, Scoreboard};
use crate::report::console::Page;
use crate::report::line::{BOLD, CYAN, DIM, GREEN, Line, RED, YELLOW};
use crate::report::standings::{cell, terms, total_headings, totals};
use crate::report::table::bands;

const WIDEST_NAME: usize = 32;
const WIDEST_HEADING: usize = 12;

fn styled(effort: &Effort, rules: Rules) -> Line {
    let style = match effort {
        Effort { pending: 1.., .. } => YELLOW,
        Effort { first: true, .. } => GREEN.bold(),
        Effort { solved: true, .. } => GREEN,
        Effort { tries: 0, .. } => return Line::new(DIM, "·"),
        Effort { score, .. } if *score > 0.0 => CYAN,
        _ => RED,
    };
    Line::new(style, cell(effort, rules))
}

pub fn scoreboard(board: &Scoreboard, ranks: &[Rank], page: Page) -> Vec<Line> {
    let name = |rank: Line, name: Line| {
        rank.right_aligned(4).then(Line::spaces(2)).then(name.cut_end(if page.is_screen {
            WIDEST_NAME
        } else {
            usize::MAX
        }))
    };
    let names =
        ranks.iter().map(|it| name(Line::plain(it.rank.to_string()), Line::plain(&it.contestant)));
    let names = Vec::from_iter(
        [name(Line::new(BOLD, "rank"), Line::new(BOLD, "contestant"))].into_iter().chain(names),
    );
    let column = |heading: &str, cell: &dyn Fn(&Rank) -> Line| {
        Vec::from_iter(
            [Line::new(BOLD, heading).cut_end(WIDEST_HEADING)]
                .into_iter()
                .chain(ranks.iter().map(cell)),
        )
    };
    let sums = total_headings(board.rules).iter().enumerate();
    let sums = sums
        .map(|(at, heading)| column(heading, &|it| Line::new(BOLD, &totals(it, board.rules)[at])));
    let problems = board.problems.iter().enumerate();
    let problems = problems.map(|(at, heading)| {
        column(heading, &|it| {
            it.problems.get(at).map(|it| styled(it, board.rules)).unwrap_or_default()
        })
    });
    let title = Line::new(BOLD, &board.title)
        .with(DIM, if board.title.is_empty() { "" } else { "  " })
        .with(DIM, terms(board));
    let mut lines = page.paragraph(&title, 0, 2);
    lines.extend(bands(&names, sums.chain(problems).collect(), page.room(0)));
    if board.rules == Rules::Icpc {
        lines.extend(page.paragraph(
            &Line::new(DIM, "66 (2): solved in minute 66, at the second try · (2): two rejections"),
            0,
            2,
        ));
    }
    lines
}
