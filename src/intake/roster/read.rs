//! Reading a roster as spreadsheets and course sites save it.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::columns::{Column, by_content, by_heading, names_teams};
use super::enrol::TEST_STUDENT;
use super::{Moodle, Roster, Row};
use crate::model::{Code, Result};
use crate::sheet::{Record, Sheet};
use crate::text::key;

/// Rows that Canvas and spreadsheets add.
const NOBODY: [&str; 3] = ["pointspossible", "total", "average"];

/// `Name` beside `First name` is the last name.
pub(super) fn columns_of(headings: &[String]) -> Vec<Column> {
    let mut columns: Vec<Column> = headings.iter().map(|it| by_heading(it)).collect();
    if columns.contains(&Column::First)
        && !columns.contains(&Column::Last)
        && let Some(at) = headings.iter().position(|it| key(it) == "name")
    {
        columns[at] = Column::Last;
    }
    columns
}

pub fn read(path: &Path) -> Result<Roster> {
    let known = |cells: &[String]| {
        cells.iter().filter(|it| by_heading(it) != Column::Other).count()
            + 2 * usize::from(Moodle::has_headings(cells))
    };
    let sheet = Sheet::read(path, "roster", Code::BadRoster, known)?;
    let (mut body, moodle) = (Vec::from_iter(sheet.body()), Moodle::of(&sheet));
    let mut columns = columns_of(sheet.headings());
    if sheet.header().is_some() {
        find_teams(&mut columns, sheet.headings(), &body);
        moodle.iter().for_each(|it| it.name_columns(&sheet, &mut columns));
    } else {
        // A title has fewer cells than the rows below it.
        let is_wide = body.iter().filter(|it| it.cells.len() > 1).count() * 2 > body.len();
        let is_title =
            |it: &&&Record| is_wide && it.cells.len() == 1 && it.cells[0].matches(' ').count() > 2;
        body.drain(..body.iter().take_while(is_title).count());
        columns = by_content(&body.iter().map(|it| &it.cells[..]).collect::<Vec<_>>());
    }
    let (mut rows, mut seen) = (Vec::<Row>::new(), HashMap::new());
    for record in body {
        if record.cells.len() > columns.len() {
            let why = "this row has more cells than there are headings; put quotes around a name with a comma";
            return Err(sheet.fault(record, why).into());
        }
        let Some(mut row) = row(record, &columns).filter(is_somebody) else { continue };
        moodle.iter().for_each(|it| it.complete(record, &mut row));
        if let Some((heading, id)) = row.ids.iter().find(|it| is_rounded(&it.1)) {
            let why = format!(
                "a spreadsheet has rounded the {heading} to {id}; format that column as text, and save it again"
            );
            return Err(sheet.fault(record, why).into());
        }
        match *seen.entry((row.name.clone(), row.ids.clone())).or_insert(rows.len()) {
            first if first < rows.len() && !row.ids.is_empty() => {
                rows[first].teams.extend(row.teams);
                rows[first].other_lines.push(row.line);
            }
            _ => rows.push(row),
        }
    }
    if rows.is_empty() {
        return Err(sheet
            .fault(None, "the roster names nobody; give it a row for each contestant")
            .into());
    }
    Ok(Roster { sheet, rows })
}

fn is_somebody(row: &Row) -> bool {
    let name = key(&row.name);
    let is_blank = name.is_empty() && row.ids.is_empty();
    !(is_blank || NOBODY.contains(&&*name) || TEST_STUDENT.contains(&&*name))
}

/// In a contest's list each row is a team, and then `Team` stays the column of names.
fn find_teams(columns: &mut [Column], headings: &[String], body: &[&Record]) {
    let is_name = |it: &Column| matches!(it, Column::Name | Column::First | Column::Last);
    for at in (0..columns.len()).filter(|&at| names_teams(&headings[at])) {
        let mut seen = HashSet::new();
        let mut cells = body.iter().filter_map(|it| it.cells.get(at)).filter(|it| !it.is_empty());
        let repeats = cells.any(|it| !seen.insert(it));
        let names = columns.iter().filter(|it| is_name(it) || matches!(it, Column::Id(_))).count();
        let lists_members = columns[..at].iter().any(is_name) || (repeats && names > 1);
        if columns[at] == Column::Other || (columns[at] == Column::Name && lists_members) {
            columns[at] = Column::Team;
        }
    }
}

fn is_rounded(id: &str) -> bool {
    id.contains("E+") && id.replace(',', ".").parse::<f64>().is_ok()
}

pub(super) fn row(record: &Record, columns: &[Column]) -> Option<Row> {
    let cells = || columns.iter().zip(&record.cells).filter(|it| !it.1.is_empty());
    let cell = |kind: Column| cells().find(|it| *it.0 == kind).map(|it| it.1.as_str());
    let mut ids: Vec<(String, String)> = Vec::new();
    for (column, id) in cells() {
        if let Column::Id(heading) = column
            && ids.iter().all(|it| it.0 != *heading)
        {
            ids.push((heading.clone(), id.trim_start_matches('\'').to_owned()));
        }
    }
    let name = match (cell(Column::Name), cell(Column::First), cell(Column::Last)) {
        (None, Some(first), Some(last)) => format!("{first} {last}"),
        (name, first, last) => name.or(last).or(first).or(ids.first().map(|it| &*it.1))?.to_owned(),
    };

    let teams = columns.iter().zip(record.cells.iter().cloned().enumerate());
    let teams = teams.filter(|it| *it.0 == Column::Team && !it.1.1.is_empty()).map(|it| it.1);
    Some(Row { line: record.line, name, ids, teams: teams.collect(), ..Row::default() })
}
