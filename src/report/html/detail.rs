//! What a page shows of one submission, as text that is ready to be set.

use serde::Serialize;

use super::listing::Index;
use super::{line, lines, problem};
use crate::marks::format_mark;
use crate::model::{
    DiffSide, GroupResult, OpenTest, ProblemSummary, Results, SubmissionResult, TestResult, Verdict,
};
use crate::report::summary;

/// What the report's script is given. `report.js` declares the same types.
#[derive(Serialize)]
pub struct Data {
    problems: Vec<Problem>,
    submissions: Vec<Entry>,
    /// The owners of each set of identical submissions.
    twins: Vec<Vec<String>>,
}

#[derive(Serialize)]
struct Problem {
    title: String,
    open: Vec<OpenTest>,
}

#[derive(Serialize)]
struct Entry {
    problem: Option<usize>,
    twins: Option<usize>,
    #[serde(flatten)]
    submission: Submission,
}

#[derive(Serialize)]
pub struct Submission {
    pub name: String,
    pub contestant: Option<String>,
    pub verdict: Verdict,
    pub meaning: &'static str,
    pub late: bool,
    pub facts: Vec<(&'static str, String)>,
    pub message: String,
    pub warnings: String,
    pub reproduce: String,
    pub subtasks: Vec<Subtask>,
    pub tests: Vec<Test>,
    pub sources: Vec<Source>,
}

#[derive(Serialize)]
pub struct Subtask {
    pub name: String,
    pub verdict: Verdict,
    pub score: String,
}

#[derive(Serialize)]
pub struct Source {
    pub name: String,
    pub text: String,
}

#[derive(Serialize)]
pub struct Test {
    pub name: String,
    pub verdict: Verdict,
    pub time: String,
    pub memory: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<(&'static str, u64, String)>,
    /// Preformatted texts, each under its heading.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub texts: Vec<(&'static str, String)>,
}

pub fn out_of(mark: Option<f64>, most: Option<f64>) -> String {
    let mark = mark.map_or("no mark".to_owned(), |it| format_mark(Some(it)));
    most.map_or(mark.clone(), |most| format!("{mark} / {}", format_mark(Some(most))))
}

pub fn passed(result: &SubmissionResult) -> usize {
    result.tests.iter().filter(|test| test.verdict == Verdict::Ac).count()
}

pub fn open_test(test: &OpenTest) -> OpenTest {
    OpenTest {
        name: line(&test.name),
        input: lines(&test.input),
        answer: lines(&test.answer),
        ..*test
    }
}

fn present<const N: usize>(texts: [(&'static str, String); N]) -> Vec<(&'static str, String)> {
    texts.into_iter().filter(|(_, text)| !text.is_empty()).collect()
}

impl Data {
    pub fn of(results: &Results, twins: &[Vec<&SubmissionResult>], index: &Index) -> Self {
        let entry = |result: &SubmissionResult| Entry {
            problem: results.problems.iter().position(|it| it.name == result.problem),
            twins: index.twins(result),
            submission: Submission::of(result),
        };
        let owners = |set: &Vec<&SubmissionResult>| {
            set.iter().filter_map(|it| it.contestant.as_deref()).map(line).collect()
        };
        let problem = |it: &ProblemSummary| Problem {
            title: problem::title(it),
            open: it.open_tests.iter().map(open_test).collect(),
        };
        Self {
            problems: results.problems.iter().map(problem).collect(),
            submissions: results.results.iter().map(entry).collect(),
            twins: twins.iter().map(owners).collect(),
        }
    }
}

impl Submission {
    pub fn of(result: &SubmissionResult) -> Self {
        let has_run = result.tests.iter().any(|test| test.verdict != Verdict::Skip);
        let tests = if has_run { &result.tests[..] } else { &[] };
        let subtask = |group: &GroupResult| Subtask {
            name: line(&group.name),
            verdict: group.verdict,
            score: out_of(group.score, group.max_score),
        };
        let subtasks = result.groups.iter().filter(|it| has_run && it.subtask);
        let passed = has_run.then(|| format!("{} of {}", passed(result), tests.len()));
        let expected = result.as_expected.map(|it| if it { "yes" } else { "no" });
        Self {
            name: line(&result.submission),
            contestant: result.contestant.as_deref().map(line),
            verdict: result.verdict,
            meaning: result.verdict.meaning(),
            late: result.late,
            facts: present([
                ("Score", summary::score(result).unwrap_or_default()),
                ("Tests passed", passed.unwrap_or_default()),
                ("Slowest", summary::slowest(result)),
                ("Memory", summary::peak_memory(result)),
                ("Language", line(result.language.as_deref().unwrap_or_default())),
                ("As expected", expected.unwrap_or_default().to_owned()),
            ]),
            message: lines(&result.message),
            warnings: lines(&result.warnings),
            reproduce: lines(result.reproduce.as_deref().unwrap_or_default()),
            subtasks: subtasks.map(subtask).collect(),
            tests: tests.iter().map(Test::of).collect(),
            sources: (result.sources.iter())
                .map(|it| Source { name: line(&it.name), text: lines(&it.text) })
                .collect(),
        }
    }
}

impl Test {
    fn of(test: &TestResult) -> Self {
        let side = |side| match side {
            DiffSide::Both => "both",
            DiffSide::Expected => "expected",
            DiffSide::Output => "output",
        };
        let partial = test.share.filter(|share| 0.0 < *share && *share < 1.0);
        let earned = (test.points.map(|it| format!("points: {}", format_mark(Some(it)))))
            .or(partial.map(|it| format!("earned {}%", format_mark(Some(it * 100.0)))));
        let message = Some(lines(&test.message)).filter(|it| !it.is_empty());
        Self {
            name: line(&test.name),
            verdict: test.verdict,
            time: summary::time(test.cpu_ms),
            memory: summary::memory(test.memory_kib),
            message: earned.into_iter().chain(message).collect::<Vec<_>>().join("; "),
            diff: test.diff.iter().map(|it| (side(it.side), it.line, line(&it.text))).collect(),
            texts: present([
                ("Transcript (> program, < jury)", lines(&test.transcript)),
                ("Standard error", lines(&test.stderr)),
                ("Run it again", lines(test.reproduce.as_deref().unwrap_or_default())),
            ]),
        }
    }
}
