//! The table at the top of the report: a class's gradebook, or a row for each program.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::detail::{out_of, passed, unmet_expectations};
use super::{line, timing};
use crate::marks::{self, Gradebook, format_mark};
use crate::model::{Results, SubmissionResult, Verdict};
use crate::report::summary;

/// What a row can be filtered by.
pub type Tags = BTreeSet<&'static str>;

pub struct Filter {
    pub tag: &'static str,
    pub rows: usize,
}

pub fn filters<'a>(rows: impl Iterator<Item = &'a Tags>) -> Vec<Filter> {
    let mut counts = BTreeMap::new();
    rows.flatten().for_each(|tag| *counts.entry(*tag).or_default() += 1);
    counts.into_iter().map(|(tag, rows)| Filter { tag, rows }).collect()
}

/// Where each result is in the embedded data, and which set of identical ones it is in.
pub struct Index {
    places: HashMap<*const SubmissionResult, usize>,
    twins: HashMap<*const SubmissionResult, usize>,
}

impl Index {
    pub fn new(results: &Results, twins: &[Vec<&SubmissionResult>]) -> Self {
        let sets = twins.iter().enumerate();
        Self {
            places: results.results.iter().map(std::ptr::from_ref).zip(0..).collect(),
            twins: sets
                .flat_map(|(at, set)| set.iter().map(move |it| (std::ptr::from_ref(*it), at)))
                .collect(),
        }
    }

    pub fn place(&self, result: &SubmissionResult) -> usize {
        self.places[&std::ptr::from_ref(result)]
    }

    pub fn twins(&self, result: &SubmissionResult) -> Option<usize> {
        self.twins.get(&std::ptr::from_ref(result)).copied()
    }
}

pub struct Class {
    pub figures: Vec<(&'static str, String)>,
    /// Each problem's name, and what it is out of.
    pub columns: Vec<(String, String)>,
    pub most: String,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub name: String,
    pub ids: String,
    pub cells: Vec<Cell>,
    pub total: String,
    pub percent: u8,
    pub notes: Vec<String>,
    pub tags: Tags,
}

pub struct Cell {
    pub mark: String,
    pub work: Option<Work>,
    pub is_set_by_hand: bool,
    /// The attempts that do not count.
    pub others: Vec<(Work, String)>,
}

pub struct Work {
    pub place: usize,
    pub verdict: Verdict,
    pub late: bool,
    pub identical: bool,
    pub is_near_limit: bool,
    pub attempt: usize,
}

/// Only the whole is 100.
pub fn percent(part: f64, whole: f64) -> u8 {
    let most = if part + 1e-9 < whole { 99.0 } else { 100.0 };
    (part * 100.0 / whole).round().clamp(0.0, most) as u8
}

impl Class {
    pub fn of(book: &Gradebook, index: &Index) -> Self {
        let most = |most: Option<f64>| {
            most.map(|_| format!("of {}", format_mark(most))).unwrap_or_default()
        };
        let rows: Vec<Row> = book.rows.iter().map(|row| Row::of(book, row, index)).collect();
        let mut totals: Vec<f64> = book.rows.iter().filter_map(|row| row.total).collect();
        totals.sort_by(f64::total_cmp);
        let mut figures = vec![("Contestants", rows.len().to_string())];
        if let size @ 1.. = totals.len() {
            let mean = totals.iter().sum::<f64>() / size as f64;
            let median = totals[(size - 1) / 2].midpoint(totals[size / 2]);
            figures.push(("Mean", out_of(Some(mean), book.most())));
            figures.push(("Median", out_of(Some(median), book.most())));
        }
        for (heading, tag) in [("Full marks", FULL_MARKS), ("Without a total", NO_TOTAL)] {
            let found = rows.iter().filter(|row| row.tags.contains(tag)).count();
            figures.extend((found > 0).then(|| (heading, found.to_string())));
        }
        let columns = book.columns.iter().map(|it| (line(&it.problem.name), most(it.most)));
        Self { figures, columns: columns.collect(), most: most(book.most()), rows }
    }
}

const FULL_MARKS: &str = "full marks";
const NO_TOTAL: &str = "no total";
const NEAR_LIMIT: &str = "near the time limit";

impl Row {
    fn of(book: &Gradebook, row: &marks::Row, index: &Index) -> Self {
        let cell = |(column, cell): (&marks::Column, &marks::Cell)| {
            let work = |result: &SubmissionResult| Work {
                place: index.place(result),
                verdict: result.verdict,
                late: result.late,
                identical: index.twins(result).is_some(),
                is_near_limit: timing::nearest(result, column.problem).is_some(),
                attempt: result.attempt.unwrap_or(1),
            };
            let others =
                cell.others.iter().filter_map(|it| Some((work(it.result?), format_mark(it.mark))));
            Cell {
                mark: format_mark(cell.mark),
                work: cell.result.map(work),
                is_set_by_hand: cell.is_set_by_hand(),
                others: others.collect(),
            }
        };
        let cells: Vec<Cell> = book.columns.iter().zip(&row.cells).map(cell).collect();
        let notes: Vec<String> = book.notes(row).iter().map(|it| line(it)).collect();
        let percent = row.total.zip(book.most()).map_or(0, |(total, most)| percent(total, most));
        let mut tags = Tags::new();
        for cell in &cells {
            let Some(work) = &cell.work else {
                tags.insert("missing work");
                continue;
            };
            tags.extend(work.verdict.is_failure().then(|| work.verdict.meaning()));
            tags.extend(work.late.then_some("late"));
            tags.extend(work.identical.then_some("identical"));
            tags.extend(work.is_near_limit.then_some(NEAR_LIMIT));
        }
        tags.extend((!row.contestant.adjustments.is_empty()).then_some("adjusted"));
        tags.extend((percent == 100).then_some(FULL_MARKS));
        tags.extend(row.total.is_none().then_some(NO_TOTAL));
        tags.extend((!notes.is_empty()).then_some("with notes"));
        let ids = row.contestant.ids.iter().map(|(_, id)| id.as_str());
        let ids: Vec<&str> = ids.filter(|id| !id.is_empty()).collect();
        Self {
            name: line(&row.contestant.name),
            ids: line(&ids.join(" · ")),
            cells,
            total: format_mark(row.total),
            percent,
            notes,
            tags,
        }
    }
}

pub struct Program {
    pub name: String,
    pub problem: String,
    pub verdict: Verdict,
    pub as_expected: Option<bool>,
    /// Why it is not as expected.
    pub reasons: Vec<String>,
    pub percent: u8,
    /// Tests passed, score, time, its share of the limit, and memory: the figure to sort by, and its text.
    pub figures: [(String, String); 5],
    pub tags: Tags,
}

pub fn programs(results: &Results) -> Vec<Program> {
    let unmet = unmet_expectations(results);
    let program = |result: &SubmissionResult| {
        let problem = results.problems.iter().find(|it| it.name == result.problem);
        let share = problem.and_then(|it| timing::share_of_limit(result, it));
        let near = problem.and_then(|it| timing::nearest(result, it)).map(|_| NEAR_LIMIT);
        let key = |figure: Option<f64>| figure.map(|it| it.to_string()).unwrap_or_default();
        let (passed, tests) = (passed(result), &result.tests);
        let slowest = tests.iter().filter_map(|it| it.cpu_ms).max_by(f64::total_cmp);
        let memory = tests.iter().filter_map(|it| it.memory_kib).max();
        let unexpected = (result.as_expected == Some(false)).then_some("not as expected");
        Program {
            name: line(&result.submission),
            problem: line(&result.problem),
            verdict: result.verdict,
            as_expected: result.as_expected,
            reasons: unmet
                .get(&(&*result.submission, &*result.problem))
                .cloned()
                .unwrap_or_default(),
            percent: percent(passed as f64, tests.len() as f64),
            figures: [
                (passed.to_string(), format!("{passed}/{}", tests.len())),
                (key(result.score), summary::score(result).unwrap_or_default()),
                (key(slowest), summary::time(slowest)),
                (key(share), share.map(timing::percent).unwrap_or_default()),
                (key(memory.map(|it| it as f64)), summary::memory(memory)),
            ],
            tags: [result.verdict.meaning()].into_iter().chain(unexpected).chain(near).collect(),
        }
    };
    results.results.iter().map(program).collect()
}
