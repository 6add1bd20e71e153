//! What each course site makes of an upload, after its importer or its documents.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

/// By the site's id for each student.
pub type Marks = BTreeMap<String, f64>;
pub type Pages = BTreeMap<String, String>;

fn table(text: &str, delimiter: u8) -> Vec<Vec<String>> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder
        .has_headers(false)
        .delimiter(delimiter)
        .from_reader(text.trim_start_matches('\u{feff}').as_bytes());
    reader.into_records().map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}

fn place(table: &[Vec<String>], is_it: impl Fn(&str) -> bool) -> usize {
    table[0].iter().position(|it| is_it(it)).expect("the importer needs this column")
}

pub fn files(zip: Vec<u8>) -> Vec<(String, String)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(zip)).unwrap();
    let indices = 0..archive.len();
    let read = |index| {
        let (mut file, mut text) = (archive.by_index(index).unwrap(), String::new());
        file.read_to_string(&mut text).unwrap();
        (String::from_utf8(file.name_raw().to_vec()).unwrap(), text)
    };
    indices.map(read).collect()
}

/// `words` are the site's for `Identifier`, `Grade`, `Last modified (grade)` and `Participant `.
pub fn moodle_marks(text: &str, words: [&str; 4], most: f64) -> Marks {
    let table = table(text, b',');
    let [id, grade, _] = [0, 1, 2].map(|it| place(&table, |heading| heading == words[it]));
    let mark = |row: &Vec<String>| {
        let mark =
            row[grade].replace(',', ".").parse().ok().filter(|it| (0.0..=most).contains(it))?;
        Some((row[id][words[3].len()..].to_owned(), mark))
    };
    table[1..].iter().filter_map(mark).collect()
}

/// `owners` gives the students for a number: a participant's, or in a team assignment a group's.
pub fn moodle_pages(zip: Vec<u8>, owners: impl Fn(&str) -> Vec<&'static str>) -> Pages {
    let mut pages = Pages::new();
    for (path, page) in files(zip) {
        let parts = Vec::from_iter(path.split('/').next().unwrap().splitn(5, '_'));
        assert_eq!(parts[2..4], ["assignsubmission", "file"], "{path}");
        pages.extend(owners(parts[1]).into_iter().map(|it| (it.to_owned(), page.clone())));
    }
    pages
}

pub fn canvas_marks(text: &str, assignments: &[&str], chosen: &str) -> Marks {
    let table = table(text, b',');
    assert_eq!(table[0][..5], ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]);
    let is_known = |it: &String| {
        assignments.iter().any(|id| it.ends_with(&format!("({id})"))) || it == "Current Score"
    };
    assert!(table[0][5..].iter().all(is_known), "an unknown column would become an assignment");
    let grade = place(&table, |it| it.ends_with(&format!("({chosen})")));
    let students = table[1..].iter().filter(|it| !it[1].is_empty());
    students.filter_map(|row| Some((row[1].clone(), row[grade].parse().ok()?))).collect()
}

/// A file is passed over unless its first two numbers are a user and an attachment of theirs.
pub fn canvas_pages(zip: Vec<u8>, attachments: &[(&str, &str)]) -> Pages {
    let page = |(name, page): (String, String)| {
        let mut numbers = name.split('_').filter(|it| it.parse::<u64>().is_ok());
        let ids = (numbers.next()?, numbers.next()?);
        attachments.contains(&ids).then(|| (ids.0.to_owned(), page))
    };
    files(zip).into_iter().filter_map(page).collect()
}

/// From UTF-16 with tabs, which Blackboard calls `.xls`.
pub fn blackboard_marks(bytes: &[u8], column: &str) -> Marks {
    let table = table(&encoding_rs::UTF_16LE.decode(bytes).0, b'\t');
    let (user, grade) = (
        place(&table, |it| it == "Username"),
        place(&table, |it| it.ends_with(&format!("|{column}"))),
    );
    table[1..]
        .iter()
        .filter_map(|row| Some((row[user].clone(), row[grade].parse().ok()?)))
        .collect()
}

pub fn brightspace_marks(text: &str, item: &str) -> Marks {
    let table = table(text, b',');
    assert_eq!(table[0].last().unwrap(), "End-of-Line Indicator");
    assert!(table[1..].iter().all(|it| it.last().unwrap() == "#"));
    let (id, grade) = (
        place(&table, |it| it == "OrgDefinedId"),
        place(&table, |it| it.starts_with(&format!("{item} Points Grade"))),
    );
    table[1..]
        .iter()
        .filter_map(|row| Some((row[id].strip_prefix('#')?.to_owned(), row[grade].parse().ok()?)))
        .collect()
}

/// By the `<user or group>-<folder>` that each name starts with.
pub fn brightspace_pages(zip: Vec<u8>) -> Pages {
    files(zip)
        .into_iter()
        .map(|(name, page)| (name.split(" - ").next().unwrap().to_owned(), page))
        .collect()
}
