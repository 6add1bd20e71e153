//! Starting a program. The child shares the init's memory until it executes, so nothing in it
//! may allocate or lock.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};

use super::walls::Walls;
use super::{Doing, sys};
use crate::sandbox::process::{set_signal_mask, signal_set};
use crate::sandbox::protocol::{Request, Result};

const OPEN_FILES: u64 = 1024;
/// A core limit of 1 is too small for a file, and the kernel takes it as "no crash reporter".
const NO_CORE: u64 = 1;
/// A binary that the judge has just written stays busy while any of its forks awaits `exec`.
const BUSY_RETRIES: u32 = 500;

static MACHINE_MEMORY: LazyLock<u64> = LazyLock::new(|| {
    let machine = rustix::system::sysinfo();
    machine.totalram * u64::from(machine.mem_unit)
});

/// The process that a program was forked from, and what starting that took.
#[derive(Clone, Copy)]
pub struct Origin {
    pub pid: i32,
    pub cpu: Duration,
    pub memory: u64,
}

pub struct Started {
    pub pid: i32,
    pub at: Instant,
    pub origin: Option<Origin>,
    /// Keeps the process's folder in `/proc` the same one that Landlock was told of.
    pub _proc_folder: Option<OwnedFd>,
}

struct Launch<'a> {
    argv: &'a [*const c_char],
    env: &'a [*const c_char],
    streams: [BorrowedFd<'a>; 3],
    limits: [(Resource, u64); 4],
    walls: &'a Walls,
    /// Written by the child, which the init sleeps through. A program can't fake it.
    failure: Option<(&'static str, io::Error)>,
}

fn c_strings(words: &[String]) -> Result<(Vec<CString>, Vec<*const c_char>)> {
    let owned: Result<Vec<_>, _> = words.iter().map(|word| CString::new(word.as_str())).collect();
    let owned = owned.doing("passing an argument")?;
    let pointers = owned.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]).collect();
    Ok((owned, pointers))
}

pub fn largest_file(request: &Request) -> u64 {
    let wanted = request.caps.output.max(request.caps.disk + request.given_bytes) + 1;
    wanted.min(getrlimit(Resource::Fsize).maximum.unwrap_or(wanted))
}

pub fn spawn(request: &Request, streams: [BorrowedFd; 3], walls: &Walls) -> Result<Started> {
    let program = request.argv.first().ok_or("the command is empty").doing("starting")?;
    let (_argv, argv) = c_strings(&request.argv)?;
    let (_env, env) = c_strings(&request.env)?;
    let caps = &request.caps;
    // Each thread reserves a stack of this size, and the kernel refuses more than the machine has.
    let stack = caps.stack.min(*MACHINE_MEMORY / 2);
    let limits = [
        (Resource::Stack, stack),
        (Resource::Fsize, largest_file(request)),
        (Resource::Nofile, OPEN_FILES),
        (Resource::Core, NO_CORE),
    ];
    let mut launch = Launch { argv: &argv, env: &env, streams, limits, walls, failure: None };
    let mut retries = 0..BUSY_RETRIES;
    loop {
        let at = Instant::now();
        let pid = launch.vfork().doing("starting a process")?;
        let Some((step, error)) = launch.failure.take() else {
            return Ok(Started {
                pid,
                at,
                origin: None,
                _proc_folder: walls.hold_proc_folder(pid),
            });
        };
        sys::collect(pid, true);
        if error.raw_os_error() != Some(libc::ETXTBSY) || retries.next().is_none() {
            return Err(error).doing(format_args!("{step} {program}"));
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

impl Launch<'_> {
    fn vfork(&mut self) -> io::Result<i32> {
        extern "C" fn child(launch: *mut c_void) -> c_int {
            // SAFETY: it points to the `Launch` below, whose owner sleeps until this child is done.
            let launch = unsafe { &mut *launch.cast::<Launch>() };
            let Err(failure) = launch.become_program();
            launch.failure = Some(failure);
            127
        }
        let mut stack = [MaybeUninit::<u128>::uninit(); 4096];
        let top = stack.as_mut_ptr_range().end.cast();
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the child has a stack of its own, and CLONE_VFORK suspends the init's only
        // thread until the child has executed or ended.
        match unsafe { libc::clone(child, top, flags, std::ptr::from_mut(self).cast()) } {
            -1 => Err(io::Error::last_os_error()),
            pid => Ok(pid),
        }
    }

    fn become_program(&self) -> Result<Infallible, (&'static str, io::Error)> {
        self.set_up_process().map_err(|error| ("setting up", error))?;
        self.walls.enter().map_err(|error| ("confining", error))?;
        if self.walls.features.traced {
            // A signal would now stop this child for the init, which sleeps until `exec`. So the
            // rest stay blocked, and the init lets them go at the stop that follows `exec`.
            set_signal_mask(&signal_set((1..32).filter(|&signal| signal != libc::SIGTRAP)));
            sys::ptrace(sys::TRACE_ME, 0, 0).map_err(|error| ("tracing", error))?;
        } else {
            set_signal_mask(&signal_set([]));
        }
        // SAFETY: both arrays end in a null pointer, and their strings outlive the call.
        unsafe { libc::execve(self.argv[0], self.argv.as_ptr(), self.env.as_ptr()) };
        Err(("executing", io::Error::last_os_error()))
    }

    fn set_up_process(&self) -> io::Result<()> {
        // A session of its own has no terminal, and its process group holds no outsider.
        rustix::process::setsid()?;
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        rustix::stdio::dup2_stdin(self.streams[0])?;
        rustix::stdio::dup2_stdout(self.streams[1])?;
        rustix::stdio::dup2_stderr(self.streams[2])?;
        rustix::process::fchdir(self.walls.work.as_fd())?;
        for (resource, wanted) in self.limits {
            let inherited = getrlimit(resource).maximum;
            let current = Some(inherited.map_or(wanted, |most| most.min(wanted)));
            // Programs often raise their stack limit, which is harmless: the stack is memory.
            let maximum = if resource == Resource::Stack { inherited } else { current };
            setrlimit(resource, Rlimit { current, maximum })?;
        }
        Ok(())
    }
}
