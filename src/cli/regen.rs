use super::args::{Judging, Reports};
use super::request::Request;
use crate::task::Action;

#[derive(Debug, clap::Args)]
pub struct Regen {
    /// Names of problems, or folders that hold some [default: the whole set]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Write nothing; only report the files that would change
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    reports: Reports,
}

impl Regen {
    pub fn request(self) -> Request {
        let action = Action::Regen { problems: self.problems, only_check: self.check };
        Request::new(action, self.judging, &self.reports)
    }
}
