//! Everything in a download, with the archives in it opened as folders.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::item::{Item, Kind};
use super::{Request, Sheets, unread};
use crate::archive::{self, ArchiveError, Budget, PassedOver, Policy, archive_stem};
use crate::code::is_header;
use crate::language::{foreign, inspect_binary};
use crate::model::{Code, Finding, Result, Stop};
use crate::text::{decode, is_litter, leftovers_in, natural_order};
use crate::units::MIB;

/// For an archive in the download, together with those in it.
const INNER_ARCHIVE: Budget = Budget { bytes: 512 * MIB, entries: 50_000 };
const MOST_NESTED: usize = 4;
const DEEPEST: usize = 40;

#[derive(Default)]
pub struct Download {
    pub items: Vec<Item>,
    /// Its own name, then those of the folders that only wrap the rest.
    pub titles: Vec<String>,
    /// What lay beside those folders.
    pub outside: Vec<Item>,
    pub has_repositories: bool,
}

#[derive(Clone, Default)]
struct Place {
    folders: Vec<String>,
    /// Empty, or ending in `/`.
    shown: String,
    /// How many archives of the download lie around it.
    nested: usize,
    /// One of them has the cap for an inner archive.
    is_capped: bool,
    /// Something lies beside it or beside a folder around it, so it is not the whole download.
    has_siblings: bool,
}

impl Place {
    fn inside(&self, folder: &str, shown: &str) -> Self {
        let folders = [&self.folders[..], &[folder.to_owned()]].concat();
        Self { folders, shown: format!("{}{shown}/", self.shown), ..*self }
    }
}

struct Lister<'a> {
    request: &'a Request<'a>,
    /// The teacher's own, which may lie among the submissions.
    sheets: Vec<PathBuf>,
    download: Download,
}

pub fn list(request: &Request) -> Result<Download> {
    let refuse = |code, why: String| Stop::from(Finding::error(code, why).at(request.path));
    let unreadable =
        |error| refuse(Code::NoSubmissions, format!("can't read the submissions: {error}"));
    let real = request.path.canonicalize().map_err(unreadable)?;
    let name = request.path.file_name().or(real.file_name()).unwrap_or_default().to_string_lossy();
    let Sheets { roster, teams, times, adjust } = request.sheets;
    let sheets = [roster, teams, times, adjust]
        .into_iter()
        .flatten()
        .flat_map(|it| it.canonicalize())
        .collect();
    let mut lister = Lister { request, sheets, download: Download::default() };
    let (top, mut budget) = (Place::default(), Budget::default());
    if real.is_dir() {
        fs::read_dir(&real).map_err(unreadable)?;
        lister.folder(&real, &top, &mut budget)?;
    } else if real.is_file() && (archive_stem(&name).is_some() || starts_as_zip(&real)) {
        let into = request.scratch.fresh_path("download");
        let passed =
            archive::unpack(&real, &into, Policy::Salvage, &mut budget).map_err(|error| {
                refuse(
                    if error.is_local() { Code::JudgeError } else { Code::BadArchive },
                    error.to_string(),
                )
            })?;
        lister.unpacked(&into, passed, &top, &mut budget)?;
    } else {
        lister.file(&real, &name, &top);
    }
    let mut download = lister.download;
    download.items.retain(|it| !it.top().is_empty());
    if download.items.is_empty() {
        return Err(refuse(Code::NoSubmissions, "there are no files here to grade".to_owned()));
    }
    download.items.sort_by(|a, b| natural_order(&a.shown, &b.shown));
    download.titles.push(archive_stem(&name).unwrap_or(&name).to_owned());
    Ok(download)
}

fn head(path: &Path) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    File::open(path)?.take(4096).read_to_end(&mut head)?;
    Ok(head)
}

fn starts_as_zip(path: &Path) -> bool {
    path.extension().is_none() && head(path).is_ok_and(|it| it.starts_with(b"PK\x03\x04"))
}

impl Lister<'_> {
    /// Adds an item that stands for a whole folder or archive.
    fn whole(&mut self, place: &Place, kind: Kind) {
        let (folders, shown) =
            (place.folders.clone(), place.shown.trim_end_matches('/').to_owned());
        let item = Item { folders, name: String::new(), shown, real: PathBuf::new(), kind };
        self.download.items.push(item);
    }

    fn folder(&mut self, real: &Path, place: &Place, budget: &mut Budget) -> Result<()> {
        if place.folders.len() >= DEEPEST {
            self.whole(place, Kind::Unusable(format!("is more than {DEEPEST} folders deep")));
            return Ok(());
        }
        let mut entries = match fs::read_dir(real).and_then(Iterator::collect::<io::Result<Vec<_>>>)
        {
            Ok(entries) => entries,
            Err(error) => {
                self.whole(place, unread::folder(format!("can't be read: {error}")));
                return Ok(());
            }
        };
        let leftovers = leftovers_in(real);
        let is_git = |it: &fs::DirEntry| it.file_name() == ".git" || it.file_name() == ".github";
        self.download.has_repositories |= place.has_siblings && entries.iter().any(is_git);
        entries.retain(|entry| {
            let path = Some(entry.path());
            let is_teachers = self.sheets.contains(&entry.path())
                || self.request.problems.iter().any(|it| it.root == path);
            let name = entry.file_name();
            !is_litter(&name.to_string_lossy()) && !leftovers.contains(&name) && !is_teachers
        });
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        if entries.is_empty() {
            self.whole(place, Kind::Empty);
        }
        let place =
            &Place { has_siblings: place.has_siblings || entries.len() > 1, ..place.clone() };
        for entry in entries {
            let (path, name) = (entry.path(), file_name(&entry));
            match entry.file_type() {
                Ok(kind) if kind.is_dir() && name == "node_modules" => {
                    let why = "is a folder that a tool made".to_owned();
                    self.whole(&place.inside(&name, &name), Kind::Unusable(why));
                }
                Ok(kind) if kind.is_dir() => {
                    self.folder(&path, &place.inside(&name, &name), budget)?
                }
                Ok(kind) if kind.is_file() && archive_stem(&name).is_some() => {
                    self.archive(&path, &name, place, budget)?
                }
                _ => self.file(&path, &name, place),
            }
        }
        Ok(())
    }

    fn archive(
        &mut self,
        real: &Path,
        name: &str,
        around: &Place,
        budget: &mut Budget,
    ) -> Result<()> {
        let mut place = around.inside(archive_stem(name).unwrap_or(name), name);
        place.nested += 1;
        if place.nested > MOST_NESTED {
            let why = format!("lies inside {MOST_NESTED} other archives; pack it only once");
            self.whole(&place, Kind::Unusable(why));
            return Ok(());
        }
        let cap = if place.has_siblings { INNER_ARCHIVE } else { *budget };
        // What is left of the whole download's budget must not decide one contestant's grade.
        let is_starved =
            !around.is_capped && (budget.bytes < cap.bytes || budget.entries < cap.entries);
        place.is_capped = place.has_siblings;
        let into = self.request.scratch.fresh_path("inner");
        budget.capped(cap, |budget| match archive::unpack(real, &into, Policy::Salvage, budget) {
            Ok(passed) => self.unpacked(&into, passed, &place, budget),
            Err(error) => {
                let is_size = matches!(error, ArchiveError::TooLarge(_) | ArchiveError::TooMany(_));
                let why = match is_size && is_starved {
                    true => "the archives up to this one unpack to more than one download may; \
                             grade the class in parts"
                        .to_owned(),
                    false if error.is_local() || matches!(error, ArchiveError::Unreadable(_)) => {
                        let _ = fs::remove_dir_all(&into);
                        self.whole(
                            &place,
                            unread::folder(format!("can't be opened here: {error}")),
                        );
                        return Ok(());
                    }
                    false => {
                        self.whole(&place, Kind::BadArchive(error.to_string()));
                        return Ok(());
                    }
                };
                Err(Finding::error(Code::BadArchive, why)
                    .at(place.shown.trim_end_matches('/'))
                    .into())
            }
        })
    }

    fn unpacked(
        &mut self,
        folder: &Path,
        passed: Vec<PassedOver>,
        place: &Place,
        budget: &mut Budget,
    ) -> Result<()> {
        for PassedOver { name, why } in passed {
            let parts = name.split(['/', '\\']).filter(|it| !["", "."].contains(it));
            let mut parts: Vec<String> = parts.map(str::to_owned).collect();
            if !parts.iter().any(|it| is_litter(it) || it == "node_modules") {
                let shown = format!("{}{}", place.shown, parts.join("/"));
                let name = parts.pop().unwrap_or_default();
                let (folders, kind) =
                    ([place.folders.clone(), parts].concat(), Kind::Unusable(why));
                self.download.items.push(Item { folders, name, shown, real: PathBuf::new(), kind });
            }
        }
        self.folder(folder, place, budget)
    }

    fn file(&mut self, real: &Path, given: &str, place: &Place) {
        let language_of = |name: &str| self.request.languages.of_file(name);
        let mut name = given;
        // `sum.py.txt` and `sum.py.py`, from systems that hide extensions.
        while let Some((inner, last)) = name.rsplit_once('.')
            && language_of(inner).is_some()
            && (last.eq_ignore_ascii_case("txt") || inner.ends_with(&format!(".{last}")))
        {
            name = inner;
        }
        let read = real.symlink_metadata().and_then(|it| match it.is_file() {
            true => head(real).map(|head| Some((head, it.len()))),
            false => Ok(None),
        });
        let kind = match read {
            Err(error) => {
                unread::file(name, format!("can't be read: {error}"), self.request.languages)
            }
            Ok(None) if real.is_symlink() => {
                Kind::Unusable("is a link; put the file itself in its place".to_owned())
            }
            Ok(None) => Kind::Unusable("is a pipe, socket or device".to_owned()),
            Ok(Some((head, size))) => match (inspect_binary(&head, size), language_of(name)) {
                (Some(fit), _) => Kind::Binary { runs_here: fit.is_ok() },
                _ if is_header(name) => Kind::Header,
                (_, Some(language)) => Kind::Source(Arc::clone(language)),
                _ if head.starts_with(b"#!") => Kind::Script,
                _ if foreign::of_file(name).is_some() => Kind::UndefinedLanguage,
                _ => Kind::Other,
            },
        };
        let (folders, shown) = (place.folders.clone(), format!("{}{given}", place.shown));
        self.download.items.push(Item {
            folders,
            name: name.to_owned(),
            shown,
            real: real.to_owned(),
            kind,
        });
    }
}

/// Bytes that aren't UTF-8 are read as Windows-1252, which keeps different names different.
fn file_name(entry: &fs::DirEntry) -> String {
    decode(entry.file_name().as_encoded_bytes(), encoding_rs::WINDOWS_1252).text
}
