//! What the kinds of archive have in common.

use std::io::Read;

use super::{ArchiveError, Budget, Result};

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
pub type Visit<'a> = dyn FnMut(usize, &mut dyn Read) -> Result<()> + 'a;

pub trait Reader {
    /// Gives up as soon as the entries pass the budget.
    fn headers(&mut self, budget: Budget) -> Result<Vec<Header>>;

    fn read_each(&mut self, visit: &mut Visit) -> Result<()>;

    /// Without one, listing the entries means reading them.
    fn has_index(&self) -> bool;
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
    pub fn add(&mut self, header: Header, size: u64) -> Result<()> {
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
