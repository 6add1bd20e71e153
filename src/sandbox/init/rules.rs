//! Landlock: the files that a program may open.
//!
//! These are the three raw calls, not the `landlock` crate: the last rule is added between
//! `vfork` and `exec`, and the calls must carry the pass through the init's filter.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};

use super::Doing;
use super::sys::privileged;
use crate::sandbox::protocol::Result;
use crate::sandbox::view;

const EXECUTE: u64 = 1 << 0;
const WRITE_FILE: u64 = 1 << 1;
const READ_FILE: u64 = 1 << 2;
const READ_DIR: u64 = 1 << 3;
const MAKE_DEVICES: u64 = (1 << 6) | (1 << 11);
const TRUNCATE: u64 = 1 << 14;
const READ: u64 = EXECUTE | READ_FILE | READ_DIR;
/// The rights that a rule for a file, not a folder, may name.
const OF_A_FILE: u64 = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;
/// Abstract sockets and signals.
const SCOPES: u64 = 0b11;
/// Later ABIs govern only what seccomp refuses already.
const NEWEST_USED: u32 = 6;

struct Rule {
    path: OwnedFd,
    rights: u64,
}

impl Rule {
    /// It neither allocates nor locks when the path is a C string.
    fn new(path: impl rustix::path::Arg, rights: u64) -> io::Result<Self> {
        let path = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let is_folder = rustix::fs::fstat(&path)?.st_mode & libc::S_IFMT == libc::S_IFDIR;
        Ok(Self { path, rights: if is_folder { rights } else { rights & OF_A_FILE } })
    }

    fn of(path: &Path, rights: u64) -> Result<Self> {
        Self::new(path, rights).doing(format_args!("allowing {}", path.display()))
    }

    fn add_to(&self, ruleset: BorrowedFd) -> io::Result<()> {
        #[repr(C, packed)]
        struct PathBeneath(u64, i32);
        const PATH_BENEATH: usize = 1;
        let rule = PathBeneath(self.rights, self.path.as_raw_fd());
        let args = [ruleset.as_raw_fd() as usize, PATH_BENEATH, &raw const rule as usize];
        // SAFETY: `rule` is laid out as `struct landlock_path_beneath_attr`.
        unsafe { privileged(libc::SYS_landlock_add_rule, args) }.map(drop)
    }
}

pub struct Rules {
    abi: u32,
    always: Vec<Rule>,
    /// Whether `/proc` is the machine's, of which a program may read only its own folder.
    shares_proc: bool,
    /// With the further paths that it lets be read, if it may serve again.
    current: Option<(Option<Vec<PathBuf>>, OwnedFd)>,
}

/// Every right on files that an ABI knows. What isn't then allowed is refused.
fn handled(abi: u32) -> u64 {
    let rights = match abi {
        1 => 13,
        2 => 14,
        3 | 4 => 15,
        _ => 16,
    };
    (1 << rights) - 1
}

impl Rules {
    pub fn abi(newest: Option<u32>) -> Result<u32> {
        const ASK_VERSION: usize = 1;
        // SAFETY: with this flag the call reads no memory.
        let abi = unsafe { privileged(libc::SYS_landlock_create_ruleset, [0, 0, ASK_VERSION]) };
        let abi = abi.doing("asking the kernel for Landlock")? as u32;
        match abi.min(newest.unwrap_or(abi)).min(NEWEST_USED) {
            0 => Err("JUDGE_LANDLOCK_ABI is 0").doing("asking the kernel for Landlock"),
            abi => Ok(abi),
        }
    }

    pub fn new(
        abi: u32,
        system: &[PathBuf],
        work: &Path,
        own_proc: &Option<PathBuf>,
    ) -> Result<Self> {
        let readable = system.iter().chain(own_proc).map(PathBuf::as_path);
        let readable = readable.chain(view::READABLE_DEVICES.map(Path::new));
        let writable = [
            (work, handled(abi) & !MAKE_DEVICES),
            (Path::new(view::NULL_DEVICE), handled(abi) & OF_A_FILE),
        ];
        let always = readable.map(|path| (path, READ)).chain(writable);
        let always =
            always.map(|(path, rights)| Rule::of(path, rights)).collect::<Result<_, _>>()?;
        Ok(Self { abi, always, shares_proc: own_proc.is_none(), current: None })
    }

    /// Prepares the rules of the next program, which may also read `paths` and use the FIFOs in a folder.
    pub fn allow(&mut self, paths: &[PathBuf], fifos: Option<&Path>) -> Result<()> {
        let may_last = !self.shares_proc && fifos.is_none();
        if may_last && self.current.as_ref().is_some_and(|it| it.0.as_deref() == Some(paths)) {
            return Ok(());
        }
        self.current = None;
        // `struct landlock_ruleset_attr`. An older kernel accepts fields that are zero.
        let attributes = [handled(self.abi), 0, if self.abi >= 6 { SCOPES } else { 0 }];
        let args = [&raw const attributes as usize, size_of_val(&attributes)];
        // SAFETY: the structure has the size given, and the new descriptor has no other owner.
        let ruleset = unsafe {
            privileged(libc::SYS_landlock_create_ruleset, args)
                .map(|fd| OwnedFd::from_raw_fd(fd as i32))
        };
        let ruleset = ruleset.doing("creating Landlock rules")?;
        let extra: Vec<_> =
            paths.iter().map(|path| Rule::of(path, READ)).collect::<Result<_, _>>()?;
        let fifos = fifos
            .map(|it| Rule::of(it, handled(self.abi) & (READ_FILE | WRITE_FILE | TRUNCATE)))
            .transpose()?;
        for rule in self.always.iter().chain(&extra).chain(&fifos) {
            rule.add_to(ruleset.as_fd()).doing("adding a Landlock rule")?;
        }
        self.current = Some((may_last.then(|| paths.to_vec()), ruleset));
        Ok(())
    }

    /// Called in the program's process. It neither allocates nor locks.
    pub fn enter(&self) -> io::Result<()> {
        let (_, ruleset) = self.current.as_ref().ok_or(io::ErrorKind::NotFound)?;
        if self.shares_proc {
            Rule::new(c"/proc/self", READ)?.add_to(ruleset.as_fd())?;
        }
        // SAFETY: no pointers.
        unsafe { privileged(libc::SYS_landlock_restrict_self, [ruleset.as_raw_fd() as usize]) }
            .map(drop)
    }
}
