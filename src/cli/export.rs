use std::path::PathBuf;

use super::args::{Judging, Overrides, Reports, Running};
use super::request::Request;
use crate::export::{Aspect, Target};
use crate::task::{self, Action};

#[derive(Debug, clap::Args)]
pub struct Export {
    /// Names of problems, or folders that hold some [default: the whole set]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// The format to write
    #[arg(long, value_name = "FORMAT")]
    to: Target,
    /// The folder or .zip to make, which must not exist yet
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// Export even though this could change a result
    #[arg(long, value_name = "LOSS", value_delimiter = ',')]
    accept: Vec<Aspect>,
    /// The statement's language, such as `ru` [default: English, if there is a choice]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// Put the checker, the interactor and the graders into a public package too
    #[arg(long)]
    with_jury: bool,
    /// What a Gradescope autograder gives for each problem [default: its own score]
    #[arg(long, value_name = "POINTS", value_parser = points)]
    points: Option<f64>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    reports: Reports,
}

fn points(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it| (0.0..1e9).contains(it)).ok_or("write a number, such as 10")
}

impl Export {
    pub fn request(self) -> Request {
        let Self {
            problems,
            to,
            output,
            accept,
            language,
            with_jury,
            points,
            running,
            overrides,
            reports,
        } = self;
        let export = task::Export {
            problems,
            target: to,
            path: output,
            accepted: accept,
            reveals_jury: with_jury,
            language,
            points,
        };
        Request::new(
            Action::Export(export),
            Judging { running, overrides, ..Judging::default() },
            &reports,
        )
    }
}
