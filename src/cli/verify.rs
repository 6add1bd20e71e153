use super::args::{Judging, Reports};
use super::request::Request;
use crate::batch::Share;
use crate::task::{self, Action};

#[derive(Debug, clap::Args)]
pub struct Verify {
    /// Names of problems, or folders that hold some [default: the whole set]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Only the problems that differ from this git ref
    #[arg(long, value_name = "REF")]
    changed: Option<String>,
    /// Only share I of N; `judge report` merges their JSON
    #[arg(long, value_name = "I/N")]
    shard: Option<Share>,
    /// Judge again whenever a file is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    reports: Reports,
}

impl Verify {
    pub fn request(self) -> Request {
        let Self { problems, strict, changed, shard, watch, mut judging, reports } = self;
        judging.running.all_tests |= strict;
        let watched = watch.then(|| (problems.clone(), Vec::new()));
        let action = Action::Verify(task::Verify { problems, strict, changed, shard });
        Request { watched, ..Request::new(action, judging, &reports) }
    }
}
