//! What the judge and a sandbox's init say to each other.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    Full,
    Landlock,
    None,
}

impl Tier {
    pub const STRONGEST_FIRST: [Self; 3] = [Self::Full, Self::Landlock, Self::None];

    pub fn name(self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::Landlock => "landlock",
            Self::None => "none",
        }
    }
}

/// Comes with a pipe that becomes readable when the judge is interrupted.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Setup {
    pub tier: Tier,
    /// An empty folder for the sandbox alone.
    pub folder: PathBuf,
    /// Behave as on a kernel with no newer Landlock ABI than this.
    pub newest_landlock: Option<u32>,
    pub may_trace: bool,
}

/// What the kernel let the init set up, beyond what its tier demands.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Features {
    /// The Landlock ABI in force; 0 for none.
    pub landlock: u32,
    /// Whether every process and thread is followed with ptrace, not only by polling.
    pub traced: bool,
}

/// Comes with the program's standard input and output, and perhaps a pipe that becomes readable
/// when the program is to be halted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// The first is the path to execute, as the program sees it.
    pub argv: Vec<String>,
    pub env: Vec<String>,
    /// The folder of the program's own files.
    pub program: Option<PathBuf>,
    /// The toolchain's files and folders, shown where they lie.
    pub toolchain: Vec<PathBuf>,
    pub caps: Caps,
    /// The size of the files already in the working folder, which isn't the program's doing.
    pub given_bytes: u64,
    /// Without this, a peak below the init's own few MiB may be missed, and the run costs less.
    pub reads_small_peaks: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fifos: Option<Fifos>,
    /// If it starts Python, with files as its input and output.
    pub forking: Option<Forking>,
    /// Given only with `forking`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_limit: Option<Duration>,
}

/// How far a Python may have come that a run is forked from.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Forking {
    AtStart,
    AfterNumpy,
}

/// FIFOs that a program shares with one in another sandbox.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fifos {
    /// It may read and write those at any depth in here, and make nothing.
    pub folder: PathBuf,
    /// These are open when it starts, from [`Self::FIRST_DESCRIPTOR`] up, each with whether for writing.
    pub opened: Vec<(PathBuf, bool)>,
}

impl Fifos {
    /// Above all that the init holds.
    pub const FIRST_DESCRIPTOR: usize = 128;
}

/// Where a program is stopped.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Caps {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    /// The most that the main thread's stack may grow to.
    pub stack: u64,
    pub output: u64,
    /// Bytes of files in the working folder.
    pub disk: u64,
    /// Processes and threads at once.
    pub tasks: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exit(i32),
    Signal(i32),
}

/// The cap that a program was found past.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exceeded {
    Cpu,
    Wall,
    Memory,
    Output,
    Disk,
    Tasks,
    /// It tried to signal a process outside the sandbox.
    Reach,
    /// The judge had no more use for it.
    Halted,
}

/// Over all of a program's processes and threads.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// Time spent ready to run while none of it ran. An estimate, from samples.
    pub starved: Duration,
    /// Time that it chose to sleep, as sampled. Measured only where its output is a pipe.
    pub asleep: Duration,
}

/// What may have decided a run in the program's place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Disturbance {
    /// One of its processes got this signal from none of the others.
    OutsideSignal(i32),
    /// It died of a signal that others send too, where the sender can't be seen.
    UnexplainedSignal,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Report {
    pub ending: Ending,
    pub exceeded: Option<Exceeded>,
    pub usage: Usage,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub disturbance: Option<Disturbance>,
    /// The last system call of note that the sandbox refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refused: Option<String>,
    /// The start and the end of standard error.
    pub stderr: String,
}

impl Report {
    /// The exit status, if the program ended by itself within its caps.
    pub fn status(&self) -> Option<i32> {
        match (self.exceeded, self.ending) {
            (None, Ending::Exit(status)) => Some(status),
            _ => None,
        }
    }

    /// The refused call, unless it is the socket that every JVM tries as it starts.
    pub fn telling_refusal(&self) -> Option<&str> {
        self.refused.as_deref().filter(|it| *it != "socket")
    }

    pub fn is_out_of_time(&self) -> bool {
        matches!(self.exceeded, Some(Exceeded::Cpu | Exceeded::Wall))
    }

    pub fn is_success(&self) -> bool {
        self.status() == Some(0)
    }
}

pub(super) type Result<T, E = Refusal> = std::result::Result<T, E>;

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Refusal {
    Interrupted,
    /// A forked run could not be had, or may have ended otherwise than a fresh one.
    NeedsFreshStart,
    Failed(String),
}
