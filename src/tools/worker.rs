//! Running other machines' jobs.

use std::io::Write;
use std::num::NonZeroUsize;
use std::time::Duration;

use crate::judge::solver_caps;
use crate::model::{Limits, Result, Stop, TimeLimit};
use crate::remote::{Link, WorkerSetup, describe_machine, serve};
use crate::report::Verbosity;
use crate::sandbox::{Tier, clamps, prepare_process};
use crate::task::{Machine, Status, catalog, open_set, physical_cores};
use crate::text::printable;
use crate::units::{GIB, count};

/// How long a worker holds on to an outcome or a file's transfer while the server is away.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn work(
    url: &str,
    jobs: Option<NonZeroUsize>,
    name: Option<String>,
    sandbox: Option<Tier>,
    verbosity: Verbosity,
) -> Result<Status> {
    const UNCONFINED: &str =
        "a worker runs other machines' programs, and so only in a sandbox; see `judge doctor`";
    if sandbox == Some(Tier::None) {
        return Err(Stop::usage(UNCONFINED));
    }
    let cancel = prepare_process().map_err(Stop::judge)?;
    let languages = catalog(&open_set()?)?;
    let Machine { cache, scratch, tier, executor, .. } = Machine::start(sandbox, &cancel)?;
    let tier = tier.filter(|&it| it != Tier::None).ok_or_else(|| Stop::judge(UNCONFINED))?;
    // No report would show that this machine held a program to less than its limits.
    let time = TimeLimit::Stated(Duration::from_secs(600));
    let roomy = Limits { time, memory: 2 * GIB, output: GIB, ..Limits::default() };
    if let Some(clamp) = clamps(&solver_caps(&roomy)).pop().map(|it| it.words) {
        let message = format!("{clamp}, so a program could fail within its limits; raise that");
        return Err(Stop::judge(message));
    }
    let link = Link::open(url, PATIENCE, cancel).map_err(Stop::judge)?;
    let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
    let name = name.unwrap_or_else(|| format!("{host}-{}", std::process::id()));
    let log = &|words: &str| {
        if verbosity != Verbosity::Quiet {
            let _ = writeln!(std::io::stderr(), "{}", printable(&format!("{name}: {words}")));
        }
    };
    let slots = jobs.map_or_else(physical_cores, usize::from);
    log(&format!("{} at once, in the {} sandbox", count(slots, "job"), tier.name()));
    let (executor, languages) = (&*executor, &languages);
    let identity = describe_machine(name.clone(), tier);
    serve(link, WorkerSetup { executor, languages, identity, slots, cache, scratch, log });
    Ok(Status::Interrupted)
}
