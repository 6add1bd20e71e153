//! A package's files, and writing them whole or not at all.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::sandbox::Cancel;
use crate::store::{Blob, Scratch, temporary_in};
use crate::units::GIB;

/// By path, each file and whether it is executable.
#[derive(Clone, Default)]
pub struct Tree(BTreeMap<String, (Blob, bool)>);

impl Tree {
    pub fn add(&mut self, path: impl Into<String>, content: Blob) {
        self.0.insert(path.into(), (content, false));
    }

    pub fn add_text(&mut self, path: impl Into<String>, text: impl Into<String>) {
        self.add(path, Blob::from_bytes(text.into()));
    }

    pub fn add_lines(&mut self, path: impl Into<String>, lines: &[String]) {
        self.add_text(path, lines.join("\n") + "\n");
    }

    pub fn add_program(&mut self, path: impl Into<String>, content: Blob) {
        self.0.insert(path.into(), (content, true));
    }

    /// `prefix` goes before each of the other's paths.
    pub fn graft(&mut self, prefix: &str, other: Self) {
        self.0.extend(other.0.into_iter().map(|(path, file)| (format!("{prefix}{path}"), file)));
    }

    /// Takes out what lies below `prefix`.
    pub fn split_off(&mut self, prefix: &str) -> Self {
        Self(self.0.extract_if(.., |path, _| path.starts_with(prefix)).collect())
    }

    pub fn files(&self) -> impl Iterator<Item = (&String, &Blob)> {
        self.0.iter().map(|(path, file)| (path, &file.0))
    }

    pub fn write_into(&self, folder: &Path, cancel: &Cancel) -> io::Result<()> {
        for (name, (content, is_executable)) in &self.0 {
            check(cancel)?;
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            let mode = if *is_executable { 0o777 } else { 0o666 };
            content.copy_to(
                &mut File::options().write(true).create_new(true).mode(mode).open(path)?,
            )?;
        }
        Ok(())
    }

    fn write_zip(&self, file: &mut File, cancel: &Cancel) -> io::Result<()> {
        let mut zip = ZipWriter::new(BufWriter::new(file));
        let mut folders = BTreeSet::new();
        for (name, (content, is_executable)) in &self.0 {
            check(cancel)?;
            // DOMjudge finds a submission of several files by its folder's entry.
            for (end, _) in name.match_indices('/').filter(|it| folders.insert(&name[..it.0])) {
                zip.add_directory(&name[..end], SimpleFileOptions::DEFAULT)?;
            }
            let options = SimpleFileOptions::DEFAULT
                .compression_method(CompressionMethod::Deflated)
                .unix_permissions(if *is_executable { 0o755 } else { 0o644 })
                .large_file(content.len() >= 2 * GIB);
            zip.start_file(name, options)?;
            io::copy(&mut content.reader()?, &mut zip)?;
        }
        zip.finish()?.flush()
    }

    /// As a ZIP if the name says so, and else as a folder. Only an empty folder is replaced.
    pub fn publish(&self, path: &Path, cancel: &Cancel) -> io::Result<()> {
        let parent = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        fs::create_dir_all(parent)?;
        if Self::names_zip(path) {
            let mut staged = temporary_in(parent)?;
            self.write_zip(staged.as_file_mut(), cancel)?;
            return staged.persist_noclobber(path).map(drop).map_err(|it| it.error);
        }
        let mut builder = tempfile::Builder::new();
        builder.prefix(".judge-").permissions(Permissions::from_mode(0o777));
        let staged = builder.tempdir_in(parent)?;
        self.write_into(staged.path(), cancel)?;
        fs::rename(staged.path(), path)
    }

    pub fn names_zip(path: &Path) -> bool {
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"))
    }
}

pub fn zipped(tree: &Tree, scratch: &Scratch, cancel: &Cancel) -> io::Result<Blob> {
    scratch.blob(|file| tree.write_zip(file, cancel))
}

fn check(cancel: &Cancel) -> io::Result<()> {
    if cancel.is_requested() { Err(io::Error::other("it was interrupted")) } else { Ok(()) }
}
