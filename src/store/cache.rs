//! Entries and files by digest, on disk. Writes are atomic, and anything damaged is a miss.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::TempPath;

use super::{Blob, Scratch};
use crate::digest::Digest;
use crate::units::{GIB, UnitError, parse_size};

/// The number is the layout's version: another layout gets another folder.
const FOLDER: &str = "judge-cache-1";
const MARKER: &str = "CACHEDIR.TAG";
const MARKER_TEXT: &str =
    "Signature: 8a477f597d28d172789f06886806bc55\n# The cache of judge. It is safe to delete.\n";
const DEFAULT_CAPACITY: u64 = 4 * GIB;
/// Text up to this size is kept in its entry, which saves a file.
const INLINE: u64 = 2048;
/// A hit refreshes an entry's age no more often than this.
const AGE_STEP: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
pub enum CacheError {
    #[error("can't use {path} as the cache: {source}; set JUDGE_CACHE_DIR to a writable folder")]
    Unusable { path: PathBuf, source: io::Error },
    #[error(
        "{0} was not made by judge, so it is left alone; set JUDGE_CACHE_DIR to another folder"
    )]
    Foreign(PathBuf),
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
    pub(super) written: AtomicU64,
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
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
        use std::os::unix::fs::{DirBuilderExt, MetadataExt};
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
        use std::os::unix::fs::DirBuilderExt;
        let unusable = |source| CacheError::Unusable { path: parent.to_owned(), source };
        let root = parent.join(FOLDER);
        fs::create_dir_all(parent).map_err(unusable)?;
        // Private: it holds answers and contestants' work.
        fs::DirBuilder::new().recursive(true).mode(0o700).create(&root).map_err(unusable)?;
        let root = root.canonicalize().map_err(unusable)?;
        if fs::read_dir(&root).map_err(unusable)?.next().is_none() {
            fs::write(root.join(MARKER), MARKER_TEXT).map_err(unusable)?;
        } else if !root.join(MARKER).is_file() {
            return Err(CacheError::Foreign(root));
        }
        rustix::fs::access(&root, rustix::fs::Access::WRITE_OK).map_err(|e| unusable(e.into()))?;
        let capacity = match variable("JUDGE_CACHE_SIZE") {
            Some(size) => parse_size(&size.to_string_lossy())?,
            None => DEFAULT_CAPACITY,
        };
        Ok(Self { root, capacity, written: AtomicU64::new(0) })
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

    fn path(&self, shelf: &str, digest: Digest) -> PathBuf {
        let hex = digest.to_string();
        self.root.join(shelf).join(&hex[..2]).join(&hex[2..])
    }

    fn write(
        &self,
        path: &Path,
        scratch: &Scratch,
        fill: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut file = scratch.file()?;
        fill(file.as_file_mut())?;
        let len = file.as_file().metadata()?.len();
        if let Err(refused) = file.persist(path) {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            refused.file.persist(path)?;
        }
        self.written.fetch_add(super::trim::on_disk(len), Ordering::Relaxed);
        Ok(())
    }

    pub fn put(&self, key: Digest, entry: &impl Serialize, scratch: &Scratch) -> io::Result<()> {
        let body = serde_json::to_string(entry)?;
        let text = format!("{}\n{body}", seal(key, &body));
        self.write(&self.path("entries", key), scratch, |file| file.write_all(text.as_bytes()))
    }

    pub fn get<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        let mut text = String::new();
        open_and_refresh(&self.path("entries", key))?.read_to_string(&mut text).ok()?;
        let (stated, body) = text.split_once('\n')?;
        (stated.parse::<Digest>().ok()? == seal(key, body))
            .then(|| serde_json::from_str(body).ok())?
    }

    pub fn put_blob(&self, blob: &Blob, scratch: &Scratch) -> io::Result<StoredBlob> {
        if blob.len() <= INLINE
            && let Ok(text) = String::from_utf8(blob.head(INLINE)?)
        {
            return Ok(StoredBlob::Text(text));
        }
        let digest = blob.digest()?;
        let path = self.path("files", digest);
        let held = open_and_refresh(&path).and_then(|file| file.metadata().ok());
        if held.is_none_or(|file| file.len() != blob.len()) {
            self.write(&path, scratch, |file| blob.copy_to(file))?;
        }
        Ok(StoredBlob::File(digest))
    }

    pub fn get_blob(&self, stored: StoredBlob, scratch: &Scratch) -> Option<Blob> {
        let digest = match stored {
            StoredBlob::Text(text) => return Some(Blob::from_bytes(text)),
            StoredBlob::File(digest) => digest,
        };
        let path = self.path("files", digest);
        let mut file = open_and_refresh(&path)?;
        // A name of its own keeps it whole if another judge evicts it meanwhile.
        let link = scratch.fresh_path("cached");
        let blob = match fs::hard_link(&path, &link) {
            Ok(()) => TempPath::try_from_path(link).and_then(Blob::from_temporary),
            Err(_) => scratch.blob(|copy| io::copy(&mut file, copy).map(drop)),
        };
        let blob = blob.ok()?;
        if blob.digest().ok()? != digest {
            let _ = fs::remove_file(path);
            return None;
        }
        Some(blob)
    }
}

/// Covers the key too, so that an entry under the wrong name is a miss.
fn seal(key: Digest, body: &str) -> Digest {
    Digest::of_bytes(format!("{key}{body}").as_bytes())
}

fn open_and_refresh(path: &Path) -> Option<File> {
    let file = File::open(path).ok()?;
    let age = file.metadata().and_then(|metadata| metadata.modified()).ok()?.elapsed();
    if age.is_ok_and(|age| age > AGE_STEP) {
        let _ = file.set_modified(SystemTime::now());
    }
    Some(file)
}
