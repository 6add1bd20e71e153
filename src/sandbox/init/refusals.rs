//! Calls that the filter refuses and that programs do not make out of habit, so that a failure
//! after one is worth explaining by it.

use std::ffi::c_long;

use libc::*;

/// Each with its name. They fail with `ENOSYS`, as any call off the list does.
#[rustfmt::skip]
pub const NAMED: [(c_long, &str); 21] = [
    (SYS_ptrace, "ptrace"), (SYS_mount, "mount"), (SYS_chroot, "chroot"), (SYS_unshare, "unshare"),
    (SYS_setns, "setns"), (SYS_shmget, "shmget"), (SYS_semget, "semget"), (SYS_msgget, "msgget"),
    (SYS_mq_open, "mq_open"), (SYS_memfd_create, "memfd_create"), (SYS_personality, "personality"),
    (SYS_mlock, "mlock"), (SYS_mlockall, "mlockall"), (SYS_inotify_init1, "inotify_init1"),
    (SYS_truncate, "truncate"), (SYS_perf_event_open, "perf_event_open"), (SYS_bpf, "bpf"),
    (SYS_process_vm_readv, "process_vm_readv"), (SYS_keyctl, "keyctl"), (SYS_io_setup, "io_setup"),
    (SYS_vmsplice, "vmsplice"),
];

/// The call's name, and the error that it gets.
pub fn of(call: c_long) -> Option<(&'static str, c_int)> {
    match call {
        libc::SYS_socket => Some(("socket", EPERM)),
        _ => NAMED.iter().find(|it| it.0 == call).map(|it| (it.1, ENOSYS)),
    }
}
