//! The system calls that a confined program may make. The policy is the same in both tiers, so
//! that a program behaves the same in both.

use std::ffi::c_long;
use std::io;

use libc::*;

use super::bpf::{self, Action, Rule, When};
use super::{modes, refusals};

/// Calls that touch only the caller, or files that Landlock or the mounts govern.
#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Descriptors.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_sendfile, SYS_splice, SYS_copy_file_range, SYS_ftruncate, SYS_flock, SYS_eventfd2,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    // The two ends of a socket pair.
    SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_getsockname,
    SYS_getpeername, SYS_getsockopt,
    // Files.
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_umask, SYS_mkdirat,
    SYS_unlinkat, SYS_renameat, SYS_renameat2, SYS_symlinkat, SYS_linkat,
    // Memory.
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_msync, SYS_mincore, SYS_membarrier,
    SYS_get_mempolicy,
    // Processes and threads.
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_setsid, SYS_setpgid,
    SYS_restart_syscall,
    // Signals and time.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_nanosleep, SYS_clock_nanosleep,
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_getitimer, SYS_setitimer,
    SYS_timer_create, SYS_timer_settime, SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete,
    SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime,
    // Questions.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_capget, SYS_getrusage,
    SYS_times, SYS_sysinfo, SYS_uname, SYS_getrandom, SYS_getcpu, SYS_getpriority,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min,
    // With no capabilities these change nothing, and `posix_spawn` fails without them.
    SYS_setuid, SYS_setgid, SYS_setresuid, SYS_setresgid,
];

/// Landlock doesn't govern a file's owner or times, yet linkers and `cp` insist on setting
/// them. Nor may a program flush the disk, drop the page cache of a toolchain, or
/// enlarge a socket's buffer.
#[rustfmt::skip]
const PRETENDED: &[c_long] = &[
    SYS_fchown, SYS_fchownat, SYS_utimensat, SYS_fsync, SYS_fdatasync,
    SYS_fadvise64, SYS_setpriority, SYS_sched_setaffinity, SYS_sched_setscheduler,
    SYS_sched_setparam, SYS_setsockopt,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
mod older {
    use libc::*;
    pub const ALLOWED: &[c_long] = &[
        SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd,
        SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_creat, SYS_mkdir,
        SYS_rmdir, SYS_unlink, SYS_rename, SYS_symlink, SYS_link, SYS_fork, SYS_vfork,
        SYS_arch_prctl, SYS_alarm, SYS_pause, SYS_time, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit,
    ];
    pub const PRETENDED: &[c_long] =
        &[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
    /// With the position of the flags.
    pub const OPEN: &[(c_long, u32)] = &[(SYS_open, 1)];
}

#[cfg(not(target_arch = "x86_64"))]
mod older {
    use libc::c_long;
    pub const ALLOWED: &[c_long] = &[];
    pub const PRETENDED: &[c_long] = &[];
    pub const OPEN: &[(c_long, u32)] = &[];
}

/// Each with the position of its signal.
pub const SIGNALLING: [(c_long, u32); 5] = [
    (SYS_kill, 1),
    (SYS_tkill, 1),
    (SYS_tgkill, 2),
    (SYS_rt_sigqueueinfo, 1),
    (SYS_rt_tgsigqueueinfo, 2),
];

/// New namespaces, and slipping out from under ptrace.
const FORBIDDEN_CLONE_FLAGS: c_int = CLONE_NEWUSER
    | CLONE_NEWNS
    | CLONE_NEWPID
    | CLONE_NEWNET
    | CLONE_NEWIPC
    | CLONE_NEWUTS
    | CLONE_NEWCGROUP
    | CLONE_UNTRACED;

/// Not `F_SETOWN`, which aims a signal, nor `F_SETLEASE`, which stalls a file's other users.
#[rustfmt::skip]
const FCNTLS: [c_int; 14] = [
    F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW,
    F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW, F_GETPIPE_SZ, F_GET_SEALS,
];

/// Not `PR_SET_DUMPABLE`, which would hide a process from measurement.
#[rustfmt::skip]
const PRCTLS: [c_int; 10] = [
    PR_SET_NAME, PR_GET_NAME, PR_SET_PDEATHSIG, PR_GET_DUMPABLE, PR_GET_NO_NEW_PRIVS,
    PR_GET_SECCOMP, PR_CAPBSET_READ, PR_SET_VMA, SVE_SET_VL, SVE_GET_VL,
];
/// The JVM asks for the vector length on AArch64.
const SVE_SET_VL: c_int = 50;
const SVE_GET_VL: c_int = 51;

/// Not paging out, which would reach the page cache that others use.
#[rustfmt::skip]
const ADVICE: [c_int; 12] = [
    MADV_NORMAL, MADV_RANDOM, MADV_SEQUENTIAL, MADV_WILLNEED, MADV_DONTNEED, MADV_FREE,
    MADV_DONTFORK, MADV_DOFORK, MADV_HUGEPAGE, MADV_NOHUGEPAGE, MADV_DONTDUMP, MADV_WIPEONFORK,
];

/// The mask that keeps all of an argument.
const WHOLE: c_int = -1;

fn when(argument: u32, mask: c_int, value: c_int) -> When {
    When { argument, mask: mask as u32, value: value as u32 }
}

fn always(call: c_long, action: Action) -> Rule {
    Rule { call, cases: Vec::new(), otherwise: action }
}

/// Allows a call when an argument, masked, is one of `values`.
fn only(call: c_long, argument: u32, mask: c_int, values: &[c_int], errno: c_int) -> Rule {
    let cases = values.iter().map(|&value| (when(argument, mask, value), Action::Allow)).collect();
    Rule { call, cases, otherwise: Action::Fail(errno) }
}

/// Landlock lets a read-only open truncate before ABI 3, and never sees access mode 3.
fn open(call: c_long, flags: u32) -> Rule {
    const MODE: c_int = 3;
    let odd = [when(flags, MODE | O_TRUNC, O_RDONLY | O_TRUNC), when(flags, MODE, MODE)];
    let cases = odd.map(|case| (case, Action::Fail(EACCES))).to_vec();
    Rule { call, cases, otherwise: Action::Allow }
}

/// One end of a datagram pair could still send to a socket outside, and naming another family
/// makes the kernel load its module.
fn socket_pair(traced: bool) -> Rule {
    const KIND: c_int = 0xf;
    let datagrams = [SOCK_DGRAM, SOCK_RAW].map(|kind| (when(1, KIND, kind), Action::Fail(EPERM)));
    let counted = if traced { Action::Review } else { Action::Allow };
    let cases = [&datagrams[..], &[(when(0, WHOLE, AF_UNIX), counted)]].concat();
    Rule { call: SYS_socketpair, cases, otherwise: Action::Fail(EPERM) }
}

/// The C library tries a local socket whenever it looks a user up, which is not worth telling.
fn socket(traced: bool) -> Rule {
    let internet = [AF_INET, AF_INET6].map(|family| (when(0, WHOLE, family), Action::Review));
    let cases = if traced { internet.to_vec() } else { Vec::new() };
    Rule { call: SYS_socket, cases, otherwise: Action::Fail(EPERM) }
}

fn rules(traced: bool, signals_are_walled: bool) -> Vec<Rule> {
    let ioctls = [FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|request| request as c_int);
    // MAP_SHARED_VALIDATE has the MAP_SHARED bit too.
    let shared = MAP_SHARED | MAP_ANONYMOUS;
    let mut mmap_cases = vec![(when(3, MAP_HUGETLB, MAP_HUGETLB), Action::Fail(ENOMEM))];
    mmap_cases.extend(traced.then_some((when(3, shared, shared), Action::Review)));
    let mut rules = vec![
        Rule { call: SYS_mmap, cases: mmap_cases, otherwise: Action::Allow },
        open(SYS_openat, 2),
        only(SYS_madvise, 2, WHOLE, &ADVICE, EINVAL),
        only(SYS_clone, 0, FORBIDDEN_CLONE_FLAGS, &[0], EPERM),
        only(SYS_fcntl, 1, WHOLE, &FCNTLS, EINVAL),
        only(SYS_ioctl, 1, WHOLE, &ioctls, ENOTTY),
        only(SYS_prctl, 0, WHOLE, &PRCTLS, EINVAL),
        only(SYS_prlimit64, 0, WHOLE, &[0], EPERM),
        only(SYS_mknodat, 2, S_IFMT as c_int, &[S_IFIFO as c_int], EPERM),
        socket_pair(traced),
        socket(traced),
        always(SYS_fallocate, Action::Fail(EOPNOTSUPP)),
    ];
    rules.extend(older::OPEN.iter().map(|&(call, flags)| open(call, flags)));
    let signalling = if signals_are_walled { Action::Allow } else { Action::Review };
    // Of any other signal, ptrace tells the sender when it arrives.
    let kill = |signal| traced.then_some((when(signal, WHOLE, SIGKILL), Action::Review));
    rules.extend(SIGNALLING.map(|(call, signal)| Rule {
        call,
        cases: Vec::from_iter(kill(signal)),
        otherwise: signalling,
    }));
    let changing_mode = if traced { Action::Review } else { Action::Pretend };
    rules.extend(modes::CALLS.iter().map(|&call| always(call, changing_mode)));
    if traced {
        rules.extend(refusals::NAMED.map(|(call, _)| always(call, Action::Review)));
    }
    let pretended = PRETENDED.iter().chain(older::PRETENDED);
    rules.extend(pretended.map(|&call| always(call, Action::Pretend)));
    rules
}

/// `signals_are_walled`: a PID namespace or Landlock already keeps signals inside.
pub fn install(traced: bool, signals_are_walled: bool) -> io::Result<()> {
    let allowed = [ALLOWED, older::ALLOWED].concat();
    let rules = rules(traced, signals_are_walled);
    bpf::load_filter(&mut bpf::compile(&allowed, &rules, super::sys::new_pass()?))
}
