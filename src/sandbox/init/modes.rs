//! `chmod`, which Landlock does not govern. The init does it for the program, and only to a file
//! in the working folder. It holds the file while it decides, so no thread can swap it meanwhile.

use std::ffi::{CStr, CString, OsStr, c_long};
use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use super::procfs::Procfs;
use super::sys;

#[cfg(target_arch = "x86_64")]
pub const CALLS: &[c_long] = &[libc::SYS_fchmod, libc::SYS_fchmodat, libc::SYS_chmod];
#[cfg(not(target_arch = "x86_64"))]
pub const CALLS: &[c_long] = &[libc::SYS_fchmod, libc::SYS_fchmodat];

/// The judge must still be able to read what the program leaves.
const ALWAYS: u64 = 0o400;

/// The file that a call names, by way of `/proc`, and the mode that it asks for.
fn request(task: &Path, call: c_long, args: [u64; 3]) -> Option<(PathBuf, u64)> {
    let descriptor = |number: u64| match number as i32 {
        libc::AT_FDCWD => task.join("cwd"),
        number => task.join(format!("fd/{number}")),
    };
    let (folder, address, mode) = match call {
        libc::SYS_fchmod => return Some((descriptor(args[0]), args[1])),
        libc::SYS_fchmodat => (descriptor(args[0]), args[1], args[2]),
        _ => (task.join("cwd"), args[0], args[1]),
    };
    let mut bytes = [0; libc::PATH_MAX as usize];
    let len = File::open(task.join("mem")).ok()?.read_at(&mut bytes, address).ok()?;
    let path = CStr::from_bytes_until_nul(&bytes[..len]).ok()?;
    let path = Path::new(OsStr::from_bytes(path.to_bytes()));
    let whole = match (path.strip_prefix("/proc/self"), path.strip_prefix("/")) {
        (Ok(own), _) => task.join(own),
        (_, Ok(absolute)) => task.join("root").join(absolute),
        _ => folder.join(path),
    };
    Some((whole, mode))
}

/// `None` where nothing was done.
pub fn change(procfs: &Procfs, work: &Path, task: i32, call: c_long, args: [u64; 3]) -> Option<()> {
    let (path, mode) = request(&procfs.root.join(task.to_string()), call, args)?;
    let file = File::options().read(true).custom_flags(libc::O_PATH).open(path).ok()?;
    let held = procfs.root.join(format!("self/fd/{}", file.as_raw_fd()));
    let is_lone_file = file.metadata().is_ok_and(|it| it.is_file() && it.nlink() == 1);
    if !is_lone_file || !fs::read_link(&held).ok()?.starts_with(work) {
        return None;
    }
    let held = CString::new(held.as_os_str().as_bytes()).ok()?;
    sys::set_mode(&held, (mode & 0o777 | ALWAYS) as u32).ok()
}
