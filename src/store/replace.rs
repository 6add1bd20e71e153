//! Writing a user's file, which at every moment holds its old content or its new.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::Path;

use tempfile::NamedTempFile;

pub fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    // Opened here, so that an error does not name a file that the user never heard of.
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    tempfile::Builder::new().prefix(".judge-").make_in(folder, create)
}

/// A link is replaced, not written through.
pub fn replace(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut temporary = temporary_in(folder)?;
    if let Ok(old) = fs::metadata(path) {
        // Some file systems have no modes.
        let _ = temporary.as_file().set_permissions(old.permissions());
    }
    write(temporary.as_file_mut())?;
    temporary.persist(path).map(drop).map_err(|failure| failure.error)
}
