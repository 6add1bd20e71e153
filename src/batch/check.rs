//! An output file on one test.

use std::thread;

use super::outputs::check_output;
use super::prepared::Prepared;
use super::session::Session;
use super::submission::missing_files;
use super::summary::submission_result;
use crate::model::{Event, Problem};
use crate::store::Blob;

/// `problem` holds that test alone. Returns false, having judged nothing, if it lacks a file.
pub fn check(session: &Session, problem: &Problem, name: &str, output: &Blob) -> bool {
    let prepared = Prepared::new(session, problem);
    let mut events = missing_files(problem);
    let complete = events.is_empty();
    if complete {
        let test = thread::scope(|scope| {
            // Reads the test's files while the output is read.
            let _ = thread::Builder::new().spawn_scoped(scope, || prepared.files(0));
            check_output(&prepared, 0, output)
        });
        let test = test.unwrap_or_else(|error| error.into_result(&problem.tests[0].name));
        events.push(Event::Result(submission_result(&prepared, name, vec![test]).0));
    }
    let mut pieces = prepared.opening(|_| false);
    pieces.push(Box::new(events));
    session.engine.run("checking", pieces);
    complete
}
