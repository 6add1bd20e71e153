//! Where each report goes, and getting it there whole.

use std::fs::{self, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use rustix::fs::Access;

use super::console::send_by;
use super::{Dialect, csv, gradescope, html, json, junit, markdown};
use crate::marks::Gradebook;
use crate::model::{Code, Finding, Results};
use crate::store::{replace, temporary_in};
use crate::task::Outlet;
use crate::text::printable;
use crate::upload::GradeSheet;

#[derive(Debug, Clone)]
pub enum Format {
    Json,
    Junit,
    Markdown,
    Csv(Dialect),
    Gradescope,
    Html,
    /// A folder of pages.
    Feedback,
    FeedbackZip,
    Upload(Arc<GradeSheet>),
}

impl Format {
    fn name(&self) -> &'static str {
        match self {
            Self::Json => "JSON",
            Self::Junit => "JUnit",
            Self::Markdown => "Markdown",
            Self::Csv(_) => "CSV",
            Self::Gradescope => "Gradescope",
            Self::Html => "HTML",
            Self::Feedback | Self::FeedbackZip => "feedback",
            Self::Upload(_) => "upload",
        }
    }

    /// A file with no place for errors is left as it was by a run that has nothing to put in it, so
    /// that a mistyped path can't cost last week's gradebook.
    pub(super) fn is_due(&self, results: &Results) -> bool {
        match self {
            Self::Csv(_) => {
                !results.problems.is_empty()
                    || results.scoreboard.is_some()
                    || results.pairs.is_some()
            }
            Self::FeedbackZip | Self::Upload(_) => {
                !results.problems.is_empty()
                    && !results.contestants.is_empty()
                    && !results.findings.iter().any(|it| it.code == Code::Interrupted)
            }
            _ => true,
        }
    }

    /// What the file will lack.
    pub(super) fn remarks(&self, results: &Results) -> Vec<Finding> {
        let book = || Gradebook::of(results);
        match self {
            Self::Upload(sheet) => sheet
                .check_scale(book().most())
                .into_iter()
                .chain(sheet.fill(&book()).findings)
                .collect(),
            Self::FeedbackZip => html::returning::without_page(&book()),
            _ => Vec::new(),
        }
    }

    fn destination(&self, path: &Path) -> io::Result<Destination> {
        if matches!(self, Self::Feedback) {
            Destination::folder(path)
        } else {
            Destination::of(path)
        }
    }

    pub(super) fn write(&self, results: &Results, book: &Gradebook, path: &Path) -> io::Result<()> {
        let text = match self {
            Self::Json => return Destination::of(path)?.fill(&|to| json::write(results, book, to)),
            Self::Junit => junit::render(results).map_err(io::Error::other)?,
            Self::Markdown => markdown::render(results, book),
            Self::Csv(dialect) => csv::render(results, book, *dialect)?,
            Self::Gradescope => gradescope::render(book)?,
            Self::Html => html::render(results, book)?,
            Self::Upload(sheet) => return Destination::of(path)?.write(&sheet.fill(book).bytes),
            Self::FeedbackZip => return Destination::of(path)?.write(&html::returning::zip(book)?),
            Self::Feedback => {
                let write = |name: &str, page: &str| {
                    replace(&path.join(name), |file| file.write_all(page.as_bytes()))
                };
                return html::feedback::pages(book, write);
            }
        };
        Destination::of(path)?.write(text.as_bytes())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("cannot write the {} report to {}: {cause}", format.name(), describe(path))]
    File { format: Format, path: PathBuf, cause: io::Error },
    #[error(
        "the {} and {} reports would both go to {}; give each its own file",
        first.name(), second.name(), describe(path)
    )]
    Clash { first: Format, second: Format, path: PathBuf },
    #[error("cannot print the results: {0}")]
    Print(io::Error),
    #[error("cannot write to GITHUB_STEP_SUMMARY: {0}")]
    Summary(io::Error),
}

fn describe(path: &Path) -> String {
    match path.to_str() {
        Some("-") => "standard output".to_owned(),
        _ => printable(&path.to_string_lossy()).into_owned(),
    }
}

#[derive(Debug, PartialEq)]
enum Destination {
    Nowhere,
    Stdout,
    Stderr,
    /// A pipe, a device or an inherited descriptor: written to, never replaced.
    Stream(PathBuf),
    /// Absolute, with links resolved.
    File(PathBuf),
    /// Likewise.
    Folder(PathBuf),
}

impl Destination {
    fn of(path: &Path) -> io::Result<Self> {
        let folder = || io::Error::other("that is a folder; name a file in it");
        match path.to_str() {
            Some("-") => return Ok(Self::Stdout),
            Some("/dev/null") => return Ok(Self::Nowhere),
            Some(name) if name.ends_with('/') => return Err(folder()),
            _ => {}
        }
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => Err(folder()),
            Ok(found) if is_open_as(&found, io::stdout()) => Ok(Self::Stdout),
            Ok(found) if is_open_as(&found, io::stderr()) => Ok(Self::Stderr),
            Ok(found) if !found.is_file() || path.starts_with("/dev/fd") => {
                Ok(Self::Stream(path.to_owned()))
            }
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => Ok(Self::File(resolve(&std::path::absolute(path)?, MOST_LINKS))),
        }
    }

    fn folder(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") || path.exists() && !path.is_dir() {
            return Err(io::Error::other("that is no folder; name one for the pages"));
        }
        Ok(Self::Folder(resolve(&std::path::absolute(path)?, MOST_LINKS)))
    }

    fn clashes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Nowhere, _) => false,
            (Self::File(one), Self::File(other)) => {
                one.starts_with(other) || other.starts_with(one)
            }
            (Self::File(file), Self::Folder(folder)) | (Self::Folder(folder), Self::File(file)) => {
                folder.starts_with(file)
            }
            _ => self == other,
        }
    }

    /// Tries what writing will need, and leaves nothing behind.
    fn probe(&self) -> io::Result<()> {
        match self {
            Self::Nowhere | Self::Stdout | Self::Stderr => Ok(()),
            Self::File(path) if !path.exists() => probe_folder_of(path),
            Self::Folder(path) => probe_folder_of(path),
            Self::Stream(path) | Self::File(path) => {
                Ok(rustix::fs::access(path, Access::WRITE_OK)?)
            }
        }
    }

    fn write(&self, bytes: &[u8]) -> io::Result<()> {
        self.fill(&|to| to.write_all(bytes))
    }

    fn fill(&self, write: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        match self {
            Self::Nowhere => Ok(()),
            Self::Folder(_) => Err(ErrorKind::IsADirectory.into()),
            Self::Stdout => send_by(io::stdout().lock(), write),
            Self::Stderr => send_by(io::stderr().lock(), write),
            Self::Stream(path) => send_by(OpenOptions::new().append(true).open(path)?, write),
            Self::File(path) => match replace(path, |file| write(file)) {
                // A file that is mounted into a container, or lies in a folder that is not ours.
                Err(error) if CANNOT_REPLACE.contains(&error.kind()) => {
                    write(&mut fs::File::create(path)?)
                }
                outcome => outcome,
            },
        }
    }
}

/// A file that is no report, and is written as they are.
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
    destination: Destination,
}

impl OutputFile {
    /// Refuses one that could not be written, before any work is spent on it.
    pub fn new(path: PathBuf) -> Result<Self, String> {
        match Destination::of(&path).and_then(|it| it.probe().map(|()| it)) {
            Ok(destination) => Ok(Self { path, destination }),
            Err(error) => Err(format!("can't write {}: {error}", describe(&path))),
        }
    }

    pub fn clashes_with(&self, other: &Self) -> bool {
        self.destination.clashes_with(&other.destination)
    }
}

impl std::fmt::Display for OutputFile {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&describe(&self.path))
    }
}

impl Outlet for OutputFile {
    fn write(&self, bytes: &[u8]) -> io::Result<()> {
        self.destination.write(bytes)
    }
}

const MOST_LINKS: usize = 40;
const CANNOT_REPLACE: [ErrorKind; 3] =
    [ErrorKind::ResourceBusy, ErrorKind::PermissionDenied, ErrorKind::ReadOnlyFilesystem];

fn is_open_as(file: &Metadata, stream: impl AsFd) -> bool {
    let open = stream.as_fd().try_clone_to_owned().and_then(|it| fs::File::from(it).metadata());
    open.is_ok_and(|open| (open.dev(), open.ino()) == (file.dev(), file.ino()))
}

/// Like `canonicalize`, for a path whose end may not exist yet.
fn resolve(path: &Path, links_left: usize) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            resolved.pop();
            continue;
        }
        let next = resolved.join(component);
        resolved = match fs::read_link(&next) {
            Ok(target) if links_left > 0 => resolve(&resolved.join(target), links_left - 1),
            _ => next,
        };
    }
    resolved
}

fn probe_folder_of(path: &Path) -> io::Result<()> {
    let folder = path.ancestors().find(|folder| folder.exists());
    temporary_in(folder.unwrap_or(path)).map(drop)
}

pub fn is_stdout(path: &Path) -> bool {
    matches!(Destination::of(path), Ok(Destination::Stdout))
}

pub fn check(files: &[(Format, PathBuf)]) -> Result<(), WriteError> {
    let mut taken: Vec<(Format, Destination)> = Vec::new();
    for (format, path) in files.iter().cloned() {
        let failed = |cause| WriteError::File { format: format.clone(), path: path.clone(), cause };
        let destination = format.destination(&path).map_err(failed)?;
        destination.probe().map_err(failed)?;
        if let Some((first, _)) = taken.iter().find(|(_, it)| it.clashes_with(&destination)) {
            return Err(WriteError::Clash { first: first.clone(), second: format, path });
        }
        taken.push((format, destination));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs::Permissions;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn one_file_under_two_names_is_a_clash() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        symlink("out/a", at("link")).unwrap();
        let check = |other| check(&[(Format::Json, at("out/a")), (Format::Junit, at(other))]);
        for other in ["out/a", "out/./b/../a", "link", "out", "out/a/b"] {
            assert!(matches!(check(other), Err(WriteError::Clash { .. })), "{other}");
        }
        check("out/ab").unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_replaced_file_keeps_its_link_and_its_mode() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, Permissions::from_mode(0o640)).unwrap();
        symlink("file", &link).unwrap();
        let results = Results::default();
        Format::Json.write(&results, &Gradebook::of(&results), &link).unwrap();
        assert!(link.is_symlink());
        assert!(fs::read_to_string(&file).unwrap().contains("\"schema\": 1"));
        assert_eq!(fs::metadata(&file).unwrap().mode() & 0o777, 0o640);
    }
}
