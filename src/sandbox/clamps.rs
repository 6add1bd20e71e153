//! Limits that whoever started the judge has set, and that it can't lift.

use std::sync::LazyLock;

use rustix::process::{Resource, geteuid, getrlimit};

use super::{Caps, Ending};
use crate::units::{GIB, format_size};

/// Runtimes such as the JVM reserve this much address space that they never use.
const RESERVED: u64 = 4 * GIB;

/// A hard `ulimit` that binds a program sooner than its own caps.
pub struct Clamp {
    resource: Resource,
    /// With the flag of `ulimit` that shows it.
    pub words: String,
}

impl Clamp {
    /// Whether a program that ran into it could have failed in this way.
    pub fn could_cause(&self, ending: Ending) -> bool {
        match self.resource {
            Resource::Stack => ending == Ending::Signal(libc::SIGSEGV),
            Resource::Cpu => matches!(ending, Ending::Signal(libc::SIGKILL | libc::SIGXCPU)),
            _ => ending != Ending::Exit(0),
        }
    }
}

pub fn hard_limits() -> [Option<u64>; 6] {
    use Resource::*;
    static LIMITS: LazyLock<[Option<u64>; 6]> = LazyLock::new(|| {
        let mut limits = [Stack, As, Data, Fsize, Cpu, Nproc].map(|it| getrlimit(it).maximum);
        // Every machine has a limit on processes, and it doesn't hold for root.
        limits[5].take_if(|&mut most| most >= 1024 || geteuid().is_root());
        limits
    });
    *LIMITS
}

pub fn clamps(caps: &Caps) -> Vec<Clamp> {
    let address_space = caps.memory * 2 + RESERVED;
    let needed = [
        (Resource::Stack, caps.stack, "the stack", 's'),
        (Resource::As, address_space, "address space", 'v'),
        (Resource::Data, address_space, "the heap", 'd'),
        (Resource::Fsize, caps.output.max(caps.disk) + 1, "a file's size", 'f'),
        (Resource::Cpu, caps.cpu.as_secs() + 1, "CPU time", 't'),
        (Resource::Nproc, caps.tasks as u64, "the number of processes", 'u'),
    ];
    let clamp = |((resource, needed, what, flag), limit): (_, Option<u64>)| {
        let limit = limit.filter(|&limit| limit < needed)?;
        let limit = match resource {
            Resource::Cpu => format!("{limit} s"),
            Resource::Nproc => limit.to_string(),
            _ => format_size(limit),
        };
        Some(Clamp { resource, words: format!("{what} is held to {limit} (ulimit -H{flag})") })
    };
    needed.into_iter().zip(hard_limits()).filter_map(clamp).collect()
}

/// What the container that the judge runs in may use in all.
pub fn container_memory() -> Option<u64> {
    let read = |file| std::fs::read_to_string(format!("/sys/fs/cgroup/{file}")).ok();
    read("memory.max").or_else(|| read("memory/memory.limit_in_bytes"))?.trim().parse().ok()
}
