//! The words of a scoreboard, which its reports share.

use crate::model::{Effort, Rank, Rules, Scoreboard};
use crate::units::{count, format_decimal};

pub fn terms(board: &Scoreboard) -> String {
    match board.rules {
        Rules::Icpc => format!(
            "ICPC rules, {} for each rejection",
            count(board.penalty_minutes as usize, "minute")
        ),
        Rules::Ioi => "IOI rules".to_owned(),
    }
}

pub fn total_headings(rules: Rules) -> &'static [&'static str] {
    if rules == Rules::Icpc { &["solved", "penalty"] } else { &["score"] }
}

pub fn totals(rank: &Rank, rules: Rules) -> Vec<String> {
    match rules {
        Rules::Icpc => vec![rank.solved.to_string(), rank.penalty.to_string()],
        Rules::Ioi => vec![format_decimal(rank.score, 2)],
    }
}

/// Under ICPC rules `66 (2)` was solved in minute 66 at the second try, and `(2)` was not.
pub fn cell(effort: &Effort, rules: Rules) -> String {
    let result = match (rules, effort.minute, effort.tries) {
        (_, _, 0) => String::new(),
        (Rules::Ioi, ..) => format_decimal(effort.score, 2),
        (_, Some(minute), 1) => minute.to_string(),
        (_, Some(minute), tries) => format!("{minute} ({tries})"),
        (_, None, tries) => format!("({tries})"),
    };
    if effort.pending > 0 { format!("{result} ?").trim().to_owned() } else { result }
}
