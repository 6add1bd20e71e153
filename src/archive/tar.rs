//! Reading a tar, plain or gzipped. It has no index, so it is read twice.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};

use flate2::read::MultiGzDecoder;
use tar::{Archive, Entry, EntryType};

use super::reader::{Header, Kind, Listing, Reader, Visit};
use super::{ArchiveError, Budget, Result};
use crate::units::MIB;

const BLOCK: usize = 512;
/// For the long names and attributes before an entry, which the crate reads into memory.
const MOST_BETWEEN_ENTRIES: u64 = 2 * MIB;

pub struct Tar {
    pub file: File,
    pub compressed: bool,
}

impl Tar {
    pub fn is_header(block: &[u8]) -> bool {
        block.len() == BLOCK && {
            let mut header = tar::Header::from_byte_slice(block).clone();
            let stated = header.cksum().ok();
            header.set_cksum();
            stated.is_some() && stated == header.cksum().ok()
        }
    }

    fn stream(&self) -> Result<Box<dyn Read + '_>> {
        (&self.file).rewind().map_err(ArchiveError::Unreadable)?;
        Ok(if self.compressed {
            Box::new(MultiGzDecoder::new(&self.file))
        } else {
            Box::new(BufReader::new(&self.file))
        })
    }

    fn each(&self, mut visit: impl FnMut(&mut Entry<Metered>) -> Result<()>) -> Result<()> {
        let allowance = Cell::new(MOST_BETWEEN_ENTRIES);
        let stream = Metered { inner: self.stream()?, allowance: &allowance, ended: false };
        let mut archive = Archive::new(stream);
        for entry in archive.entries().map_err(ArchiveError::damaged)? {
            let mut entry = entry.map_err(ArchiveError::damaged)?;
            if entry.header().entry_type() != EntryType::XGlobalHeader {
                allowance.set(entry.size().saturating_add(MOST_BETWEEN_ENTRIES));
                visit(&mut entry)?;
                // The crate skips unread content later, out of the same allowance.
                io::copy(&mut entry, &mut io::sink()).map_err(ArchiveError::damaged)?;
                allowance.set(MOST_BETWEEN_ENTRIES);
            }
        }
        let rest = archive.into_inner();
        // Cut between two entries, it would otherwise pass for whole.
        if rest.ended {
            return Err(ArchiveError::damaged("its end is missing"));
        }
        // gzip's checksum comes last.
        let mut padding = rest.inner.take(MOST_BETWEEN_ENTRIES);
        io::copy(&mut padding, &mut io::sink()).map(drop).map_err(ArchiveError::damaged)
    }
}

impl Reader for Tar {
    fn has_index(&self) -> bool {
        false
    }

    fn headers(&mut self, budget: Budget) -> Result<Vec<Header>> {
        let mut start = Vec::new();
        let mut first = self.stream()?.take(BLOCK as u64);
        first.read_to_end(&mut start).map_err(ArchiveError::damaged)?;
        if !Self::is_header(&start) {
            return Err(ArchiveError::Unknown);
        }
        let mut listing = Listing::new(budget);
        self.each(|entry| {
            let header = Header { name: entry.path_bytes().into_owned(), kind: kind_of(entry) };
            listing.add(header, entry.size())
        })?;
        Ok(listing.headers)
    }

    fn read_each(&mut self, visit: &mut Visit) -> Result<()> {
        let mut count = 0;
        self.each(|entry| {
            count += 1;
            visit(count - 1, entry)
        })
    }
}

fn kind_of(entry: &Entry<Metered>) -> Kind {
    let target = || entry.link_name_bytes().unwrap_or_default().into_owned();
    match entry.header().entry_type() {
        EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
            let executable = entry.header().mode().is_ok_and(|mode| mode & 0o100 != 0);
            Kind::File { size: entry.size(), executable }
        }
        EntryType::Directory => Kind::Folder,
        EntryType::Symlink => Kind::Link(target()),
        EntryType::Link => Kind::HardLink(target()),
        _ => Kind::Unusable("is a pipe or a device; pack ordinary files".into()),
    }
}

struct Metered<'a> {
    inner: Box<dyn Read + 'a>,
    allowance: &'a Cell<u64>,
    ended: bool,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        self.ended |= count == 0 && !buffer.is_empty();
        let left = self.allowance.get().checked_sub(count as u64);
        self.allowance.set(left.ok_or_else(|| io::Error::other("a header is too long"))?);
        Ok(count)
    }
}
