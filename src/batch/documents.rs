//! The texts that reports show: statements, open tests and submitted sources.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use walkdir::WalkDir;

use super::engine::Piece;
use super::prepared::Prepared;
use super::reading::TestFile;
use crate::digest::Digest;
use crate::model::{Document, Event, OpenTest, ProblemSummary, Program, Test};
use crate::text::{is_litter, normalize, read_text};
use crate::units::{KIB, MIB};

const LONGEST_STATEMENT: u64 = MIB;
const LONGEST_TEST: usize = 4 * KIB as usize;
const MOST_OPEN_TEXTS: usize = 200;
/// For all of a submission's files together.
const LONGEST_SOURCES: usize = 128 * KIB as usize;
const MOST_FILES: usize = 2000;
const LARGEST_COMPARED: u64 = 64 * MIB;

/// A problem's own events. A sample may have to be made first, which is work for a worker.
pub struct Announcement<'a>(pub Arc<Prepared<'a>>);

impl Piece for Announcement<'_> {
    fn finish(self: Box<Self>) -> Vec<Event> {
        let Prepared { session, problem, .. } = &*self.0;
        let summary = ProblemSummary {
            points: session.class.points.get(&problem.name).copied(),
            statement: problem.statement.as_deref().map(statement),
            open_tests: open_tests(&self.0),
            ..super::summary(problem)
        };
        [Event::Problem(summary)]
            .into_iter()
            .chain(problem.findings.iter().cloned().map(Event::Finding))
            .collect()
    }
}

pub fn shortened(bytes: &[u8], most: usize) -> String {
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(most + 4)]);
    match text.len() > most {
        true => format!("{}…", &text[..text.floor_char_boundary(most)]),
        false => text.into_owned(),
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// One that isn't text, such as a PDF, is only named.
fn statement(path: &Path) -> Document {
    let is_text = |text: &String| !text.starts_with("%PDF") && !text.contains('\0');
    let text = read_text(path, LONGEST_STATEMENT).ok().filter(is_text).unwrap_or_default();
    Document { name: name_of(path), text }
}

fn open_tests(prepared: &Prepared) -> Vec<OpenTest> {
    let start = |file: &Option<TestFile>| {
        let bytes = file.as_ref().and_then(|it| it.content.head(LONGEST_TEST as u64 + 1).ok());
        shortened(&bytes.unwrap_or_default(), LONGEST_TEST)
    };
    let is_revealed = |test: &Test| prepared.session.class.revealed.contains(&test.name);
    let tests = prepared.problem.tests.iter().enumerate();
    let open = tests.filter(|(_, test)| test.sample || is_revealed(test));
    open.enumerate()
        .map(|(shown, (index, test))| {
            // An interaction's input is the interactor's secret, even in a sample.
            let is_shown = shown < MOST_OPEN_TEXTS
                && (prepared.problem.interactor.is_none() || is_revealed(test));
            let files = is_shown.then(|| prepared.files(index).ok()).flatten();
            let (input, answer) =
                files.map(|it| (start(&it.input), start(&it.answer))).unwrap_or_default();
            OpenTest { name: test.name.clone(), input, answer }
        })
        .collect()
}

/// A program's text files, and a digest of all its files' contents. No link in it is followed.
pub fn sources(program: &Program) -> (Vec<Document>, Option<Digest>) {
    let walk = WalkDir::new(&program.path).sort_by_file_name().into_iter();
    let wanted =
        walk.filter_entry(|it| it.depth() == 0 || !is_litter(&it.file_name().to_string_lossy()));
    let files = wanted
        .flatten()
        .filter(|it| it.file_type().is_file() || (it.depth() == 0 && it.path().is_file()));
    let (mut documents, mut digests, mut room) = (Vec::new(), Vec::new(), LONGEST_SOURCES);
    for entry in files.take(MOST_FILES) {
        let mut bytes = Vec::new();
        let file = std::fs::File::open(entry.path());
        if file.and_then(|it| it.take(LARGEST_COMPARED).read_to_end(&mut bytes)).is_err() {
            return (documents, None);
        }
        let mut text = Vec::new();
        let is_text = normalize(&bytes[..], &mut text).is_ok() && !text.contains(&0);
        digests.push(Digest::of_bytes(if is_text { text.trim_ascii_end() } else { &bytes }));
        if is_text {
            let name = match entry.depth() {
                0 => name_of(Path::new(&program.name)),
                _ => entry
                    .path()
                    .strip_prefix(&program.path)
                    .unwrap_or(entry.path())
                    .display()
                    .to_string(),
            };
            let text = shortened(&text, room);
            room = room.saturating_sub(text.len());
            documents.push(Document { name, text });
        }
    }
    digests.sort();
    (documents, Digest::of_value(&digests).ok().filter(|_| !digests.is_empty()))
}
