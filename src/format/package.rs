//! A problem's folder while it loads: checked access to its files, and what was found wrong.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};

use std::sync::Arc;

use parking_lot::Mutex;

use super::config::Place;
use super::error::{finding_from, listing};
use super::packed::Unpacked;
use crate::diagnostic::Diagnostic;
use crate::model::{Code, Finding, LanguageSpec, Level, Problem, Result, Stop};
use crate::text::{is_litter, natural_order};

/// Different messages of one code past this many are only counted.
const MOST_ALIKE: usize = 50;

#[derive(Debug, Clone)]
pub struct Entry {
    pub name: String,
    pub path: PathBuf,
    /// Of the link itself, where it is one.
    pub file_type: FileType,
}

impl Entry {
    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// The name without its last extension, and that extension in lower case.
    pub fn split_name(&self) -> (&str, String) {
        let (stem, extension) = self.name.rsplit_once('.').unwrap_or((&self.name, ""));
        (stem, extension.to_ascii_lowercase())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
}

/// A folder's entries but for litter, in no order.
pub fn entries(folder: &Path) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !is_litter(&name) {
            entries.push(Entry { name, path: entry.path(), file_type: entry.file_type()? });
        }
    }
    Ok(entries)
}

/// Where a link ends, or why it may not be followed.
pub fn follow_link(link: &Path, boundary: &Path) -> Result<PathBuf, String> {
    let fault = match fs::canonicalize(link) {
        Ok(end) if end.starts_with(boundary) => return Ok(end),
        Ok(_) => format!(
            "leads out of the set at {}; copy its target in, or put a judge.toml in a folder \
             that holds both",
            boundary.display()
        ),
        Err(error) if error.raw_os_error() == Some(libc::ELOOP) => {
            "is part of a loop; point it at a real file".to_owned()
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            "leads nowhere; restore its target or remove it".to_owned()
        }
        Err(error) => format!("can't be followed: {error}"),
    };
    Err(format!("the link to `{}` {fault}", fs::read_link(link).unwrap_or_default().display()))
}

#[derive(Default)]
pub struct Package {
    pub name: String,
    /// As messages show it. Every path of the problem starts with it.
    pub root: PathBuf,
    /// Canonical. No link may lead out of it.
    pub boundary: PathBuf,
    /// The one file in `root` that is the problem, if it is not the whole folder.
    pub file: Option<PathBuf>,
    /// The set's own.
    pub languages: BTreeMap<String, LanguageSpec>,
    /// Where its archives are unpacked.
    pub unpacked: Arc<Mutex<Unpacked>>,
    findings: Vec<Finding>,
    counts: BTreeMap<(Level, Code), usize>,
    /// The files that each message was given for.
    told: HashMap<(Level, Code, String), HashSet<PathBuf>>,
}

impl Package {
    pub fn new(name: &str, root: &Path, boundary: &Path) -> Self {
        let (root, boundary) = (root.to_owned(), boundary.to_owned());
        Self { name: name.to_owned(), root, boundary, ..Self::default() }
    }

    /// For a folder that turns out to be of another format.
    pub fn forget_findings(&mut self) {
        (self.findings, self.counts, self.told) = Default::default();
    }

    /// A path as seen from the problem's folder.
    pub fn relative(&self, path: &Path) -> String {
        if let Ok(inside) = path.strip_prefix(&self.root)
            && !inside.as_os_str().is_empty()
        {
            return inside.to_string_lossy().into_owned();
        }
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let (root, path) = (absolute(&self.root), absolute(path));
        let shared = root.iter().zip(&path).take_while(|(left, right)| left == right).count();
        let up = root.iter().skip(shared).map(|_| "..".as_ref());
        let route: PathBuf = up.chain(path.iter().skip(shared)).collect();
        if route.as_os_str().is_empty() { ".".to_owned() } else { route.display().to_string() }
    }

    /// `describe` is called only for a finding that will be shown.
    pub fn report_with(&mut self, level: Level, code: Code, describe: impl FnOnce() -> Diagnostic) {
        let count = self.counts.entry((level, code)).or_default();
        *count += 1;
        if *count <= MOST_ALIKE {
            let finding = self.finding(level, code, describe());
            // A folder may be walked twice, and one setting may serve many groups.
            if self.findings.contains(&finding) {
                *self.counts.entry((level, code)).or_default() -= 1;
            } else {
                self.findings.push(finding);
            }
        }
    }

    fn finding(&self, level: Level, code: Code, diagnostic: Diagnostic) -> Finding {
        let path = self.relative(&diagnostic.path);
        finding_from(level, code, diagnostic).of(&self.name).at(path)
    }

    /// A message that is repeated for whole files is kept for each, since a run folds those into one.
    pub fn report(&mut self, level: Level, code: Code, diagnostic: Diagnostic) {
        if diagnostic.line.is_some() {
            return self.report_with(level, code, || diagnostic);
        }
        let key = (level, code, diagnostic.summary());
        if let Some(paths) = self.told.get_mut(&key) {
            if paths.insert(diagnostic.path.clone()) {
                self.findings.push(self.finding(level, code, diagnostic));
            }
            return;
        }
        let (before, path) = (self.findings.len(), diagnostic.path.clone());
        self.report_with(level, code, || diagnostic);
        if self.findings.len() > before {
            self.told.insert(key, HashSet::from([path]));
        }
    }

    /// Reports on a place in a config file.
    pub fn report_at(&mut self, level: Level, code: Code, place: &Place, message: &str) {
        self.report_with(level, code, || place.diagnostic(message));
    }

    pub fn error(&mut self, code: Code, path: &Path, message: impl Into<String>) {
        self.report(Level::Error, code, Diagnostic::new(path, message));
    }

    pub fn warn(&mut self, code: Code, path: &Path, message: impl Into<String>) {
        self.report(Level::Warning, code, Diagnostic::new(path, message));
    }

    /// A folder's entries but for litter, in natural order. [`Self::kind`] checks each before use.
    pub fn list(&mut self, folder: &Path) -> Vec<Entry> {
        let mut entries = entries(folder).unwrap_or_else(|error| {
            self.error(Code::Unreadable, folder, format!("can't read this folder: {error}"));
            Vec::new()
        });
        entries.sort_by(|left, right| natural_order(&left.name, &right.name));
        entries
    }

    /// What an entry is, at the end of its links. `None`, and an error, if it is unsafe to open.
    pub fn kind(&mut self, entry: &Entry) -> Option<Kind> {
        let mut file_type = entry.file_type;
        if file_type.is_symlink() {
            let end = follow_link(&entry.path, &self.boundary)
                .and_then(|end| fs::metadata(end).map_err(|error| error.to_string()));
            file_type =
                end.map_err(|why| self.error(Code::BadLink, &entry.path, why)).ok()?.file_type();
        }
        if file_type.is_file() {
            Some(Kind::File)
        } else if file_type.is_dir() {
            Some(Kind::Folder)
        } else {
            let message = "this is a pipe, socket or device; replace it with an ordinary file";
            self.error(Code::BadFile, &entry.path, message);
            None
        }
    }

    /// Whether a path that a manifest names is safe to open, or to write if it is missing. If not,
    /// that is an error.
    pub fn holds(&mut self, path: &Path) -> bool {
        let real = path.ancestors().find_map(|it| fs::canonicalize(it).ok());
        let fault = match fs::metadata(path) {
            _ if real.is_some_and(|it| !it.starts_with(&self.boundary)) => {
                (Code::BadLink, "this leads out of the set; copy it in")
            }
            Ok(found) if !found.is_file() && !found.is_dir() => (
                Code::BadFile,
                "this is a pipe, socket or device; replace it with an ordinary file",
            ),
            _ => return true,
        };
        self.error(fault.0, path, fault.1);
        false
    }

    /// The entries of the first of these folders that is there.
    pub fn inside(&mut self, entries: &[Entry], names: &[&str]) -> Vec<Entry> {
        let folder = names.iter().find_map(|name| self.named(entries, name, Kind::Folder));
        folder.map(|folder| self.list(&folder)).unwrap_or_default()
    }

    /// What `read` gives, unless it reports an error. With `may_fail`, its errors become warnings.
    pub fn attempt<T>(&mut self, may_fail: bool, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let (before, counts) = (self.findings.len(), self.counts.clone());
        let (read, mut is_sound) = (read(self), true);
        for finding in self.findings[before..].iter_mut().filter(|it| it.level == Level::Error) {
            is_sound = false;
            finding.level = if may_fail { Level::Warning } else { Level::Error };
        }
        if may_fail && !is_sound {
            self.counts = counts;
        }
        is_sound.then_some(read)
    }

    /// The entry of this name, in any letter case.
    pub fn named(&mut self, entries: &[Entry], name: &str, kind: Kind) -> Option<PathBuf> {
        let matches: Vec<_> = entries.iter().filter(|entry| entry.is_named(name)).collect();
        let entry = self.only(name, &matches)?;
        if self.kind(entry)? != kind {
            let wanted = if kind == Kind::File { "file" } else { "folder" };
            let message = format!("{name} must be a {wanted}; rename this");
            self.error(Code::BadFile, &entry.path, message);
            return None;
        }
        Some(entry.path.clone())
    }

    /// The first candidate for a role, with an error if there are more.
    pub fn only<'a>(&mut self, role: &str, candidates: &[&'a Entry]) -> Option<&'a Entry> {
        if candidates.len() < 2 {
            return candidates.first().copied();
        }
        // A link to one of them is only another name for it.
        let (mut candidates, mut seen) = (candidates.to_vec(), HashSet::new());
        candidates.sort_by_key(|it| it.file_type.is_symlink());
        candidates.retain(|it| seen.insert(it.path.canonicalize().unwrap_or(it.path.clone())));
        if let [first, _, ..] = candidates[..] {
            let names = listing(candidates.iter().map(|entry| self.relative(&entry.path)), "and");
            let message = format!("{names} could each be {role}; keep one");
            self.error(Code::AmbiguousFile, &first.path, message);
        }
        candidates.first().copied()
    }

    pub fn finish(mut self, problem: Problem) -> Result<Problem> {
        for ((level, code), count) in self.counts {
            if count > MOST_ALIKE {
                let message = format!("and {} more of this kind", count - MOST_ALIKE);
                self.findings.push(Finding::new(level, code, message).of(&self.name));
            }
        }
        let (errors, findings): (Vec<_>, _) =
            self.findings.into_iter().partition(|finding| finding.level == Level::Error);
        let boundary = Some(self.boundary).filter(|it| it.is_absolute());
        if errors.is_empty() {
            Ok(Problem { findings, boundary, ..problem })
        } else {
            Err(Stop(errors))
        }
    }
}
