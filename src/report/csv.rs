//! The gradebook for a spreadsheet; for other commands, a row for each program.

use std::io;

use super::similar;
use crate::marks::{Gradebook, format_mark};
use crate::model::{Pair, Rank, Results, Rules, Scoreboard};
use crate::text::printable;
use crate::units::format_decimal;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Comma,
    /// With decimal commas, as Excel expects in much of Europe.
    Semicolon,
}

/// A spreadsheet that splits at another separator than ours starts a cell there, so what follows
/// one is guarded too.
fn text(value: &str) -> String {
    let mut guarded = String::new();
    let mut starts_cell = true;
    for character in printable(value).chars() {
        if starts_cell && "=+-@＝＋－＠".contains(character) {
            guarded.push('\'');
        }
        starts_cell = ",;".contains(character)
            || (starts_cell && (character.is_whitespace() || character == '"'));
        guarded.push(character);
    }
    guarded
}

fn gradebook(book: &Gradebook, number: impl Fn(String) -> String) -> Vec<Vec<String>> {
    let ids = book.id_headings();
    let problems = book.columns.iter().map(|column| column.problem.name.as_str());
    let headings = ["contestant"].into_iter().chain(ids.iter().copied()).chain(problems);
    let headings = headings.chain(["total", "notes"]);
    let mut table = vec![headings.map(text).collect()];
    for row in &book.rows {
        let id = |heading: &&str| {
            row.contestant.ids.iter().find(|it| it.0 == *heading).map_or("", |it| &it.1)
        };
        let names = [row.contestant.name.as_str()].into_iter().chain(ids.iter().map(id)).map(text);
        let marks = row.cells.iter().map(|cell| cell.mark).chain([row.total]);
        let marks = marks.map(|it| number(format_mark(it)));
        table.push(names.chain(marks).chain([text(&book.notes(row).join(" | "))]).collect());
    }
    table
}

fn programs(results: &Results, number: impl Fn(String) -> String) -> Vec<Vec<String>> {
    let headings = [
        "problem",
        "program",
        "language",
        "verdict",
        "score",
        "max_score",
        "cpu_ms",
        "memory_kib",
        "as_expected",
    ];
    let figure =
        |value: Option<f64>| number(value.map(|it| format_decimal(it, 6)).unwrap_or_default());
    let rows = results.results.iter().map(|result| {
        let cpu = result.tests.iter().filter_map(|test| test.cpu_ms).reduce(f64::max);
        let memory =
            result.tests.iter().filter_map(|test| test.memory_kib).max().map(|it| it as f64);
        let names = [
            &result.problem,
            &result.submission,
            result.language.as_deref().unwrap_or_default(),
            result.verdict.code(),
        ];
        let figures = [result.score, result.max_score, cpu, memory].map(figure);
        let as_expected = result.as_expected.map(|it| it.to_string()).unwrap_or_default();
        names.map(text).into_iter().chain(figures).chain([as_expected]).collect()
    });
    [headings.map(text).to_vec()].into_iter().chain(rows).collect()
}

fn pairs(results: &Results, number: impl Fn(String) -> String) -> Vec<Vec<String>> {
    let row = |pair: &Pair| {
        let too_short =
            results.compared.iter().any(|it| it.problem == pair.problem && it.too_short);
        let names = [&pair.problem, &pair.a, &pair.b].map(|it| text(it));
        [
            names,
            [
                number(format_decimal(pair.similarity, 6)),
                text(&similar::shared(pair)),
                too_short.to_string(),
            ],
        ]
        .concat()
    };
    let headings = ["problem", "a", "b", "similarity", "shared", "too_short"].map(text).to_vec();
    [headings].into_iter().chain(results.pairs.iter().flatten().map(row)).collect()
}

fn scoreboard(
    board: &Scoreboard,
    ranks: &[Rank],
    number: impl Fn(String) -> String,
) -> Vec<Vec<String>> {
    let is_icpc = board.rules == Rules::Icpc;
    let of_problem = |name: &String| {
        if is_icpc {
            vec![format!("{name} tries"), format!("{name} minute")]
        } else {
            vec![name.clone()]
        }
    };
    let headings =
        ["rank", "contestant", "solved", "penalty", "score"].map(str::to_owned).into_iter();
    let headings =
        headings.chain(board.problems.iter().flat_map(of_problem)).map(|it| text(&it)).collect();
    let score = |it: f64| number(format_decimal(it, 6));
    let rows = ranks.iter().map(|rank| {
        let cells = rank.problems.iter().flat_map(|it| match is_icpc {
            true => {
                vec![it.tries.to_string(), it.minute.map(|it| it.to_string()).unwrap_or_default()]
            }
            false => vec![score(it.score)],
        });
        let Rank { rank: place, contestant, solved, penalty, .. } = rank;
        [
            place.to_string(),
            text(contestant),
            solved.to_string(),
            penalty.to_string(),
            score(rank.score),
        ]
        .into_iter()
        .chain(cells)
        .collect()
    });
    [headings].into_iter().chain(rows).collect()
}

pub fn render(results: &Results, book: &Gradebook, dialect: Dialect) -> io::Result<String> {
    let (separator, point) = if dialect == Dialect::Comma { (b',', ".") } else { (b';', ",") };
    let number = |digits: String| digits.replace('.', point);
    let table = if let Some(board) = &results.scoreboard {
        scoreboard(board, &results.standings, number)
    } else if results.pairs.is_some() && results.contestants.is_empty() {
        pairs(results, number)
    } else if results.contestants.is_empty() {
        programs(results, number)
    } else {
        gradebook(book, number)
    };
    // Without the BOM, Excel reads it in the machine's own code page.
    let start = "\u{feff}".as_bytes().to_vec();
    let mut writer = ::csv::WriterBuilder::new()
        .delimiter(separator)
        .terminator(::csv::Terminator::CRLF)
        .from_writer(start);
    table.iter().try_for_each(|row| writer.write_record(row))?;
    String::from_utf8(writer.into_inner().map_err(io::Error::other)?).map_err(io::Error::other)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn an_ordinary_name_is_left_alone() {
        for name in ["O'Neil, Jo-Jo", "李", "a@b.example"] {
            assert_eq!(text(name), name);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_cell_starts_a_formula_however_it_is_split(name in "[-=+@a,;\" \t\r\n]{0,12}") {
            for cell in text(&name).split([',', ';', '\t', '\n', '\r']) {
                prop_assert!(!cell.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']));
            }
        }
    }
}
