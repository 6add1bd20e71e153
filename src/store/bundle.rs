//! A program's files, written out as a folder when first run.

use std::collections::BTreeMap;
use std::fs::{self, OpenOptions};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use serde::{Serialize, Serializer};
use tempfile::TempDir;

use super::{Blob, Scratch};
use crate::digest::Digest;

/// Content by relative path. A path that ends in `/` is an empty folder.
pub type Files = BTreeMap<String, Blob>;

/// Whether one folder could not hold files of both these names.
pub fn is_in_the_way(name: &str, other: &str) -> bool {
    Path::new(name).starts_with(other) || Path::new(other).starts_with(name)
}

/// Every file gets its run bit: archives and Windows lose it.
pub fn write_files(files: &Files, folder: &Path) -> io::Result<()> {
    for (name, blob) in files {
        if let Some((parents, _)) = name.rsplit_once('/') {
            fs::create_dir_all(folder.join(parents))?;
        }
        if !name.ends_with('/') {
            let mut options = OpenOptions::new();
            let mut file =
                options.write(true).create_new(true).mode(0o755).open(folder.join(name))?;
            blob.copy_to(&mut file)?;
        }
    }
    Ok(())
}

/// Cheap to clone. Its folder is removed with the last clone.
#[derive(Debug, Clone)]
pub struct Bundle(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    files: Files,
    digest: OnceLock<Digest>,
    written: Mutex<Option<TempDir>>,
}

impl Bundle {
    pub fn new(files: Files) -> Self {
        Self(Arc::new(Inner { files, digest: OnceLock::new(), written: Mutex::default() }))
    }

    pub fn files(&self) -> &Files {
        &self.0.files
    }

    pub fn digest(&self) -> io::Result<Digest> {
        if let Some(digest) = self.0.digest.get() {
            return Ok(*digest);
        }
        Digest::of_value(self.files()).map(|digest| *self.0.digest.get_or_init(|| digest))
    }

    pub fn folder(&self, scratch: &Scratch) -> io::Result<PathBuf> {
        let mut written = self.0.written.lock();
        if let Some(folder) = &*written {
            return Ok(folder.path().to_owned());
        }
        let folder = scratch.folder("program")?;
        write_files(self.files(), folder.path())?;
        Ok(written.insert(folder).path().to_owned())
    }
}

impl Serialize for Bundle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.digest().map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}
