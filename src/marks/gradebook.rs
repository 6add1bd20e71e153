//! A class's marks, worked out once for every report that shows them.

use std::collections::HashMap;

use super::cell::{Cell, describe, format_mark, rounded};
use crate::model::{
    Adjustment, Code, Contestant, Finding, Level, ProblemSummary, Results, SubmissionResult,
};

pub struct Column<'a> {
    pub problem: &'a ProblemSummary,
    /// `None` where a score has no bound, or nothing was judged that would tell it.
    pub most: Option<f64>,
}

pub struct Row<'a> {
    pub contestant: &'a Contestant,
    /// One for each column.
    pub cells: Vec<Cell<'a>>,
    /// `None` if any mark is, unless it is set by hand.
    pub total: Option<f64>,
    /// What stands in place of the marks' sum.
    pub set_total: Option<&'a Adjustment>,
    /// What was found about their files.
    pub findings: Vec<&'a Finding>,
}

pub struct Gradebook<'a> {
    pub columns: Vec<Column<'a>>,
    pub rows: Vec<Row<'a>>,
}

impl Row<'_> {
    pub fn sum(&self, of: impl Fn(&Cell) -> Option<f64>) -> Option<f64> {
        self.cells.iter().map(of).sum::<Option<f64>>().map(rounded)
    }

    /// What was decided for all problems at once, in words.
    pub fn overall_changes(&self) -> Vec<String> {
        let overall = self.contestant.adjustments.iter().filter(|it| it.problem.is_none());
        let line = |it: &Adjustment| match it.mark.and(self.sum(|it| it.mark)) {
            Some(sum) => {
                format!("total: the marks add up to {}, {}", format_mark(Some(sum)), describe(it))
            }
            None if it.mark.is_some() => format!("total: {}", describe(it)),
            None => describe(it),
        };
        overall.map(line).collect()
    }
}

impl<'a> Gradebook<'a> {
    pub fn of(results: &'a Results) -> Self {
        let mut by_owner: HashMap<_, Vec<&SubmissionResult>> = HashMap::new();
        let mut most = HashMap::new();
        for result in &results.results {
            by_owner
                .entry((result.contestant.as_deref(), result.problem.as_str()))
                .or_default()
                .push(result);
            most.extend(result.max_score.map(|it| (result.problem.as_str(), it)));
        }
        let mut findings: HashMap<_, Vec<_>> = HashMap::new();
        // What new inputs show is for the teacher, and explains no mark.
        for finding in results.findings.iter().filter(|it| it.code != Code::Hacked) {
            findings.entry(finding.contestant.as_deref()).or_default().push(finding);
        }
        // In a run that was cut short, a missing result may be one that was still to come.
        let absent =
            (!results.findings.iter().any(|it| it.code == Code::Interrupted)).then_some(0.0);
        let row = |contestant: &'a Contestant| {
            let name = Some(contestant.name.as_str());
            let cell = |problem: &'a ProblemSummary| {
                let attempts =
                    by_owner.get(&(name, problem.name.as_str())).into_iter().flatten().copied();
                let cell = |result| Cell::of_attempt(result, contestant, problem, absent);
                let others =
                    attempts.clone().filter(|it| it.superseded).map(|it| cell(Some(it))).collect();
                Cell {
                    others,
                    ..cell(attempts.into_iter().rfind(|it| !it.superseded))
                        .adjusted(contestant, problem)
                }
            };
            let cells: Vec<Cell> = results.problems.iter().map(cell).collect();
            let set_total =
                contestant.adjustments.iter().find(|it| it.problem.is_none() && it.mark.is_some());
            let sum = || cells.iter().map(|cell| cell.mark).sum::<Option<f64>>();
            let total = absent.and(set_total.map_or_else(sum, |it| it.mark)).map(rounded);
            Row {
                contestant,
                cells,
                total,
                set_total,
                findings: findings.remove(&name).unwrap_or_default(),
            }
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
        self.columns.iter().map(|column| column.most).sum::<Option<f64>>().map(rounded)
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

    fn lines(
        &self,
        row: &Row,
        words: impl Fn(&Cell, &ProblemSummary) -> Vec<String>,
    ) -> Vec<String> {
        let of_cell = |(Column { problem, .. }, cell): (&Column, &Cell)| {
            let words = words(cell, problem);
            (!words.is_empty()).then(|| format!("{}: {}", problem.name, words.join(", ")))
        };
        self.columns
            .iter()
            .zip(&row.cells)
            .filter_map(of_cell)
            .chain(row.overall_changes())
            .collect()
    }

    /// What lateness, the choice of an attempt and the teacher did to a row's marks.
    pub fn changes(&self, row: &Row) -> Vec<String> {
        let has_rules =
            |it: &Column| it.problem.deadline.is_some() || !it.problem.attempts.is_latest();
        // That a course site calls work late changes nothing.
        if !self.columns.iter().any(has_rules) && row.contestant.adjustments.is_empty() {
            return Vec::new();
        }
        self.lines(row, |cell, problem| cell.changes(problem))
    }

    /// Why a row is not simply what the tests gave.
    pub fn notes(&self, row: &Row) -> Vec<String> {
        let warnings = row.findings.iter().filter(|finding| finding.level != Level::Note);
        let team = row.contestant.team.iter().map(|it| format!("team: {it}"));
        let of_cells = self.lines(row, |cell, problem| cell.remarks(problem));
        team.chain(of_cells).chain(warnings.map(|it| it.with_path())).collect()
    }
}
