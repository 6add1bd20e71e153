//! Judging an output file on one test.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::context::{Context, load_one};
use super::judging::Needs;
use super::selection::no_such_test;
use crate::batch::{self, Session};
use crate::model::{Code, Finding, Result, Stop, Test};
use crate::store::Blob;

#[derive(Debug)]
pub struct Check {
    pub problem: String,
    /// Its name, or its input's path.
    pub test: String,
    pub output: PathBuf,
}

impl Check {
    pub(super) fn perform(&self, context: &Context) -> Result<()> {
        let Self { test, output, .. } = self;
        context.get_ready();
        let mut problem = load_one(&context.set, &self.problem)?;
        if problem.kind.talks() {
            return Err(Stop::usage("this problem talks to a running program; use `judge run`"));
        }
        let name = find_test(&problem.tests, test).map(|test| test.name.clone());
        let name = name.ok_or_else(|| no_such_test(test, std::slice::from_ref(&problem)))?;
        problem.keep_tests(|test| test.name == name);
        context.judge(vec![problem], Needs::UNTIMED, |session, problems| {
            let content = read(output, problems[0].limits.output, session).map_err(|error| {
                let message = format!("can't read the output: {error}");
                Stop::from(Finding::error(Code::Usage, message).at(output))
            })?;
            let judged = batch::check(session, &problems[0], &output.to_string_lossy(), &content);
            if judged { Ok(()) } else { Err(Stop(Vec::new())) }
        })
    }
}

fn find_test<'a>(tests: &'a [Test], wanted: &str) -> Option<&'a Test> {
    tests.iter().find(|test| test.name == wanted).or_else(|| {
        let path = Path::new(wanted).canonicalize().ok()?;
        tests.iter().find(|test| test.input.canonicalize().is_ok_and(|input| input == path))
    })
}

/// Of a pipe, only enough to know that it passes the limit.
fn read(path: &Path, limit: u64, session: &Session) -> io::Result<Blob> {
    let stream: Box<dyn Read> = match path {
        _ if path == Path::new("-") => Box::new(io::stdin()),
        _ if path.is_file() => return Blob::from_path(path),
        _ => Box::new(File::open(path)?),
    };
    session.scratch.blob(|file| io::copy(&mut stream.take(limit + 1), file).map(drop))
}
