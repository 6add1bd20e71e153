//! The output for people, as lines. Nothing here prints.

mod class;
mod findings;
mod marks;
mod plot;
mod rows;
mod similar;
mod standings;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

pub use findings::findings;

use super::console::Page;
use super::evidence::{Evidence, verdict_style};
use super::line::{BOLD, DIM, GREEN, Line, PLAIN, RED, YELLOW};
use super::summary::{self, Failure, Standing};
use super::{Verbosity, subtasks};
use crate::marks::{Gradebook, on_scale};
use crate::model::{Code, Finding, ProblemSummary, Results, SubmissionResult, TaskKind, Verdict};

pub struct Terminal {
    pub task: TaskKind,
    verbosity: Verbosity,
    page: Page,
    pub sandbox: Option<String>,
    /// How many of the problems have had their heading.
    headed: usize,
    /// The problem of the last row.
    current: Option<String>,
}

/// What is printed at the end.
#[derive(Default)]
pub struct Closing {
    pub report: Vec<Line>,
    /// For standard error: findings that are not part of what the command is asked for.
    pub aside: Vec<Line>,
}

impl Terminal {
    pub fn new(verbosity: Verbosity, page: Page) -> Self {
        Self { task: TaskKind::default(), verbosity, page, sandbox: None, headed: 0, current: None }
    }

    fn shows_rows(&self) -> bool {
        match self.task {
            TaskKind::Run | TaskKind::Check | TaskKind::Verify | TaskKind::Export => {
                self.verbosity != Verbosity::Quiet
            }
            TaskKind::Grade => self.verbosity == Verbosity::Verbose,
            TaskKind::List
            | TaskKind::Regen
            | TaskKind::DryRun
            | TaskKind::Similar
            | TaskKind::Standings
            | TaskKind::Stress
            | TaskKind::Audit => false,
        }
    }

    /// A program's row, below its problem's heading if it is the first.
    pub fn result(&mut self, problems: &[ProblemSummary], result: &SubmissionResult) -> Vec<Line> {
        let mut lines = Vec::new();
        if !self.shows_rows() {
            return lines;
        }
        if self.current.as_ref() != Some(&result.problem) {
            if self.current.replace(result.problem.clone()).is_some() {
                lines.push(Line::default());
            }
            let waiting = &problems[self.headed..];
            if let Some(index) = waiting.iter().position(|it| it.name == result.problem) {
                for passed_over in &waiting[..index] {
                    lines.extend(self.unjudged(passed_over));
                    lines.push(Line::default());
                }
                lines.extend(rows::heading(&waiting[index], self.page));
                self.headed += index + 1;
            } else {
                lines.push(Line::new(BOLD, &result.problem));
            }
        }
        lines.extend(rows::program(result, self.task, self.page));
        if self.verbosity == Verbosity::Verbose {
            lines.extend(rows::tests(result, self.page));
        }
        lines
    }

    fn unjudged(&self, problem: &ProblemSummary) -> Vec<Line> {
        let mut lines = rows::heading(problem, self.page);
        lines.push(Line::new(DIM, "  nothing was judged"));
        lines
    }

    pub fn closing(&self, results: &Results, book: &Gradebook) -> Closing {
        let never_began = self.sandbox.is_none()
            && results.problems.is_empty()
            && results.scoreboard.is_none()
            && results.pairs.is_none();
        let report = match self.task {
            TaskKind::List => rows::problems(&results.problems, self.page),
            _ if never_began => Vec::new(),
            _ => return Closing { report: self.outcome(results, book), aside: Vec::new() },
        };
        Closing { report, aside: findings(&results.findings, self.verbosity, self.page) }
    }

    /// Failures, findings and the summary, with blank lines between.
    fn outcome(&self, results: &Results, book: &Gradebook) -> Vec<Line> {
        let quiet = self.verbosity == Verbosity::Quiet;
        let (mut failures, others) = summary::failures(results);
        if self.task == TaskKind::Grade && self.verbosity == Verbosity::Verbose {
            let failed = results.results.iter().filter(|result| result.verdict != Verdict::Ac);
            failures = failed.map(|result| Failure { result, reasons: Vec::new() }).collect();
        } else if self.task == TaskKind::Grade {
            // A missing toolchain fails a whole class alike, and once is enough to read it.
            let mut seen = HashSet::new();
            failures.retain(|it| seen.insert((&it.result.problem, &it.result.message)));
        }
        let (written, others): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|finding| finding.code == Code::Written);
        let mut blocks = Vec::new();
        if self.shows_rows() && self.task == TaskKind::Verify {
            blocks.extend(results.problems[self.headed..].iter().map(|it| self.unjudged(it)));
        }
        if self.shows_rows() {
            blocks.extend(
                results
                    .results
                    .chunk_by(|a, b| a.problem == b.problem)
                    .map(|it| self.subtasks(it, &results.problems)),
            );
        }
        if self.task == TaskKind::Audit && !quiet {
            for own in results.results.chunk_by(|a, b| a.problem == b.problem) {
                let problem = results.problems.iter().find(|it| it.name == own[0].problem);
                blocks.extend(problem.map(|problem| plot::margins(problem, own, self.page)));
            }
        }
        match self.task {
            _ if quiet || results.contestants.is_empty() => {}
            TaskKind::DryRun => blocks.push(class::found(book)),
            _ => {
                blocks.extend([class::gradebook(book, self.page), class::changes(book, self.page)])
            }
        }
        if let Some(board) = results.scoreboard.as_ref().filter(|_| !quiet) {
            blocks.push(standings::scoreboard(board, &results.standings, self.page));
        }
        if !quiet {
            blocks.extend(similar::pairs(results, self.verbosity == Verbosity::Verbose, self.page));
        }
        let name_problems = quiet || results.problems.len() > 1;
        blocks.extend(failures.iter().map(|failure| self.failure(failure, name_problems)));
        if !quiet {
            blocks.push(written.into_iter().map(written_file).collect());
        }
        blocks.push(findings(others, self.verbosity, self.page));
        let summary = summary::summarise(results);
        if !quiet || summary.standing == Standing::Bad {
            let mut line = sign(summary.standing).with(BOLD, summary.text);
            if let Some(tier) = &self.sandbox {
                line.push(DIM, format!(" · sandbox: {tier}"));
            }
            if !results.workers.is_empty() {
                let workers = crate::units::count(results.workers.len(), "worker");
                line.push(DIM, format!(" · {workers}"));
            }
            if let Some(shard) = &results.shard {
                line.push(DIM, format!(" · shard {}/{}", shard.index, shard.count));
            }
            blocks.push(self.page.paragraph(&line, 0, 2));
        }

        let mut lines = Vec::new();
        for block in blocks.into_iter().filter(|block| !block.is_empty()) {
            if self.current.is_some() || !lines.is_empty() {
                lines.push(Line::default());
            }
            lines.extend(block);
        }
        lines
    }

    /// For the results of one problem.
    fn subtasks(&self, results: &[SubmissionResult], problems: &[ProblemSummary]) -> Vec<Line> {
        let problem =
            problems.iter().find(|it| it.name == results[0].problem && it.points.is_some());
        let scaled = problem.map(|problem| {
            Vec::from_iter(results.iter().map(|it| on_scale(it, problem).into_owned()))
        });
        let table = subtasks::table(
            scaled.as_deref().unwrap_or(results),
            Page { width: self.page.width - 2, ..self.page },
        );
        let title = Line::new(BOLD, &results[0].problem).with(DIM, "  subtasks");
        let title = (!table.is_empty()).then_some(title);
        title.into_iter().chain(table.into_iter().map(|it| it.indented(2).trimmed_end())).collect()
    }

    fn failure(&self, failure: &Failure, name_problem: bool) -> Vec<Line> {
        let result = failure.result;
        let mut title = sign(Standing::Bad).with(BOLD, &result.submission);
        if name_problem {
            title = title.with(PLAIN, " on ").with(BOLD, &result.problem);
        }
        title =
            title.with(PLAIN, ": ").with(verdict_style(result.verdict), result.verdict.meaning());
        if result.as_expected == Some(false) {
            title.push(PLAIN, ", not as expected");
        }
        let page = Page { width: self.page.width - 2, ..self.page };
        let evidence = Evidence { page, in_full: self.verbosity == Verbosity::Verbose };
        let mut lines = self.page.paragraph(&title, 0, 2);
        lines.extend(
            evidence.of_failure(failure).into_iter().map(|it| it.indented(2).trimmed_end()),
        );
        lines
    }
}

fn sign(standing: Standing) -> Line {
    match standing {
        Standing::Good => Line::new(GREEN.bold(), "✓ "),
        Standing::Warned => Line::new(YELLOW.bold(), "! "),
        Standing::Bad => Line::new(RED.bold(), "✗ "),
    }
}

fn written_file(finding: &Finding) -> Line {
    Line::new(GREEN, "wrote ").with(PLAIN, summary::place(finding))
}
