//! A set of problems: its root, its judge.toml, and the loading of one problem in it.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::config::{GradeSetting, SetFile, Settings};
use super::error::finding_from;
use super::package::{Package, entries};
use super::packed::Unpacked;
use super::select::Located;
use crate::diagnostic::Diagnostic;
use crate::model::{Code, Finding, LanguageSpec, Level, Origin, Problem, Result, Stop};
use crate::threads::map_on_threads;

#[derive(Debug)]
pub struct ProblemSet {
    /// Canonical: the nearest folder upward with a judge.toml, else the current folder.
    pub root: PathBuf,
    pub languages: BTreeMap<String, LanguageSpec>,
    pub(super) cwd: PathBuf,
    /// What each folder asked about holds, so that many problems cost one read.
    set_files: Mutex<HashMap<PathBuf, Option<Arc<SetFile>>>>,
    pub(super) unpacked: Arc<Mutex<Unpacked>>,
}

impl ProblemSet {
    /// `cwd` must be the process's current folder: paths below it come back relative.
    pub fn open(cwd: &Path) -> Result<Self> {
        let cwd = fs::canonicalize(cwd).map_err(|error| {
            Finding::error(Code::Unreadable, format!("can't open the current folder: {error}"))
                .at(cwd)
        })?;
        let (languages, set_files, unpacked) = Default::default();
        let mut set = Self { root: cwd.clone(), languages, cwd, set_files, unpacked };
        if let Some(file) = set.nearest_set_file(&set.cwd) {
            set.check(&file)?;
            set.root = file.folder.clone();
            set.languages = file.languages.clone();
        }
        Ok(set)
    }

    /// A problem from an archive has its files only as long as this set lives.
    pub fn load(&self, located: &Located) -> Result<Problem> {
        let mut loaded = self.load_folder(located);
        if let Some(mount) = self.mount_of(&located.found.folder) {
            let findings = match &mut loaded {
                Ok(problem) => {
                    if let Some(archive) = &located.archive {
                        problem.origin = Origin::Archive(archive.clone());
                    }
                    &mut problem.findings
                }
                Err(error) => &mut error.0,
            };
            let [top, shown] =
                [&mount.top, &self.shown(&mount.top)].map(|it| it.display().to_string());
            let file = self.nearest_set_file(&mount.top);
            for finding in findings {
                finding.message = finding.message.replace(&top, &shown);
                // The way from the cache to the set's judge.toml would tell nobody anything.
                if let (Some(path), Some(file)) = (&mut finding.path, &file)
                    && path.starts_with("../")
                    && path.to_lowercase().ends_with("/judge.toml")
                {
                    *path = self.shown(&file.path).display().to_string();
                }
            }
        }
        loaded
    }

    /// In the same order, on all cores where there are many.
    pub fn load_all(&self, found: Vec<Result<Located>>) -> Vec<Result<Problem>> {
        const FEW: usize = 16;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = cores.min(found.len().div_ceil(FEW));
        map_on_threads(threads, found.len(), |at| {
            self.load(found[at].as_ref().map_err(Stop::clone)?)
        })
    }

    fn load_folder(&self, located: &Located) -> Result<Problem> {
        // The problem's own set, so that its verdicts are the same from every folder.
        let file = self.nearest_set_file(&located.found.folder);
        let own_set = file.as_ref().filter(|_| located.archive.is_none());
        let boundary = own_set.map_or(&located.boundary, |file| &file.folder);
        let mut package = Package::new(&located.name, &located.path, boundary);
        package.file = located.found.file.as_ref().map(|it| self.shown(it));
        package.languages.clone_from(&self.languages);
        package.unpacked = Arc::clone(&self.unpacked);
        if let Some(file) = &file {
            for fault in &file.faults {
                package.report(Level::Error, Code::BadConfig, fault.clone());
            }
            if file.folder != self.root && !file.languages.is_empty() {
                let message =
                    "the languages of this file are not in use; run `judge` in its folder";
                package.warn(Code::UnusedLanguages, &file.path, message);
            }
        }
        let none = Settings::default();
        let defaults = file.as_ref().map_or(&none, |file| &file.defaults);
        let problem = (located.found.format.load)(&mut package, defaults);
        package.finish(problem)
    }

    /// What `[grade]` holds in the set's judge.toml, and that file as it is shown.
    pub fn grade_settings(&self) -> Option<(PathBuf, Vec<GradeSetting>)> {
        let file = self.nearest_set_file(&self.cwd)?;
        Some((self.shown(&file.path), file.grade.clone()))
    }

    /// Where the set looks for problems, if that leaves out the current folder.
    pub fn place_for_new(&self) -> Option<PathBuf> {
        let file = self.nearest_set_file(&self.cwd)?;
        let folders = file.problems.as_ref()?;
        let is_searched = folders.iter().any(|folder| self.cwd.starts_with(folder));
        folders.first().filter(|_| self.cwd == self.root && !is_searched).map(|it| self.shown(it))
    }

    pub(super) fn check(&self, file: &SetFile) -> Result<()> {
        let finding = |fault: &Diagnostic| self.finding(Code::BadConfig, fault.clone());
        let findings: Vec<_> = file.faults.iter().map(finding).collect();
        if findings.is_empty() { Ok(()) } else { Err(Stop(findings)) }
    }

    /// An error that belongs to no problem.
    pub fn finding(&self, code: Code, fault: Diagnostic) -> Finding {
        let path = self.shown(&fault.path);
        finding_from(Level::Error, code, fault).at(path)
    }

    /// Relative to the current folder where it lies below it, and through archives by their names.
    pub(super) fn shown(&self, path: &Path) -> PathBuf {
        let path = self.address(path, |name| name);
        match path.strip_prefix(&self.cwd) {
            Ok(below) if below.as_os_str().is_empty() => PathBuf::from("."),
            Ok(below) => below.to_owned(),
            Err(_) => path.to_owned(),
        }
    }

    pub(super) fn nearest_set_file(&self, folder: &Path) -> Option<Arc<SetFile>> {
        let mount = self.mount_of(folder);
        let is_inside =
            |folder: &&Path| mount.as_ref().is_none_or(|it| folder.starts_with(&it.top));
        let mut known = self.set_files.lock();
        let nearest = folder.ancestors().take_while(is_inside).find_map(|folder| {
            known.entry(folder.to_owned()).or_insert_with(|| set_file_in(folder)).clone()
        });
        drop(known);
        // Above an archive's top comes the folder that it lies in.
        nearest.or_else(|| self.nearest_set_file(mount?.archive.parent()?))
    }
}

fn set_file_in(folder: &Path) -> Option<Arc<SetFile>> {
    const NAME: &str = "judge.toml";
    let mut paths: Vec<_> = match entries(folder) {
        Ok(all) => all.into_iter().filter(|it| it.is_named(NAME)).map(|it| it.path).collect(),
        // A folder may allow passage and refuse a listing.
        Err(_) => Some(folder.join(NAME)).filter(|path| path.exists()).into_iter().collect(),
    };
    paths.sort();
    let mut file = SetFile::read(folder, &paths.pop()?);
    for other in paths {
        let message = format!("this and {} could each be the set's config", file.path.display());
        file.faults.push(Diagnostic::new(other, message).with_help("keep one"));
    }
    Some(Arc::new(file))
}
