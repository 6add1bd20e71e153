//! Listeners and processes outside the sandbox.

use std::fs::File;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Child;

use libc::{SIGKILL, SIGWINCH};
use rustix::process::{Pid, getpriority_process};

use super::probe::*;
use crate::support::tiers::Site;

#[test]
fn no_listener_can_be_reached() {
    on_each_kernel(|site| {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let (stream, datagram) = (at(site, "stream"), at(site, "datagram"));
        let _listeners = (
            UnixListener::bind(&stream).unwrap(),
            UnixListener::bind_addr(&SocketAddr::from_abstract_name(&stream).unwrap()).unwrap(),
            UnixDatagram::bind(&datagram).unwrap(),
        );
        let attempts = [
            attempt!("tcp", tcp.local_addr().unwrap().port()),
            attempt!("udp", udp.local_addr().unwrap().port()),
            attempt!("unix", stream),
            attempt!("unix", format!("@{stream}")),
            attempt!("pair", datagram),
        ];
        assert_walled(site, &attempts);
    });
}

/// A sleeper of the judge's user, alone in its process group, with an answer open.
struct Decoy(Child);

impl Decoy {
    fn start(site: &Site) -> Self {
        let answer = File::open(site.path("sum/tests/secret/1.ans")).unwrap();
        Self(site.command_of("sleep").arg("60").stdin(answer).process_group(0).spawn().unwrap())
    }
}

impl Drop for Decoy {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn another_process_cannot_be_looked_into() {
    on_each_kernel(|site| {
        let decoy = Decoy::start(site);
        let files = ["environ", "cmdline", "fd/0", "cwd/sum/tests/secret/1.ans"];
        let read = |file| attempt!("read", format!("/proc/{}/{file}", decoy.0.id()));
        assert_walled(site, &files.map(read));
    });
}

#[test]
fn another_process_cannot_be_signalled() {
    on_each_kernel(|site| {
        let mut decoy = Decoy::start(site);
        let id = decoy.0.id();
        let attempts = [
            attempt!("call", libc::SYS_kill, format!("-{id}"), SIGWINCH),
            attempt!("call", libc::SYS_tkill, id, SIGWINCH),
            attempt!("call", libc::SYS_tgkill, id, id, SIGWINCH),
            attempt!("queue", id, SIGWINCH),
            attempt!("call", libc::SYS_prlimit64, id, libc::RLIMIT_CORE),
            attempt!("call", libc::SYS_kill, id, SIGKILL),
        ];
        assert_all(&attempts, &confined(site, &attempts), &["error", "RTE: tried to signal"]);
        assert_eq!(decoy.0.try_wait().unwrap(), None);
        if is_control(site) {
            assert_all(&attempts, &unconfined(site, &attempts), &["ok"]);
            assert_eq!(decoy.0.wait().unwrap().signal(), Some(SIGKILL));
        }
    });
}

#[test]
fn another_process_cannot_be_slowed() {
    on_each_kernel(|site| {
        let decoy = Decoy::start(site);
        let niceness = || getpriority_process(Some(Pid::from_child(&decoy.0))).unwrap();
        let before = niceness();
        let renice = [attempt!("call", libc::SYS_setpriority, 0, decoy.0.id(), 19)];
        assert_eq!((confined(site, &renice), niceness()), (vec!["ok".into()], before));
        if is_control(site) {
            assert_eq!((unconfined(site, &renice), niceness()), (vec!["ok".into()], 19));
        }
    });
}

#[test]
fn a_program_can_signal_itself_but_not_end_its_keeper() {
    on_each_kernel(|site| {
        let attempts = [attempt!("signal-parent"), attempt!("signal-self")];
        let replies = confined(site, &attempts);
        // Had the keeper died, this would be a `JE`. PID 1 takes the signal and ignores it.
        assert_all(&attempts[..1], &replies[..1], &["ok", "error", "RTE: tried to signal"]);
        // Otherwise it takes Landlock ABI 6.
        if is_traced(site) || site.setting.tier == "full" {
            assert_eq!(replies[1], "ok");
        }
    });
}
