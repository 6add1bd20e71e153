//! Whom a row of one of the teacher's sheets names.

use std::collections::HashMap;
use std::path::Path;

use super::Row;
use super::columns::{Column, by_heading};
use super::index::{Index, Rows};
use super::read::{columns_of, row};
use crate::intake::owners::Person;
use crate::intake::sites::FULL_NAME;
use crate::model::{Code, Result};
use crate::sheet::{Columns, Heading, Record, Sheet};
use crate::text::{excerpt, key, nearest, suggest};

/// The columns of a sheet that say who is meant.
pub struct Naming(Vec<Column>);

impl Naming {
    /// A sheet with a column of contestants, and perhaps these others.
    pub fn open<const N: usize>(
        path: &Path,
        what: &str,
        code: Code,
        wanted: [Heading; N],
    ) -> Result<(Sheet, Self, Columns<N>)> {
        let is_wanted = |heading: &str| wanted.iter().any(|it| it.fits(heading));
        let is_naming = |heading: &str| by_heading(heading) != Column::Other && !is_wanted(heading);
        let known =
            |cells: &[String]| cells.iter().filter(|it| is_naming(it) || is_wanted(it)).count();
        let sheet = Sheet::read(path, what, code, known)?;
        if !sheet.headings().iter().any(|it| is_naming(it)) {
            let all = wanted.map(Heading::name).join(",");
            let why = format!(
                "there is no column `contestant`; start the {what} with headings such as contestant,{all}"
            );
            return Err(sheet.fault(sheet.header(), why).into());
        }
        let mut naming = columns_of(sheet.headings());
        naming
            .iter_mut()
            .zip(sheet.headings())
            .filter(|it| is_wanted(it.1))
            .for_each(|it| *it.0 = Column::Other);
        let columns = sheet.columns(wanted, is_naming)?;
        Ok((sheet, Self(naming), columns))
    }
}

/// The class as it is before namesakes are told apart.
pub struct Listed(Vec<Row>);

impl Listed {
    pub fn of(people: &[Person]) -> Self {
        let row =
            |it: &Person| Row { name: it.name.clone(), ids: it.ids.clone(), ..Row::default() };
        Self(people.iter().map(row).collect())
    }

    /// With the same people, under their names in the gradebook.
    pub fn directory(&self, people: &[Person]) -> Directory<'_> {
        let names = people.iter().map(|it| it.name.clone()).collect();
        let teams = people.iter().map(|it| it.team.clone()).collect();
        Directory { names, teams, ..Directory::of_rows(&self.0) }
    }
}

pub struct Directory<'a> {
    rows: &'a [Row],
    index: Index<'a>,
    /// Blackboard's contestants go by their user names.
    by_full_name: HashMap<String, Rows>,
    names: Vec<String>,
    teams: Vec<Option<String>>,
}

impl<'a> Directory<'a> {
    pub(super) fn of_rows(rows: &'a [Row]) -> Self {
        let mut by_full_name: HashMap<String, Rows> = HashMap::new();
        for (at, row) in rows.iter().enumerate() {
            for (_, name) in row.ids.iter().filter(|it| it.0 == FULL_NAME) {
                by_full_name.entry(key(name)).or_default().insert(at);
            }
        }
        let names = rows.iter().map(|it| it.name.clone()).collect();
        Self { rows, index: Index::new(rows), by_full_name, names, teams: vec![None; rows.len()] }
    }

    fn members(&self, is_team: impl Fn(&String) -> bool) -> Rows {
        (0..self.teams.len()).filter(|&at| self.teams[at].as_ref().is_some_and(&is_team)).collect()
    }

    pub fn with_teammates(&self, person: usize) -> Rows {
        self.teams[person].as_ref().map_or([person].into(), |team| self.members(|it| it == team))
    }

    /// A cell may hold a name or any id.
    fn called(&self, text: &str) -> Rows {
        let told_apart = (0..self.names.len())
            .filter(|&at| self.names[at] == text && self.rows[at].name != text);
        let spelled = (0..self.rows.len()).filter(|&at| self.rows[at].name == text);
        let mut named = Rows::from_iter(told_apart.chain(spelled));
        if named.is_empty() {
            named.extend(
                self.index.named(text).or(self.by_full_name.get(&key(text))).into_iter().flatten(),
            );
        }
        &named | self.index.with_id(text).unwrap_or(&Rows::new())
    }

    /// One contestant, or all members of a team.
    pub fn find(&self, naming: &Naming, record: &Record) -> Result<Rows, String> {
        self.find_row(
            &row(record, &naming.0).ok_or("this row names nobody; fill in the contestant")?,
        )
    }

    pub(super) fn find_row(&self, row: &Row) -> Result<Rows, String> {
        let shown = excerpt(row.name.as_bytes(), 60);
        let by_ids = row.ids.iter().filter_map(|it| self.index.with_id(&it.1).cloned());
        let mut clues =
            Vec::from_iter(by_ids.chain([self.called(&row.name)]).filter(|it| !it.is_empty()));
        let team = self.members(|it| key(it) == key(&row.name));
        let listing = |rows: &Rows| {
            Vec::from_iter(rows.iter().take(5).map(|&it| format!("`{}`", self.names[it])))
                .join(" or ")
        };
        let anyone = Rows::from_iter(clues.iter().flatten().copied());
        let Some(last) = clues.pop() else {
            let advice = || {
                suggest(
                    nearest(&row.name, self.names.iter().map(String::as_str)),
                    "--dry-run lists them",
                )
            };
            return if team.is_empty() {
                Err(format!("there is no contestant `{shown}`; {}", advice()))
            } else {
                Ok(team)
            };
        };
        let found = clues.iter().fold(last, |found, it| &found & it);
        let is_contradicted = |person: &usize| {
            let differs = |(heading, id): &(String, String)| {
                self.rows[*person].ids.iter().any(|it| it.0 == *heading)
                    && self.index.with_id(id).is_none()
            };
            row.ids.iter().any(differs)
        };
        match found.len() {
            0 => Err(format!(
                "this row could be {}, as its name and ids disagree; correct one",
                listing(&anyone)
            )),
            1 if !team.is_empty() && team != found && row.ids.is_empty() => Err(format!(
                "`{shown}` is both a contestant and a team; write an id for the contestant"
            )),
            1 if found.iter().any(is_contradicted) => Err(format!(
                "this row looks like {}, who has another id; correct it",
                listing(&found)
            )),
            1 => Ok(found),
            _ => {
                Err(format!("`{shown}` could be {}; write one of those, or an id", listing(&found)))
            }
        }
    }
}
