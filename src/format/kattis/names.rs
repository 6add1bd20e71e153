//! The names that the format passes over.

use std::path::Path;

use super::metadata::Version;
use crate::diagnostic::Diagnostic;
use crate::format::package::{Entry, Package};
use crate::format::walk::Found;
use crate::model::{Code, Level};

fn is_allowed(name: &str) -> bool {
    // The format's own table of languages has this extension.
    let name = name.strip_suffix(".c++").unwrap_or(name);
    !name.starts_with('-')
        && name.chars().all(|it| it.is_ascii_alphanumeric() || "_.-".contains(it))
}

impl Version {
    /// Legacy forbids the same names, but its judges use such files.
    fn ignores(self, name: &str) -> bool {
        self != Self::Legacy && !is_allowed(name)
    }

    /// Whether the entry is part of the package. One with a forbidden name gets a note.
    pub fn admits(self, package: &mut Package, entry: &Entry) -> bool {
        if is_allowed(&entry.name) {
            return true;
        }
        let is_ignored = self.ignores(&entry.name);
        let outcome = match is_ignored {
            true => "this is passed over, as the format demands",
            false => "this is used, but versions of the format after legacy pass it over",
        };
        let message = format!(
            "{outcome}; a name may have only a-z, A-Z, 0-9, `_`, `.` and `-`, and no `-` first"
        );
        package.report(Level::Note, Code::IgnoredName, Diagnostic::new(&entry.path, message));
        !is_ignored
    }

    /// The same for what a walk found. An ignored folder's note stands for all that is in it.
    pub fn admits_below(self, package: &mut Package, found: &Found) -> bool {
        !found.prefix.split('/').any(|it| self.ignores(it)) && self.admits(package, &found.entry)
    }

    /// The entries of a folder that are part of the package.
    pub fn list(self, package: &mut Package, folder: &Path) -> Vec<Entry> {
        let mut entries = package.list(folder);
        entries.retain(|entry| self.admits(package, entry));
        entries
    }
}
