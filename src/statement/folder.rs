//! The files that a statement may read: the ordinary files inside its own problem.

use std::io;
use std::path::{Component, Path, PathBuf};

use crate::language::with_constants;
use crate::model::{LARGEST_STATEMENT, Problem};
use crate::text::{in_any_code_page, read_normalized};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unfound {
    Missing,
    Outside,
}

impl Unfound {
    pub fn message(self, what: &str, name: &str) -> String {
        match self {
            Self::Missing => format!("the {what} `{name}` is missing; add it, or correct its name"),
            Self::Outside => format!("the {what} `{name}` lies outside the problem; copy it in"),
        }
    }
}

pub struct Folder<'a> {
    pub problem: &'a Problem,
    /// Where a name is looked for, from the problem's folder.
    bases: Vec<PathBuf>,
}

impl<'a> Folder<'a> {
    /// For a statement that lies in `folder`.
    pub fn new(problem: &'a Problem, folder: &Path) -> Self {
        let own = problem.relative(folder);
        let bases = [own, Path::new("additional_file"), Path::new("")];
        Self { problem, bases: bases.map(Path::to_owned).into() }
    }

    pub fn look_also_in(&mut self, folder: &str) {
        const MOST_BASES: usize = 16;
        let base = self.bases[0].join(folder);
        self.bases.extend((self.bases.len() < MOST_BASES).then_some(base));
    }

    /// The file of this name, as it is or with one of the `endings`.
    pub fn find(&self, name: &str, endings: &[&str]) -> Result<PathBuf, Unfound> {
        let name = name.trim().trim_matches('"');
        // BAPCtools starts from the contest's folder.
        let root = self.problem.root.canonicalize().unwrap_or_default();
        let from_above = root.file_name().and_then(|it| Path::new(name).strip_prefix(it).ok());
        let places = self.bases.iter().map(|it| it.join(name)).chain(from_above.map(Into::into));
        let mut unfound = Unfound::Missing;
        for (index, place) in places.enumerate() {
            let Some(inside) = without_detours(&place) else {
                unfound = if index == 0 { Unfound::Outside } else { unfound };
                continue;
            };
            for ending in [""].iter().chain(endings) {
                let mut path = self.problem.root.join(&inside).into_os_string();
                path.push(ending);
                match check(self.problem, path.as_ref()) {
                    Ok(()) => return Ok(path.into()),
                    Err(Unfound::Outside) => unfound = Unfound::Outside,
                    Err(Unfound::Missing) => {}
                }
            }
        }
        Err(unfound)
    }

    /// With the problem's constants filled in.
    pub fn source(&self, path: &Path) -> io::Result<String> {
        let filled = with_constants(text(path)?.as_bytes(), &self.problem.constants);
        Ok(String::from_utf8_lossy(&filled).into_owned())
    }
}

/// Whether it is an ordinary file inside the problem, at the end of its links.
pub fn check(problem: &Problem, path: &Path) -> Result<(), Unfound> {
    let real = |path: &Path| path.canonicalize().map_err(|_| Unfound::Missing);
    match real(path)? {
        end if !end.starts_with(real(&problem.root)?) => Err(Unfound::Outside),
        end if end.is_file() => Ok(()),
        _ => Err(Unfound::Missing),
    }
}

pub fn text(path: &Path) -> io::Result<String> {
    Ok(decoded(&read_normalized(path, LARGEST_STATEMENT)?))
}

pub fn decoded(bytes: &[u8]) -> String {
    let text = in_any_code_page(bytes);
    text.replace('\r', "\n")
}

/// `None` if it is absolute, or climbs above where it starts.
fn without_detours(path: &Path) -> Option<PathBuf> {
    let mut direct = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => direct.push(name),
            Component::CurDir => {}
            Component::ParentDir if direct.pop() => {}
            _ => return None,
        }
    }
    Some(direct).filter(|it| !it.as_os_str().is_empty())
}
