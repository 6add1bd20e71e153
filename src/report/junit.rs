//! JUnit XML: a suite per submission and a case per test, then a suite of the findings.

use std::collections::HashMap;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, SerializeError, TestCase, TestCaseStatus, TestSuite};

use super::console::Page;
use super::evidence::{Evidence, failed_outside_tests};
use super::line::{Line, unstyled};
use super::summary::{self, level_name, place};
use crate::marks::Gradebook;
use crate::model::{Code, Finding, Level, Results, SubmissionResult, TestResult, Verdict};
use crate::score::subtasks;
use crate::text::{excerpt, printable};

const EVIDENCE: Evidence = Evidence { page: Page::LOG, in_full: true };
const LONGEST_MESSAGE: usize = 500;

/// For each result of a class, its earned and final marks and what lies between.
fn marks(book: &Gradebook) -> HashMap<*const SubmissionResult, Vec<(String, String)>> {
    let mut all = HashMap::new();
    for (column, counted) in book.rows.iter().flat_map(|row| book.columns.iter().zip(&row.cells)) {
        for cell in counted.others.iter().chain([counted]) {
            let Some(result) = cell.result else { continue };
            let [earned, mark] = [cell.earned, cell.mark]
                .map(|it| it.map(|it| summary::out_of(it, column.most)).unwrap_or_default());
            let changes = printable(&cell.changes(column.problem).join(", ")).into_owned();
            let superseded = if result.superseded { "true" } else { "" }.to_owned();
            let properties = [
                ("earned", earned),
                ("changes", changes),
                ("mark", mark),
                ("superseded", superseded),
            ];
            all.insert(
                std::ptr::from_ref(result),
                properties
                    .into_iter()
                    .filter(|it| !it.1.is_empty())
                    .map(|it| (it.0.to_owned(), it.1))
                    .collect(),
            );
        }
    }
    all
}

pub fn render(results: &Results) -> Result<String, SerializeError> {
    let mut marks = marks(&Gradebook::of(results));
    let (failures, findings) = summary::failures(results);
    let mut failures = failures.into_iter();
    let mut suites = Vec::new();
    for result in &results.results {
        let failure = result.falls_short().then(|| failures.next()).flatten();
        let mut suite = submission_suite(result, &failure.map(|it| it.reasons).unwrap_or_default());
        suite.add_properties(marks.remove(&std::ptr::from_ref(result)).unwrap_or_default());
        suites.push(suite);
    }
    if !findings.is_empty() {
        let mut suite = TestSuite::new("findings");
        suite.add_test_cases(findings.into_iter().map(finding_case));
        suites.push(suite);
    }
    let mut report = Report::new("judge");
    report.set_time(total(suites.iter().map(|suite| suite.time)));
    for mut suite in suites {
        suite.add_property(("sandbox", &*printable(&results.sandbox)));
        report.add_test_suite(suite);
    }
    report.to_string()
}

fn total(times: impl Iterator<Item = Option<Duration>>) -> Duration {
    times.flatten().fold(Duration::ZERO, Duration::saturating_add)
}

fn submission_suite(result: &SubmissionResult, reasons: &[&Finding]) -> TestSuite {
    let name = format!("{}/{}", printable(&result.problem), printable(&result.submission));
    let mut cases = Vec::new();
    if failed_outside_tests(result) {
        let evidence = EVIDENCE.of_build(result);
        cases.push(case("build", result, result.verdict, &result.message, &evidence));
    }
    cases.extend(result.tests.iter().map(|test| test_case(result, test)));
    // A solution that should fail and passes every test has no other case to fail.
    if result.as_expected == Some(false) && result.verdict != Verdict::Je {
        let messages: Vec<_> = reasons.iter().map(|reason| reason.message.as_str()).collect();
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status
            .set_type(Code::UnexpectedVerdict.to_string())
            .set_message(headline(&messages.join("; ")));
        cases.push(TestCase::new("expected verdict", status));
    }

    let mut suite = TestSuite::new(&name);
    suite.set_time(total(cases.iter().map(|case| case.time)));
    suite.add_property(("verdict", result.verdict.code()));
    if let Some(score) = summary::score(result) {
        suite.add_property(("score", score.as_str()));
    }
    for group in subtasks(result) {
        let Some(score) = group.score.map(|it| summary::out_of(it, group.max_score)) else {
            continue;
        };
        suite.add_property((format!("score:{}", printable(&group.name)), score));
    }
    if let Some(language) = &result.language {
        suite.add_property(("language", &*printable(language)));
    }
    for mut case in cases {
        case.set_classname(&name);
        suite.add_test_case(case);
    }
    suite
}

fn test_case(result: &SubmissionResult, test: &TestResult) -> TestCase {
    let mut evidence = EVIDENCE.message(Line::default(), &test.message);
    evidence.extend(EVIDENCE.of_test(test));
    let mut case = case(&test.name, result, test.verdict, &test.message, &evidence);
    case.time = test.cpu_ms.and_then(|millis| Duration::try_from_secs_f64(millis / 1000.0).ok());
    case
}

fn case(
    name: &str,
    result: &SubmissionResult,
    verdict: Verdict,
    message: &str,
    evidence: &[Line],
) -> TestCase {
    let status = match verdict {
        Verdict::Ac => TestCaseStatus::success(),
        Verdict::Skip => TestCaseStatus::skipped(),
        Verdict::Je => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ if result.as_expected == Some(true) => TestCaseStatus::success(),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    let mut case = TestCase::new(printable(name), status);
    if verdict.is_failure() {
        let message = if message.trim().is_empty() { verdict.meaning() } else { message };
        describe(&mut case, verdict.code(), message, evidence);
    }
    case
}

fn finding_case(finding: &Finding) -> TestCase {
    let status = match finding.level {
        _ if finding.code == Code::Interrupted => {
            TestCaseStatus::non_success(NonSuccessKind::Error)
        }
        Level::Error => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Level::Warning | Level::Note => TestCaseStatus::success(),
    };
    let name = format!("{} {}", finding.code, place(finding));
    let mut case = TestCase::new(printable(name.trim_end()), status);
    case.set_classname(printable(finding.problem.as_deref().unwrap_or("judge")));
    let mut evidence = EVIDENCE.message(Line::plain(level_name(finding.level)), &finding.message);
    evidence.extend(EVIDENCE.of_finding(finding));
    describe(&mut case, &printable(&finding.code.to_string()), &finding.message, &evidence);
    case
}

/// A passing case has no place for a message, so it gets one as its output.
fn describe(case: &mut TestCase, kind: &str, message: &str, evidence: &[Line]) {
    if matches!(case.status, TestCaseStatus::Success { .. }) {
        case.set_system_out(format!("{kind}\n{}", unstyled(evidence)));
    } else {
        case.status.set_type(kind).set_message(headline(message));
        case.status.set_description(unstyled(evidence));
    }
}

fn headline(message: &str) -> String {
    excerpt(message.trim().lines().next().unwrap_or_default().as_bytes(), LONGEST_MESSAGE)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::report::fixtures::{everywhere, hostile, result, results, verified};

    /// Each case's name, and the element that says how it went.
    fn outcomes(results: &Results) -> Vec<String> {
        let xml = render(results).unwrap();
        let document = roxmltree::Document::parse(&xml).unwrap();
        let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
        let outcome = |case: roxmltree::Node| {
            let mut tags = case.children().map(|child| child.tag_name().name());
            let tag = tags.find(|tag| ["failure", "error", "skipped"].contains(tag));
            format!("{}: {}", case.attribute("name").unwrap(), tag.unwrap_or("pass"))
        };
        cases.map(outcome).collect()
    }

    #[test]
    fn a_judge_error_is_no_failure_of_the_program() {
        let broken = SubmissionResult { verdict: Verdict::Ce, ..result("c.c", "-") };
        assert_eq!(
            outcomes(&results(vec![result("a.py", ".W"), result("b.py", "J"), broken])),
            ["a/1: pass", "a/2: failure", "a/1: error", "build: failure", "a/1: skipped"]
        );
    }

    #[test]
    fn under_verify_only_the_unexpected_fails() {
        let results = results(vec![verified("a.py", "W", true), verified("b.py", ".", false)]);
        assert_eq!(outcomes(&results), ["a/1: pass", "a/1: pass", "expected verdict: failure"]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_text_gives_valid_xml_of_the_same_shape(text in hostile()) {
            prop_assert_eq!(outcomes(&everywhere(&text)).len(), outcomes(&everywhere("x")).len());
        }
    }
}
