//! A problem's part of the report: its statement, and how each test went.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::detail::open_test;
use super::formula::escaped;
use super::listing::percent;
use super::{line, lines, markdown};
use crate::model::{Document, OpenTest, ProblemSummary, Results, TestResult, Verdict};
use crate::report::axis::Axis;
use crate::report::statement::to_markdown_with_math;
use crate::report::summary;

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
}

pub struct Tally {
    pub name: String,
    pub passed: usize,
    /// The runs that got a verdict of their own making.
    pub judged: usize,
    pub percent: u8,
    pub slowest: String,
    pub passing_dots: String,
    pub failing_dots: String,
}

pub fn title(problem: &ProblemSummary) -> String {
    line(if problem.title.is_empty() { &problem.name } else { &problem.title })
}

fn statement(document: &Document, title: &str) -> String {
    let extension = Path::new(&document.name).extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str().filter(|_| !document.text.trim().is_empty()) {
        Some("md" | "markdown") => markdown::render(&document.text, title),
        Some("tex") => markdown::render(&to_markdown_with_math(&document.text), title),
        Some("txt") => format!("<pre>{}</pre>", escaped(&lines(&document.text))),
        _ => format!("<p>The statement is in <code>{}</code>.</p>", escaped(&line(&document.name))),
    }
}

fn slowest<'a>(runs: impl Iterator<Item = &'a &'a TestResult>) -> Option<f64> {
    runs.filter_map(|run| run.cpu_ms).max_by(f64::total_cmp)
}

impl Section {
    pub fn of(problem: &ProblemSummary, results: &Results) -> Self {
        let mut verdicts = BTreeMap::new();
        let (mut names, mut runs) = (Vec::new(), HashMap::<&str, Vec<&TestResult>>::new());
        for result in results.results.iter().filter(|it| it.problem == problem.name) {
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
            tests: names.into_iter().map(|name| Tally::of(name, &runs[name], &axis)).collect(),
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
        }
    }
}
