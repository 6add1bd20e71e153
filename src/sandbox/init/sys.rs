//! System calls that rustix lacks, or that the init makes past its own seccomp filter.

use std::ffi::{CStr, c_long};
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rustix::process::Pid;

use crate::sandbox::process::{set_signal_mask, signal_set};

/// Programs inherit the init's filter, since loading one per run costs more than a small run.
/// The init gets past it by giving this secret as a call's unused sixth argument.
static PASS: AtomicU64 = AtomicU64::new(0);

pub fn new_pass() -> io::Result<u64> {
    let mut bytes = [0; 8];
    rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())?;
    PASS.store(u64::from_ne_bytes(bytes), Ordering::Relaxed);
    Ok(u64::from_ne_bytes(bytes))
}

/// Makes a system call that the filter refuses to programs. It neither allocates nor locks.
///
/// # Safety
/// The arguments must be valid for that call.
pub unsafe fn privileged<const N: usize>(call: c_long, given: [usize; N]) -> io::Result<usize> {
    let mut args = [0; 5];
    args[..N].copy_from_slice(&given);
    let [a, b, c, d, e] = args;
    // SAFETY: the caller vouches for the first five, and no call used here reads a sixth.
    let result = unsafe { libc::syscall(call, a, b, c, d, e, PASS.load(Ordering::Relaxed)) };
    usize::try_from(result).map_err(|_| io::Error::last_os_error())
}

pub fn address(text: &CStr) -> usize {
    text.as_ptr() as usize
}

/// A negative id is a process group.
pub fn signal(id: i32, signal: i32) -> io::Result<()> {
    // 0 and -1 would reach the init's own group, or every process of the user.
    assert!(id.abs() > 1, "refusing to signal {id}");
    // SAFETY: no pointers.
    unsafe { privileged(libc::SYS_kill, [id as usize, signal as usize]) }.map(drop)
}

/// A ptrace request whose data is a plain number.
pub fn ptrace(request: u32, task: i32, data: usize) -> io::Result<()> {
    // SAFETY: the requests used with this take no pointers.
    unsafe { privileged(libc::SYS_ptrace, [request as usize, task as usize, 0, data]) }.map(drop)
}

pub const TRACE_ME: u32 = 0;
pub const CONTINUE: u32 = 7;
pub const SET_OPTIONS: u32 = 0x4200;

pub fn unblock_signals(stopped: i32) -> io::Result<()> {
    const SET_SIGNAL_MASK: usize = 0x420b;
    let none = 0_u64;
    let args = [SET_SIGNAL_MASK, stopped as usize, size_of_val(&none), &raw const none as usize];
    // SAFETY: the kernel reads a mask of the size given.
    unsafe { privileged(libc::SYS_ptrace, args) }.map(drop)
}

/// The id of the task that a ptrace event is about.
pub fn event_task(stopped: i32) -> io::Result<i32> {
    const GET_EVENT_MESSAGE: usize = 0x4201;
    let mut message = 0_u64;
    let args = [GET_EVENT_MESSAGE, stopped as usize, 0, &raw mut message as usize];
    // SAFETY: the kernel writes one word to `message`.
    unsafe { privileged(libc::SYS_ptrace, args) }.map(|_| message as i32)
}

/// The process that sent the signal at which a task is stopped, if one did. It is 0 for a process
/// outside the namespace.
pub fn signal_sender(stopped: i32) -> Option<i32> {
    const GET_SIGNAL_INFO: usize = 0x4202;
    // SAFETY: all zeros is a `siginfo_t`, the kernel writes one, and both codes come with a sender.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        let args = [GET_SIGNAL_INFO, stopped as usize, 0, &raw mut info as usize];
        privileged(libc::SYS_ptrace, args).ok()?;
        [libc::SI_USER, libc::SI_TKILL].contains(&info.si_code).then(|| info.si_pid())
    }
}

/// The number and first three arguments of the call at which seccomp stopped a task.
pub fn stopped_call(stopped: i32) -> io::Result<(c_long, [u64; 3])> {
    const GET_SYSCALL_INFO: usize = 0x420e;
    // `struct ptrace_syscall_info`: three words of header, then the number and the arguments.
    let mut info = [0_u64; 11];
    let args = [GET_SYSCALL_INFO, stopped as usize, size_of_val(&info), &raw mut info as usize];
    // SAFETY: the kernel writes at most the size given.
    unsafe { privileged(libc::SYS_ptrace, args) }
        .map(|_| (info[3] as c_long, [info[4], info[5], info[6]]))
}

/// Keeps a task that seccomp stopped from making its call, which returns `result` instead.
pub fn skip_call(stopped: i32, result: i64) -> io::Result<()> {
    const GET_REGISTERS: usize = 0x4204;
    const SET_REGISTERS: usize = 0x4205;
    const GENERAL: usize = 1;
    const ARM_CALL_NUMBER: usize = 0x404;
    let transfer = |request, set, words: &mut [i64], len| {
        let mut span = libc::iovec { iov_base: words.as_mut_ptr().cast(), iov_len: len };
        let args = [request, stopped as usize, set, &raw mut span as usize];
        // SAFETY: `len` is within `words`, and the kernel reads or writes no more than that.
        unsafe { privileged(libc::SYS_ptrace, args) }.map(|_| span.iov_len)
    };
    let mut registers = [0; 34];
    let room = size_of_val(&registers);
    let len = transfer(GET_REGISTERS, GENERAL, &mut registers, room)?;
    if cfg!(target_arch = "x86_64") {
        // `rax` and `orig_rax`.
        (registers[10], registers[15]) = (result, -1);
    } else {
        registers[0] = result;
        transfer(SET_REGISTERS, ARM_CALL_NUMBER, &mut [-1], size_of::<i32>())?;
    }
    transfer(SET_REGISTERS, GENERAL, &mut registers, len).map(drop)
}

pub fn socket_pair() -> io::Result<[OwnedFd; 2]> {
    let mut ends = [0; 2];
    let args = [
        libc::AF_UNIX as usize,
        (libc::SOCK_STREAM | libc::SOCK_CLOEXEC) as usize,
        0,
        &raw mut ends as usize,
    ];
    // SAFETY: the kernel writes two descriptors, which have no other owner.
    unsafe {
        privileged(libc::SYS_socketpair, args).map(|_| ends.map(|it| OwnedFd::from_raw_fd(it)))
    }
}

pub fn limit_file_size(process: i32, bytes: u64) -> io::Result<()> {
    let limit = [bytes; 2];
    let args = [process as usize, libc::RLIMIT_FSIZE as usize, &raw const limit as usize];
    // SAFETY: the kernel reads a soft and a hard limit, and is given nowhere to write.
    unsafe { privileged(libc::SYS_prlimit64, args) }.map(drop)
}

pub fn memory_file() -> io::Result<OwnedFd> {
    let args = [address(c"stream"), libc::MFD_CLOEXEC as usize];
    // SAFETY: a C string, and the new descriptor has no other owner.
    unsafe { privileged(libc::SYS_memfd_create, args).map(|it| OwnedFd::from_raw_fd(it as i32)) }
}

pub fn set_mode(path: &CStr, mode: u32) -> io::Result<()> {
    let args = [libc::AT_FDCWD as usize, address(path), mode as usize];
    // SAFETY: the path ends in a NUL.
    unsafe { privileged(libc::SYS_fchmodat, args) }.map(drop)
}

/// Whether two processes share their memory, as a `vfork` child and its parent do.
pub fn share_memory(first: i32, second: i32) -> bool {
    const KCMP_VM: usize = 1;
    // SAFETY: no pointers.
    let order = unsafe { privileged(libc::SYS_kcmp, [first as usize, second as usize, KCMP_VM]) };
    order.is_ok_and(|order| order == 0)
}

/// The CPU time of all of a process's threads, its children apart. It works on a zombie, and
/// fails for a thread that leads no process.
pub fn cpu_time(process: i32) -> Option<Duration> {
    const SCHEDULER_CLOCK: i32 = 2;
    // SAFETY: all zeros is a `timespec`, and the kernel writes only to it.
    unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        (libc::clock_gettime((!process << 3) | SCHEDULER_CLOCK, &raw mut time) == 0)
            .then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

pub enum Waiting {
    NoChildren,
    Nothing,
    /// A task has something to report, which stays to be collected.
    Task {
        id: i32,
    },
}

/// Looks at `task`, or at any child or tracee, without collecting it.
pub fn peek(task: Option<i32>, block: bool) -> Waiting {
    let flags =
        libc::WEXITED | libc::WNOWAIT | libc::__WALL | if block { 0 } else { libc::WNOHANG };
    let (kind, id) = task.map_or((libc::P_ALL, 0), |id| (libc::P_PID, id as libc::id_t));
    // SAFETY: all zeros is a `siginfo_t`, and `waitid` leaves `si_pid` zero or sets it.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        if libc::waitid(kind, id, &raw mut info, flags) != 0 {
            let none = io::Error::last_os_error().raw_os_error() == Some(libc::ECHILD);
            return if none { Waiting::NoChildren } else { Waiting::Nothing };
        }
        match info.si_pid() {
            0 => Waiting::Nothing,
            id => Waiting::Task { id },
        }
    }
}

/// Whether `task` is a child or a tracee that is yet to be collected.
pub fn is_ours(task: i32) -> bool {
    task > 1 && !matches!(peek(Some(task), false), Waiting::NoChildren)
}

pub struct Collected {
    pub status: i32,
    /// With that of the children that it waited for.
    pub cpu: Duration,
    pub peak_memory: u64,
}

pub fn collect(task: i32, block: bool) -> Option<Collected> {
    let flags = libc::__WALL | if block { 0 } else { libc::WNOHANG };
    let mut status = 0;
    // SAFETY: all zeros is a `rusage`, and the kernel writes only to it and to `status`.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(task, &raw mut status, flags, &raw mut usage) > 0).then_some(usage)?
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = time(usage.ru_utime) + time(usage.ru_stime);
    Some(Collected { status, cpu, peak_memory: usage.ru_maxrss as u64 * 1024 })
}

pub fn own_peak_memory() -> u64 {
    // SAFETY: all zeros is a `rusage`, and the kernel writes only to it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &raw mut usage);
        usage
    };
    usage.ru_maxrss as u64 * 1024
}

/// `None` in the child.
pub fn fork() -> io::Result<Option<Pid>> {
    // SAFETY: the init has one thread, so the child inherits no lock that is held.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        child => Ok(Pid::from_raw(child)),
    }
}

/// Runs `attempt` in a child, so that what it does to itself is thrown away.
pub fn succeeds_in_child(attempt: impl FnOnce() -> bool) -> io::Result<bool> {
    let Some(child) = fork()? else {
        let status = i32::from(!attempt());
        // SAFETY: ends the child without running the parent's destructors.
        unsafe { libc::_exit(status) }
    };
    Ok(collect(child.as_raw_pid(), true).is_some_and(|child| child.status == 0))
}

/// Drops the descriptors, ignored signals, file mask and terminal that came from the judge.
pub fn forget_inheritance() -> io::Result<()> {
    let names = std::fs::read_dir("/proc/self/fd")?.flatten().map(|entry| entry.file_name());
    let open: Vec<i32> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
    for fd in open.into_iter().filter(|&fd| fd > 2) {
        // SAFETY: nothing in this process owns a descriptor above 2 yet.
        unsafe { libc::close(fd) };
    }
    for signal in 1..=libc::SIGRTMAX() {
        // SAFETY: the default disposition runs no code of ours.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    Ok(())
}

/// Blocks every signal, so that `pkill judge` leaves the init alive to clean up, and returns a
/// descriptor that is readable while a SIGCHLD is pending.
pub fn child_signals() -> io::Result<OwnedFd> {
    set_signal_mask(&signal_set(1..32));
    let flags = libc::SFD_CLOEXEC | libc::SFD_NONBLOCK;
    // SAFETY: the set is initialised, and a descriptor that is returned has no other owner.
    unsafe {
        match libc::signalfd(-1, &signal_set([libc::SIGCHLD]), flags) {
            -1 => Err(io::Error::last_os_error()),
            fd => Ok(OwnedFd::from_raw_fd(fd)),
        }
    }
}
