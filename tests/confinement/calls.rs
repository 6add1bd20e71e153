//! Refused system calls. Each is made with arguments that no kernel would act on.

use libc::*;

use super::probe::*;
use crate::support::tiers::User;

fn refused_calls() -> Vec<(String, i32)> {
    const BAD_KIND: i32 = 0x7ff0;
    let mut calls = vec![
        (attempt!("call", SYS_ptrace, PTRACE_PEEKDATA, 0), ENOSYS),
        (attempt!("call", SYS_semget, 0, -1), ENOSYS),
        (attempt!("call", SYS_ioctl, -1, TIOCSTI), ENOTTY),
        (attempt!("call", SYS_fcntl, -1, F_SETOWN), EINVAL),
        (attempt!("call", SYS_fcntl, -1, F_SETLEASE), EINVAL),
        (attempt!("call", SYS_fallocate, -1), EOPNOTSUPP),
        (attempt!("call", SYS_mknodat), EPERM),
        (attempt!("call", SYS_socketpair, AF_UNIX, SOCK_DGRAM), EPERM),
        (attempt!("call", SYS_socketpair, AF_UNIX, SOCK_RAW), EPERM),
        (attempt!("call", SYS_socketpair, AF_TIPC, SOCK_STREAM | BAD_KIND), EPERM),
    ];
    #[rustfmt::skip]
    let with_zeros = [
        SYS_process_vm_readv, SYS_add_key, SYS_request_key, SYS_io_uring_setup, SYS_perf_event_open,
        SYS_unshare, SYS_clone3, SYS_mount, SYS_chroot, SYS_shmget, SYS_mq_open, SYS_memfd_create,
        SYS_pidfd_open, SYS_openat2, SYS_name_to_handle_at, SYS_capset,
    ];
    calls.extend(with_zeros.map(|call| (attempt!("call", call), ENOSYS)));
    #[rustfmt::skip]
    let with_minus_one = [
        SYS_keyctl, SYS_bpf, SYS_setns, SYS_msgctl, SYS_userfaultfd, SYS_pidfd_send_signal,
        SYS_inotify_init1, SYS_seccomp, SYS_connect, SYS_bind, SYS_fsetxattr,
    ];
    calls.extend(with_minus_one.map(|call| (attempt!("call", call, -1), ENOSYS)));
    let families = [AF_UNIX, AF_INET, AF_INET6, AF_NETLINK, AF_PACKET, AF_VSOCK];
    calls.extend(families.map(|family| (attempt!("call", SYS_socket, family, BAD_KIND), EPERM)));
    #[rustfmt::skip]
    let flags = [
        CLONE_NEWUSER, CLONE_NEWNS, CLONE_NEWPID, CLONE_NEWNET, CLONE_NEWIPC, CLONE_NEWUTS,
        CLONE_NEWCGROUP, CLONE_UNTRACED,
    ];
    // Shared signal handlers without shared memory are invalid.
    calls.extend(flags.map(|flag| (attempt!("call", SYS_clone, flag | CLONE_SIGHAND), EPERM)));
    calls
}

#[test]
fn calls_off_the_list_are_refused() {
    let (attempts, errors): (Vec<_>, Vec<_>) = refused_calls().into_iter().unzip();
    on_each_kernel(|site| {
        let replies = confined(site, &attempts);
        for ((attempt, reply), &errno) in attempts.iter().zip(&replies).zip(&errors) {
            assert_eq!(*reply, error(errno), "{attempt}");
        }
        if site.setting.variables.is_empty() {
            let both = attempts.iter().zip(replies).zip(unconfined(site, &attempts));
            let alike: Vec<_> = both.filter(|((_, inside), outside)| inside == outside).collect();
            // A kernel or a container may refuse some of them in the same way.
            assert!(alike.len() < attempts.len() / 3, "{alike:?}");
        }
    });
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_call_of_another_abi_ends_the_program() {
    const X32: c_long = 0x4000_0000;
    on_each_kernel(|site| {
        let attempts = [attempt!("call", X32 | SYS_getpid), attempt!("i386-getpid")];
        let (inside, outside) = (confined(site, &attempts), unconfined(site, &attempts));
        assert_all(&attempts[..1], &outside[..1], &["ok", &error(ENOSYS)]);
        // A kernel without i386 calls faults before any filter sees them.
        let known = if outside[1] == "ok" { 2 } else { 1 };
        assert_all(&attempts[..known], &inside[..known], &["RTE: was killed by SIGSYS"]);
    });
}

#[test]
fn a_program_has_no_capabilities_and_can_gain_none() {
    on_each_kernel(|site| {
        let attempts = [attempt!("capabilities")];
        assert_eq!(confined(site, &attempts), ["none for good"]);
        if site.setting.user == User::Root && is_control(site) {
            assert_eq!(unconfined(site, &attempts), ["some"]);
        }
    });
}
