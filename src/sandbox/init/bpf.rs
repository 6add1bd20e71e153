//! Turns a seccomp policy into classic BPF, and loads it.
//!
//! seccompiler has one action for all of a filter's rules and lets x32 calls by; this policy
//! needs a different result for each kind of call.

use std::ffi::c_long;
use std::io;

use libc::sock_filter;

#[cfg(target_arch = "x86_64")]
const ARCH: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCH: u32 = 0xc000_00b7;
/// x32 calls carry the architecture of x86-64, and this bit in their number.
const X32_BIT: u32 = 0x4000_0000;

// Offsets in `struct seccomp_data`.
const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;
const ARGUMENTS: u32 = 16;

#[derive(Clone, Copy)]
pub enum Action {
    Allow,
    Fail(i32),
    /// Reports success and does nothing.
    Pretend,
    /// Stops the task for the init to decide. With no tracer the call fails with `ENOSYS`.
    Review,
    Kill,
}

/// Holds when the low 32 bits of an argument, masked, equal a value. The kernel ignores the high
/// bits of every argument that is tested so.
#[derive(Clone, Copy)]
pub struct When {
    pub argument: u32,
    pub mask: u32,
    pub value: u32,
}

/// The first case that holds decides.
pub struct Rule {
    pub call: c_long,
    pub cases: Vec<(When, Action)>,
    pub otherwise: Action,
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn load(offset: u32) -> sock_filter {
    statement(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset)
}

/// Skips `skip` instructions unless the test holds.
fn unless(test: u32, k: u32, skip: usize) -> sock_filter {
    let jf = u8::try_from(skip).expect("a rule is shorter than the longest jump");
    sock_filter { jf, ..statement(libc::BPF_JMP | test | libc::BPF_K, k) }
}

fn finish(action: Action) -> sock_filter {
    let result = match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
        Action::Pretend => libc::SECCOMP_RET_ERRNO,
        Action::Review => libc::SECCOMP_RET_TRACE,
        Action::Kill => libc::SECCOMP_RET_KILL_PROCESS,
    };
    statement(libc::BPF_RET | libc::BPF_K, result)
}

/// A call in neither list fails with `ENOSYS`, on which libraries fall back to older calls.
pub fn compile(allowed: &[c_long], rules: &[Rule], pass: u64) -> Vec<sock_filter> {
    let native = sock_filter { jt: 1, ..unless(libc::BPF_JEQ, ARCH, 0) };
    let mut program = vec![load(ARCHITECTURE), native, finish(Action::Kill)];
    program.extend([load(NUMBER), unless(libc::BPF_JSET, X32_BIT, 1), finish(Action::Kill)]);
    // These come first and read no argument, so the kernel remembers them and skips the filter.
    for &call in allowed {
        program.extend([unless(libc::BPF_JEQ, call as u32, 1), finish(Action::Allow)]);
    }
    let sixth = ARGUMENTS + 5 * 8;
    program.extend([load(sixth), unless(libc::BPF_JEQ, pass as u32, 3)]);
    program.extend([load(sixth + 4), unless(libc::BPF_JEQ, (pass >> 32) as u32, 1)]);
    program.extend([finish(Action::Allow), load(NUMBER)]);
    for rule in rules {
        program.push(unless(libc::BPF_JEQ, rule.call as u32, rule.cases.len() * 4 + 1));
        for &(when, action) in &rule.cases {
            program.push(load(ARGUMENTS + when.argument * 8));
            program.push(statement(libc::BPF_ALU | libc::BPF_AND | libc::BPF_K, when.mask));
            program.extend([unless(libc::BPF_JEQ, when.value, 1), finish(action)]);
        }
        program.push(finish(rule.otherwise));
    }
    program.push(finish(Action::Fail(libc::ENOSYS)));
    program
}

pub fn load_filter(program: &mut [sock_filter]) -> io::Result<()> {
    let filter = libc::sock_fprog { len: program.len() as u16, filter: program.as_mut_ptr() };
    // Before Linux 5.16 a filter also switches on a mitigation that slows the program down.
    let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW as usize;
    let args = [libc::SECCOMP_SET_MODE_FILTER as usize, flags, &raw const filter as usize];
    // SAFETY: `filter` describes `program`, which the kernel copies.
    unsafe { super::sys::privileged(libc::SYS_seccomp, args) }.map(drop)
}
