//! Unpacks ZIP and tar archives that anyone may have made.
//!
//! Every header is read and checked before the first byte is written, and no entry may then give
//! more bytes than its header stated. Links are made last, so nothing is written through one.

mod detect;
mod error;
mod names;
mod paths;
mod plan;
mod reader;
mod tar;
mod write;
mod zip;

use std::fs;
use std::path::Path;

pub use detect::{archive_stem, is_archive};
pub use error::ArchiveError;
use error::Result;

use crate::units::MIB;

/// What may still be unpacked. Archives that share one are limited together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Budget {
    pub bytes: u64,
    /// Files, folders and links.
    pub entries: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self { bytes: 16 * 1024 * MIB, entries: 500_000 }
    }
}

impl Budget {
    /// Lets `work` spend at most `cap` of this budget, so that one archive can't starve the rest.
    pub fn capped<T>(&mut self, cap: Self, work: impl FnOnce(&mut Self) -> T) -> T {
        let given =
            Self { bytes: self.bytes.min(cap.bytes), entries: self.entries.min(cap.entries) };
        let mut left = given;
        let outcome = work(&mut left);
        self.bytes -= given.bytes - left.bytes;
        self.entries -= given.entries - left.entries;
        outcome
    }
}

/// What becomes of an entry that can't be unpacked. One that would land outside the folder, or pass
/// the budget, refuses the archive under either policy.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    /// For problems: it refuses the archive. Symbolic links that stay inside are made.
    Whole,
    /// For contestants' work: it is passed over, as is every symbolic link.
    Salvage,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PassedOver {
    /// Its path in the archive. Not yet safe to print.
    pub name: String,
    /// Reads on from the name: "is encrypted; …".
    pub why: String,
}

/// Unpacks `path` into the new folder `into`, and returns the entries that were passed over.
/// A failure leaves no folder and costs no budget.
pub fn unpack(
    path: &Path,
    into: &Path,
    policy: Policy,
    budget: &mut Budget,
) -> Result<Vec<PassedOver>> {
    let mut reader = detect::open(path)?;
    let mut plan = plan::make(reader.headers(*budget)?, policy, *budget)?;
    fs::create_dir(into).map_err(ArchiveError::from_write)?;
    if let Err(error) = write::carry_out(&mut plan, &mut *reader, into) {
        let _ = fs::remove_dir_all(into);
        return Err(error);
    }
    budget.bytes -= plan.cost.bytes;
    budget.entries -= plan.cost.entries;
    Ok(plan.passed_over)
}

/// The paths of an archive's files, with nothing unpacked.
pub fn file_names(path: &Path) -> Result<Vec<String>> {
    let mut reader = detect::open(path)?;
    let bytes = if reader.has_index() { u64::MAX } else { 256 * MIB };
    let headers = reader.headers(Budget { bytes, ..Budget::default() })?;
    let decoder = names::Decoder::for_names(headers.iter().map(|header| &header.name[..]));
    let files = headers.iter().filter(|header| header.kind != reader::Kind::Folder);
    Ok(files.map(|header| decoder.decode(&header.name).replace('\\', "/")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn archives_share_a_budget_and_a_refused_one_costs_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.tar");
        let mut tar = ::tar::Builder::new(fs::File::create(&path).unwrap());
        let mut header = ::tar::Header::new_gnu();
        header.set_size(40);
        tar.append_data(&mut header, "a/b", &[0; 40][..]).unwrap();
        tar.finish().unwrap();
        let attempt = |name: &str, budget: &mut Budget| {
            let into = folder.path().join(name);
            let unpacked = unpack(&path, &into, Policy::Salvage, budget).is_ok();
            assert_eq!(into.exists(), unpacked);
            unpacked
        };

        let mut budget = Budget { bytes: 100, entries: 10 };
        assert!(!budget.capped(Budget { bytes: 39, entries: 2 }, |it| attempt("1", it)));
        assert!(!budget.capped(Budget { bytes: 40, entries: 1 }, |it| attempt("2", it)));
        assert!(budget.capped(Budget { bytes: 40, entries: 2 }, |it| attempt("3", it)));
        assert!(attempt("4", &mut budget));
        assert!(!attempt("5", &mut budget));
        assert_eq!(budget, Budget { bytes: 20, entries: 6 });
    }
}
