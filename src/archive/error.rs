use std::io;

use crate::text::excerpt;
use crate::units::format_size;

/// Messages don't name the archive: the caller knows what the user calls it.
pub type Result<T, E = ArchiveError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error("can't read the archive: {0}")]
    Unreadable(io::Error),
    #[error("this is not a ZIP, .tar.gz or .tar archive; if it is a download, fetch it again")]
    Unknown,
    #[error("{0} archives are not supported; unpack it yourself, or pack it as a ZIP")]
    Unsupported(&'static str),
    #[error("the archive is damaged or cut short ({0}); download or pack it again")]
    Damaged(String),
    #[error("the entry `{}` {why}", excerpt(name.as_bytes(), 200))]
    Entry { name: String, why: String },
    #[error("the archive unpacks to more than the {} allowed; unpack it yourself", format_size(*.0))]
    TooLarge(u64),
    #[error("the archive holds more than the {0} files and folders allowed; unpack it yourself")]
    TooMany(u64),
    #[error(
        "the disk has no room to unpack the archive; free some, or set JUDGE_CACHE_DIR to a \
         folder on a larger disk"
    )]
    DiskFull,
    #[error("can't unpack the archive: {0}")]
    Unwritable(io::Error),
}

impl ArchiveError {
    /// Whether the fault lies with this machine, and not with whoever made the archive.
    pub fn is_local(&self) -> bool {
        matches!(self, Self::DiskFull | Self::Unwritable(_))
    }

    pub(super) fn from_write(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::DiskFull,
            _ => Self::Unwritable(error),
        }
    }

    pub(super) fn damaged(why: impl ToString) -> Self {
        // A library's message may quote the archive's bytes.
        Self::Damaged(excerpt(why.to_string().as_bytes(), 120))
    }
}
