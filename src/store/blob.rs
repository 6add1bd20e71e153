//! Immutable content, wherever it lies.

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use serde::{Serialize, Serializer};
use tempfile::TempPath;

use super::Stamp;
use crate::digest::Digest;

/// Content up to this size is kept in memory.
pub(super) const SMALL: u64 = 64 << 10;

/// Each blob that keeps a file open holds a clone, so its count is theirs.
static OPEN_FILES: LazyLock<Arc<()>> = LazyLock::new(Arc::default);
const MOST_OPEN_FILES: usize = 32;

/// Cheap to clone. It serialises as its digest, which is worked out on first use.
#[derive(Debug, Clone)]
pub struct Blob(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    content: Content,
    len: u64,
    digest: OnceLock<Digest>,
}

#[derive(Debug)]
enum Content {
    Bytes(Vec<u8>),
    /// A user's file, which must stay as it was first seen.
    Path(Box<(PathBuf, Stamp)>),
    /// A file with no name.
    Open {
        file: File,
        _counted: Arc<()>,
    },
    Temporary(TempPath),
}

enum Opened<'a> {
    File(File),
    Bytes(&'a [u8]),
}

pub trait Reader: Read + Seek {}
impl<T: Read + Seek> Reader for T {}

fn naming(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

impl Blob {
    fn new(content: Content, len: u64) -> Self {
        Self(Arc::new(Inner { content, len, digest: OnceLock::new() }))
    }

    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        let len = bytes.len() as u64;
        Self::new(Content::Bytes(bytes), len)
    }

    pub fn empty() -> Self {
        Self::from_bytes([])
    }

    pub fn from_path(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path).map_err(|error| naming(path, &error))?;
        if !metadata.is_file() {
            return Err(naming(path, &io::Error::other("not a regular file")));
        }
        Ok(Self::new(
            Content::Path(Box::new((path.to_owned(), Stamp::from(&metadata)))),
            metadata.len(),
        ))
    }

    /// Takes over a file that nothing writes to any more.
    pub fn from_file(file: File) -> io::Result<Self> {
        let len = file.metadata()?.len();
        if len > SMALL {
            return Ok(Self::kept_open(file, len));
        }
        let mut bytes = vec![0; len as usize];
        file.read_exact_at(&mut bytes, 0)?;
        Ok(Self::from_bytes(bytes))
    }

    pub(super) fn kept_open(file: File, len: u64) -> Self {
        Self::new(Content::Open { file, _counted: Arc::clone(&OPEN_FILES) }, len)
    }

    /// A problem may have more large files than a process may have open.
    pub fn may_keep_open() -> bool {
        Arc::strong_count(&OPEN_FILES) <= MOST_OPEN_FILES
    }

    /// The file is removed with the last clone.
    pub fn from_temporary(path: TempPath) -> io::Result<Self> {
        let len = fs::metadata(&path)?.len();
        Ok(Self::new(Content::Temporary(path), len))
    }

    pub fn len(&self) -> u64 {
        self.0.len
    }

    /// Of a user's file.
    pub fn stamp(&self) -> Option<Stamp> {
        if let Content::Path(seen) = &self.0.content { Some(seen.1) } else { None }
    }

    /// Spares reading it for its digest.
    pub fn known_as(self, digest: Digest) -> Self {
        let _ = self.0.digest.set(digest);
        self
    }

    /// Whether [`Self::digest`] would read no file.
    pub fn has_digest(&self) -> bool {
        self.0.digest.get().is_some() || matches!(self.0.content, Content::Bytes(_))
    }

    fn open(&self) -> io::Result<Opened<'_>> {
        Ok(Opened::File(match &self.0.content {
            Content::Bytes(bytes) => return Ok(Opened::Bytes(bytes)),
            Content::Temporary(path) => File::open(path)?,
            // Opened anew, so that each reader has its own offset.
            Content::Open { file, .. } => {
                File::open(format!("/proc/self/fd/{}", file.as_raw_fd()))?
            }
            Content::Path(seen) => {
                let (path, stamp) = &**seen;
                let file = File::open(path).map_err(|error| naming(path, &error))?;
                if Stamp::from(&file.metadata()?) != *stamp {
                    let changed = io::Error::other("it changed while being judged; run again");
                    return Err(naming(path, &changed));
                }
                file
            }
        }))
    }

    pub fn reader(&self) -> io::Result<Box<dyn Reader + '_>> {
        Ok(match self.open()? {
            Opened::File(file) => Box::new(file),
            Opened::Bytes(bytes) => Box::new(Cursor::new(bytes)),
        })
    }

    /// Replaces the file at `path`, and waits for the disk.
    pub fn save_as(&self, path: &Path) -> io::Result<()> {
        super::replace(path, |file| self.copy_to(file).and_then(|()| file.sync_data()))
    }

    pub fn copy_to(&self, target: &mut File) -> io::Result<()> {
        match self.open()? {
            Opened::File(mut file) => io::copy(&mut file, target).map(drop),
            Opened::Bytes(bytes) => target.write_all(bytes),
        }
    }

    /// The first `most` bytes.
    pub fn head(&self, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(most.min(self.len()) as usize);
        self.reader()?.take(most.min(self.len())).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The first `most` bytes as text, with what isn't UTF-8 replaced.
    pub fn text(&self, most: u64) -> io::Result<String> {
        Ok(String::from_utf8_lossy(&self.head(most)?).into_owned())
    }

    pub fn digest(&self) -> io::Result<Digest> {
        if let Some(digest) = self.0.digest.get() {
            return Ok(*digest);
        }
        let digest = match self.open()? {
            Opened::File(file) => Digest::of_reader(file)?,
            Opened::Bytes(bytes) => Digest::of_bytes(bytes),
        };
        Ok(*self.0.digest.get_or_init(|| digest))
    }

    /// With an LF for each CRLF or CR, and at the end of a last line that has none.
    pub fn with_lines_ended(&self) -> io::Result<Self> {
        let bytes = self.head(self.len())?;
        if bytes.last().is_none_or(|&it| it == b'\n') && memchr::memchr(b'\r', &bytes).is_none() {
            return Ok(self.clone());
        }
        let mut ended = Vec::with_capacity(bytes.len() + 1);
        for line in bytes.strip_suffix(b"\n").unwrap_or(&bytes).split(|&it| it == b'\n') {
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            ended
                .extend(line.iter().map(|&it| if it == b'\r' { b'\n' } else { it }).chain([b'\n']));
        }
        Ok(Self::from_bytes(ended))
    }

    pub fn same_content(&self, other: &Self) -> io::Result<bool> {
        Ok(self.len() == other.len() && self.digest()? == other.digest()?)
    }
}

impl Serialize for Blob {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.digest().map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}
