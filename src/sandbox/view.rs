//! What every confined program may read: the system's programs and libraries, and no more.

use std::path::{Path, PathBuf};

/// It holds the next three, and nothing else.
pub const MOUNTS_INSIDE: &str = "/judge";
pub const WORK_INSIDE: &str = "/judge/work";
pub const PROGRAM_INSIDE: &str = "/judge/program";
pub const FIFOS_INSIDE: &str = "/judge/fifos";

/// Not the whole of `/usr`: containers keep the user's project in `/usr/src`.
const SYSTEM: [&str; 28] = [
    "/bin",
    "/sbin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/sbin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/nix/store",
    "/gnu/store",
    "/home/linuxbrew/.linuxbrew",
    "/etc/alternatives",
    "/etc/crypto-policies",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/ld-musl-x86_64.path",
    "/etc/ld-musl-aarch64.path",
    "/etc/pki/tls/openssl.cnf",
    "/etc/ssl/openssl.cnf",
];

/// Distributions keep parts of these runtimes in `/etc`, under names that carry a version.
const RUNTIME_SETTINGS: [&str; 5] = ["fpc", "java", "perl", "pypy", "python"];

pub const ZERO_DEVICE: &str = "/dev/zero";
pub const READABLE_DEVICES: [&str; 3] = [ZERO_DEVICE, "/dev/random", "/dev/urandom"];
pub const NULL_DEVICE: &str = "/dev/null";

pub fn system_paths() -> Vec<PathBuf> {
    let settings = std::fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
        let name = entry.file_name();
        RUNTIME_SETTINGS.iter().any(|runtime| name.to_string_lossy().starts_with(runtime))
    });
    let listed = SYSTEM.into_iter().map(PathBuf::from);
    listed.chain(settings.map(|entry| entry.path())).filter(|path| path.exists()).collect()
}

/// Whether every confined program can read this canonical path.
pub fn is_system_path(path: &Path) -> bool {
    SYSTEM.iter().any(|folder| path.starts_with(folder))
}
