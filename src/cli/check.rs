use std::path::PathBuf;

use super::args::{Judging, Overrides, Reports, Running};
use super::request::Request;
use crate::task::{self, Action};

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
    pub fn request(self) -> Request {
        let Self { problem, test, output, running, overrides, reports } = self;
        let action = Action::Check(task::Check { problem, test, output });
        Request::new(action, Judging { running, overrides, ..Judging::default() }, &reports)
    }
}
