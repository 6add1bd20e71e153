//! Watching one run until it ends or passes a cap.

use std::io::{PipeReader, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::Doing;
use super::spawn::Started;
use super::tree::Tree;
use super::walls::Walls;
use crate::sandbox::protocol::{Ending, Exceeded, Refusal, Report, Request, Result, Usage};

const SAMPLE_EVERY: Duration = Duration::from_millis(10);
/// Time spent waiting for a core is not held against the wall limit, up to this many times it.
const MOST_STARVED: u32 = 4;
const STDERR_START: usize = 16 << 10;
/// Runtimes say last that memory ran out.
const STDERR_END: usize = 4 << 10;

pub struct Monitor<'a> {
    walls: &'a Walls,
    request: &'a Request,
    started: Started,
    tree: Tree<'a>,
    /// Standard output, where it is a file.
    output: Option<OwnedFd>,
    stderr: Stderr,
    halt: Option<OwnedFd>,
    /// Since the start.
    sampled_at: Duration,
    /// For how long some task was ready to run, whether or not it got a core.
    awake: Duration,
    asleep: Duration,
}

impl<'a> Monitor<'a> {
    pub fn new(
        walls: &'a Walls,
        request: &'a Request,
        started: Started,
        output: Option<OwnedFd>,
        stderr: PipeReader,
        halt: Option<OwnedFd>,
    ) -> Self {
        let tree = Tree::new(&started, request, walls);
        let stderr = Stderr { pipe: Some(stderr), kept: Vec::new(), cut: false };
        let (sampled_at, awake, asleep) = Default::default();
        Self { walls, request, started, tree, output, stderr, halt, sampled_at, awake, asleep }
    }

    /// Gives up when one of `alarms` becomes readable: the judge is interrupted, or dead.
    pub fn watch(mut self, children: BorrowedFd, alarms: [BorrowedFd; 2]) -> Result<Report> {
        let watched = self.wait_for_end(children, alarms);
        self.tree.end_all();
        watched?;
        let (ending, ended_at) = self.tree.ended.ok_or("it vanished").doing("waiting for it")?;
        let wall = ended_at - self.started.at;
        self.check_totals();
        // A shorter run can't have written much.
        if wall >= SAMPLE_EVERY || ending == Ending::Signal(libc::SIGXFSZ) {
            self.check_disk(&[]);
        }
        let ledger = &self.tree.ledger;
        let usage = Usage {
            cpu: ledger.cpu(),
            wall,
            memory: ledger.peak_memory(),
            starved: self.starved(),
            asleep: self.asleep,
        };
        let Tree { exceeded, disturbance, refused, .. } = self.tree;
        let refused = refused.map(str::to_owned);
        Ok(Report { ending, exceeded, usage, disturbance, refused, stderr: self.stderr.finish() })
    }

    fn wait_for_end(&mut self, children: BorrowedFd, alarms: [BorrowedFd; 2]) -> Result<()> {
        let head_start = self.started.origin.map(|it| it.cpu);
        let mut next_sample = head_start.unwrap_or_default() + SAMPLE_EVERY;
        // The signal of a forked program's first stop may have been read already.
        let mut more_events = head_start.is_some();
        while !self.tree.is_over() {
            let pause = next_sample.saturating_sub(self.started.at.elapsed());
            let pause = Timespec::try_from(if more_events { Duration::ZERO } else { pause });
            let stderr = self.stderr.pipe.as_ref().map_or(alarms[0], AsFd::as_fd);
            let halt = self.halt.as_ref().map_or(alarms[0], AsFd::as_fd);
            let mut fds = [alarms[0], alarms[1], children, stderr, halt]
                .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            rustix::io::retry_on_intr(|| poll(&mut fds, pause.as_ref().ok())).doing("polling")?;
            let [hung_up, interrupted, child, said, halted] =
                fds.map(|fd| !fd.revents().is_empty());
            if hung_up || interrupted {
                return Err(Refusal::Interrupted);
            }
            if said {
                self.stderr.read();
            }
            if child || more_events {
                let _ = rustix::io::read(children, &mut [0; size_of::<libc::signalfd_siginfo>()]);
                more_events = self.tree.serve();
            }
            if halted && !self.tree.is_over() {
                self.tree.exceed(Exceeded::Halted);
            }
            if !self.tree.is_over() && self.started.at.elapsed() >= next_sample {
                self.sample();
                next_sample = self.started.at.elapsed() + SAMPLE_EVERY;
            }
        }
        Ok(())
    }

    fn sample(&mut self) {
        let processes = self.tree.sample();
        self.check_totals();
        self.check_disk(&processes);
        self.check_wall();
    }

    fn check_wall(&mut self) {
        let (wall, elapsed) = (self.request.caps.wall, self.started.at.elapsed());
        if self.tree.is_awake() {
            self.awake += elapsed - self.sampled_at;
        } else if self.output.is_none() && self.tree.is_napping() {
            self.asleep += elapsed - self.sampled_at;
        }
        self.sampled_at = elapsed;
        if elapsed > wall + self.starved().min(wall * MOST_STARVED) {
            self.tree.exceed(Exceeded::Wall);
        }
    }

    /// The kernel's own figures won't do: they go with each task that ends, and they add up the
    /// time that a program's threads wait for one another.
    fn starved(&self) -> Duration {
        self.awake.saturating_sub(self.tree.ledger.cpu())
    }

    fn check_totals(&mut self) {
        let caps = &self.request.caps;
        let output = self.output.as_ref().and_then(|file| rustix::fs::fstat(file).ok());
        if self.tree.ledger.peak_memory() > caps.memory {
            self.tree.exceed(Exceeded::Memory);
        } else if output.is_some_and(|file| file.st_size as u64 > caps.output) {
            self.tree.exceed(Exceeded::Output);
        } else if self.tree.ledger.cpu() > caps.cpu {
            self.tree.exceed(Exceeded::Cpu);
        }
    }

    fn check_disk(&mut self, processes: &[i32]) {
        let allowed = self.request.caps.disk + self.request.given_bytes;
        if self.walls.work_bytes(processes) > allowed {
            self.tree.exceed(Exceeded::Disk);
        }
    }
}

/// Drains a program's standard error, so that it never blocks, and keeps both ends of it.
struct Stderr {
    pipe: Option<PipeReader>,
    kept: Vec<u8>,
    cut: bool,
}

impl Stderr {
    fn read(&mut self) {
        let mut chunk = [0; 16 << 10];
        match self.pipe.as_mut().map(|pipe| pipe.read(&mut chunk)) {
            Some(Ok(read @ 1..)) => self.kept.extend_from_slice(&chunk[..read]),
            _ => self.pipe = None,
        }
        if self.kept.len() > STDERR_START + STDERR_END {
            self.kept.drain(STDERR_START..self.kept.len() - STDERR_END);
            self.cut = true;
        }
    }

    fn finish(mut self) -> String {
        // Unconfined, a program can have handed the pipe to a process that outlives it.
        let has_more = |pipe: &PipeReader| rustix::io::ioctl_fionread(pipe).is_ok_and(|n| n > 0);
        while self.pipe.as_ref().is_some_and(has_more) {
            self.read();
        }
        if self.cut {
            self.kept.splice(STDERR_START..STDERR_START, "\n…\n".bytes());
        }
        String::from_utf8_lossy(&self.kept).into_owned()
    }
}
