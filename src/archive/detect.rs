//! Telling the kinds of archive apart.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::reader::Reader;
use super::tar::Tar;
use super::zip::Zip;
use super::{ArchiveError, Result};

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

/// Goes by the content, since downloads are often misnamed.
pub fn open(path: &Path) -> Result<Box<dyn Reader>> {
    if !path.metadata().map_err(ArchiveError::Unreadable)?.is_file() {
        return Err(ArchiveError::Unreadable(io::Error::other("it is not an ordinary file")));
    }
    let file = File::open(path).map_err(ArchiveError::Unreadable)?;
    let mut start = Vec::new();
    (&file).take(512).read_to_end(&mut start).map_err(ArchiveError::Unreadable)?;
    let is_plain_tar = Tar::is_header(&start);
    if is_plain_tar || start.starts_with(b"\x1f\x8b") {
        return Ok(Box::new(Tar { file, compressed: !is_plain_tar }));
    }
    if let Some((_, kind)) = UNSUPPORTED.iter().find(|it| start.starts_with(it.0)) {
        return Err(ArchiveError::Unsupported(kind));
    }
    // A ZIP may follow other bytes.
    let fault = |error| if start.starts_with(b"PK") { error } else { ArchiveError::Unknown };
    Ok(Box::new(Zip::open(file).map_err(fault)?))
}
