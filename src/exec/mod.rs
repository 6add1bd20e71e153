//! Running a [`Job`]. Executors wrap one another: cached, then steady, then local.

mod blame;
mod cached;
mod collect;
mod compilers;
mod forking;
mod interact;
mod job;
mod local;
mod managed;
mod pool;
mod precompiled;
mod steady;
mod traced;

use std::io;

pub use cached::{Attendance, Cached};
pub use job::{
    Collect, FIFO_FOLDER, Job, JobOutcome, PROGRAM_FOLDER, PeerOutcome, Reuse, Side, Toolchain,
    WORK_FOLDER, map_files,
};
pub use local::Local;
pub use managed::fifo_arguments;
pub use precompiled::Precompiled;
pub use steady::Steady;
pub use traced::Traced;

use crate::sandbox::SandboxError;

pub trait Executor: Send + Sync {
    fn execute(&self, job: &Job) -> Result<JobOutcome>;

    /// Whether it makes a job's [`Precompiled`] itself, where the job runs.
    fn precompiles(&self) -> bool {
        false
    }
}

pub type Result<T, E = ExecError> = std::result::Result<T, E>;

/// A job could not be run. It is never the program's fault.
#[derive(Debug, thiserror::Error)]
pub enum ExecError {
    #[error(transparent)]
    Sandbox(#[from] SandboxError),
    #[error("the disk is full; free some space, or set JUDGE_CACHE_DIR to another disk")]
    DiskFull,
    #[error(
        "the cache's disk is mounted noexec, so nothing built can run; set JUDGE_CACHE_DIR to another disk"
    )]
    NoExec,
    #[error("the machine is too busy to time the program; run again when it is quieter")]
    Overloaded,
    #[error(
    "{} came from outside the program, as when the machine runs out of memory; run again, with fewer --jobs",
    signal_hook::low_level::signal_name(*.0).unwrap_or("a signal")
)]
    Killed(i32),
    #[error("{0}, which may be why the program failed; raise that")]
    Clamped(String),
    #[error(transparent)]
    Io(io::Error),
}

impl From<io::Error> for ExecError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::DiskFull,
            _ => Self::Io(error),
        }
    }
}
