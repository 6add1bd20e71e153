//! Telling from a file's metadata that it has not changed.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// Device and inode numbers mean something only until the machine restarts, and a crash can
/// leave a file's metadata without its content.
pub static BOOT: LazyLock<String> = LazyLock::new(|| {
    let id = std::fs::read_to_string("/proc/sys/kernel/random/boot_id");
    id.unwrap_or_else(|_| format!("{:?}", SystemTime::now()))
});

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    device: u64,
    inode: u64,
    len: u64,
    modified: (i64, i64),
    /// Unlike the time of modification, no program can set this back.
    changed: (i64, i64),
}

impl From<&Metadata> for Stamp {
    fn from(file: &Metadata) -> Self {
        Self {
            device: file.dev(),
            inode: file.ino(),
            len: file.len(),
            modified: (file.mtime(), file.mtime_nsec()),
            changed: (file.ctime(), file.ctime_nsec()),
        }
    }
}

impl Stamp {
    /// Of what a link leads to.
    pub fn of(path: &Path) -> Option<Self> {
        path.metadata().ok().as_ref().map(Self::from)
    }

    pub fn is_same_file(&self, other: &Self) -> bool {
        (self.device, self.inode) == (other.device, other.inode)
    }

    /// Whether any edit from now on will change the stamp. One within the same tick of the file
    /// system's clock would not.
    pub fn is_settled(&self) -> bool {
        SystemTime::now().duration_since(UNIX_EPOCH).is_ok_and(|now| self.is_settled_at(now))
    }

    fn is_settled_at(&self, now: Duration) -> bool {
        [self.modified, self.changed].into_iter().all(|(seconds, nanos)| {
            // FAT counts in steps of two seconds, and the others in 10 ms at most.
            let tick = Duration::from_millis(if nanos == 0 { 3000 } else { 100 });
            Duration::new(seconds.max(0) as u64, nanos as u32) + tick < now
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_is_trusted_only_once_its_tick_has_passed() {
        let settled = |modified, changed, millis| {
            let stamp = Stamp { device: 0, inode: 0, len: 0, modified, changed };
            stamp.is_settled_at(Duration::from_millis(millis))
        };
        assert!(!settled((1, 1), (10, 1), 10_050) && settled((1, 1), (10, 1), 10_200));
        assert!(!settled((10, 0), (10, 0), 12_000) && settled((10, 0), (10, 0), 13_100));
        assert!(!settled((99, 1), (10, 1), 20_000));
    }
}
