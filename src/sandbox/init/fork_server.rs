//! A Python that has started, and that is forked for each run of one command, whatever the program.
//!
//! It is confined as a program is, and has read none of a contestant's files. While a run lasts, ptrace
//! holds it stopped, so the run can do no more than kill it or leave it a signal. Either ends it.

use std::fs;
use std::io::{self, IoSlice};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};

use super::spawn::{Origin, Started, largest_file, spawn};
use super::sys;
use super::tree::TRACE_OPTIONS;
use super::walls::Walls;
use crate::sandbox::protocol::{Fifos, Forking, Request};
use crate::sandbox::view::{PROGRAM_INSIDE, WORK_INSIDE};

const HOOK: [(&str, &str); 2] = [
    ("sitecustomize.py", include_str!("fork_server.py")),
    ("quick_exit.py", include_str!("quick_exit.py")),
];
/// In the working folder, and only while Python starts.
const HOOK_FOLDER: &str = ".judge-start";
/// A server's limit on a file's size allows for this much of given files. Each run's is then lowered.
const ROOM_FOR_FILES: u64 = 1 << 30;
const PATIENCE: Duration = Duration::from_secs(5);

pub struct ForkServer {
    origin: Origin,
    channel: OwnedFd,
    is_stopped: bool,
}

/// Decides when a server is worth starting, and keeps it.
#[derive(Default)]
pub struct Warmth {
    server: Option<ForkServer>,
    /// The last request that could have used one, and whether it repeated the one before.
    last: Option<(Request, bool)>,
}

pub enum Start {
    Forked(Started),
    Fresh,
    /// The attempt may have left something in the working folder.
    Spoiled,
}

/// What the requests that one server serves have in common. Each program is mounted in the same place.
fn terms(request: &Request) -> Request {
    Request {
        given_bytes: request.given_bytes.max(ROOM_FOR_FILES),
        program: request.program.as_ref().map(|_| PROGRAM_INSIDE.into()),
        ..request.clone()
    }
}

impl Warmth {
    /// Ends the server unless it can serve this request. It must, before its toolchain is unmounted.
    pub fn prepare(&mut self, request: &Request) {
        if self.server.is_some() && self.last.as_ref().is_none_or(|it| it.0 != terms(request)) {
            self.server = None;
        }
    }

    pub fn start(
        &mut self,
        request: &Request,
        streams: [BorrowedFd; 3],
        walls: &Walls,
        children: BorrowedFd,
    ) -> Start {
        if request.forking.is_none() || !walls.can_fork_safely() {
            return Start::Fresh;
        }
        let terms = terms(request);
        let repeats = self.last.as_ref().is_some_and(|it| it.0 == terms);
        // Where each test has other arguments, a server would serve only once.
        let is_promising = repeats || self.last.as_ref().is_none_or(|it| it.1);
        self.last = Some((terms.clone(), repeats));
        if let Some(started) =
            self.server.as_mut().and_then(|it| it.fork(request, streams, children))
        {
            return Start::Forked(started);
        }
        self.server = None;
        if !is_promising {
            return Start::Fresh;
        }
        self.server = ForkServer::start(&terms, walls, children);
        self.server
            .as_mut()
            .and_then(|it| it.fork(request, streams, children))
            .map_or(Start::Spoiled, Start::Forked)
    }

    /// Whether the server outlived the run.
    pub fn is_intact(&mut self) -> bool {
        self.server.take_if(|it| !sys::is_ours(it.origin.pid)).is_none()
    }
}

enum News {
    Stopped {
        signal: i32,
        event: i32,
    },
    /// With the CPU time that it spent on becoming a server.
    Ready(Duration),
    Failed,
}

impl ForkServer {
    fn start(request: &Request, walls: &Walls, children: BorrowedFd) -> Option<Self> {
        let folder = walls.work_path.join(HOOK_FOLDER);
        fs::create_dir(&folder).ok()?;
        let server = HOOK
            .iter()
            .try_for_each(|(name, text)| fs::write(folder.join(name), text))
            .ok()
            .and_then(|()| Self::launch(request, walls, children));
        fs::remove_dir_all(&folder).ok().and(server)
    }

    fn launch(request: &Request, walls: &Walls, children: BorrowedFd) -> Option<Self> {
        let [channel, theirs] = sys::socket_pair().ok()?;
        let theirs =
            rustix::io::fcntl_dupfd_cloexec(theirs, Fifos::FIRST_DESCRIPTOR as i32).ok()?;
        rustix::io::fcntl_setfd(&theirs, rustix::io::FdFlags::empty()).ok()?;
        // Python remembers what kind of file each stream is.
        let (input, output, (errors, errors_writer)) =
            (sys::memory_file().ok()?, sys::memory_file().ok()?, io::pipe().ok()?);
        let mut request = request.clone();
        request.env.push(format!("PYTHONPATH={WORK_INSIDE}/{HOOK_FOLDER}"));
        if request.forking == Some(Forking::AfterNumpy) {
            request.env.push("JUDGE_NUMPY=1".to_owned());
        }
        let pid = spawn(&request, [input.as_fd(), output.as_fd(), errors_writer.as_fd()], walls)
            .ok()?
            .pid;
        let mut server = Self {
            origin: Origin { pid, cpu: Duration::ZERO, memory: 0 },
            channel,
            is_stopped: false,
        };

        let News::Stopped { signal: libc::SIGTRAP, event: 0 } = server.news(children) else {
            return None;
        };
        sys::ptrace(sys::SET_OPTIONS, pid, TRACE_OPTIONS as usize)
            .and_then(|()| sys::unblock_signals(pid))
            .ok()?;
        let own_cost = loop {
            sys::ptrace(sys::CONTINUE, pid, 0).ok()?;
            match server.news(children) {
                // A script may stand in for Python.
                News::Stopped { event: libc::PTRACE_EVENT_EXEC, .. } => {}
                News::Ready(own_cost) => break own_cost,
                _ => return None,
            }
        };
        // What a site's own start-up code printed or opened would not be each run's.
        let is_quiet = rustix::fs::fstat(&output).ok()?.st_size == 0
            && rustix::io::ioctl_fionread(&errors).ok()? == 0;
        let cpu = sys::cpu_time(pid)?.saturating_sub(own_cost);
        server.origin = Origin { pid, cpu, memory: walls.procfs.peak_resident(pid) };
        (is_quiet && walls.procfs.descriptors(pid) == [theirs.as_raw_fd()]).then_some(server)
    }

    fn news(&self, children: BorrowedFd) -> News {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(collected) = sys::collect(self.origin.pid, false) {
                let (signal, event) = (libc::WSTOPSIG(collected.status), collected.status >> 16);
                return if libc::WIFSTOPPED(collected.status) {
                    News::Stopped { signal, event }
                } else {
                    News::Failed
                };
            }
            let mut fds = [children, self.channel.as_fd()]
                .map(|it| PollFd::from_borrowed_fd(it, PollFlags::IN));
            let left = Timespec::try_from(deadline.saturating_duration_since(Instant::now()))
                .unwrap_or_default();
            if !matches!(poll(&mut fds, Some(&left)), Ok(1..)) {
                return News::Failed;
            }
            if !fds[1].revents().is_empty() {
                let mut nanos = [0; 8];
                return if rustix::io::read(&self.channel, &mut nanos) == Ok(8) {
                    News::Ready(Duration::from_nanos(u64::from_le_bytes(nanos)))
                } else {
                    News::Failed
                };
            }
            let _ = rustix::io::read(children, &mut [0; size_of::<libc::signalfd_siginfo>()]);
        }
    }

    /// The server stays stopped in its `fork`, and the child has yet to make its first stop known.
    fn fork(
        &mut self,
        request: &Request,
        streams: [BorrowedFd; 3],
        children: BorrowedFd,
    ) -> Option<Started> {
        let at = Instant::now();
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(&streams));
        sendmsg(&self.channel, &[IoSlice::new(b"+")], &mut control, SendFlags::NOSIGNAL).ok()?;
        if std::mem::replace(&mut self.is_stopped, true) {
            sys::ptrace(sys::CONTINUE, self.origin.pid, 0).ok()?;
        }
        let News::Stopped { event: libc::PTRACE_EVENT_FORK, .. } = self.news(children) else {
            return None;
        };
        let pid = sys::event_task(self.origin.pid).ok()?;
        sys::limit_file_size(pid, largest_file(request)).ok()?;
        // The start counts for every run, so that a time means the same either way.
        Some(Started {
            pid,
            at: at.checked_sub(self.origin.cpu)?,
            origin: Some(self.origin),
            _proc_folder: None,
        })
    }
}

impl Drop for ForkServer {
    /// With whatever it began to start, since no run is under way.
    fn drop(&mut self) {
        if sys::is_ours(self.origin.pid) {
            let _ = sys::signal(-self.origin.pid, libc::SIGKILL);
            let _ = sys::ptrace(sys::CONTINUE, self.origin.pid, 0);
        }
        while let sys::Waiting::Task { id } = sys::peek(None, true) {
            if sys::collect(id, false).is_some_and(|it| libc::WIFSTOPPED(it.status)) {
                let _ = sys::signal(id, libc::SIGKILL);
                let _ = sys::ptrace(sys::CONTINUE, id, 0);
            }
        }
    }
}
