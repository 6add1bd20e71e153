//! Reading a ZIP.

use std::fs::File;
use std::io::{self, BufReader, Read};

use zip::read::{Config, ZipFileEntry};
use zip::unstable::read::ZipIterable;
use zip::{CompressionMethod, ZipReadOptions};

use super::reader::{Header, Kind, Listing, Reader, Visit};
use super::{ArchiveError, Budget, Result};

const LOCAL_HEADER: u64 = 30;
const LONGEST_TARGET: u64 = 4096;

/// Not the crate's `ZipArchive`, which keeps only the last entry of each name.
pub struct Zip(ZipIterable<BufReader<File>>);

impl Zip {
    pub fn open(file: File) -> Result<Self> {
        let entries = ZipIterable::try_new(BufReader::new(file), Config::default());
        let unlisted = |_| ArchiveError::damaged("the list of files at its end can't be read");
        entries.map(Self).map_err(unlisted)
    }
}

impl Reader for Zip {
    fn has_index(&self) -> bool {
        true
    }

    fn headers(&mut self, budget: Budget) -> Result<Vec<Header>> {
        if self.0.len() as u64 > budget.entries {
            return Err(ArchiveError::TooMany(budget.entries));
        }
        let (mut listing, mut spans) = (Listing::new(budget), Vec::new());
        let entries = self.0.files().map_err(ArchiveError::damaged)?;
        while let Some(entry) = entries.next() {
            let entry = entry.map_err(ArchiveError::damaged)?;
            spans.push((entry.header_start(), entry.compressed_size()));
            // The crate has already put an Info-ZIP Unicode name in its place.
            let (name, size) = (entry.name_raw().to_vec(), entry.size());
            let kind = kind_of(entry, entries.reader_mut());
            listing.add(Header { name, kind }, size)?;
        }
        spans.sort_unstable();
        let end =
            |(start, size): (u64, u64)| start.saturating_add(size).saturating_add(LOCAL_HEADER);
        if spans.windows(2).any(|pair| end(pair[0]) > pair[1].0) {
            return Err(ArchiveError::damaged("its entries overlap"));
        }
        Ok(listing.headers)
    }

    fn read_each(&mut self, visit: &mut Visit) -> Result<()> {
        let entries = self.0.files().map_err(ArchiveError::damaged)?;
        for index in 0.. {
            let Some(entry) = entries.next() else { break };
            let entry = entry.map_err(ArchiveError::damaged)?;
            match entry.with_reader(entries.reader_mut(), ZipReadOptions::new()) {
                Ok(mut content) => visit(index, &mut content)?,
                Err(error) => visit(index, &mut Failing(error.to_string()))?,
            }
        }
        Ok(())
    }
}

/// An entry that can't be opened, which matters only if it is read.
struct Failing(String);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other(self.0.clone()))
    }
}

fn kind_of<'a>(entry: ZipFileEntry<'a>, file: &'a mut BufReader<File>) -> Kind {
    const METHODS: [CompressionMethod; 3] =
        [CompressionMethod::STORE, CompressionMethod::DEFLATE, CompressionMethod::DEFLATE64];
    let mode = entry.unix_mode().unwrap_or_default();
    let has_folder_mode = mode & libc::S_IFMT == libc::S_IFDIR && entry.size() == 0;
    // A last byte `\` may be half of a character, so that waits until the name is decoded.
    if entry.name_raw().ends_with(b"/") || has_folder_mode {
        Kind::Folder
    } else if entry.encrypted() {
        Kind::Unusable("is encrypted; pack it without a password".into())
    } else if !METHODS.contains(&entry.compression()) {
        Kind::Unusable(format!(
            "is compressed with {}, which is not supported; pack it with Deflate, the usual method",
            method_name(entry.compression())
        ))
    } else if entry.is_symlink() {
        let mut target = Vec::new();
        let content = entry.with_reader(file, ZipReadOptions::new()).map_err(io::Error::from);
        match content.and_then(|it| it.take(LONGEST_TARGET).read_to_end(&mut target)) {
            Ok(_) => Kind::Link(target),
            Err(_) => Kind::Unusable("is a damaged link; download or pack it again".into()),
        }
    } else {
        Kind::File { size: entry.size(), executable: mode & 0o100 != 0 }
    }
}

fn method_name(method: CompressionMethod) -> &'static str {
    let names = [
        (CompressionMethod::BZIP2, "bzip2"),
        (CompressionMethod::LZMA, "LZMA"),
        (CompressionMethod::ZSTD, "Zstandard"),
        (CompressionMethod::XZ, "xz"),
        (CompressionMethod::PPMD, "PPMd"),
    ];
    names.iter().find(|it| it.0 == method).map_or("a rare method", |it| it.1)
}
