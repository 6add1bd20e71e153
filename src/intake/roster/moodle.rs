//! Moodle's grading worksheet. Its headings are in the site's language, so its shape tells them.

use std::collections::{HashMap, HashSet};

use super::Row;
use super::columns::Column;
use super::index::id_key;
use crate::dates::looks_like_date;
use crate::intake::sites::MOODLE_ID;
use crate::sheet::{Record, Sheet, number};
use crate::text::{among, is_number, key};

const GRADES: &str = "grade bewertung note calificacion valutazione nota cijfer betyg karakter \
                      arvosana ocena оценка 評点 成绩";
const DUE_DATES: &str = "duedate falligkeitsdatum datederemise datelimite fechadeentrega";

/// The columns that are read or filled in.
#[derive(Debug)]
pub struct Moodle {
    /// The maximum, or the scale, stands in the next column.
    pub grade: Option<usize>,
    handed_in: Option<usize>,
    /// Where some have an override: its column, and what all the others have there.
    due: Option<(usize, String)>,
}

/// `Last modified` and `grade`, of `Last modified (grade)`.
fn bracketed(heading: &str) -> Option<(&str, &str)> {
    let (start, inside) = heading.strip_suffix([')', '）'])?.split_once(['(', '（'])?;
    (!start.is_empty() && !inside.contains(char::is_numeric)).then_some((start.trim(), inside))
}

/// `Last modified (submission)` and `Last modified (grade)`.
fn modified(headings: &[String]) -> Option<(usize, usize)> {
    let stems = Vec::from_iter(headings.iter().map(|it| bracketed(it).map(|it| it.0)));
    let twin =
        |at: usize| (at + 1..stems.len()).find(|&it| stems[at].is_some() && stems[it] == stems[at]);
    (2..stems.len().min(100)).find_map(|at| Some((at, twin(at)?)))
}

/// The 12 of `Participant 12`.
fn participant(record: &Record) -> Option<&str> {
    let cell = record.cell(0);
    let word = cell.trim_end_matches(|it: char| it.is_ascii_digit());
    (!word.is_empty() && word != cell).then(|| &cell[word.len()..])
}

impl Moodle {
    pub(super) fn has_headings(cells: &[String]) -> bool {
        modified(cells).is_some()
    }

    pub fn of(sheet: &Sheet) -> Option<Self> {
        let headings = sheet.headings();
        let named = |list: &str| headings.iter().position(|it| among(list, &key(it)));
        let modified = modified(headings);
        let is_trimmed = named("identifier") == Some(0) && named("grade").is_some();
        if !(modified.is_some() || is_trimmed)
            || sheet.body().filter_map(participant).count() * 2 <= sheet.body().count()
        {
            return None;
        }
        let in_brackets = modified.and_then(|it| named(&key(bracketed(&headings[it.1])?.1)));
        let is_maximum = |at: &usize| {
            let mut cells = sheet.body().map(|it| it.cell(*at));
            cells.next().is_some_and(|first| number(first).is_some() && cells.all(|it| it == first))
        };
        let before_maximum = || Some((2..modified?.0).rfind(is_maximum)? - 1);
        let commonest = |column: usize| {
            let mut counts = HashMap::<&str, usize>::new();
            sheet.body().for_each(|it| *counts.entry(it.cell(column)).or_default() += 1);
            Some((column, counts.into_iter().max_by_key(|it| (it.1, it.0))?.0.to_owned()))
        };
        Some(Self {
            grade: in_brackets.or(named(GRADES)).or_else(before_maximum),
            handed_in: modified.map(|it| it.0).or(named("lastmodifiedsubmission")),
            due: named(DUE_DATES).and_then(commonest),
        })
    }

    /// For a language whose headings are not known. Under blind marking there are no names.
    pub(super) fn name_columns(&self, sheet: &Sheet, columns: &mut [Column]) {
        columns[0] = Column::Id(sheet.headings()[0].clone());
        let mut seen = HashSet::new();
        let new = sheet
            .body()
            .map(|it| it.cell(1))
            .filter(|it| !it.contains(char::is_numeric) && seen.insert(*it));
        let has_names = columns.iter().any(|it| matches!(it, Column::Name | Column::Last));
        if !has_names
            && self.grade > Some(2)
            && columns[1] == Column::Other
            && new.count() * 3 > sheet.body().count() * 2
        {
            columns[1] = Column::Name;
        }
    }

    pub(super) fn complete(&self, record: &Record, row: &mut Row) {
        row.participant = participant(record).map(str::to_owned);
        // In a language that is not known, the identifier is not found by its number.
        let number = row.participant.clone().filter(|_| !is_number(&id_key(record.cell(0))));
        row.ids.extend(number.map(|it| (MOODLE_ID.to_owned(), it)));
        row.handed_in = Some(record.cell(self.handed_in).to_owned()).filter(|it| it.len() > 1);
        // The status ends in `Extension granted until: <date>`.
        let statuses =
            record.cells.iter().take(self.grade.unwrap_or(0)).flat_map(|it| it.split(" - "));
        let granted =
            statuses.filter_map(|it| Some(it.split_once(": ")?.1)).find(|it| looks_like_date(it));
        let overridden = self.due.as_ref().map(|(column, usual)| (record.cell(*column), usual));
        let overridden =
            overridden.filter(|it| it.0 != it.1 && looks_like_date(it.0)).map(|it| it.0);
        row.extension = granted.or(overridden).map(str::to_owned);
    }
}
