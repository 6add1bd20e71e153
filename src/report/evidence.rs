//! Why a program failed, as a bounded number of bounded lines.

use anstyle::Style;

use super::console::Page;
use super::line::{BOLD, CYAN, DIM, GREEN, Line, MAGENTA, PLAIN, RED, YELLOW};
use super::summary::Failure;
use crate::model::{DiffSide, Document, Finding, SubmissionResult, TestResult, Verdict};
use crate::text::excerpt;
use crate::units::count;

/// In characters.
const LONGEST_LINE: usize = 1000;

pub fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GREEN,
        Verdict::Wa | Verdict::Rte | Verdict::Ce => RED,
        Verdict::Tle | Verdict::Mle | Verdict::Ole => YELLOW,
        Verdict::Je => MAGENTA,
        Verdict::Skip => DIM,
    }
}

/// The first `most` lines of a text, and a count of the others.
pub fn first_lines(text: &str, most: usize) -> Vec<Line> {
    let shortened = |line: &str| excerpt(line.replace('\t', "    ").as_bytes(), LONGEST_LINE);
    let mut rest = text.trim_end().lines();
    let mut lines: Vec<_> = rest.by_ref().take(most).map(|it| Line::plain(shortened(it))).collect();
    match (rest.next(), rest.count()) {
        (None, _) => {}
        (Some(last), 0) => lines.push(Line::plain(shortened(last))),
        // The text itself is cut short, so its lines can't be counted.
        (Some(_), _) if text.ends_with('…') => lines.push(Line::new(DIM, "… and more lines")),
        (Some(_), more) => {
            lines.push(Line::new(DIM, format!("… {}", count(more + 1, "more line"))))
        }
    }
    lines
}

/// As many lines, but from both ends, since a traceback names its error last.
fn outer_lines(text: &str, most: usize) -> Vec<Line> {
    let lines: Vec<&str> = text.trim_end().lines().collect();
    if lines.len() <= most + 1 {
        return first_lines(text, most);
    }
    let (start, end) = lines.split_at(lines.len() - most / 2);
    [first_lines(&start.join("\n"), most - most / 2), first_lines(&end.join("\n"), most)].concat()
}

/// How much is shown, and where.
#[derive(Debug, Clone, Copy)]
pub struct Evidence {
    pub page: Page,
    /// Every failing test and longer texts, in place of the deciding test.
    pub in_full: bool,
}

impl Evidence {
    pub fn most_lines(self) -> usize {
        if self.in_full { 200 } else { 20 }
    }

    pub fn of_failure(self, Failure { result, reasons }: &Failure) -> Vec<Line> {
        let mut lines = Vec::new();
        for reason in reasons {
            lines.extend(self.message(Line::default(), &reason.message));
        }
        if failed_outside_tests(result) {
            lines.extend(self.of_build(result));
        }
        let failing: Vec<_> = result.tests.iter().filter(|it| it.verdict.is_failure()).collect();
        let shown = if self.in_full { failing.clone() } else { deciding(result, &failing) };
        for test in &shown {
            let lead = Line::new(verdict_style(test.verdict), test.verdict.code())
                .with(PLAIN, " on ")
                .with(BOLD, excerpt(test.name.as_bytes(), LONGEST_LINE));
            lines.extend(self.message(lead, &test.message));
            lines.extend(self.of_test(test).into_iter().map(|line| line.indented(2)));
        }
        if shown.iter().all(|test| test.reproduce.is_none()) {
            lines.extend(result.reproduce.as_deref().map(command));
        }
        if failing.len() > shown.len() {
            let others = count(failing.len() - shown.len(), "more failing test");
            lines.push(Line::new(DIM, format!("… {others}; -v shows all")));
        }
        lines
    }

    /// What the compiler or the judge said where no test is to blame.
    pub fn of_build(self, result: &SubmissionResult) -> Vec<Line> {
        match result.verdict {
            Verdict::Ce => first_lines(&result.message, self.most_lines()),
            _ => self.message(Line::default(), &result.message),
        }
    }

    /// The diff or the transcript, standard error, and the command that runs the test again.
    pub fn of_test(self, test: &TestResult) -> Vec<Line> {
        let diff = &test.diff[..test.diff.len().min(self.most_lines() * 2)];
        let digits = diff.iter().map(|it| it.line.to_string().len()).max();
        let label = if test.transcript.is_empty() { "stderr" } else { "program" };
        let gutter = digits.map_or(label.len(), |digits| "expected ".len() + digits);
        let row = |label: Line, text: Line| {
            label.left_aligned(gutter).with(DIM, " │ ").then(text).trimmed_end()
        };
        let mut lines = Vec::new();
        for line in diff {
            let (style, side) = match line.side {
                DiffSide::Both => (DIM, ""),
                DiffSide::Expected => (GREEN, "expected"),
                DiffSide::Output => (RED, "output"),
            };
            let number = Line::new(DIM, line.line.to_string()).right_aligned(gutter - side.len());
            let text = Line::new(style, excerpt(line.text.as_bytes(), LONGEST_LINE));
            lines.push(row(Line::new(style, side).then(number), text));
        }
        for line in test.transcript.lines().take(self.most_lines()) {
            let (style, speaker, text) = match line.split_at_checked(2) {
                Some(("> ", text)) => (PLAIN, "program", text),
                Some(("< ", text)) => (CYAN, "jury", text),
                _ => (PLAIN, "…", line),
            };
            let text = Line::new(style, excerpt(text.as_bytes(), LONGEST_LINE));
            let room = self.page.room(gutter + " │ ".chars().count() + 2);
            lines.push(row(Line::new(DIM, speaker), text.cut_end(room)));
        }
        let stderr = outer_lines(&test.stderr, self.most_lines() / 2).into_iter().enumerate();
        for (index, line) in stderr {
            lines.push(row(Line::new(YELLOW, if index == 0 { "stderr" } else { "" }), line));
        }
        lines.extend(test.reproduce.as_deref().map(command));
        lines
    }

    /// What goes below a finding's message.
    pub fn of_finding(self, finding: &Finding) -> Vec<Line> {
        let mut lines =
            first_lines(finding.detail.as_deref().unwrap_or_default(), self.most_lines());
        let label = |it: &Document| Line::new(CYAN, &it.name);
        let gutter = finding.exhibits.iter().map(|it| label(it).width()).max().unwrap_or(0);
        let room = self.page.room(gutter + " │ ".chars().count() + 4);
        for exhibit in &finding.exhibits {
            let mut texts = first_lines(&exhibit.text, self.most_lines());
            texts.extend(texts.is_empty().then(|| Line::new(DIM, "(empty)")));
            for (index, text) in texts.into_iter().enumerate() {
                let lead = if index == 0 { label(exhibit) } else { Line::default() };
                let lead = lead.left_aligned(gutter).with(DIM, " │ ");
                lines.push(lead.then(text.cut_end(room)).trimmed_end());
            }
        }
        lines.extend(finding.reproduce.as_deref().map(command));
        lines
    }

    /// `lead: message`, wrapped, with the message's further lines below it.
    pub fn message(self, lead: Line, message: &str) -> Vec<Line> {
        let mut rest = first_lines(message, self.most_lines()).into_iter();
        let first = match rest.next() {
            Some(first) if lead.is_empty() => first,
            Some(first) => lead.with(PLAIN, ": ").then(first),
            None if lead.is_empty() => return Vec::new(),
            None => lead,
        };
        let mut lines = self.page.paragraph(&first, 0, 2);
        lines.extend(rest.map(|line| line.indented(2).trimmed_end()));
        lines
    }
}

/// Whether the verdict comes from no test, as when the build failed.
pub fn failed_outside_tests(result: &SubmissionResult) -> bool {
    result.verdict != Verdict::Ac
        && !result.tests.iter().any(|it| it.verdict == result.verdict && it.verdict.is_failure())
}

/// The test that gave the verdict. Any verdict may be the unexpected one, so under `verify` it is
/// the first test of each.
fn deciding<'a>(result: &SubmissionResult, failing: &[&'a TestResult]) -> Vec<&'a TestResult> {
    let any_verdict = result.as_expected.is_some() && result.verdict != Verdict::Je;
    let mut tests: Vec<&TestResult> = Vec::new();
    for test in failing.iter().filter(|test| any_verdict || test.verdict == result.verdict) {
        if tests.iter().all(|shown| shown.verdict != test.verdict) {
            tests.push(test);
        }
    }
    tests
}

/// Never wrapped or cut, so that it can be pasted.
fn command(command: &str) -> Line {
    Line::new(DIM, "$ ").with(CYAN, command)
}
