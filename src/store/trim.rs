//! Keeping the cache within its size. Only files in its own folders are ever deleted.

use std::fs::{self, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::SystemTime;

use walkdir::WalkDir;

use super::{Cache, Scratch};

const FOLDERS: [&str; 2] = ["entries", "files"];
/// A running estimate of the size, so that most runs need not walk the cache.
pub(super) const TALLY: &str = "size";

#[derive(Debug, Default, Clone, Copy)]
pub struct Usage {
    pub files: usize,
    pub bytes: u64,
}

struct Stored {
    used: SystemTime,
    bytes: u64,
    path: PathBuf,
}

pub(super) fn on_disk(len: u64) -> u64 {
    len.next_multiple_of(4096)
}

impl Cache {
    fn stored(&self) -> impl Iterator<Item = Stored> {
        let walk = |folder| WalkDir::new(self.root.join(folder)).follow_root_links(false);
        FOLDERS.into_iter().flat_map(walk).flatten().filter_map(|entry| {
            let metadata = fs::symlink_metadata(entry.path()).ok().filter(fs::Metadata::is_file)?;
            let (used, bytes) = (metadata.modified().ok()?, on_disk(metadata.len()));
            Some(Stored { used, bytes, path: entry.into_path() })
        })
    }

    pub fn usage(&self) -> Usage {
        self.stored().fold(Usage::default(), |sum, file| Usage {
            files: sum.files + 1,
            bytes: sum.bytes + file.bytes,
        })
    }

    /// Removes everything but what running judges have in use.
    pub fn clean(&self) -> io::Result<Usage> {
        let usage = self.usage();
        self.evict_to(0)?;
        let _ = fs::remove_file(self.root.join(TALLY));
        Scratch::sweep(&self.root.join("scratch"));
        Ok(usage)
    }

    /// Evicts the least recently used files if this run's writes took the cache past its size.
    pub fn trim(&self) -> io::Result<()> {
        let written = self.written.swap(0, Ordering::Relaxed);
        if written == 0 && self.root.join(TALLY).exists() {
            return Ok(());
        }
        let mut options = OpenOptions::new();
        let mut tally = options.read(true).write(true).create(true).open(self.root.join(TALLY))?;
        tally.lock()?;
        let mut text = String::new();
        let before = tally.read_to_string(&mut text).ok().and_then(|_| text.parse::<u64>().ok());
        let mut size =
            before.map_or_else(|| self.usage().bytes, |size| size.saturating_add(written));
        if size > self.capacity() {
            size = self.evict_to(self.capacity() / 5 * 4)?;
        }
        tally.set_len(0)?;
        tally.rewind()?;
        write!(tally, "{size}")
    }

    fn evict_to(&self, target: u64) -> io::Result<u64> {
        let mut files: Vec<Stored> = self.stored().collect();
        files.sort_by_key(|file| file.used);
        let mut size: u64 = files.iter().map(|file| file.bytes).sum();
        for file in files {
            if size <= target && target > 0 {
                break;
            }
            match fs::remove_file(&file.path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => size -= file.bytes,
            }
        }
        Ok(size)
    }
}
