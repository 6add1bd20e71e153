//! The walk of a folder inside a problem. It follows sound links, and always ends.

use crate::model::Code;
use std::fs;
use std::path::{Path, PathBuf};

use super::package::{Entry, Kind, Package};

pub const DEEPEST: usize = 32;
const MOST_ENTRIES: usize = 2_000_000;
/// A few links to folders of such links multiply into more paths than any disk holds.
const MOST_FOLDER_LINKS: usize = 1_000;

/// Folders that build tools fill.
pub fn is_build_folder(name: &str) -> bool {
    matches!(name, "target" | "node_modules")
}

#[derive(Debug)]
pub struct Found {
    /// The path from the top of the walk to the entry's folder: empty, or ending in `/`.
    pub prefix: String,
    pub entry: Entry,
    pub kind: Kind,
}

/// Every file and folder below `top` but for litter and the names to `skip`, parents first.
pub fn walk(package: &mut Package, top: &Path, skip: fn(&str) -> bool) -> Vec<Found> {
    let mut walk = Walk { package, skip, found: Vec::new(), open: Vec::new(), folder_links: 0 };
    if let Err(excess) = walk.enter(top, canonical(top), "") {
        walk.package.error(Code::TooLarge, top, excess);
    }
    walk.found
}

fn canonical(folder: &Path) -> PathBuf {
    fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned())
}

struct Walk<'a> {
    package: &'a mut Package,
    skip: fn(&str) -> bool,
    found: Vec<Found>,
    /// The canonical folders from the top down to the current one.
    open: Vec<PathBuf>,
    folder_links: usize,
}

impl Walk<'_> {
    fn enter(&mut self, folder: &Path, real: PathBuf, prefix: &str) -> Result<(), String> {
        if self.open.iter().any(|open| open.starts_with(&real)) {
            let message = "the link leads to a folder that holds it, which makes a loop; remove it";
            self.package.error(Code::BadLink, folder, message);
            return Ok(());
        }
        if self.open.len() > DEEPEST {
            return Err(format!("folders nest more than {DEEPEST} deep here; flatten them"));
        }
        self.open.push(real);
        for entry in self.package.list(folder) {
            if !(self.skip)(&entry.name)
                && let Some(kind) = self.package.kind(&entry)
            {
                self.visit(Found { prefix: prefix.to_owned(), entry, kind })?;
            }
        }
        self.open.pop();
        Ok(())
    }

    fn visit(&mut self, found: Found) -> Result<(), String> {
        if self.found.len() == MOST_ENTRIES {
            return Err(format!(
                "there are more than {MOST_ENTRIES} files here; split the problem"
            ));
        }
        if found.kind == Kind::File {
            self.found.push(found);
            return Ok(());
        }
        self.folder_links += usize::from(found.entry.file_type.is_symlink());
        if self.folder_links > MOST_FOLDER_LINKS {
            return Err(format!(
                "more than {MOST_FOLDER_LINKS} links to folders are met here; link to files instead"
            ));
        }
        let path = found.entry.path.clone();
        let prefix = format!("{}{}/", found.prefix, found.entry.name);
        let parent = self.open.last().filter(|_| !found.entry.file_type.is_symlink());
        let real = parent
            .zip(path.file_name())
            .map_or_else(|| canonical(&path), |(it, name)| it.join(name));
        self.found.push(found);
        self.enter(&path, real, &prefix)
    }
}
