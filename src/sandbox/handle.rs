//! The judge's side of a sandbox.

use std::io;
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use rustix::fs::{RawDir, SeekFrom};

use super::protocol::{Features, Refusal, Report, Request, Setup, Tier};
use super::{Cancel, INIT_ARGUMENT, channel, view};

#[derive(Debug, thiserror::Error)]
pub enum SandboxError {
    #[error("interrupted")]
    Interrupted,
    #[error("the program must be started afresh")]
    NeedsFreshStart,
    #[error("{0}")]
    Failed(String),
    #[error("the sandbox's helper process failed: {0}")]
    Helper(#[from] io::Error),
}

impl From<Refusal> for SandboxError {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Interrupted => Self::Interrupted,
            Refusal::NeedsFreshStart => Self::NeedsFreshStart,
            Refusal::Failed(reason) => Self::Failed(reason),
        }
    }
}

/// Ends the init, and so all that it runs, when dropped.
#[derive(Debug)]
struct Connection {
    socket: UnixStream,
    helper: Child,
}

impl Connection {
    fn hang_up(&self) {
        let _ = self.socket.shutdown(Shutdown::Both);
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.hang_up();
        let _ = self.helper.wait();
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Streams<'a> {
    pub stdin: BorrowedFd<'a>,
    pub stdout: BorrowedFd<'a>,
    /// The program is ended when this becomes readable.
    pub halt: Option<BorrowedFd<'a>>,
}

#[derive(Debug)]
pub struct Sandbox {
    connection: Connection,
    setup: Setup,
    features: Features,
    /// In the `full` tier the working folder has no path outside the sandbox.
    work: OwnedFd,
    cancel: Cancel,
}

impl Sandbox {
    /// Sets up a whole tier in `folder`, which it creates, or says why that can't be done.
    pub fn start(tier: Tier, folder: PathBuf, cancel: Cancel) -> Result<Self, SandboxError> {
        std::fs::create_dir(&folder)?;
        let newest_landlock = std::env::var("JUDGE_LANDLOCK_ABI")
            .ok()
            .filter(|it| !it.is_empty() && tier != Tier::None);
        let not_a_number = |_| SandboxError::Failed("JUDGE_LANDLOCK_ABI is not a number".into());
        let newest_landlock =
            newest_landlock.map(|it| it.parse()).transpose().map_err(not_a_number)?;
        let may_trace = std::env::var_os("JUDGE_NO_PTRACE").is_none_or(|value| value.is_empty());
        let setup = Setup { tier, folder, newest_landlock, may_trace };
        let (socket, theirs) = UnixStream::pair()?;
        let helper = Command::new("/proc/self/exe")
            .arg0("judge")
            .arg(INIT_ARGUMENT)
            .env_clear()
            .current_dir("/")
            // Out of reach of Ctrl-C, and of a kill of the judge's group: it must stay to clean up.
            .process_group(0)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let connection = Connection { socket, helper };
        channel::send(&connection.socket, &setup, &[cancel.alarm.0.as_fd()])?;
        let (ready, mut fds) = channel::receive::<Result<Features, Refusal>>(&connection.socket)?;
        let features = ready?;
        let work = fds.pop().ok_or_else(|| io::Error::other("too many open files"))?;
        Ok(Self { connection, setup, features, work, cancel })
    }

    /// Lets it start to end, so that dropping it waits less.
    pub fn hang_up(&self) {
        self.connection.hang_up();
    }

    pub fn features(&self) -> Features {
        self.features
    }

    /// The working folder as the judge reaches it, to fill before a run and empty after it.
    pub fn work_folder(&self) -> PathBuf {
        format!("/proc/self/fd/{}/.", self.work.as_raw_fd()).into()
    }

    /// The bytes that the working folder's disk has left.
    pub fn free_space(&self) -> u64 {
        rustix::fs::fstatvfs(&self.work).map_or(u64::MAX, |disk| disk.f_bavail * disk.f_frsize)
    }

    /// Whether the working folder is as it was made. Most programs leave it so.
    pub fn is_untouched(&self) -> bool {
        let mut space = [MaybeUninit::uninit(); 1024];
        let mut entries = RawDir::new(&self.work, &mut space);
        let is_open = rustix::fs::fstat(&self.work).is_ok_and(|it| it.st_mode & 0o700 == 0o700);
        if !is_open || rustix::fs::seek(&self.work, SeekFrom::Start(0)).is_err() {
            return false;
        }
        while let Some(entry) = entries.next() {
            if !entry.is_ok_and(|entry| [c".", c".."].contains(&entry.file_name())) {
                return false;
            }
        }
        true
    }

    /// The working folder as the program sees it.
    pub fn work_path_inside(&self) -> PathBuf {
        match self.setup.tier {
            Tier::Full => view::WORK_INSIDE.into(),
            Tier::Landlock | Tier::None => self.setup.folder.clone(),
        }
    }

    /// The folder of the program's own files as it sees it.
    pub fn program_path_inside<'a>(&self, outside: &'a Path) -> &'a Path {
        match self.setup.tier {
            Tier::Full => Path::new(view::PROGRAM_INSIDE),
            Tier::Landlock | Tier::None => outside,
        }
    }

    /// The same for the folder of its FIFOs.
    pub fn fifos_path_inside<'a>(&self, outside: &'a Path) -> &'a Path {
        if self.setup.tier == Tier::Full { Path::new(view::FIFOS_INSIDE) } else { outside }
    }

    pub fn begin(&mut self, request: &Request, streams: Streams) -> Result<(), SandboxError> {
        if self.cancel.is_requested() {
            return Err(SandboxError::Interrupted);
        }
        let fds: Vec<_> = [streams.stdin, streams.stdout].into_iter().chain(streams.halt).collect();
        Ok(channel::send(&self.connection.socket, request, &fds)?)
    }

    /// Waits for the run that was begun. No process of it is left afterwards.
    pub fn finish(&mut self) -> Result<Report, SandboxError> {
        Ok(channel::receive::<Result<Report, Refusal>>(&self.connection.socket)?.0?)
    }
}

/// Readable once the run that was begun has ended.
impl AsFd for Sandbox {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.connection.socket.as_fd()
    }
}
