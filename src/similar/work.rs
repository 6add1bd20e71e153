//! The sources of one hand-in, as they are compared.

use std::path::Path;

use walkdir::WalkDir;

use crate::code::{Grammar, Skeleton};
use crate::model::{Code, Document, Finding};
use crate::text::{file_name, from_code_page, is_litter, read_normalized};
use crate::units::{MIB, format_size};

/// For a hand-in's sources together.
const LARGEST: u64 = 2 * MIB;

#[derive(Debug, Clone, Default)]
pub struct Work {
    pub owner: String,
    pub team: Option<String>,
    pub sources: Vec<Document>,
    /// By the test's name.
    pub wrong_outputs: Vec<Document>,
}

impl Work {
    /// A number below [`Grammar::FAMILIES`] for the language of its largest source.
    pub fn language(&self) -> usize {
        self.sources.iter().max_by_key(|it| it.text.len()).map_or(0, |it| grammar(it).family())
    }
}

fn grammar(source: &Document) -> Grammar {
    Grammar::of_file(&source.name).unwrap_or(Grammar::Plain("#"))
}

pub fn skeleton(sources: &[Document]) -> Skeleton<'_> {
    Skeleton::of(sources.iter().map(|it| (&*it.text, grammar(it))))
}

/// The sources in a file or folder, and a warning for each that is left out. `shown` is what the
/// user calls it, and `is_source` knows further languages by a file's name.
pub fn read_sources(
    path: &Path,
    shown: &str,
    is_source: &dyn Fn(&str) -> bool,
) -> (Vec<Document>, Vec<Finding>) {
    let walk = WalkDir::new(path)
        .into_iter()
        .filter_entry(|it| it.depth() == 0 || !is_litter(&it.file_name().to_string_lossy()));
    let is_wanted = |it: &walkdir::DirEntry| {
        let name = file_name(it.path());
        it.file_type().is_file()
            && (it.depth() == 0 || Grammar::of_file(&name).is_some() || is_source(&name))
    };
    let mut files = Vec::from_iter(
        walk.flatten()
            .filter(is_wanted)
            .map(|it| (it.metadata().map_or(0, |it| it.len()), it.into_path())),
    );
    // A large library must not crowd out the work itself.
    files.sort();
    let (mut sources, mut findings, mut room) = (Vec::new(), Vec::new(), LARGEST);
    for (size, file) in files {
        let inside = file.strip_prefix(path).ok().filter(|it| !it.as_os_str().is_empty());
        let name = inside.map_or(file_name(&file), Path::to_string_lossy).into_owned();
        let read = match read_normalized(&file, room) {
            _ if size > room => {
                Err(format!("a hand-in's sources may hold {} together", format_size(LARGEST)))
            }
            Ok(bytes) if bytes.contains(&0) => Err("it is not text".to_owned()),
            other => other.map_err(|it| format!("it can't be read: {it}")),
        };
        match read {
            Ok(bytes) => {
                room -= size;
                let text = from_code_page(&bytes)
                    .unwrap_or_else(|| String::from_utf8_lossy(&bytes).into_owned());
                sources.push(Document { name, text: text.replace('\r', "\n") });
            }
            Err(why) => findings.push(
                Finding::warning(Code::NotCompared, format!("`{name}` is not compared: {why}"))
                    .at(shown),
            ),
        }
    }
    sources.sort_by(|a, b| a.name.cmp(&b.name));
    (sources, findings)
}
