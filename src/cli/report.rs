use std::path::PathBuf;

use super::args::{Judging, Reports};
use super::request::Request;
use crate::report::Format;
use crate::task::Action;

#[derive(Debug, clap::Args)]
pub struct Report {
    /// Files that --json wrote
    #[arg(value_name = "RESULTS", required = true)]
    files: Vec<PathBuf>,
    /// Write a page for each contestant into this folder
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    #[command(flatten)]
    reports: Reports,
}

impl Report {
    pub fn request(self) -> Request {
        let mut request =
            Request::new(Action::Merge(self.files), Judging::default(), &self.reports);
        request.files.extend(self.feedback.map(|folder| (Format::Feedback, folder)));
        request
    }
}
