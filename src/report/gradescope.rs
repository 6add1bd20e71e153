//! Gradescope's `results.json`, for one contestant's work.

use std::collections::HashSet;
use std::io;

use serde_json::{Value, json};

use super::disclosure;
use crate::marks::Gradebook;
use crate::model::{DiffSide, ProblemSummary, SubmissionResult, TestResult, Verdict};
use crate::text::printable_lines;

fn plain(text: &str) -> String {
    printable_lines(text).collect::<Vec<_>>().join("\n")
}

fn status(verdict: Verdict) -> &'static str {
    if verdict == Verdict::Ac { "passed" } else { "failed" }
}

fn output(test: &TestResult) -> String {
    let diff = test.diff.iter().map(|line| match line.side {
        DiffSide::Both => format!("  {}", line.text),
        DiffSide::Expected => format!("- {}", line.text),
        DiffSide::Output => format!("+ {}", line.text),
    });
    let head = format!("{} {}", test.verdict, test.message);
    let output: Vec<String> = [head].into_iter().chain(diff).chain([test.stderr.clone()]).collect();
    plain(output.join("\n").trim_end())
}

/// One for the contestant if there is something for them, and one for the staff if there is more.
fn test_entries(problem: &ProblemSummary, test: &TestResult, number: &str) -> Vec<Value> {
    let entry = |output: &str, visibility: &str| {
        json!({
            "name": plain(&format!("{}: {}", problem.name, test.name)),
            "number": number,
            "status": status(test.verdict),
            "output": output,
            "output_format": "text",
            "visibility": visibility,
        })
    };
    let disclosed = disclosure::of_test(test, problem);
    let is_visible = disclosure::is_open(test, problem) || !disclosed.message.is_empty();
    let (shown, whole) = (output(&disclosed), output(test));
    let for_staff = (!is_visible || shown != whole).then(|| entry(&whole, "hidden"));
    is_visible.then(|| entry(&shown, "visible")).into_iter().chain(for_staff).collect()
}

/// Verdicts alone, since a message may quote a secret test.
fn overview(result: Option<&SubmissionResult>) -> String {
    let Some(result) = result else {
        return "nothing was handed in that could be judged".to_owned();
    };
    let passed = result.tests.iter().filter(|test| test.verdict == Verdict::Ac).count();
    match result.verdict {
        Verdict::Ce => format!("compile error\n{}", result.message),
        Verdict::Je => {
            "this could not be judged, through no fault of yours; tell the staff".to_owned()
        }
        verdict => {
            let (meaning, count, warnings) =
                (verdict.meaning(), result.tests.len(), &result.warnings);
            format!("{meaning}: {passed} of {count} tests passed\n{warnings}").trim_end().to_owned()
        }
    }
}

pub fn render(book: &Gradebook) -> io::Result<String> {
    let names: HashSet<_> = book.rows.iter().map(|row| &row.contestant.name).collect();
    if names.len() > 1 {
        return Err(io::Error::other(format!(
            "it holds one contestant's work, not that of {}; choose with --contestant",
            names.len()
        )));
    }
    let row = book.rows.first();
    // With no score at all, Gradescope reports a failed run instead of giving a zero.
    let total = row.and_then(|row| row.total);
    let mut tests = Vec::new();
    for (index, (column, cell)) in
        book.columns.iter().zip(row.iter().flat_map(|row| &row.cells)).enumerate()
    {
        let mut entry = json!({
            "name": plain(&column.problem.title),
            "number": (index + 1).to_string(),
            "status": status(cell.result.map_or(Verdict::Skip, |result| result.verdict)),
            "output": plain(&overview(cell.result)),
            "output_format": "text",
            "visibility": "visible",
        });
        // Gradescope takes the total in place of their sum.
        for (key, value) in [("score", cell.mark), ("max_score", column.most)] {
            if let Some(value) = value.filter(|_| total.is_some()) {
                entry[key] = json!(value);
            }
        }
        tests.push(entry);
        let ran =
            cell.result.iter().flat_map(|it| &it.tests).filter(|it| it.verdict != Verdict::Skip);
        tests.extend(ran.enumerate().flat_map(|(at, test)| {
            test_entries(column.problem, test, &format!("{}.{}", index + 1, at + 1))
        }));
    }
    let ungraded = || vec!["nothing could be graded; tell the staff".to_owned()];
    let notes = row.map_or_else(ungraded, |row| book.notes(row));
    let mut report = json!({
        "output": plain(&notes.join("\n")),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
    });
    if let Some(total) = total {
        report["score"] = json!(total);
    }
    Ok(serde_json::to_string_pretty(&report)? + "\n")
}
