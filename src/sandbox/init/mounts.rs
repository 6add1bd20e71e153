//! The `full` tier's namespaces, and the read-only root that its programs see.
//!
//! The init keeps its view of the machine, so that it can mount each job's files. A program is
//! put into the root with `chroot`, which it can't leave: it has no capabilities, no descriptor
//! of an outside folder, and the kernel gives no user namespace to a process in a chroot.

use std::ffi::{CStr, CString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::thread::{CapabilitySet, UnshareFlags};

use super::Doing;
use super::sys::{address, privileged};
use crate::sandbox::protocol::Result;
use crate::sandbox::view;

/// Any id but 0, for which `exec` would keep the capabilities.
const INSIDE_ID: u32 = 1000;

const READ_ONLY: u64 = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID;
const ST_RELATIME: u64 = 0x1000;
const NO_DEVICES: u64 = libc::MOUNT_ATTR_NODEV;

const LINKS: [(&str, &str); 5] = [
    ("dev/fd", "/proc/self/fd"),
    ("dev/stdin", "/proc/self/fd/0"),
    ("dev/stdout", "/proc/self/fd/1"),
    ("dev/stderr", "/proc/self/fd/2"),
    ("dev/shm", view::WORK_INSIDE),
];

pub fn enter_namespaces() -> Result<()> {
    let (user, group) = (rustix::process::geteuid().as_raw(), rustix::process::getegid().as_raw());
    let flags = UnshareFlags::NEWUSER
        | UnshareFlags::NEWNS
        | UnshareFlags::NEWPID
        | UnshareFlags::NEWNET
        | UnshareFlags::NEWIPC
        | UnshareFlags::NEWUTS;
    // SAFETY: the descriptor table is not among what is unshared, and there is one thread.
    unsafe { rustix::thread::unshare_unsafe(flags) }.doing("creating a user namespace")?;
    fs::write("/proc/self/setgroups", "deny")
        .and_then(|()| fs::write("/proc/self/uid_map", format!("{INSIDE_ID} {user} 1")))
        .and_then(|()| fs::write("/proc/self/gid_map", format!("{INSIDE_ID} {group} 1")))
        .doing("mapping ids in the user namespace")?;
    for capability in (0..u64::BITS).map(|bit| CapabilitySet::from_bits_retain(1 << bit)) {
        match rustix::thread::remove_capability_from_bounding_set(capability) {
            Err(rustix::io::Errno::INVAL) => break,
            other => other.doing("dropping capabilities in the user namespace")?,
        }
    }
    rustix::system::sethostname(b"judge").doing("naming the host in the user namespace")
}

/// A user namespace may mount a `/proc` only with these as they are on the machine's own.
fn access_time_flags(mounted: &str) -> io::Result<u64> {
    let flags = rustix::fs::statvfs(mounted)?.f_flag.bits();
    let mode = match flags {
        _ if flags & libc::ST_NOATIME != 0 => libc::MS_NOATIME,
        _ if flags & ST_RELATIME != 0 => libc::MS_RELATIME,
        _ => libc::MS_STRICTATIME,
    };
    Ok(mode | if flags & libc::ST_NODIRATIME != 0 { libc::MS_NODIRATIME } else { 0 })
}

fn c_path(path: &Path) -> io::Result<CString> {
    Ok(CString::new(path.as_os_str().as_bytes())?)
}

fn mount(source: &CStr, target: &Path, kind: &CStr, flags: u64, options: &CStr) -> io::Result<()> {
    let target = c_path(target)?;
    let args = [address(source), address(&target), address(kind), flags as usize, address(options)];
    // SAFETY: four C strings that outlive the call.
    unsafe { privileged(libc::SYS_mount, args) }.map(drop)
}

fn bind(source: &Path, target: &Path, attributes: u64) -> io::Result<()> {
    mount(&c_path(source)?, target, c"", libc::MS_BIND | libc::MS_REC, c"")?;
    let target = c_path(target)?;
    // `struct mount_attr`. Unlike a remount, this reaches the mounts below too.
    let attributes = [attributes, 0, 0, 0];
    let (here, below) = (libc::AT_FDCWD as usize, libc::AT_RECURSIVE as usize);
    let args =
        [here, address(&target), below, &raw const attributes as usize, size_of_val(&attributes)];
    // SAFETY: a C string, and a structure of the size given.
    unsafe { privileged(libc::SYS_mount_setattr, args) }.map(drop)
}

fn unmount(target: &Path) -> io::Result<()> {
    let target = c_path(target)?;
    // SAFETY: a C string that outlives the call.
    unsafe { privileged(libc::SYS_umount2, [address(&target), libc::MNT_DETACH as usize]) }
        .map(drop)
}

pub struct Root {
    /// The root's own files, where the init can write to make mount points.
    frame: PathBuf,
    /// The same, read-only, with everything mounted on it.
    view: PathBuf,
    view_name: CString,
    program: Option<PathBuf>,
    toolchain: Vec<PathBuf>,
    has_fifos: bool,
}

impl Root {
    pub fn build(folder: &Path, system: &[PathBuf], has_landlock: bool) -> Result<Self> {
        let view = folder.join("view");
        let view_name = c_path(&view).doing("naming the root")?;
        let frame = folder.join("frame");
        let root =
            Self { frame, view, view_name, program: None, toolchain: Vec::new(), has_fifos: false };
        root.build_frame(folder).doing("mounting in the user namespace")?;
        for path in system {
            root.attach(path, path, READ_ONLY | NO_DEVICES)?;
        }
        // A read-only mount lets a device be opened to write, and /dev/zero then maps as shared
        // memory that nothing counts. Only Landlock can show it for reading alone.
        let devices = view::READABLE_DEVICES.into_iter().chain([view::NULL_DEVICE]);
        for device in devices.filter(|&it| has_landlock || it != view::ZERO_DEVICE).map(Path::new) {
            root.attach(device, device, READ_ONLY)?;
        }
        // Processes only, and only those that the reader could trace: not the init.
        let flags = libc::MS_RDONLY | libc::MS_NOSUID | libc::MS_NODEV | libc::MS_NOEXEC;
        let flags = flags | access_time_flags("/proc").doing("reading /proc's flags")?;
        mount(c"proc", &root.view.join("proc"), c"proc", flags, c"hidepid=ptraceable,subset=pid")
            .doing("mounting /proc in the user namespace")?;
        Ok(root)
    }

    fn build_frame(&self, folder: &Path) -> io::Result<()> {
        let plain = libc::MS_NOSUID | libc::MS_NODEV;
        mount(c"", Path::new("/"), c"", libc::MS_REC | libc::MS_PRIVATE, c"")?;
        mount(c"tmpfs", folder, c"tmpfs", plain, c"mode=755")?;
        fs::create_dir(&self.view)?;
        for inside in ["/dev", "/proc", view::WORK_INSIDE, view::PROGRAM_INSIDE] {
            fs::create_dir_all(within(&self.frame, Path::new(inside)))?;
        }
        for (link, target) in LINKS {
            symlink(target, self.frame.join(link))?;
        }
        bind(&self.frame, &self.view, READ_ONLY | NO_DEVICES)?;
        let work = self.outside(Path::new(view::WORK_INSIDE));
        mount(c"tmpfs", &work, c"tmpfs", plain, c"mode=700")
    }

    /// The init's path to what a program sees at `inside`.
    pub fn outside(&self, inside: &Path) -> PathBuf {
        within(&self.view, inside)
    }

    fn attach(&self, source: &Path, inside: &Path, attributes: u64) -> Result<()> {
        let point = within(&self.frame, inside);
        fs::create_dir_all(point.parent().unwrap_or(&point))
            .and_then(|()| match source.is_dir() {
                true => fs::create_dir_all(&point),
                false => fs::write(&point, ""),
            })
            .and_then(|()| bind(source, &self.outside(inside), attributes))
            .doing(format_args!("mounting {}", source.display()))
    }

    /// Mounts stay while jobs need the same ones, since unmounting is slow.
    pub fn show(&mut self, program: Option<&Path>, toolchain: &[PathBuf]) -> Result<()> {
        if self.program.as_deref() != program {
            let inside = Path::new(view::PROGRAM_INSIDE);
            if self.program.take().is_some() {
                unmount(&self.outside(inside)).doing("unmounting the last program")?;
            }
            if let Some(program) = program {
                self.attach(program, inside, READ_ONLY | NO_DEVICES)?;
                self.program = Some(program.to_owned());
            }
        }
        if self.toolchain != toolchain {
            while let Some(path) = self.toolchain.pop() {
                unmount(&self.outside(&path)).doing("unmounting the last toolchain")?;
            }
            for path in toolchain {
                self.attach(path, path, READ_ONLY | NO_DEVICES)?;
                self.toolchain.push(path.clone());
            }
        }
        Ok(())
    }

    /// A read-only mount lets its FIFOs be written.
    pub fn show_fifos(&mut self, folder: Option<&Path>) -> Result<()> {
        let inside = Path::new(view::FIFOS_INSIDE);
        if self.has_fifos {
            unmount(&self.outside(inside)).doing("unmounting the last FIFOs")?;
            self.has_fifos = false;
        }
        folder.map(|folder| self.attach(folder, inside, READ_ONLY | NO_DEVICES)).transpose()?;
        self.has_fifos = folder.is_some();
        Ok(())
    }

    /// Called in the program's process, whose working folder is already inside.
    pub fn enter(&self) -> io::Result<()> {
        // SAFETY: a C string that outlives the call.
        unsafe { privileged(libc::SYS_chroot, [address(&self.view_name)]) }.map(drop)
    }
}

fn within(root: &Path, absolute: &Path) -> PathBuf {
    root.join(absolute.strip_prefix("/").unwrap_or(absolute))
}
