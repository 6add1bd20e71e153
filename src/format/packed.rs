//! Problems in archives, which are unpacked for as long as their set lives.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::CONFIGS;
use super::loose::{is_input_folder, names_pair};
use super::set::ProblemSet;
use crate::archive::{self, ArchiveError, Budget, PassedOver, Policy, archive_stem};
use crate::model::{Code, Finding, Result};
use crate::store::{Cache, Scratch};
use crate::text::{file_name, is_litter};

/// How many archives may lie one inside another.
const DEEPEST: usize = 3;

#[derive(Debug, Default)]
pub struct Unpacked {
    scratch: Option<Scratch>,
    budget: Budget,
    mounts: Vec<Mount>,
}

#[derive(Debug, Clone)]
pub struct Mount {
    /// Canonical. It lies in another mount if the archive was inside an archive.
    pub archive: PathBuf,
    pub top: PathBuf,
}

impl Unpacked {
    pub fn unpack(
        &mut self,
        path: &Path,
        policy: Policy,
    ) -> Result<(PathBuf, Vec<PassedOver>), ArchiveError> {
        let scratch = match &mut self.scratch {
            Some(scratch) => scratch,
            none => {
                let opened = Cache::open().and_then(|cache| cache.scratch());
                none.insert(
                    opened.map_err(|it| ArchiveError::Unwritable(std::io::Error::other(it)))?,
                )
            }
        };
        let top = scratch.fresh_path("archive");
        let passed_over = archive::unpack(path, &top, policy, &mut self.budget)?;
        Ok((top, passed_over))
    }
}

impl ProblemSet {
    /// The archive that a path was unpacked from, if any.
    pub(super) fn mount_of(&self, path: &Path) -> Option<Mount> {
        self.unpacked.lock().mounts.iter().find(|mount| path.starts_with(&mount.top)).cloned()
    }

    /// A path as if each archive were a folder, called what `name` makes of the archive's name.
    pub(super) fn address(&self, path: &Path, name: fn(&str) -> &str) -> PathBuf {
        let Some(Mount { archive, top }) = self.mount_of(path) else { return path.to_owned() };
        let file = archive.file_name().unwrap_or_default();
        let mut address = self.address(&archive, name);
        address.set_file_name(file.to_str().map_or(file, |file| name(file).as_ref()));
        address.extend(path.iter().skip(top.iter().count()));
        address
    }

    /// Unpacks an archive of problems, once.
    pub(super) fn mount(&self, archive: &Path) -> Result<PathBuf> {
        let outer = std::iter::successors(self.mount_of(archive), |it| self.mount_of(&it.archive));
        if outer.count() >= DEEPEST {
            let message =
                format!("archives nest more than {DEEPEST} deep here; unpack the outer ones");
            return Err(Finding::error(Code::BadArchive, message).at(self.shown(archive)).into());
        }
        let shown = self.shown(archive);
        let mut unpacked = self.unpacked.lock();
        if let Some(mount) = unpacked.mounts.iter().find(|mount| mount.archive == archive) {
            return Ok(mount.top.clone());
        }
        let (top, _) =
            unpacked.unpack(archive, Policy::Whole).map_err(|it| refusal(&it, &shown))?;
        unpacked.mounts.push(Mount { archive: archive.to_owned(), top: top.clone() });
        Ok(top)
    }

    /// Unpacks a program or a contestant's outputs. Returns their folder, without any that only
    /// wraps it, and a warning for each entry that is left out.
    pub fn unpack_submission(
        &self,
        archive: &Path,
        shown: &Path,
    ) -> Result<(PathBuf, Vec<Finding>)> {
        let unpacked = self.unpacked.lock().unpack(archive, Policy::Salvage);
        let (mut folder, passed_over) = unpacked.map_err(|error| refusal(&error, shown))?;
        while let Ok(inside) = super::package::entries(&folder)
            && let [only] = &inside[..]
            && only.file_type.is_dir()
            && !holds_outputs(&only.path)
        {
            folder.clone_from(&only.path);
        }
        let warn = |PassedOver { name, why }| {
            Finding::warning(Code::PassedOver, ArchiveError::Entry { name, why }.to_string())
                .at(shown)
        };
        Ok((folder, passed_over.into_iter().map(warn).collect()))
    }
}

/// Such a folder's name may be part of their tests' names.
fn holds_outputs(folder: &Path) -> bool {
    let is_output =
        |entry: fs::DirEntry| entry.path().extension().is_some_and(|it| it == "out" || it == "ans");
    fs::read_dir(folder).into_iter().flatten().flatten().any(is_output)
}

fn refusal(error: &ArchiveError, archive: &Path) -> Finding {
    let code = if error.is_local() { Code::JudgeError } else { Code::BadArchive };
    Finding::error(code, error.to_string()).at(archive)
}

/// An archive's name as a folder's, without the `-7$linux` that Polygon adds.
pub fn folder_name(archive: &str) -> &str {
    let stem =
        archive_stem(archive).filter(|stem| !matches!(*stem, "" | "." | "..")).unwrap_or(archive);
    let revised = stem.strip_suffix("$linux").or_else(|| stem.strip_suffix("$windows"));
    let name = revised.and_then(|it| it.rsplit_once('-')).filter(|it| it.1.parse::<u32>().is_ok());
    name.map(|it| it.0).filter(|name| !name.trim_matches('.').is_empty()).unwrap_or(stem)
}

/// What the names in an archive suggest.
pub enum Glance {
    /// The names that its problems would have.
    Packages(BTreeSet<String>),
    /// Inputs and answers, or more archives. So have a class's submissions.
    Doubtful,
    Unrelated,
}

pub fn glance(archive: &Path) -> Result<Glance, ArchiveError> {
    let own = file_name(archive);
    let names = archive::file_names(archive)?;
    let (mut packages, mut folders) = (BTreeSet::new(), BTreeMap::<_, Vec<_>>::new());
    let mut is_doubtful = false;
    for path in names.iter().map(|path| path.trim_start_matches("./")) {
        if path.split('/').any(is_litter) {
            continue;
        }
        let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
        let parent = folder.rsplit('/').next().unwrap_or_default();
        if CONFIGS.iter().any(|config| file.eq_ignore_ascii_case(config)) {
            packages.insert(if folder.is_empty() { folder_name(&own) } else { parent }.to_owned());
        }
        is_doubtful |= archive_stem(file).is_some() || is_input_folder(parent);
        folders.entry(folder).or_default().push(file);
    }
    Ok(if !packages.is_empty() {
        Glance::Packages(packages)
    } else if is_doubtful || folders.into_values().any(|files| names_pair(files.into_iter())) {
        Glance::Doubtful
    } else {
        Glance::Unrelated
    })
}
