//! Results for the reports' tests.

use proptest::prelude::*;

use crate::model::{
    Code, DiffLine, DiffSide, Finding, GroupResult, ProblemSummary, Results, SubmissionResult,
    TaskKind, TestResult, Verdict,
};

pub fn problem(name: &str, tests: usize) -> ProblemSummary {
    ProblemSummary {
        name: name.to_owned(),
        title: "Sum".to_owned(),
        path: name.to_owned(),
        format: "native".to_owned(),
        tests,
        time_limit_ms: Some(2000),
        memory_limit_kib: 512 * 1024,
        output_limit_kib: 64 * 1024,
        comparison: "tokens".to_owned(),
        ..ProblemSummary::default()
    }
}

/// A program on the problem `sum`, with a test per mark and a group per word: `.. .W-`.
pub fn result(name: &str, marks: &str) -> SubmissionResult {
    let mut tests = Vec::new();
    for (group, marks) in ('a'..='z').cycle().zip(marks.split(' ')) {
        for (number, mark) in (1..).zip(marks.chars()) {
            let verdict = match mark {
                '.' => Verdict::Ac,
                'W' => Verdict::Wa,
                'T' => Verdict::Tle,
                'J' => Verdict::Je,
                _ => Verdict::Skip,
            };
            let mut test =
                TestResult::new(&format!("{group}/{number}"), verdict, verdict.meaning());
            if verdict != Verdict::Skip {
                (test.cpu_ms, test.memory_kib) = (Some(f64::from(number) * 4.0), Some(2048));
            }
            tests.push(test);
        }
    }
    let verdict = tests.iter().map(|it| it.verdict).find(|it| it.is_failure());
    SubmissionResult {
        problem: "sum".to_owned(),
        submission: name.to_owned(),
        contestant: None,
        language: None,
        verdict: verdict.unwrap_or(Verdict::Ac),
        score: Some(if verdict.is_some() { 0.0 } else { 100.0 }),
        max_score: Some(100.0),
        as_expected: None,
        message: String::new(),
        reproduce: verdict.map(|_| format!("judge run sum {name}")),
        groups: Vec::new(),
        tests,
        ..SubmissionResult::default()
    }
}

pub fn verified(name: &str, marks: &str, as_expected: bool) -> SubmissionResult {
    SubmissionResult { as_expected: Some(as_expected), ..result(name, marks) }
}

pub fn results(results: Vec<SubmissionResult>) -> Results {
    let tests = results.first().map_or(0, |result| result.tests.len());
    Results {
        task: TaskKind::Run,
        problems: vec![problem("sum", tests)],
        results,
        ..Results::default()
    }
}

/// Text that is never blank, made of what means something to a terminal, to XML or to Markdown.
pub fn hostile() -> impl Strategy<Value = String> {
    let piece = prop::sample::select(vec![
        "`",
        "```",
        "|",
        "\\",
        "\n",
        "\n\n",
        "\r",
        " ",
        "\0",
        "\x1b[2J",
        "\u{9b}",
        "\u{ffff}",
        "\u{202e}",
        "<b>",
        "]]>",
        "&amp;",
        "\"",
        "@all",
        "#1",
        "www.example.com",
        "[a](b)",
        "李",
    ]);
    let pieces = prop::collection::vec(piece, 1..8).prop_map(|pieces| pieces.concat());
    pieces.prop_filter("blank", |text| !text.trim().is_empty())
}

/// Results with `text` in every string.
pub fn everywhere(text: &str) -> Results {
    let text = || text.to_owned();
    let test = TestResult {
        diff: vec![DiffLine { side: DiffSide::Output, line: 1, text: text() }],
        stderr: text(),
        transcript: format!("> {0}\n< {0}", text()),
        reproduce: Some(text()),
        ..TestResult::new(&text(), Verdict::Wa, text())
    };
    let group = GroupResult {
        name: text(),
        verdict: Verdict::Wa,
        score: Some(0.0),
        max_score: None,
        subtask: true,
        barred_by: Some(text()),
    };
    let wrong = SubmissionResult {
        problem: text(),
        language: Some(text()),
        message: text(),
        groups: vec![group],
        tests: vec![test],
        ..result(&text(), "W")
    };
    let broken = SubmissionResult { verdict: Verdict::Ce, tests: Vec::new(), ..wrong.clone() };
    let problem =
        ProblemSummary { title: text(), format: text(), comparison: text(), ..problem(&text(), 1) };
    Results {
        sandbox: text(),
        problems: vec![problem],
        results: vec![wrong, broken],
        findings: vec![
            Finding::error(Code::Unknown(text().leak()), text())
                .of(&text())
                .at(text())
                .with_detail(text()),
        ],
        ..Results::default()
    }
}
