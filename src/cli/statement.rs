use std::path::PathBuf;
use std::time::Duration;

use clap::ArgGroup;

use super::args::{Judging, Running, SandboxChoice};
use super::request::Request;
use crate::model::{Result, Stop, language_code};
use crate::print::Options;
use crate::report::OutputFile;
use crate::task::{self, Action, Outlet};
use crate::units::{parse_duration, parse_size};

#[derive(Debug, clap::Args)]
#[command(group(ArgGroup::new("output").args(["pdf", "html"]).required(true).multiple(true)))]
pub struct Statement {
    /// Names of problems, or folders that hold some; several make a booklet [default: the whole set]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Write a PDF, which needs Typst; `-` is standard output
    #[arg(long, value_name = "FILE")]
    pdf: Option<PathBuf>,
    /// Write one page that holds its images
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// The statement's language, such as `ru` [default: each problem's usual one]
    #[arg(long, value_name = "CODE", value_parser = parse_language)]
    language: Option<String>,
    /// The title on a booklet's cover
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Write it even if something can't be printed, with a mark in that place
    #[arg(long)]
    force: bool,
    /// The time limit to print, in place of the problem's own
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// The memory limit to print, in place of the problem's own
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<u64>,
    /// How the typesetter and the problem's programs are confined
    #[arg(long, value_name = "TIER", default_value = "auto")]
    sandbox: SandboxChoice,
}

fn parse_language(name: &str) -> Result<String, String> {
    let is_code = name.len() == 2 && name.bytes().all(|it| it.is_ascii_alphabetic());
    let code = language_code(name).or(is_code.then(|| name.to_lowercase()));
    code.ok_or_else(|| "write a language's code, such as `en`, `ru` or `pt-BR`".to_owned())
}

impl Statement {
    pub fn request(self) -> Result<Request> {
        let Self { problems, pdf, html, language, title, force, time_limit, memory_limit, sandbox } =
            self;
        let open =
            |path: Option<PathBuf>| path.map(OutputFile::new).transpose().map_err(Stop::usage);
        let (pdf, html) = (open(pdf)?, open(html)?);
        if pdf.as_ref().zip(html.as_ref()).is_some_and(|(pdf, html)| pdf.clashes_with(html)) {
            return Err(Stop::usage("--pdf and --html name the same file; give each its own"));
        }
        let [pdf, html] = [pdf, html].map(|it| Some(Box::new(it?) as Box<dyn Outlet>));
        let options = Options { language, title };
        let action = Action::Statement(task::Statement { problems, options, pdf, html, force });
        let mut judging =
            Judging { running: Running { sandbox, ..Running::default() }, ..Judging::default() };
        (judging.overrides.time_limit, judging.overrides.memory_limit) = (time_limit, memory_limit);
        Ok(Request { action, judging, files: Vec::new(), words: Vec::new(), watched: None })
    }
}
