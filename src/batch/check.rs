//! An output file on one test.

use super::Session;
use super::engine::run_pieces;
use super::prepared::{Prepared, TestFiles};
use super::submission::{missing_files, submission_result};
use crate::judge::{Case, Check, JudgeError};
use crate::model::{Event, Problem, TestResult, Verdict};
use crate::store::Blob;
use crate::units::format_size;

/// `problem` holds that test alone. Returns false, having judged nothing, if it lacks a file.
pub fn check(session: &Session, problem: &Problem, name: &str, output: &Blob) -> bool {
    let prepared = Prepared::new(session, problem);
    let mut events = missing_files(problem);
    let complete = events.is_empty();
    if complete {
        let test = check_output(&prepared, 0, output);
        events.push(Event::Result(submission_result(problem, name, vec![test])));
    }
    let mut pieces = prepared.opening(|_| false);
    pieces.push(Box::new(events));
    run_pieces("checking", pieces, 1, session.sink);
    complete
}

fn check_output(prepared: &Prepared, index: usize, output: &Blob) -> TestResult {
    let name = &prepared.problem.tests[index].name;
    let limit = prepared.problem.limits.output;
    if output.len() > limit {
        let message = format!("passed the output limit of {}", format_size(limit));
        return TestResult::new(name, Verdict::Ole, message);
    }
    let attempt = || {
        let TestFiles { input: Some(input), answer: Some(answer) } = prepared.files(index)? else {
            return Err(JudgeError::new("the test's input or answer is missing"));
        };
        let case = Case { name, input: &input.content, answer: &answer.content };
        // A saved file, like a test's, may have gained a BOM or CRLF from its editor.
        let output = prepared.as_test_file(output.clone()).map_or(output.clone(), |it| it.content);
        Ok(prepared.session.judge.check(&prepared.checker()?, &case, &output))
    };
    attempt().unwrap_or_else(Check::from).into_result(name)
}
