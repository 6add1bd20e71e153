//! A class's marks, worked out once for every report that shows them.

use std::collections::HashMap;

use crate::model::{
    Code, Contestant, Finding, Level, ProblemSummary, Results, SubmissionResult, Verdict,
};
use crate::units::format_decimal;

pub struct Column<'a> {
    pub problem: &'a ProblemSummary,
    /// `None` where a score has no bound, or nothing was judged that would tell it.
    pub most: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    /// `None` if nothing judgeable was handed in.
    pub result: Option<&'a SubmissionResult>,
    /// Weighted and rounded. `None` if it could not be judged, which is never a zero.
    pub mark: Option<f64>,
    /// There is no result, though work was handed in.
    pub is_unjudged: bool,
}

pub struct Row<'a> {
    pub contestant: &'a Contestant,
    /// One for each column.
    pub cells: Vec<Cell<'a>>,
    /// `None` if any mark is.
    pub total: Option<f64>,
    /// What was found about their files.
    pub findings: Vec<&'a Finding>,
}

pub struct Gradebook<'a> {
    pub columns: Vec<Column<'a>>,
    pub rows: Vec<Row<'a>>,
}

/// Marks are rounded before they are added, so that a row adds up as it is printed.
fn rounded(mark: f64) -> f64 {
    (mark * 100.0).round() / 100.0 + 0.0
}

pub fn format_mark(mark: Option<f64>) -> String {
    mark.map(|mark| format_decimal(mark, 2)).unwrap_or_default()
}

fn weighted(result: &SubmissionResult, problem: &ProblemSummary) -> Option<f64> {
    let score = result.score?;
    Some(rounded(match (problem.points, result.max_score) {
        (Some(points), Some(most)) if most > 0.0 => score * points / most,
        _ => score,
    }))
}

impl<'a> Gradebook<'a> {
    pub fn of(results: &'a Results) -> Self {
        let mut by_owner = HashMap::new();
        let mut most = HashMap::new();
        for result in &results.results {
            by_owner.insert((result.contestant.as_deref(), result.problem.as_str()), result);
            most.extend(result.max_score.map(|it| (result.problem.as_str(), it)));
        }
        let mut findings: HashMap<_, Vec<_>> = HashMap::new();
        for finding in &results.findings {
            findings.entry(finding.contestant.as_deref()).or_default().push(finding);
        }
        // In a run that was cut short, a missing result may be one that was still to come.
        let absent =
            (!results.findings.iter().any(|it| it.code == Code::Interrupted)).then_some(0.0);
        let row = |contestant: &'a Contestant| {
            let name = Some(contestant.name.as_str());
            let cell = |problem: &'a ProblemSummary| {
                let result = by_owner.get(&(name, problem.name.as_str())).copied();
                let mark = result.map_or(absent, |it| weighted(it, problem));
                let is_unjudged = result.is_none() && contestant.unjudged.contains(&problem.name);
                Cell { result, mark, is_unjudged }
            };
            let cells: Vec<Cell> = results.problems.iter().map(cell).collect();
            let total: Option<f64> = cells.iter().map(|cell| cell.mark).sum();
            let total = absent.and(total).map(rounded);
            Row { contestant, cells, total, findings: findings.remove(&name).unwrap_or_default() }
        };
        let column = |problem: &'a ProblemSummary| Column {
            problem,
            most: problem.points.or(most.get(problem.name.as_str()).copied()),
        };
        Self {
            rows: results.contestants.iter().map(row).collect(),
            columns: results.problems.iter().map(column).collect(),
        }
    }

    pub fn most(&self) -> Option<f64> {
        self.columns.iter().map(|column| column.most).sum()
    }

    /// The headings of the contestants' ids, in the order first met.
    pub fn id_headings(&self) -> Vec<&'a str> {
        let mut headings = Vec::new();
        for (heading, _) in self.rows.iter().flat_map(|row| &row.contestant.ids) {
            if !headings.contains(&heading.as_str()) {
                headings.push(heading.as_str());
            }
        }
        headings
    }

    /// Why a row is not simply what the tests gave.
    pub fn notes(&self, row: &Row) -> Vec<String> {
        let of_cell = |(column, cell): (&Column, &Cell)| {
            let words = match cell.result {
                None if cell.is_unjudged => vec!["handed in but not judged"],
                None if cell.mark.is_none() => vec!["not judged"],
                None => vec!["nothing to judge"],
                Some(result) => {
                    let verdict = [Verdict::Ce, Verdict::Je]
                        .contains(&result.verdict)
                        .then(|| result.verdict.meaning());
                    verdict.into_iter().chain(result.late.then_some("late")).collect()
                }
            };
            (!words.is_empty()).then(|| format!("{}: {}", column.problem.name, words.join(", ")))
        };
        let warnings = row.findings.iter().filter(|finding| finding.level != Level::Note);

        let of_cells = self.columns.iter().zip(&row.cells).filter_map(of_cell);
        let team = row.contestant.team.iter().map(|it| format!("team: {it}"));
        team.chain(of_cells).chain(warnings.map(|it| it.with_path())).collect()
    }
}
