//! One file of a download.

use std::path::PathBuf;
use std::sync::Arc;

use crate::language::Language;

#[derive(Debug, Clone)]
pub enum Kind {
    Source(Arc<Language>),
    UndefinedLanguage,
    Script,
    Binary {
        runs_here: bool,
    },
    Header,
    Other,
    /// With why, reading on from "it".
    Unusable(String),
    /// Through no fault of its owner. `why` reads on from "it".
    Unread {
        why: String,
        may_be_code: bool,
    },
    /// With why it can't be unpacked.
    BadArchive(String),
    /// A folder with nothing in it but litter.
    Empty,
}

#[derive(Debug, Clone)]
pub struct Item {
    /// The folders that lead to it, less those already accounted for. An archive is one.
    pub folders: Vec<String>,
    /// Without the `.txt` that an editor put after a source's extension. Empty where the item
    /// stands for the last of its folders.
    pub name: String,
    /// Where it is in the download.
    pub shown: String,
    pub real: PathBuf,
    pub kind: Kind,
}

impl Item {
    pub fn is_program(&self) -> bool {
        use Kind::*;
        matches!(self.kind, Source(_) | UndefinedLanguage | Script | Binary { .. })
    }

    pub fn is_readable(&self) -> bool {
        !matches!(
            self.kind,
            Kind::Unusable(_) | Kind::Unread { .. } | Kind::BadArchive(_) | Kind::Empty
        )
    }

    pub fn language(&self) -> Option<&Arc<Language>> {
        match &self.kind {
            Kind::Source(language) => Some(language),
            _ => None,
        }
    }

    /// Its name before the extension, and from it on.
    pub fn split_name(&self) -> (&str, &str) {
        let is_bare = matches!(self.kind, Kind::Script | Kind::Binary { .. })
            && !["exe", "out", "bin", "class", "o", "awk"]
                .iter()
                .any(|it| self.name.ends_with(&format!(".{it}")));
        let dot = self.name.rfind('.').filter(|&at| at > 0 && !is_bare);
        self.name.split_at(dot.unwrap_or(self.name.len()))
    }

    pub fn stem(&self) -> &str {
        self.split_name().0
    }

    /// The name at this depth: a folder's, or its own without the extension.
    pub fn part(&self, depth: usize) -> Option<&str> {
        let own = (depth == self.folders.len() && !self.name.is_empty()).then(|| self.stem());
        self.folders.get(depth).map(String::as_str).or(own)
    }

    pub fn top(&self) -> &str {
        self.folders.first().unwrap_or(&self.name)
    }
}
