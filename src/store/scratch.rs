//! A private folder for one run of the judge, cleared by a later run if this one is killed.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use tempfile::{NamedTempFile, TempDir};

use super::Blob;

#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
    made: AtomicU64,
    /// The kernel drops this lock when the judge dies, however it dies.
    _in_use: File,
}

impl Scratch {
    pub(super) fn create(parent: &Path) -> io::Result<Self> {
        DirBuilder::new().recursive(true).mode(0o777).create(parent)?;
        // Held so that no other judge sweeps the new folder before it is locked.
        let sweeping = File::open(parent)?;
        sweeping.lock()?;
        Self::sweep_locked(parent);
        let private = fs::Permissions::from_mode(0o700);
        let folder =
            tempfile::Builder::new().prefix("run-").permissions(private).tempdir_in(parent)?;
        let in_use = File::open(folder.path())?;
        in_use.lock()?;
        Ok(Self { path: folder.keep(), made: AtomicU64::new(0), _in_use: in_use })
    }

    /// Removes what dead judges left under `parent`.
    pub(super) fn sweep(parent: &Path) {
        if let Ok(sweeping) = File::open(parent)
            && sweeping.lock().is_ok()
        {
            Self::sweep_locked(parent);
        }
    }

    fn sweep_locked(parent: &Path) {
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_folder && File::open(entry.path()).is_ok_and(|run| run.try_lock().is_ok()) {
                let _ = Self::remove(&entry.path());
                // What that judge wrote to the cache was never added to it.
                let _ = fs::remove_file(parent.with_file_name(super::trim::TALLY));
            }
        }
    }

    fn remove(folder: &Path) -> io::Result<()> {
        Self::empty(folder)?;
        fs::remove_dir(folder)
    }

    /// Empties a folder that a hostile program wrote to, whatever its depth and modes.
    pub fn empty(folder: &Path) -> io::Result<()> {
        let open_up = |path: &Path| fs::set_permissions(path, fs::Permissions::from_mode(0o700));
        let list = |path: &Path| fs::read_dir(path)?.collect::<io::Result<Vec<_>>>();
        let mut pending = list(folder).or_else(|_| open_up(folder).and_then(|()| list(folder)))?;
        if !pending.is_empty() {
            open_up(folder)?;
        }
        while !pending.is_empty() {
            for entry in pending {
                let path = entry.path();
                if !entry.file_type()?.is_dir() {
                    fs::remove_file(path)?;
                    continue;
                }
                open_up(&path)?;
                for inner in list(&path)? {
                    if inner.file_type()?.is_dir() {
                        // Moved to the top, so that no path grows too long to name.
                        open_up(&inner.path())?;
                        fs::rename(inner.path(), TempDir::new_in(folder)?.keep())?;
                    } else {
                        fs::remove_file(inner.path())?;
                    }
                }
                fs::remove_dir(path)?;
            }
            pending = list(folder)?;
        }
        Ok(())
    }

    /// Whether its file system lets programs run.
    pub fn runs_programs(&self) -> bool {
        let is_closed =
            |disk: rustix::fs::StatVfs| disk.f_flag.contains(rustix::fs::StatVfsMountFlags::NOEXEC);
        !rustix::fs::statvfs(&self.path).is_ok_and(is_closed)
    }

    pub fn free_bytes(&self) -> u64 {
        rustix::fs::statvfs(&self.path).map_or(u64::MAX, |disk| disk.f_bavail * disk.f_frsize)
    }

    /// A path in the folder that this run has not used and never will again.
    pub fn fresh_path(&self, purpose: &str) -> PathBuf {
        self.path.join(self.fresh_name(purpose))
    }

    fn fresh_name(&self, purpose: &str) -> String {
        format!("{purpose}-{}", self.made.fetch_add(1, Ordering::Relaxed))
    }

    pub fn folder(&self, purpose: &str) -> io::Result<TempDir> {
        let name = self.fresh_name(purpose);
        tempfile::Builder::new().prefix(&name).rand_bytes(0).tempdir_in(&self.path)
    }

    pub fn file(&self) -> io::Result<NamedTempFile> {
        NamedTempFile::new_in(&self.path)
    }

    /// Content that is on disk, not in memory, for as long as it is needed.
    pub fn blob(&self, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<Blob> {
        let mut file = self.file()?;
        write(file.as_file_mut())?;
        Blob::from_temporary(file.into_temp_path())
    }

    /// The content of a file that is about to go, held without a descriptor.
    pub fn keep(&self, mut file: File) -> io::Result<Blob> {
        if file.metadata()?.len() <= super::blob::SMALL {
            return Blob::from_file(file);
        }
        io::Seek::rewind(&mut file)?;
        self.blob(|copy| io::copy(&mut file, copy).map(drop))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = Self::remove(&self.path);
    }
}
