use std::num::NonZeroUsize;

use super::args::SandboxChoice;
use crate::tools;

#[derive(Debug, clap::Args)]
pub struct Worker {
    /// The NATS server to take jobs from
    #[arg(long, value_name = "URL")]
    nats: String,
    /// Programs to run at once [default: the physical cores available]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// What results call this worker [default: the host's name and the process id]
    #[arg(long)]
    name: Option<String>,
    /// How programs are confined; `none` is refused
    #[arg(long, value_name = "TIER", default_value = "auto")]
    sandbox: SandboxChoice,
}

impl Worker {
    pub fn resolve(self) -> tools::Worker {
        let Self { nats: url, jobs, name, sandbox } = self;
        tools::Worker { url, jobs, name, sandbox: sandbox.tier() }
    }
}
