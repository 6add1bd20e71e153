use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::args::{Judging, Overrides, Reports, Running};
use super::context::{Timed, load_one, no_such_test, reporting};
use super::status::{Status, Stop};
use crate::batch::{self, Session};
use crate::model::{Code, Finding, Test};
use crate::report::{Verbosity, View};
use crate::store::Blob;

#[derive(Debug, clap::Args)]
pub struct Check {
    /// A problem's name, or its folder or archive
    problem: String,
    /// A test's name, such as secret/01, or the path of its input
    test: String,
    /// The file to judge; `-` is standard input
    output: PathBuf,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    reports: Reports,
}

impl Check {
    pub fn execute(self, verbosity: Verbosity) -> Status {
        let Self { problem, test, output, running, overrides, reports } = self;
        let flags = Judging { running, overrides, ..Judging::default() };
        reporting(View::Run, verbosity, &reports, false, |context| {
            let mut problem = load_one(&context.set, &problem)?;
            if problem.interactor.is_some() || problem.passes.is_some() {
                return Err(Stop::usage(
                    "this problem talks to a running program; use `judge run`",
                ));
            }
            let name = find_test(&problem.tests, &test).map(|test| test.name.clone());
            let name = name.ok_or_else(|| no_such_test(&test, std::slice::from_ref(&problem)))?;
            problem.keep_tests(|test| test.name == name);
            context.judge(vec![problem], &flags, Timed::No, |session, problems| {
                let content =
                    read(&output, problems[0].limits.output, session).map_err(|error| {
                        Stop(vec![
                            Finding::error(Code::Usage, format!("can't read the output: {error}"))
                                .at(&output),
                        ])
                    })?;
                let judged =
                    batch::check(session, &problems[0], &output.to_string_lossy(), &content);
                if judged { Ok(()) } else { Err(Stop(Vec::new())) }
            })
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
