use std::io::Write;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use super::args::SandboxChoice;
use super::context::{catalog, open_set};
use super::machine::{Machine, physical_cores};
use super::status::{Status, Stop};
use crate::exec::{Cached, Steady, Traced};
use crate::remote::{Link, WorkerSetup, describe_machine, serve};
use crate::report::Verbosity;
use crate::sandbox::{Tier, clamped_limits, prepare_process};
use crate::text::printable;
use crate::units::{GIB, count};

/// How long a worker holds on to an outcome or a file's transfer while the server is away.
const PATIENCE: Duration = Duration::from_secs(60);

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
    pub fn execute(self, verbosity: Verbosity) -> Result<Status, Stop> {
        const UNCONFINED: &str =
            "a worker runs other machines' programs, and so only in a sandbox; see `judge doctor`";
        if self.sandbox == SandboxChoice::None {
            return Err(Stop::usage(UNCONFINED));
        }
        prepare_process().map_err(Stop::judge)?;
        let languages = catalog(&open_set()?)?;
        let Machine { cache, scratch, tier, local, .. } = Machine::start(self.sandbox)?;
        if tier == Tier::None {
            return Err(Stop::judge(UNCONFINED));
        }
        // No report would show that this machine held a program to less than its limits.
        if let Some(clamp) = clamped_limits(2 * GIB, GIB, Duration::from_secs(600)).first() {
            return Err(Stop::judge(format!(
                "{clamp}, so a program could fail within its limits; raise that"
            )));
        }
        let link = Link::open(&self.nats, PATIENCE).map_err(Stop::judge)?;
        let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
        let name = self.name.unwrap_or_else(|| format!("{host}-{}", std::process::id()));
        let log = |words: &str| {
            if verbosity != Verbosity::Quiet {
                let _ = writeln!(std::io::stderr(), "{}", printable(&format!("{name}: {words}")));
            }
        };
        let slots = self.jobs.map_or_else(physical_cores, usize::from);
        log(&format!("{} at once, in the {} sandbox", count(slots, "job"), tier.name()));
        let local = Steady::new(Traced::new(local).map_err(Stop::judge)?);
        let executor = &Cached::new(local, tier.name(), Arc::clone(&cache), Arc::clone(&scratch));
        let identity = describe_machine(name.clone(), tier);
        serve(
            link,
            WorkerSetup {
                executor,
                languages: &languages,
                identity,
                slots,
                cache,
                scratch,
                log: &log,
            },
        );
        Ok(Status::Interrupted)
    }
}
