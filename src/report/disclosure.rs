//! What a contestant may know of their result. Every report for contestants asks here.
//!
//! Fields are copied one by one, so that one added to the results stays secret until it is named.

use crate::model::{OpenTest, ProblemSummary, SubmissionResult, TestResult, Verdict};

fn opens(open: &OpenTest, test: &TestResult) -> bool {
    let has_failed = test.verdict.is_failure() && test.verdict != Verdict::Je;
    open.name == test.name && (has_failed || !open.only_on_failure)
}

/// Whether they may see the details of the run. What is said of a judge error is about the
/// jury's programs.
pub fn is_open(test: &TestResult, problem: &ProblemSummary) -> bool {
    test.verdict != Verdict::Je && problem.open_tests.iter().any(|open| opens(open, test))
}

/// The tests whose files they may see.
pub fn open_tests(result: &SubmissionResult, problem: &ProblemSummary) -> Vec<OpenTest> {
    let is_shown = |open: &&OpenTest| result.tests.iter().any(|test| opens(open, test));
    problem.open_tests.iter().filter(is_shown).cloned().collect()
}

/// Its `message` holds all that was written for them.
pub fn of_test(test: &TestResult, problem: &ProblemSummary) -> TestResult {
    if test.verdict == Verdict::Je {
        return TestResult::new(&test.name, test.verdict, "");
    }
    let is_open = is_open(test, problem);
    let said = test.team_message.clone().or_else(|| is_open.then(|| test.message.clone()));
    let hint = test.hint.as_ref().map(|hint| format!("Hint: {hint}"));
    let lines: Vec<String> = said.filter(|it| !it.is_empty()).into_iter().chain(hint).collect();
    let bare = TestResult::new(&test.name, test.verdict, lines.join("\n"));
    if !is_open {
        return bare;
    }
    TestResult {
        cpu_ms: test.cpu_ms,
        memory_kib: test.memory_kib,
        share: test.share,
        points: test.points,
        transcript: test.transcript.clone(),
        diff: test.diff.clone(),
        stderr: test.stderr.clone(),
        output: test.output.clone(),
        ..bare
    }
}

pub fn of_result(result: &SubmissionResult, problem: &ProblemSummary) -> SubmissionResult {
    SubmissionResult {
        // Any other message is the deciding test's, which may be secret.
        message: if result.verdict == Verdict::Ce { result.message.clone() } else { String::new() },
        language: result.language.clone(),
        warnings: result.warnings.clone(),
        score: result.score,
        max_score: result.max_score,
        groups: result.groups.clone(),
        tests: result.tests.iter().map(|test| of_test(test, problem)).collect(),
        late: result.late,
        time: result.time,
        attempt: result.attempt,
        attempts: result.attempts,
        sources: result.sources.clone(),
        ..SubmissionResult::new(&result.problem, &result.submission, result.verdict)
    }
}
