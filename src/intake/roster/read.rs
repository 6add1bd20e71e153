//! Reading a roster as spreadsheets and course sites save it.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::columns::{Column, by_content, by_heading, names_teams};
use super::{Roster, Row};
use crate::intake::names::{is_number, key};
use crate::model::{Code, Finding, Result, Stop};
use crate::text::read_lines;
use crate::units::MIB;

const MOST_BYTES: u64 = 16 * MIB;
/// How far down the headings may be.
const MOST_TITLE_ROWS: usize = 20;
/// Rows that Canvas and spreadsheets add.
const NOBODY: [&str; 5] = ["pointspossible", "studenttest", "teststudent", "total", "average"];

struct Record {
    line: usize,
    /// Without the empty ones at the end.
    cells: Vec<String>,
    /// It opens a quote that never closes.
    swallows_rows: bool,
}

fn clean(cell: &str) -> String {
    let cell: String = cell.nfc().filter(|it| !['\u{200b}', '\u{feff}'].contains(it)).collect();
    let cell = cell.split_whitespace().collect::<Vec<_>>().join(" ");
    // `="007"` is how a spreadsheet is made to keep the zeros.
    let quoted = cell.trim_start_matches('=').strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    quoted.unwrap_or(&cell).to_owned()
}

fn records(text: &str, delimiter: u8) -> Vec<Record> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter);
    let all = builder.from_reader(text.as_bytes()).into_records().flatten().map(|record| {
        let mut cells: Vec<String> = record.iter().map(clean).collect();
        cells.truncate(cells.iter().rposition(|it| !it.is_empty()).map_or(0, |at| at + 1));
        let swallows_rows = record.iter().any(|it| it.contains('\n')) && {
            let start = record.position().map_or(0, |it| it.byte() as usize);
            text.get(start..).is_some_and(|rest| rest.matches('"').count() % 2 == 1)
        };
        Record { line: record.position().map_or(0, |it| it.line() as usize), cells, swallows_rows }
    });
    let is_remark = |cell: &str| cell.starts_with("# ") || cell.starts_with("sep=");
    all.filter(|it| it.cells.first().is_some_and(|first| !is_remark(first))).collect()
}

/// The row with the most known headings, and how many it has.
fn headings(records: &[Record]) -> Option<(usize, usize)> {
    let known = |it: &Record| it.cells.iter().filter(|it| by_heading(it) != Column::Other).count();
    // `One, Student, 9` is a person, though one of its cells could be a heading.
    let is_value = |cell: &String| is_number(cell) || cell.contains('@');
    let count = |(at, record): (usize, &Record)| match known(record) {
        1 if at > 0 && record.cells.iter().any(is_value) => (at, 0),
        known => (at, known),
    };
    let counts = records.iter().take(MOST_TITLE_ROWS).enumerate().map(count);
    counts.filter(|it| it.1 > 0).min_by_key(|&(at, count)| (usize::MAX - count, at))
}

pub fn read(path: &Path) -> Result<Roster> {
    let refuse = |line, why: &str| {
        Stop::from(Finding { line, ..Finding::error(Code::BadRoster, why).at(path) })
    };
    let text = read_lines(path, MOST_BYTES)
        .map_err(|error| refuse(None, &format!("can't read the roster: {error}")))?;
    if text.contains('\0') {
        return Err(refuse(None, "the roster is not text; save the spreadsheet as CSV"));
    }
    // Of equals the last wins: names hold commas more often than tabs.
    let tables = b",|;\t".map(|delimiter| records(&text, delimiter));
    let fit = |records: &Vec<Record>| {
        let split = records.iter().filter(|it| it.cells.len() > 1).count();
        match headings(records) {
            Some((at, known)) if records[at].cells.len() > 1 => (known + 1, split),
            Some((_, known)) => (known, 0),
            None => (0, split),
        }
    };
    let records = tables.into_iter().max_by_key(fit).unwrap_or_default();
    if let Some(record) = records.iter().find(|it| it.swallows_rows) {
        return Err(refuse(Some(record.line), "a quote opens here and never closes; close it"));
    }
    let header = headings(&records).map(|it| it.0);
    let (mut columns, body) = match header {
        Some(at) => {
            (records[at].cells.iter().map(|it| by_heading(it)).collect(), &records[at + 1..])
        }
        None => {
            // A title has fewer cells than the rows below it.
            let is_wide =
                records.iter().filter(|it| it.cells.len() > 1).count() * 2 > records.len();
            let is_title = |it: &&Record| {
                is_wide && it.cells.len() == 1 && it.cells[0].matches(' ').count() > 2
            };
            let body = &records[records.iter().take_while(is_title).count()..];
            (by_content(&body.iter().map(|it| &it.cells[..]).collect::<Vec<_>>()), body)
        }
    };
    // `Name` beside `First name` is the last name.
    if columns.contains(&Column::First) && !columns.contains(&Column::Last) {
        let is_bare = |at: usize| header.is_some_and(|it| key(&records[it].cells[at]) == "name");
        if let Some(at) = (0..columns.len()).find(|&at| is_bare(at)) {
            columns[at] = Column::Last;
        }
    }
    if let Some(at) = header {
        find_teams(&mut columns, &records[at].cells, body);
    }
    let (mut rows, mut seen) = (Vec::<Row>::new(), HashMap::new());
    for record in body.iter().filter(|it| header.is_none_or(|at| it.cells != records[at].cells)) {
        if record.cells.len() > columns.len() {
            let why = "this row has more cells than there are headings; put quotes around a name with a comma";
            return Err(refuse(Some(record.line), why));
        }
        let Some(row) = row(record, &columns) else { continue };
        if let Some((heading, id)) = row.ids.iter().find(|it| is_rounded(&it.1)) {
            let why = format!(
                "a spreadsheet has rounded the {heading} to {id}; format that column as text, and save it again"
            );
            return Err(refuse(Some(record.line), &why));
        }
        // A student in two sections is listed twice.
        match *seen.entry((row.name.clone(), row.ids.clone())).or_insert(rows.len()) {
            first if first < rows.len() && !row.ids.is_empty() => {
                rows[first].teams.extend(row.teams)
            }
            _ => rows.push(row),
        }
    }
    if rows.is_empty() {
        return Err(refuse(None, "the roster names nobody; give it a row for each contestant"));
    }
    Ok(Roster { path: path.to_string_lossy().into_owned(), rows })
}

/// In a contest's list each row is a team, and then `Team` stays the column of names.
fn find_teams(columns: &mut [Column], headings: &[String], body: &[Record]) {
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

fn row(record: &Record, columns: &[Column]) -> Option<Row> {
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
    let is_nobody = NOBODY.contains(&&*key(&name)) || (key(&name).is_empty() && ids.is_empty());
    let teams = columns.iter().zip(record.cells.iter().cloned().enumerate());
    let teams = teams.filter(|it| *it.0 == Column::Team && !it.1.1.is_empty()).map(|it| it.1);
    (!is_nobody).then(|| Row { line: record.line, name, ids, teams: teams.collect() })
}
