//! What the kinds of archive have in common, and telling them apart.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::tar::Tar;
use super::zip::Zip;
use super::{ArchiveError, Budget};

/// The last few are known only so that they get a message of their own.
const ENDINGS: [&str; 10] =
    [".zip", ".kpp", ".tar.gz", ".tgz", ".tar", ".rar", ".7z", ".tar.xz", ".tar.bz2", ".tar.zst"];
const UNSUPPORTED: [(&[u8], &str); 5] = [
    (b"Rar!\x1a\x07", "RAR"),
    (b"7z\xbc\xaf\x27\x1c", "7z"),
    (b"\xfd7zXZ\0", "xz"),
    (b"BZh", "bzip2"),
    (b"\x28\xb5\x2f\xfd", "Zstandard"),
];

/// A file's name without its ending, if that is an archive's.
pub fn archive_stem(name: &str) -> Option<&str> {
    let lower = name.to_ascii_lowercase();
    ENDINGS.iter().find_map(|ending| lower.strip_suffix(ending)).map(|stem| &name[..stem.len()])
}

/// Whether this is a file with an archive's name.
pub fn is_archive(path: &Path) -> bool {
    path.file_name().is_some_and(|name| archive_stem(&name.to_string_lossy()).is_some())
        && path.is_file()
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
    File {
        size: u64,
        executable: bool,
    },
    Folder,
    Link(Vec<u8>),
    /// A second name for an earlier entry.
    HardLink(Vec<u8>),
    /// With why it can't be unpacked.
    Unusable(String),
}

#[derive(Debug)]
pub struct Header {
    pub name: Vec<u8>,
    pub kind: Kind,
}

/// Is given an entry's index among the headers, and its content.
pub type Visit<'a> = dyn FnMut(usize, &mut dyn Read) -> Result<(), ArchiveError> + 'a;

pub enum Source {
    Zip(Zip),
    Tar(Tar),
}

impl Source {
    /// Goes by the content, since downloads are often misnamed.
    pub fn open(path: &Path) -> Result<Self, ArchiveError> {
        if !path.metadata().map_err(ArchiveError::Unreadable)?.is_file() {
            return Err(ArchiveError::Unreadable(io::Error::other("it is not an ordinary file")));
        }
        let file = File::open(path).map_err(ArchiveError::Unreadable)?;
        let mut start = Vec::new();
        (&file).take(512).read_to_end(&mut start).map_err(ArchiveError::Unreadable)?;
        if Tar::is_header(&start) {
            Ok(Self::Tar(Tar { file, compressed: false }))
        } else if start.starts_with(b"\x1f\x8b") {
            Ok(Self::Tar(Tar { file, compressed: true }))
        } else if let Some((_, kind)) = UNSUPPORTED.iter().find(|it| start.starts_with(it.0)) {
            Err(ArchiveError::Unsupported(kind))
        } else if start.starts_with(b"PK") {
            Zip::open(file).map(Self::Zip)
        } else {
            // A ZIP may follow other bytes.
            Zip::open(file).map(Self::Zip).map_err(|_| ArchiveError::Unknown)
        }
    }

    /// Gives up as soon as the entries pass the budget.
    pub fn headers(&mut self, budget: Budget) -> Result<Vec<Header>, ArchiveError> {
        match self {
            Self::Zip(zip) => zip.headers(budget),
            Self::Tar(tar) => tar.headers(budget),
        }
    }

    pub fn read_each(&mut self, visit: &mut Visit) -> Result<(), ArchiveError> {
        match self {
            Self::Zip(zip) => zip.read_each(visit),
            Self::Tar(tar) => tar.read_each(visit),
        }
    }
}

/// The headers read so far, held to a budget.
pub struct Listing {
    pub headers: Vec<Header>,
    budget: Budget,
    bytes: u64,
    name_bytes: usize,
}

impl Listing {
    /// Names stay in memory, and those in a tar.gz cost their author next to nothing.
    const MOST_NAME_BYTES: usize = 64 << 20;

    pub fn new(budget: Budget) -> Self {
        Self { headers: Vec::new(), budget, bytes: 0, name_bytes: 0 }
    }

    /// `size` is what must be read to get past the entry.
    pub fn add(&mut self, header: Header, size: u64) -> Result<(), ArchiveError> {
        self.bytes = self.bytes.saturating_add(size);
        self.name_bytes += header.name.len();
        if let Kind::Link(target) | Kind::HardLink(target) = &header.kind {
            self.name_bytes += target.len();
        }
        self.headers.push(header);
        if self.bytes > self.budget.bytes {
            Err(ArchiveError::TooLarge(self.budget.bytes))
        } else if self.headers.len() as u64 > self.budget.entries {
            Err(ArchiveError::TooMany(self.budget.entries))
        } else if self.name_bytes > Self::MOST_NAME_BYTES {
            Err(ArchiveError::damaged("its names alone take more than 64 MiB"))
        } else {
            Ok(())
        }
    }
}
