use super::args::{Judging, Reports};
use super::request::Request;
use crate::task::Action;

#[derive(Debug, clap::Args)]
pub struct List {
    /// Names of problems, or folders that hold some [default: the whole set]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    #[command(flatten)]
    reports: Reports,
}

impl List {
    pub fn request(self) -> Request {
        Request::new(Action::List(self.problems), Judging::default(), &self.reports)
    }
}
