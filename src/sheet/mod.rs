//! Tables as spreadsheets and course sites save them.

mod columns;
mod rewrite;

use std::path::{Path, PathBuf};

pub use columns::{Columns, Heading};
pub use rewrite::Saved;
use unicode_normalization::UnicodeNormalization;

use crate::model::{Code, Finding, Result, Stop};
use crate::text::{is_number, read_lines};
use crate::units::MIB;

const MOST_BYTES: u64 = 16 * MIB;
/// How far down the headings may be.
const MOST_TITLE_ROWS: usize = 20;

#[derive(Debug)]
pub struct Sheet {
    pub path: PathBuf,
    /// Of its errors.
    code: Code,
    pub delimiter: u8,
    /// Without empty rows and remarks.
    records: Vec<Record>,
    header: Option<usize>,
}

#[derive(Debug)]
pub struct Record {
    pub line: usize,
    /// Without the empty ones at the end.
    pub cells: Vec<String>,
    /// It opens a quote that never closes.
    swallows_rows: bool,
}

impl Record {
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|it| self.cells.get(it)).map_or("", String::as_str)
    }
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
        let (line, start) = record.position().map_or((0, 0), |it| (it.line(), it.byte()));
        let rest = text.get(start as usize..).unwrap_or_default();
        let swallows_rows =
            record.iter().any(|it| it.contains('\n')) && rest.matches('"').count() % 2 == 1;
        // The reader's position lies before any empty lines.
        let line = line as usize + rest.bytes().take_while(|it| *it == b'\n').count();
        Record { line, cells, swallows_rows }
    });
    let is_remark = |cell: &str| cell.starts_with("# ") || cell.starts_with("sep=");
    all.filter(|it| it.cells.first().is_some_and(|first| !is_remark(first))).collect()
}

/// The row with the most known headings, and how many it has.
fn header(records: &[Record], known: &impl Fn(&[String]) -> usize) -> Option<(usize, usize)> {
    // `One, Student, 9` is a person, though one of its cells could be a heading.
    let is_value = |cell: &String| is_number(cell) || cell.contains('@');
    let count = |(at, record): (usize, &Record)| match known(&record.cells) {
        1 if at > 0 && record.cells.iter().any(is_value) => (at, 0),
        known => (at, known),
    };
    let counts = records.iter().take(MOST_TITLE_ROWS).enumerate().map(count);
    counts.filter(|it| it.1 > 0).min_by_key(|&(at, count)| (usize::MAX - count, at))
}

impl Sheet {
    /// `what` is its name in messages. `known` counts the cells of a row that could be headings.
    pub fn read(
        path: &Path,
        what: &str,
        code: Code,
        known: impl Fn(&[String]) -> usize,
    ) -> Result<Self> {
        let refuse = |why: String| Stop::from(Finding::error(code, why).at(path));
        let text = read_lines(path, MOST_BYTES)
            .map_err(|error| refuse(format!("can't read the {what}: {error}")))?;
        if text.contains('\0') {
            return Err(refuse("this is not text; save the spreadsheet as CSV".to_owned()));
        }
        // Of equals the last wins: names hold commas more often than tabs.
        let tables = b",|;\t".map(|delimiter| (delimiter, records(&text, delimiter)));
        let fit = |(_, records): &(u8, Vec<Record>)| {
            let split = records.iter().filter(|it| it.cells.len() > 1).count();
            match header(records, &known) {
                Some((at, known)) if records[at].cells.len() > 1 => (known + 1, split),
                Some((_, known)) => (known, 0),
                None => (0, split),
            }
        };
        let (delimiter, records) = tables.into_iter().max_by_key(fit).unwrap_or_default();
        let header = header(&records, &known).map(|it| it.0);
        let sheet = Self { path: path.to_owned(), code, delimiter, records, header };
        match sheet.records.iter().find(|it| it.swallows_rows) {
            Some(record) => {
                Err(sheet.fault(record, "a quote opens here and never closes; close it").into())
            }
            None => Ok(sheet),
        }
    }

    pub fn header(&self) -> Option<&Record> {
        Some(&self.records[self.header?])
    }

    pub fn headings(&self) -> &[String] {
        self.header().map_or(&[], |it| &it.cells)
    }

    /// The rows below the headings, less those that repeat them.
    pub fn body(&self) -> impl Iterator<Item = &Record> + Clone {
        let below = &self.records[self.header.map_or(0, |it| it + 1)..];
        below.iter().filter(|it| it.cells != self.headings())
    }

    pub fn fault<'a>(
        &self,
        record: impl Into<Option<&'a Record>>,
        why: impl Into<String>,
    ) -> Finding {
        Finding {
            line: record.into().map(|it| it.line),
            ..Finding::error(self.code, why).at(&self.path)
        }
    }
}

/// With a decimal point or a decimal comma. `1,500` could be either, and is none.
pub fn number(text: &str) -> Option<f64> {
    let could_be_thousands = text.split_once(',').is_some_and(|it| it.0 != "0" && it.1.len() == 3);
    let is_plain = text.chars().all(|it| it.is_ascii_digit() || ".,".contains(it));
    text.replace(',', ".").parse().ok().filter(|it| is_plain && !could_be_thousands && *it <= 1e15)
}
