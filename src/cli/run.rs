use std::path::PathBuf;

use super::args::{Judging, Reports};
use super::request::Request;
use crate::task::{self, Action};

#[derive(Debug, clap::Args)]
pub struct Run {
    /// A problem's name, or its folder or archive
    problem: String,
    /// Source files, folders or archives of sources, or executables [default: the reference solver]
    #[arg(value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    /// The programs' language, where their names don't tell it
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Judge again whenever a file is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    reports: Reports,
}

impl Run {
    pub fn request(self) -> Request {
        let Self { problem, programs, language, watch, judging, reports } = self;
        let watched = watch.then(|| (vec![problem.clone()], programs.clone()));
        let action = Action::Run(task::Run { problem, programs, language });
        Request { watched, ..Request::new(action, judging, &reports) }
    }
}
