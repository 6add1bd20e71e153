//! A test's files for a statement to show, made first if that is how the problem gets them.

use super::prepared::Prepared;
use super::reading::TestFiles;
use super::session::Session;
use super::test_data::missing_file;
use crate::model::{Finding, Problem};
use crate::store::Blob;

/// By a test's index, its input and its answer.
pub fn test_files<'a>(
    session: &'a Session<'a>,
    problem: &'a Problem,
) -> impl Fn(usize) -> Result<[Option<Blob>; 2], Box<Finding>> {
    let prepared = Prepared::new(session, problem);
    move |index| {
        let test = &problem.tests[index];
        missing_file(problem, test).map_or(Ok(()), Err)?;
        let files = prepared.files(index).map_err(|it| prepared.judge_error(it, &test.input))?;
        let TestFiles { input, answer } = files.clone();
        Ok([input, answer].map(|it| Some(it?.content)))
    }
}
