//! The search for problem folders. It reads names only, and never enters a problem.

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::package::{entries, follow_link};
use super::walk::is_build_folder;
use super::{Format, format_of};
use crate::diagnostic::Diagnostic;
use crate::text::is_litter;

#[derive(Debug, Clone)]
pub struct Candidate {
    /// Canonical.
    pub folder: PathBuf,
    /// The absolute path by which it was met, links unresolved. Its name comes from this.
    pub route: PathBuf,
    pub format: &'static Format,
}

#[derive(Debug, Default)]
pub struct Discovery {
    pub problems: Vec<Candidate>,
    /// Places that may hide problems, each with its finding's code.
    pub faults: Vec<(&'static str, Diagnostic)>,
}

/// The problems at or below the canonical folders `tops`. Links may not leave `boundary`.
pub fn discover(tops: &[PathBuf], boundary: &Path) -> Discovery {
    let mut search = Search::default();
    for top in tops {
        search.scan(top, top);
    }
    // Links come last, so that a problem met both ways keeps its own name.
    while let Some((link, route)) = search.links.pop_front() {
        match follow_link(&link, boundary) {
            Ok(end) if end.is_dir() && !link.starts_with(&end) => search.scan(&end, &route),
            Err(why) if may_hide_problems(&link) => {
                search.found.faults.push(("bad-link", Diagnostic::new(link, why)));
            }
            _ => {}
        }
    }
    search.found
}

#[derive(Default)]
struct Search {
    found: Discovery,
    visited: HashSet<PathBuf>,
    /// Links yet to follow, each with its route.
    links: VecDeque<(PathBuf, PathBuf)>,
}

impl Search {
    fn scan(&mut self, top: &Path, top_route: &Path) {
        let mut walk = WalkDir::new(top).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let why = error.io_error().map_or(error.to_string(), ToString::to_string);
                    let message = format!("can't look for problems in this folder: {why}");
                    let fault = Diagnostic::new(error.path().unwrap_or(top), message);
                    self.found.faults.push(("unreadable", fault));
                    continue;
                }
            };
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
            let wanted = entry.depth() == 0 || !(is_litter(&name) || is_build_folder(&name));
            let route = || top_route.iter().chain(path.iter().skip(top.iter().count())).collect();
            if entry.file_type().is_dir() {
                if !wanted || !self.visited.insert(path.to_owned()) {
                    walk.skip_current_dir();
                } else if let Some(format) = format_of(path) {
                    let folder = path.to_owned();
                    self.found.problems.push(Candidate { folder, route: route(), format });
                    walk.skip_current_dir();
                }
            } else if wanted && entry.file_type().is_symlink() {
                self.links.push_back((path.to_owned(), route()));
            }
        }
    }
}

/// Whether a link that can't be followed is worth an error. Most such links in a repository have
/// nothing to do with its problems.
fn may_hide_problems(link: &Path) -> bool {
    let holds_problem = |folder: &Path| {
        let inside = entries(folder).unwrap_or_default();
        inside.iter().any(|entry| entry.file_type.is_dir() && format_of(&entry.path).is_some())
    };
    match fs::canonicalize(link) {
        Ok(end) => !link.starts_with(&end) && (format_of(&end).is_some() || holds_problem(&end)),
        Err(_) => link.extension().is_none() && link.parent().is_some_and(holds_problem),
    }
}

/// The problem that the canonical `path` lies in.
pub fn enclosing(path: &Path) -> Option<Candidate> {
    path.ancestors().find_map(|folder| {
        let format = format_of(folder)?;
        Some(Candidate { folder: folder.to_owned(), route: folder.to_owned(), format })
    })
}
