//! Writing a user's file, which at every moment holds its old content or its new.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::Path;

use tempfile::NamedTempFile;

use super::Blob;

const PREFIX: &str = ".judge-";
const RANDOM_LETTERS: usize = 6;

/// It is locked for as long as it is in use, so that what a killed judge left can be told apart.
pub fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    // Opened here, so that an error does not name a file that the user never heard of.
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    let file = tempfile::Builder::new()
        .prefix(PREFIX)
        .rand_bytes(RANDOM_LETTERS)
        .make_in(folder, create)?;
    let _ = file.as_file().try_lock();
    Ok(file)
}

pub fn clear_temporaries(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_ours = name.to_str().and_then(|it| it.strip_prefix(PREFIX)).is_some_and(|rest| {
            rest.len() == RANDOM_LETTERS && rest.chars().all(|it| it.is_ascii_alphanumeric())
        });
        if is_ours
            && entry.file_type().is_ok_and(|it| it.is_file())
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn staged(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut temporary = temporary_in(folder)?;
    if let Ok(old) = fs::metadata(path) {
        // Some file systems have no modes.
        let _ = temporary.as_file().set_permissions(old.permissions());
    }
    write(temporary.as_file_mut())?;
    Ok(temporary)
}

/// A link is replaced, not written through.
pub fn replace(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    staged(path, write)?.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Replaces files that belong together. If it is cut short, the old ones are all there, or the
/// last is missing: a new one never lies beside an old last one.
pub fn replace_together(files: &[(&Path, Blob)]) -> io::Result<()> {
    let stage = |(path, content): &(&Path, Blob)| {
        staged(path, |file| content.copy_to(file).and_then(|()| file.sync_data()))
    };
    let ready = files.iter().map(stage).collect::<io::Result<Vec<_>>>()?;
    if let [_, .., (last, _)] = files
        && last.symlink_metadata().is_ok()
    {
        fs::remove_file(last)?;
    }
    ready
        .into_iter()
        .zip(files)
        .try_for_each(|(file, (path, _))| Ok(file.persist(path).map(drop)?))
}
