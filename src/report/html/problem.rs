//! A problem's part of the report: its statement, and how each test went.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::detail::open_test;
use super::formula::escaped;
use super::grid::Grid;
use super::listing::{Index, percent};
use super::{line, lines, markdown, timing};
use crate::model::{
    Document, OpenTest, ProblemSummary, Results, SubmissionResult, TestResult, Verdict,
};
use crate::report::axis::Axis;
use crate::report::summary;
use crate::statement::{Audience, latex_to_markdown, with_dollars};

pub struct Section {
    pub title: String,
    pub terms: String,
    pub time_limit: String,
    /// Markup.
    pub statement: Option<String>,
    pub open_tests: Vec<OpenTest>,
    pub verdicts: Vec<(Verdict, usize)>,
    pub axis: Axis,
    pub tests: Vec<Tally>,
    /// The slowest first.
    pub near_limit: Vec<Near>,
    pub grid: Option<Grid>,
}

/// A run that came near the time limit.
pub struct Near {
    pub owner: String,
    pub place: usize,
    pub test: String,
    pub time: String,
    pub verdict: Verdict,
    /// On the axis.
    pub at: f64,
}

/// More of them would hide one another. The list below the plot has every submission.
const MOST_NAMED_DOTS: usize = 30;

pub struct Tally {
    pub name: String,
    pub passed: usize,
    /// The runs that got a verdict of their own making.
    pub judged: usize,
    pub percent: u8,
    pub slowest: String,
    pub passing_dots: String,
    pub failing_dots: String,
    pub named_dots: Vec<Near>,
}

pub fn title(problem: &ProblemSummary) -> String {
    line(if problem.title.is_empty() { &problem.name } else { &problem.title })
}

fn statement(document: &Document, title: &str) -> String {
    let extension = Path::new(&document.name).extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str().filter(|_| !document.text.trim().is_empty()) {
        Some("md" | "markdown") => markdown::render(&with_dollars(&document.text), title),
        Some("tex") => {
            markdown::render(&latex_to_markdown(&document.text, Audience::Report), title)
        }
        Some("txt") => format!("<pre>{}</pre>", escaped(&lines(&document.text))),
        _ => format!("<p>The statement is in <code>{}</code>.</p>", escaped(&line(&document.name))),
    }
}

fn slowest<'a>(runs: impl Iterator<Item = &'a &'a TestResult>) -> Option<f64> {
    runs.filter_map(|run| run.cpu_ms).max_by(f64::total_cmp)
}

impl Section {
    pub fn of(problem: &ProblemSummary, results: &Results, index: &Index) -> Self {
        let own = Vec::from_iter(
            results.results.iter().filter(|it| it.problem == problem.name && !it.superseded),
        );
        let mut verdicts = BTreeMap::new();
        let (mut names, mut runs) = (Vec::new(), HashMap::<&str, Vec<&TestResult>>::new());
        for result in &own {
            *verdicts.entry(result.verdict).or_default() += 1;
            for test in &result.tests {
                let runs = runs.entry(&test.name).or_insert_with(|| {
                    names.push(test.name.as_str());
                    Vec::new()
                });
                runs.extend(
                    (![Verdict::Skip, Verdict::Je].contains(&test.verdict)).then_some(test),
                );
            }
        }
        let axis =
            Axis::new(problem.time_limit_ms, slowest(runs.values().flatten()).unwrap_or(0.0));
        let near = |result: &SubmissionResult, test: &TestResult| Near {
            owner: line(result.contestant.as_ref().unwrap_or(&result.submission)),
            place: index.place(result),
            test: line(&test.name),
            time: summary::time(test.cpu_ms),
            verdict: test.verdict,
            at: axis.place(test.cpu_ms.unwrap_or(0.0)),
        };
        let mut near_limit = Vec::from_iter(
            own.iter().filter_map(|it| Some(near(it, timing::nearest(it, problem)?))),
        );
        near_limit.sort_by(|a, b| b.at.total_cmp(&a.at));
        let mut dots: HashMap<&str, Vec<Near>> = HashMap::new();
        for result in &own {
            for test in result.tests.iter().filter(|it| timing::is_near(it, problem)) {
                let named = dots.entry(&test.name).or_default();
                named.extend((named.len() < MOST_NAMED_DOTS).then(|| near(result, test)));
            }
        }
        let tally = |name| Tally {
            named_dots: dots.remove(name).unwrap_or_default(),
            ..Tally::of(name, &runs[name], &axis)
        };
        let shown =
            problem.open_tests.iter().filter(|it| !it.input.is_empty() || !it.answer.is_empty());
        Self {
            title: title(problem),
            terms: match problem.tests {
                0 => line(&problem.name),
                _ => line(
                    &[&*problem.name, &summary::terms(problem), &problem.comparison].join(" · "),
                ),
            },
            time_limit: summary::time_limit(problem),
            statement: problem.statement.as_ref().map(|it| statement(it, &problem.title)),
            open_tests: shown.map(open_test).collect(),
            verdicts: verdicts.into_iter().collect(),
            tests: names.into_iter().map(tally).collect(),
            near_limit,
            grid: results.contestants.is_empty().then(|| Grid::of(problem, &own, index)).flatten(),
            axis,
        }
    }
}

impl Tally {
    fn of(name: &str, runs: &[&TestResult], axis: &Axis) -> Self {
        let those = |passed| runs.iter().filter(move |it| (it.verdict == Verdict::Ac) == passed);
        let passed = those(true).count();
        Self {
            name: line(name),
            passed,
            judged: runs.len(),
            percent: percent(passed as f64, runs.len() as f64),
            slowest: summary::time(slowest(runs.iter())),
            passing_dots: axis.dots(those(true).filter_map(|it| it.cpu_ms), 4),
            failing_dots: axis.dots(those(false).filter_map(|it| it.cpu_ms), 7),
            named_dots: Vec::new(),
        }
    }
}
