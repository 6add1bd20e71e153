//! Changing some cells of a sheet, and no other byte of its file.

use std::collections::BTreeMap;
use std::{fs, io};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::Sheet;
use crate::text::quirks;

/// A sheet's file. Its separators, quotes and line ends are ASCII in any encoding but UTF-16.
#[derive(Debug)]
pub struct Saved {
    bytes: Vec<u8>,
    /// Then `bytes` holds the same text as UTF-8.
    utf16: Option<&'static Encoding>,
    delimiter: u8,
}

/// The length of the line end at the start of `bytes`, as [`crate::text::read_lines`] takes it.
fn line_end(bytes: &[u8]) -> usize {
    let returns = bytes.iter().take_while(|it| **it == b'\r').count();
    if bytes.get(returns) == Some(&b'\n') { returns + 1 } else { returns.min(1) }
}

impl Saved {
    pub fn of(sheet: &Sheet) -> io::Result<Self> {
        let saved = fs::read(&sheet.path)?;
        let utf16 = quirks(&saved[..])?.utf16;
        let decoded = utf16.map(|it| it.decode_without_bom_handling(&saved).0.as_bytes().to_vec());
        Ok(Self { bytes: decoded.unwrap_or(saved), utf16, delimiter: sheet.delimiter })
    }

    /// The length of the cell at the start of `rest`, and how many line ends it holds.
    fn cell(&self, rest: &[u8]) -> (usize, usize) {
        let mut is_quoted = rest.first() == Some(&b'"');
        let (mut at, mut lines) = (usize::from(is_quoted), 0);
        while let Some(&byte) = rest.get(at) {
            match (byte, line_end(&rest[at..])) {
                (b'"', _) if is_quoted => {
                    is_quoted = rest.get(at + 1) == Some(&b'"');
                    at += 1 + usize::from(is_quoted);
                }
                (_, end) if !is_quoted && (end > 0 || byte == self.delimiter) => break,
                (_, 0) => at += 1,
                (_, end) => (at, lines) = (at + end, lines + 1),
            }
        }
        (at, lines)
    }

    /// The file with these numbers in one column, each in the row that starts on its line.
    pub fn with_column(&self, column: usize, numbers: &BTreeMap<usize, String>) -> Vec<u8> {
        let bom = if self.bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        let (mut out, mut rest, mut line) = (self.bytes[..bom].to_vec(), &self.bytes[bom..], 1);
        while !rest.is_empty() {
            let (number, mut cells) = (numbers.get(&line), Vec::new());
            loop {
                let (length, lines) = self.cell(rest);
                cells.push(&rest[..length]);
                (rest, line) = (&rest[length..], line + lines);
                let Some(next) = rest.strip_prefix(&[self.delimiter]) else { break };
                rest = next;
            }
            let written = number.map(|number| {
                let was_quoted = cells.get(column).is_some_and(|it| it.starts_with(b"\""));
                let quote = if was_quoted || number.as_bytes().contains(&self.delimiter) {
                    "\""
                } else {
                    ""
                };
                format!("{quote}{number}{quote}")
            });
            if let Some(written) = &written {
                cells.resize(cells.len().max(column + 1), b"");
                cells[column] = written.as_bytes();
            }
            let end;
            (end, rest) = rest.split_at(line_end(rest));
            out.extend(cells.join(&self.delimiter).iter().chain(end));
            line += 1;
        }
        // `encoding_rs` reads UTF-16, and does not write it.
        let units = |bytes: fn(u16) -> [u8; 2]| {
            Vec::from_iter(String::from_utf8_lossy(&out).encode_utf16().flat_map(bytes))
        };
        match self.utf16 {
            Some(it) if it == UTF_16LE => units(u16::to_le_bytes),
            Some(it) if it == UTF_16BE => units(u16::to_be_bytes),
            _ => out,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::Code;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn one_cell_changes_and_no_other_byte(
            others in prop::collection::vec(r#"[aé]("a|a)?|"([aé;,\n\r]|"")*""#, 3),
            chosen in 0..3_usize,
            delimiter in "[,;\t]",
            end in "\r?\n|\r",
            gap in 1..3_usize,
            start in "\u{feff}?",
            is_wide: bool,
        ) {
            let file = |mark: &str| {
                let row = |(at, other): (usize, &String)| {
                    ["n", other, if at == chosen { mark } else { "-" }, other].join(&delimiter)
                };
                let rows = Vec::from_iter(others.iter().enumerate().map(row)).join(&end.repeat(gap));
                let text = format!("{start}{}{end}{rows}{end}", ["h"; 4].join(&delimiter));
                match is_wide {
                    true => Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)),
                    false => text.into_bytes(),
                }
            };
            let saved = tempfile::NamedTempFile::new()?;
            fs::write(&saved, file("-"))?;
            let known = |cells: &[String]| cells.iter().filter(|it| *it == "h").count();
            // A quote inside a bare cell looks like one that never closes.
            let Ok(sheet) = Sheet::read(saved.path(), "sheet", Code::BadRoster, known) else { return Ok(()) };
            let line = sheet.body().nth(chosen).unwrap().line;
            prop_assert_eq!(Saved::of(&sheet)?.with_column(2, &[(line, "7.5".to_owned())].into()), file("7.5"));
        }
    }
}
