//! The class list, and who on it handed in what.

mod columns;
mod directory;
mod enrol;
mod index;
mod moodle;
mod read;
mod teams;

pub use directory::{Directory, Listed, Naming};
pub use enrol::enrol;
pub use moodle::Moodle;
pub use read::read;

use crate::model::{Finding, Result, Stop};
use crate::sheet::Sheet;

#[derive(Debug)]
pub struct Roster {
    pub sheet: Sheet,
    pub rows: Vec<Row>,
}

#[derive(Debug, Default)]
pub struct Row {
    pub line: usize,
    /// Where they are listed again, as a student in two sections is.
    pub other_lines: Vec<usize>,
    /// Its first id, if it has no name.
    pub name: String,
    pub ids: Vec<(String, String)>,
    /// Each with its column.
    teams: Vec<(usize, String)>,
    handed_in: Option<String>,
    extension: Option<String>,
    participant: Option<String>,
}

impl Roster {
    /// Takes the teams from another list of the same people, in place of any of its own.
    pub(super) fn add_teams(&mut self, other: Self) -> Result<()> {
        if other.rows.iter().all(|it| it.teams.is_empty()) {
            let why = "this names no teams; give it a column `Group` beside the names or ids";
            return Err(other.sheet.fault(other.sheet.header(), why).into());
        }
        let (directory, mut faults, mut teams) =
            (Directory::of_rows(&self.rows), Vec::new(), Vec::new());
        for row in other.rows.into_iter().filter(|it| !it.teams.is_empty()) {
            match directory.find_row(&row) {
                Ok(found) => teams.extend(found.into_iter().map(|it| (it, row.teams.clone()))),
                Err(why) => {
                    faults.push(Finding { line: Some(row.line), ..other.sheet.fault(None, why) })
                }
            }
        }
        self.rows.iter_mut().for_each(|it| it.teams.clear());
        teams.into_iter().for_each(|(at, teams)| self.rows[at].teams.extend(teams));
        if faults.is_empty() { Ok(()) } else { Err(Stop(faults)) }
    }
}

impl Row {
    fn has_name(&self) -> bool {
        self.ids.first().is_none_or(|it| it.1 != self.name)
    }

    fn shown(&self) -> String {
        format!("`{}` (line {})", self.name, self.line)
    }
}
