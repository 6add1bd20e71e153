//! A contest's standings, as rows of the report's table.

use super::line;
use crate::model::{Effort, Rank, Rules, Scoreboard};
use crate::report::standings::{total_headings, totals};
use crate::units::{count, format_decimal};

pub struct Board {
    pub totals: &'static [&'static str],
    /// Each with how many solved it.
    pub problems: Vec<(String, usize)>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub rank: usize,
    pub name: String,
    pub totals: Vec<String>,
    pub cells: Vec<Cell>,
}

pub struct Cell {
    /// Empty where there are no runs.
    pub tone: &'static str,
    /// Higher is better.
    pub key: String,
    pub result: String,
    pub tries: String,
}

fn cell(effort: &Effort, rules: Rules) -> Cell {
    let tone = match effort {
        Effort { pending: 1.., .. } => "warning",
        Effort { first: true, .. } => "AC first",
        Effort { solved: true, .. } => "AC",
        Effort { tries: 0, .. } => "",
        Effort { score, .. } if *score > 0.0 => "CE",
        _ => "WA",
    };
    let (key, result) = match (rules, effort.minute) {
        (Rules::Ioi, _) if effort.tries > 0 => {
            (effort.score.to_string(), format_decimal(effort.score, 2))
        }
        (Rules::Icpc, Some(minute)) => (format!("-{minute}"), minute.to_string()),
        _ => (String::new(), if effort.pending > 0 { "?" } else { "✗" }.to_owned()),
    };
    let tries = match (effort.tries, effort.pending) {
        (tries, pending @ 1..) => format!("{tries} + {pending} pending"),
        (1, _) => count(1, "try"),
        (tries, _) => format!("{tries} tries"),
    };
    Cell { tone, key, result, tries }
}

impl Board {
    pub fn of(board: &Scoreboard, ranks: &[Rank]) -> Self {
        let solvers = |at: usize| {
            ranks.iter().filter(|it| it.problems.get(at).is_some_and(|it| it.solved)).count()
        };
        let row = |rank: &Rank| Row {
            rank: rank.rank,
            name: line(&rank.contestant),
            totals: totals(rank, board.rules),
            cells: rank.problems.iter().map(|it| cell(it, board.rules)).collect(),
        };
        Self {
            totals: total_headings(board.rules),
            problems: board
                .problems
                .iter()
                .enumerate()
                .map(|(at, it)| (line(it), solvers(at)))
                .collect(),
            rows: ranks.iter().map(row).collect(),
        }
    }
}
