//! One tier's confinement: built once, adjusted to each job, entered by each program.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::thread::{CapabilitySet, CapabilitySets};
use walkdir::{DirEntry, WalkDir};

use super::mounts::Root;
use super::procfs::Procfs;
use super::rules::Rules;
use super::{Doing, filter, sys};
use crate::sandbox::protocol::{Features, Request, Result, Setup, Tier};
use crate::sandbox::view;

/// Past these the working folder counts as over its cap, since it is too slow to measure.
const MOST_FILES: usize = 20_000;
const DEEPEST: usize = 64;

/// What keeps a program's signals among its own processes.
#[derive(Clone, Copy, PartialEq)]
pub enum Signals {
    Unconfined,
    /// The init looks at each.
    Reviewed,
    /// A PID namespace or Landlock. The init is shown only each SIGKILL.
    Walled,
}

pub struct Walls {
    pub features: Features,
    pub work: OwnedFd,
    pub procfs: Procfs,
    pub signals: Signals,
    pub work_path: PathBuf,
    root: Option<Root>,
    rules: Option<Rules>,
}

impl Walls {
    pub fn build(setup: &Setup) -> Result<Self> {
        let confined = setup.tier != Tier::None;
        let landlock = if confined { Rules::abi(setup.newest_landlock) } else { Ok(0) };
        let landlock = match landlock {
            Err(refusal) if setup.tier == Tier::Landlock => return Err(refusal),
            other => other.unwrap_or(0),
        };
        let system = if confined { view::system_paths() } else { Vec::new() };
        let root =
            (setup.tier == Tier::Full).then(|| Root::build(&setup.folder, &system, landlock > 0));
        let root = root.transpose()?;
        let inside = |path| root.as_ref().map(|root| root.outside(Path::new(path)));
        let work_path = inside(view::WORK_INSIDE).unwrap_or_else(|| setup.folder.clone());
        let own_proc = inside("/proc");

        let rules = (landlock > 0).then(|| Rules::new(landlock, &system, &work_path, &own_proc));
        // In the `full` tier a program isn't root in its namespace, so `exec` drops them.
        if setup.tier == Tier::Landlock {
            let none = CapabilitySet::empty();
            let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
            rustix::thread::set_capabilities(None, sets).doing("dropping capabilities")?;
        }
        // Only now: Yama may grant ptrace to capabilities alone.
        let can_trace = || sys::succeeds_in_child(|| sys::ptrace(sys::TRACE_ME, 0, 0).is_ok());
        let traced = setup.may_trace && can_trace().doing("trying ptrace")?;
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
        let mut walls = Self {
            features: Features { landlock, traced },
            signals: match setup.tier {
                Tier::None => Signals::Unconfined,
                Tier::Landlock if landlock < 6 => Signals::Reviewed,
                Tier::Landlock | Tier::Full => Signals::Walled,
            },
            work: rustix::fs::open(&work_path, flags, Mode::empty()).doing("opening its folder")?,
            procfs: Procfs { root: own_proc.unwrap_or_else(|| "/proc".into()) },
            work_path,
            root,
            rules: rules.transpose()?,
        };
        if confined {
            walls.lock_down()?;
        }
        Ok(walls)
    }

    fn lock_down(&mut self) -> Result<()> {
        rustix::thread::set_no_new_privs(true).doing("giving up new privileges")?;
        let signals_are_walled = self.signals == Signals::Walled;
        filter::install(self.features.traced, signals_are_walled).doing("loading seccomp")?;

        if let Some(rules) = &mut self.rules {
            rules.allow(&[], None)?;
        }
        // The working folder's parent is neither mounted nor allowed.
        let outside = self.work_path.parent().unwrap_or(&self.work_path);
        let holds = || self.enter().is_ok() && std::fs::read_dir(outside).is_err();
        match sys::succeeds_in_child(holds).doing("trying the walls")? {
            true => Ok(()),
            false => Err("they do not hold").doing("trying the walls"),
        }
    }

    /// Makes this job's program and toolchain visible, and the last job's no longer.
    pub fn show(&mut self, request: &Request) -> Result<()> {
        let fifos = request.fifos.as_ref().map(|it| it.folder.as_path());
        if let Some(root) = &mut self.root {
            root.show(request.program.as_deref(), &request.toolchain)?;
            root.show_fifos(fifos)?;
        }
        if let Some(rules) = &mut self.rules {
            // The folder that it is mounted in, so that a started Python can read the next one too.
            let program = request.program.as_ref().map(|own| match &self.root {
                Some(root) if fifos.is_none() => root.outside(Path::new(view::MOUNTS_INSIDE)),
                _ => own.clone(),
            });
            rules
                .allow(&Vec::from_iter(request.toolchain.iter().cloned().chain(program)), fifos)?;
        }
        Ok(())
    }

    /// Called in the program's process. It neither allocates nor locks.
    pub fn enter(&self) -> io::Result<()> {
        self.root.as_ref().map_or(Ok(()), Root::enter)?;
        self.rules.as_ref().map_or(Ok(()), Rules::enter)
    }

    /// Only where `/proc` is the sandbox's own and read-only, and ptrace can hold a parent still.
    pub fn can_fork_safely(&self) -> bool {
        self.root.is_some() && self.features.traced
    }

    pub fn hold_proc_folder(&self, process: i32) -> Option<OwnedFd> {
        self.rules.as_ref().filter(|_| self.root.is_none())?;
        let flags = OFlags::PATH | OFlags::CLOEXEC;
        rustix::fs::open(format!("/proc/{process}"), flags, Mode::empty()).ok()
    }

    /// The size of what is in the working folder, or was put there and is still held open.
    pub fn work_bytes(&self, processes: &[i32]) -> u64 {
        if self.root.is_some() {
            return rustix::fs::fstatvfs(&self.work).map_or(0, |tmpfs| {
                let crowded = tmpfs.f_files - tmpfs.f_ffree > MOST_FILES as u64;
                if crowded { u64::MAX } else { (tmpfs.f_blocks - tmpfs.f_bfree) * tmpfs.f_frsize }
            });
        }
        let device = rustix::fs::fstat(&self.work).map_or(0, |folder| folder.st_dev);
        let unlinked = processes.iter().flat_map(|&id| self.procfs.unlinked_files(id, device));
        let mut sizes: BTreeMap<u64, u64> = unlinked.collect();
        for (seen, entry) in WalkDir::new(&self.work_path).into_iter().enumerate() {
            let measure = |entry: DirEntry| Ok((entry.depth(), entry.path().symlink_metadata()?));
            match entry.map_err(io::Error::from).and_then(measure) {
                Ok((depth, file)) if depth <= DEEPEST && seen <= MOST_FILES => {
                    sizes.extend(file.is_file().then(|| (file.ino(), file.len())));
                }
                Err(error) if has_vanished(&error) => {}
                _ => return u64::MAX,
            }
        }
        sizes.values().sum()
    }
}

fn has_vanished(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}
