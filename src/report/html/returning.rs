//! The pages of feedback as one ZIP, named so that the course site gives each to its owner.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::feedback;
use super::sheet::Sheet;
use crate::marks::{Gradebook, Row};
use crate::model::{Code, Finding, Level};

fn is_for_a_site(book: &Gradebook) -> bool {
    book.rows.iter().any(|it| it.contestant.page.is_some())
}

pub fn zip(book: &Gradebook) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, page: &str| {
        // Saved results are the user's to edit, and a ZIP is unpacked by others.
        if name.split(['/', '\\']).any(|it| it.is_empty() || it == "..") {
            return Err(io::Error::other(format!("`{name}` is no name for a page")));
        }
        zip.start_file(name, SimpleFileOptions::DEFAULT)?;
        zip.write_all(page.as_bytes())
    };
    let mut owners: BTreeMap<&String, Vec<&Row>> = BTreeMap::new();
    for row in &book.rows {
        row.contestant.page.iter().for_each(|page| owners.entry(page).or_default().push(row));
    }
    if owners.is_empty() {
        feedback::pages(book, &mut add)?;
    }
    for (name, rows) in owners {
        add(name, &feedback::render(Sheet::of_all(book, &rows))?)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Says who gets no page from the site.
pub fn without_page(book: &Gradebook) -> Vec<Finding> {
    if !is_for_a_site(book) {
        let message = "the pages are named after the contestants; only Moodle, Canvas and Brightspace hand out a ZIP's pages, and only for work from their own downloads";
        return vec![Finding::note(Code::NoPage, message)];
    }
    let finding = |has_work: bool| {
        let own = book.rows.iter().filter(|row| {
            row.cells.iter().any(|it| it.result.is_some() || it.is_unjudged) == has_work
        });
        let names = Vec::from_iter(
            own.filter(|it| it.contestant.page.is_none()).map(|it| &*it.contestant.name),
        );
        let message = "the ZIP has no page for these, since the download holds nothing by which the site would know them; --feedback with a folder writes everyone's";
        let level = if has_work { Level::Warning } else { Level::Note };
        (!names.is_empty())
            .then(|| Finding::new(level, Code::NoPage, message).with_detail(names.join("\n")))
    };
    [true, false].into_iter().filter_map(finding).collect()
}
