//! Logs of entries, and files by digest, on disk. Writes are atomic, and anything damaged is a miss.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tempfile::TempPath;

use super::{BOOT, Blob, Log, Scratch};
use crate::digest::Digest;
use crate::units::{GIB, UnitError, parse_size};

/// The number is the layout's version: another layout gets another folder.
const FOLDER: &str = "judge-cache-1";
pub static BUILD: LazyLock<String> = LazyLock::new(|| {
    let (version, sources) = (env!("CARGO_PKG_VERSION"), env!("JUDGE_BUILD"));
    format!("judge {version} (build {sources}) on {}", std::env::consts::ARCH)
});
const MARKER: &str = "CACHEDIR.TAG";
const MARKER_TEXT: &str =
    "Signature: 8a477f597d28d172789f06886806bc55\n# The cache of judge. It is safe to delete.\n";
const DEFAULT_CAPACITY: u64 = 4 * GIB;
/// Text up to this size is kept in its entry, which saves a file.
const INLINE: u64 = 2048;
/// A file up to this size is read and hashed whenever it is wanted, which costs less than a link.
const HELD: u64 = 16 << 10;
const OPEN_LOGS: usize = 64;
/// A hit refreshes an entry's age no more often than this.
const AGE_STEP: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
pub enum CacheError {
    #[error(
        "can't use {path} as the cache: {source}; set JUDGE_CACHE_DIR to a writable folder of your own"
    )]
    Unusable { path: PathBuf, source: io::Error },
    #[error(
        "{0} was not made by judge, so it is left alone; set JUDGE_CACHE_DIR to another folder"
    )]
    Foreign(PathBuf),
    #[error(
        "{0} has files but no {MARKER}, so judge can't tell that it is its own; delete the folder, or set JUDGE_CACHE_DIR to another"
    )]
    Unmarked(PathBuf),
    #[error("JUDGE_CACHE_SIZE: {0}")]
    Capacity(#[from] UnitError),
}

/// How an entry refers to content.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StoredBlob {
    Text(String),
    File(Digest),
}

#[derive(Debug)]
pub struct Cache {
    pub(super) root: PathBuf,
    capacity: u64,
    pub(super) written: Arc<AtomicU64>,
    /// The most recently used last.
    logs: Mutex<Vec<(Digest, Arc<Log>)>>,
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Root opens any folder, but gives that power up in the sandbox.
fn closed_to_root(cache: &Path) -> Option<(PathBuf, u32)> {
    let cache = std::path::absolute(cache).ok().filter(|_| rustix::process::geteuid().is_root())?;
    cache.ancestors().find_map(|folder| {
        let found = folder.metadata().ok()?;
        let search = if found.gid() == 0 { 0o010 } else { 0o001 };
        (found.uid() != 0 && found.mode() & search == 0).then(|| (folder.to_owned(), found.uid()))
    })
}

impl Cache {
    /// In `JUDGE_CACHE_DIR`, else the XDG cache, else, for a user with no home, the temp folder.
    pub fn open() -> Result<Self, CacheError> {
        if let Some(chosen) = variable("JUDGE_CACHE_DIR") {
            return Self::open_in(&chosen);
        }
        let xdg = variable("XDG_CACHE_HOME").filter(|path| path.is_absolute());
        match xdg.or_else(|| Some(variable("HOME")?.join(".cache"))) {
            Some(caches) => Self::open_in(&caches.join("judge")).or_else(|error| match error {
                CacheError::Unusable { .. } => Self::open_in_temp().map_err(|_| error),
                _ => Err(error),
            }),
            None => Self::open_in_temp(),
        }
    }

    fn open_in_temp() -> Result<Self, CacheError> {
        let user = rustix::process::geteuid().as_raw();
        let path = std::env::temp_dir().join(format!("judge-{user}"));
        let _ = fs::DirBuilder::new().mode(0o700).create(&path);
        // Another user could have planted the folder, and with it results.
        match fs::symlink_metadata(&path) {
            Ok(folder) if folder.is_dir() && folder.uid() == user => Self::open_in(&path),
            Ok(_) => Err(CacheError::Foreign(path)),
            Err(source) => Err(CacheError::Unusable { path, source }),
        }
    }

    fn open_in(parent: &Path) -> Result<Self, CacheError> {
        let unusable = |source| CacheError::Unusable { path: parent.to_owned(), source };
        let root = parent.join(FOLDER);
        if let Some((folder, owner)) = closed_to_root(&root) {
            let why = format!(
                "{} is private to user {owner}, so a confined program can't get at it",
                folder.display()
            );
            return Err(unusable(io::Error::other(why)));
        }
        fs::create_dir_all(parent).map_err(unusable)?;
        // Private: it holds answers and contestants' work.
        fs::DirBuilder::new().recursive(true).mode(0o700).create(&root).map_err(unusable)?;
        let root = root.canonicalize().map_err(unusable)?;
        if fs::read_dir(&root).map_err(unusable)?.next().is_none() {
            fs::write(root.join(MARKER), MARKER_TEXT).map_err(unusable)?;
        } else if !root.join(MARKER).is_file() {
            return Err(CacheError::Unmarked(root));
        }
        rustix::fs::access(&root, rustix::fs::Access::WRITE_OK).map_err(|e| unusable(e.into()))?;
        let capacity = match variable("JUDGE_CACHE_SIZE") {
            Some(size) => parse_size(&size.to_string_lossy())?,
            None => DEFAULT_CAPACITY,
        };
        Ok(Self { root, capacity, written: Arc::default(), logs: Mutex::default() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn capacity(&self) -> u64 {
        self.capacity
    }

    pub fn scratch(&self) -> Result<Scratch, CacheError> {
        Scratch::create(&self.root.join("scratch"))
            .map_err(|source| CacheError::Unusable { path: self.root.clone(), source })
    }

    fn path(&self, folder: &str, digest: Digest) -> PathBuf {
        let hex = digest.to_string();
        self.root.join(folder).join(&hex[..2]).join(&hex[2..])
    }

    /// Each build of the judge has logs of its own, since another may have judged differently.
    pub fn log(&self, name: Digest) -> Arc<Log> {
        let mut open = self.logs.lock();
        let log = match open.iter().rposition(|(other, _)| *other == name) {
            Some(index) => open.remove(index).1,
            None => {
                let own = Digest::of_bytes(
                    format!("{} {} {name}", *BUILD, cfg!(debug_assertions)).as_bytes(),
                );
                Arc::new(Log::new(self.path("entries", own), Arc::clone(&self.written)))
            }
        };
        if open.len() >= OPEN_LOGS
            && let Some(idle) = open.iter().position(|(_, log)| Arc::strong_count(log) == 1)
        {
            open.remove(idle);
        }
        open.push((name, Arc::clone(&log)));
        log
    }

    pub fn put_blob(&self, blob: &Blob, scratch: &Scratch) -> io::Result<StoredBlob> {
        if blob.len() <= INLINE
            && let Ok(text) = String::from_utf8(blob.head(INLINE)?)
        {
            return Ok(StoredBlob::Text(text));
        }
        let digest = blob.digest()?;
        let path = self.path("files", digest);
        let held = File::open(&path).and_then(|file| Ok((file.metadata()?, file)));
        match held.ok().filter(|(metadata, _)| is_vouched_for(metadata, digest)) {
            Some((metadata, file)) => refresh(&file, &metadata),
            None => {
                let mut file = scratch.file()?;
                blob.copy_to(file.as_file_mut())?;
                vouch_for(file.as_file(), digest)?;
                if let Err(refused) = file.persist(&path) {
                    fs::create_dir_all(path.parent().unwrap_or(&path))?;
                    refused.file.persist(path)?;
                }
                self.written.fetch_add(super::trim::on_disk(blob.len()), Ordering::Relaxed);
            }
        }
        Ok(StoredBlob::File(digest))
    }

    pub fn get_blob(&self, stored: StoredBlob, scratch: &Scratch) -> Option<Blob> {
        let digest = match stored {
            StoredBlob::Text(text) => return Some(Blob::from_bytes(text)),
            StoredBlob::File(digest) => digest,
        };
        let path = self.path("files", digest);
        let mut file = File::open(&path).ok()?;
        let metadata = file.metadata().ok()?;
        refresh(&file, &metadata);
        let is_trusted = metadata.len() > HELD && is_vouched_for(&metadata, digest);
        // Being open, or else a name of its own, keeps it whole if another judge evicts it meanwhile.
        if is_trusted && Blob::may_keep_open() {
            return Some(Blob::kept_open(file, metadata.len()).known_as(digest));
        }
        let link = scratch.fresh_path("cached");
        let blob = if metadata.len() <= HELD {
            file.try_clone().and_then(Blob::from_file)
        } else if fs::hard_link(&path, &link).is_ok() {
            TempPath::try_from_path(link).and_then(Blob::from_temporary)
        } else {
            scratch.blob(|copy| io::copy(&mut file, copy).map(drop))
        };
        let blob = blob.ok()?;
        if is_trusted {
            return Some(blob.known_as(digest));
        }
        if blob.digest().ok()? != digest {
            let _ = fs::remove_file(path);
            return None;
        }
        if !is_vouched_for(&metadata, digest) {
            let _ = vouch_for(&file, digest);
        }
        Some(blob)
    }
}

/// A file that is known to be whole carries this as the fraction of a second in its time of
/// modification, and is not hashed again. A write, a copy or a restart of the machine voids it.
fn mark(file: &Metadata, digest: Digest) -> u32 {
    let known = format!("{} {} {} {digest}", *BOOT, file.ino(), file.len());
    (Digest::of_bytes(known.as_bytes()).short() % 999_999_999) as u32 + 1
}

fn is_vouched_for(file: &Metadata, digest: Digest) -> bool {
    file.mtime_nsec() == i64::from(mark(file, digest))
}

fn this_second_and(nanos: u32) -> SystemTime {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    UNIX_EPOCH + Duration::new(now.as_secs(), nanos)
}

fn vouch_for(file: &File, digest: Digest) -> io::Result<()> {
    let _ = file.set_modified(this_second_and(mark(&file.metadata()?, digest)));
    Ok(())
}

/// Makes it recently used, and keeps its mark.
pub(super) fn refresh(file: &File, metadata: &Metadata) {
    if metadata.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > AGE_STEP)) {
        let _ = file.set_modified(this_second_and(metadata.mtime_nsec() as u32));
    }
}
