//! The texts that reports show: statements and submitted sources.

use std::io::Read;
use std::path::Path;

use walkdir::WalkDir;

use crate::digest::Digest;
use crate::model::{Document, LARGEST_STATEMENT, Program};
use crate::text::{file_name, is_litter, normalize, read_text, shortened};
use crate::units::{KIB, MIB};

const STATEMENT_KEPT: usize = MIB as usize;

/// For all of a submission's files together.
const LONGEST_SOURCES: usize = 128 * KIB as usize;
const MOST_FILES: usize = 2000;
const LARGEST_COMPARED: u64 = 64 * MIB;

/// One that isn't text, such as a PDF, is only named.
pub fn statement(path: &Path) -> Document {
    let is_text = |text: &String| !text.starts_with("%PDF") && !text.contains('\0');
    let text = read_text(path, LARGEST_STATEMENT).ok().filter(is_text).unwrap_or_default();
    Document { name: file_name(path).into(), text: shortened(text.as_bytes(), STATEMENT_KEPT) }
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
        let size = entry.metadata().map_or(0, |it| it.len().min(LARGEST_COMPARED));
        let mut bytes = Vec::with_capacity(size as usize);
        let file = std::fs::File::open(entry.path());
        if file.and_then(|it| it.take(LARGEST_COMPARED).read_to_end(&mut bytes)).is_err() {
            return (documents, None);
        }
        let mut text = Vec::new();
        let is_text = !bytes.starts_with(b"\x7fELF")
            && normalize(&bytes[..], &mut text).is_ok()
            && !text.contains(&0);
        digests.push(Digest::of_bytes(if is_text { text.trim_ascii_end() } else { &bytes }));
        if is_text {
            let inside = entry.path().strip_prefix(&program.path).unwrap_or(entry.path());
            let name = match entry.depth() {
                0 => file_name(Path::new(&program.name)).into(),
                _ => inside.display().to_string(),
            };
            let text = shortened(&text, room);
            room = room.saturating_sub(text.len());
            documents.push(Document { name, text });
        }
    }
    digests.sort();
    (documents, Digest::of_value(&digests).ok().filter(|_| !digests.is_empty()))
}
