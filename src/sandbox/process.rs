//! The judge's own signals and resource limits, which it inherits and its programs must not.

use std::io;
use std::sync::Arc;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::Cancel;

const INHERITED: [Resource; 7] = [
    Resource::Stack,
    Resource::As,
    Resource::Data,
    Resource::Fsize,
    Resource::Cpu,
    Resource::Nofile,
    Resource::Nproc,
];

/// Call once, before the first sandbox. From then on Ctrl-C and SIGTERM set the token, which ends
/// the running programs; a second Ctrl-C ends the judge at once.
pub fn prepare_process() -> io::Result<Cancel> {
    // The judge's own stack limit stays: the kernel has laid out its memory by it.
    for resource in INHERITED.into_iter().filter(|&resource| resource != Resource::Stack) {
        let maximum = getrlimit(resource).maximum;
        let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
    }
    // SAFETY: the default and the ignoring disposition run no code of ours.
    let under_nohup = unsafe {
        // An ignored SIGCHLD would make every wait fail.
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        libc::signal(SIGHUP, libc::SIG_IGN) == libc::SIG_IGN
    };
    set_signal_mask(&signal_set([]));
    let cancel = Cancel::new()?;
    // Not a second SIGTERM or SIGHUP: `timeout` and a closing terminal each send theirs twice.
    signal_hook::flag::register_conditional_shutdown(SIGINT, 130, Arc::clone(&cancel.flag))?;
    for signal in [SIGINT, SIGTERM].into_iter().chain((!under_nohup).then_some(SIGHUP)) {
        signal_hook::flag::register(signal, Arc::clone(&cancel.flag))?;
        signal_hook::low_level::pipe::register(signal, cancel.alarm.1.try_clone()?)?;
    }
    Ok(cancel)
}

pub(super) fn signal_set(signals: impl IntoIterator<Item = i32>) -> libc::sigset_t {
    // SAFETY: `sigemptyset` initialises the set, which is plain data.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigemptyset(&raw mut set);
        for signal in signals {
            libc::sigaddset(&raw mut set, signal);
        }
        set
    }
}

pub(super) fn set_signal_mask(blocked: &libc::sigset_t) {
    // SAFETY: the set is initialised, and the old mask is not asked for.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, blocked, std::ptr::null_mut()) };
}
