//! The helper process that holds a sandbox and runs programs in it, one at a time.

mod bpf;
mod filter;
mod fork_server;
mod ledger;
mod modes;
mod monitor;
mod mounts;
mod procfs;
mod refusals;
mod rules;
mod spawn;
mod sys;
mod tree;
mod walls;

use std::fmt::Display;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::process::ExitCode;

use super::channel;
use super::protocol::{Features, Fifos, Refusal, Report, Request, Result, Setup, Tier};
use fork_server::{Start, Warmth};
use monitor::Monitor;
use walls::Walls;

/// The one argument with which the judge starts itself as an init.
pub const INIT_ARGUMENT: &str = "--sandbox-init";

/// Says what was being done when a step failed.
trait Doing<T> {
    fn doing(self, step: impl Display) -> Result<T>;
}

impl<T, E: Display> Doing<T> for Result<T, E> {
    fn doing(self, step: impl Display) -> Result<T> {
        self.map_err(|error| Refusal::Failed(format!("{step}: {error}")))
    }
}

/// Serves the judge on standard input until it hangs up or dies.
pub fn run_init() -> ExitCode {
    let socket = rustix::stdio::stdin();
    match serve(socket) {
        Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => ExitCode::FAILURE,
        _ => ExitCode::SUCCESS,
    }
}

fn serve(socket: BorrowedFd) -> io::Result<()> {
    sys::forget_inheritance()?;
    let (setup, mut fds) = channel::receive::<Setup>(socket)?;
    let alarm = fds.pop().ok_or_else(|| io::Error::other("too many open files"))?;
    let (mut walls, children) = match become_init(&setup) {
        Ok(ready) => ready,
        Err(refusal) => return channel::send(socket, &Err::<Features, _>(refusal), &[]),
    };
    channel::send(socket, &Ok::<_, Refusal>(walls.features), &[walls.work.as_fd()])?;
    let mut warmth = Warmth::default();
    loop {
        let (request, fds) = channel::receive::<Request>(socket)?;
        let report =
            run(&mut walls, &mut warmth, &request, fds, children.as_fd(), [socket, alarm.as_fd()]);
        channel::send(socket, &report, &[])?;
    }
}

/// Also returns a descriptor that is readable when a child has something to report.
fn become_init(setup: &Setup) -> Result<(Walls, OwnedFd)> {
    // Both are inherited. Should a crash reporter start after all, it gets no memory to read; and
    // huge pages would make a sparse array's resident size depend on the machine's settings.
    let _ = std::fs::write("/proc/self/coredump_filter", "0");
    let _ = rustix::thread::disable_transparent_huge_pages(true);
    if setup.tier == Tier::Full {
        mounts::enter_namespaces()?;
    }
    // Only a child can be PID 1 of the new namespace. In any tier the fork sheds the pages that
    // starting up touched, which the kernel counts in an untraced program's peak memory.
    if let Some(init) = sys::fork().doing("starting the init")? {
        let _ = rustix::process::waitpid(Some(init), rustix::process::WaitOptions::empty());
        std::process::exit(0);
    }
    let init = rustix::process::getpid();
    rustix::process::set_child_subreaper(Some(init)).doing("adopting orphans")?;
    let children = sys::child_signals().doing("watching children")?;
    Ok((Walls::build(setup)?, children))
}

/// They stay open across `exec`.
fn open_fifos(fifos: &Fifos) -> io::Result<Vec<OwnedFd>> {
    let open = |((path, for_writing), number): (&(std::path::PathBuf, bool), i32)| {
        let fifo = rustix::io::fcntl_dupfd_cloexec(super::open_fifo(path, *for_writing)?, number)?;
        if fifo.as_raw_fd() != number {
            return Err(io::Error::other("a descriptor is taken"));
        }
        rustix::io::fcntl_setfd(&fifo, rustix::io::FdFlags::empty())?;
        Ok(fifo)
    };
    fifos.opened.iter().zip(Fifos::FIRST_DESCRIPTOR as i32..).map(open).collect()
}

fn run(
    walls: &mut Walls,
    warmth: &mut Warmth,
    request: &Request,
    fds: Vec<OwnedFd>,
    children: BorrowedFd,
    alarms: [BorrowedFd; 2],
) -> Result<Report> {
    let mut fds = fds.into_iter();
    let (stdin, stdout) =
        fds.next().zip(fds.next()).ok_or("too many open files").doing("starting")?;
    let (stderr, stderr_writer) = io::pipe().doing("making a pipe")?;
    warmth.prepare(request);
    walls.show(request)?;
    let streams = [stdin.as_fd(), stdout.as_fd(), stderr_writer.as_fd()];
    let inherited = request.fifos.as_ref().map(open_fifos).transpose().doing("opening FIFOs")?;
    let started = match warmth.start(request, streams, walls, children) {
        Start::Forked(started) => started,
        Start::Fresh => spawn::spawn(request, streams, walls)?,
        Start::Spoiled => return Err(Refusal::NeedsFreshStart),
    };
    let origin = started.origin;
    drop(inherited);
    // A pipe's other end must see it closed when the program closes it. Standard error's stays
    // open, since its end would only wake the init once more.
    drop(stdin);
    let is_file = |stat: rustix::fs::Stat| stat.st_mode & libc::S_IFMT == libc::S_IFREG;
    let output = rustix::fs::fstat(&stdout).is_ok_and(is_file).then_some(stdout);
    let report = Monitor::new(walls, request, started, output, stderr, fds.next())
        .watch(children, alarms)?;
    let is_near_limit = origin.is_some_and(|it| {
        // A child's resident pages lack those of the interpreter's files that it did not touch.
        let may_be_too_large =
            report.exceeded.is_none() && report.usage.memory + it.memory > request.caps.memory;
        // The start was timed once for all runs, so its time must decide no verdict.
        let is_close = |limit| report.usage.cpu.abs_diff(limit) <= it.cpu;
        may_be_too_large || request.time_limit.is_some_and(is_close)
    });
    if is_near_limit || !warmth.is_intact() { Err(Refusal::NeedsFreshStart) } else { Ok(report) }
}
