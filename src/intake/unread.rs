//! Work that this machine could not read. It gets no mark, which is never a zero.

use super::item::{Item, Kind};
use super::owners::Person;
use crate::code::{DataNames, is_header};
use crate::language::{Catalog, foreign};
use crate::model::{Code, Finding, Result};

impl Item {
    /// Why it could not be read.
    pub fn fault(&self) -> Option<&str> {
        if let Kind::Unread { why, .. } = &self.kind { Some(why) } else { None }
    }

    /// Whether it may hold any files.
    pub fn is_unread_folder(&self) -> bool {
        self.fault().is_some() && self.name.is_empty()
    }
}

pub fn file(name: &str, why: String, catalog: &Catalog) -> Kind {
    let is_source = catalog.of_file(name).is_some() || foreign::of_file(name).is_some();
    Kind::Unread { why, may_be_code: is_source || is_header(name) || !name.contains('.') }
}

pub fn folder(why: String) -> Kind {
    Kind::Unread { why, may_be_code: true }
}

/// Whether a program with this text may open or import it.
pub fn is_mentioned(item: &Item, names: &DataNames, text: &str) -> bool {
    let may_be_code = matches!(item.kind, Kind::Unread { may_be_code: true, .. });
    names.may_open(&item.name) || (may_be_code && text.contains(item.stem()))
}

/// A folder that belongs to nobody may hold anybody's work, so no mark would be sure.
pub fn check_owned(folders: &[Item], people: &[Person]) -> Result<()> {
    let files = || people.iter().flat_map(|it| &it.files);
    match folders.iter().find(|folder| files().all(|it| it.item.shown != folder.shown)) {
        None => Ok(()),
        Some(folder) => {
            let message =
                format!("this may hold anyone's work, and {}", folder.fault().unwrap_or_default());
            Err(Finding::error(Code::JudgeError, message).at(&folder.shown).into())
        }
    }
}
