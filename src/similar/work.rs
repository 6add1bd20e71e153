//! The sources of one hand-in, as they are compared.

use std::path::Path;

use walkdir::WalkDir;

use super::shapes::of_text;
use crate::code::{Grammar, Skeleton};
use crate::model::{Code, Document, Finding, Level};
use crate::text::{file_name, in_any_code_page, is_litter, is_test_name, key, read_normalized};
use crate::units::{MIB, format_size};

/// For a hand-in's sources together.
const LARGEST: u64 = 2 * MIB;

const SIGNS_OF_CODE: [&str; 7] =
    ["#include", " main(", "def ", "function ", "public class ", "cell_type", "return "];
const SIGNS_OF_TESTS: [&str; 12] = [
    "\"testing\"",
    "@Test",
    "unittest",
    "pytest",
    "def test_",
    "gtest",
    "#[test]",
    "describe(",
    "expect(",
    "[Fact]",
    "[Test",
    "TEST_ASSERT",
];

fn holds_any(text: &[u8], signs: &[&str]) -> bool {
    signs.iter().any(|it| memchr::memmem::find(text, it.as_bytes()).is_some())
}

#[derive(Debug, Clone, Default)]
pub struct Work {
    pub owner: String,
    pub team: Option<String>,
    pub sources: Vec<Document>,
    /// By the test's name.
    pub wrong_outputs: Vec<Document>,
}

impl Work {
    /// The same for the same sources, whatever their names.
    pub fn fingerprint(&self) -> u64 {
        self.sources.iter().fold(0, |sum, it| sum.wrapping_add(of_text(it.text.trim())))
    }

    /// Of earlier work, without its folder.
    pub fn own_name(&self) -> String {
        key(self.owner.rsplit('/').next().unwrap_or_default())
    }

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

/// The sources in a file or folder, and a finding for each that is left out. `shown` is what the
/// user calls it, and `is_source` knows further languages by a file's name.
pub fn read_sources(
    path: &Path,
    shown: &str,
    is_source: &dyn Fn(&str) -> bool,
) -> (Vec<Document>, Vec<Finding>) {
    let walk = WalkDir::new(path)
        .into_iter()
        .filter_entry(|it| it.depth() == 0 || !is_litter(&it.file_name().to_string_lossy()));
    let files = walk.flatten().filter(|it| it.file_type().is_file());
    let mut files =
        Vec::from_iter(files.map(|it| (it.metadata().map_or(0, |it| it.len()), it.into_path())));
    // A large library must not crowd out the work itself.
    files.sort();
    let (mut sources, mut findings, mut room) = (Vec::new(), Vec::new(), LARGEST);
    let left_out = |level, name: &str, why: &str| {
        let place = if Path::new(shown).ends_with(name) {
            shown.to_owned()
        } else {
            format!("{shown}: {name}")
        };
        Finding::new(level, Code::NotCompared, format!("not compared: {why}")).at(place)
    };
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
        let is_source = inside.is_none() || Grammar::of_file(&name).is_some() || is_source(&name);
        match read {
            Ok(bytes) if !is_source && holds_any(&bytes, &SIGNS_OF_CODE) => {
                findings.push(left_out(
                    Level::Warning,
                    &name,
                    "it seems to hold code, but its name shows no language; rename it",
                ));
            }
            _ if !is_source => findings.push(left_out(Level::Note, &name, "it is no source")),
            Ok(bytes) => {
                room -= size;
                let text = in_any_code_page(&bytes);
                sources.push(Document { name, text: text.replace('\r', "\n") });
            }
            Err(why) => findings.push(left_out(Level::Warning, &name, &why)),
        }
    }
    let is_test =
        |it: &Document| is_test_name(&it.name) && holds_any(it.text.as_bytes(), &SIGNS_OF_TESTS);
    if !sources.iter().all(is_test) {
        let tests = sources.extract_if(.., |it| is_test(it));
        findings.extend(
            tests.map(|it| {
                left_out(Level::Note, &it.name, "unit tests mostly come from the course")
            }),
        );
    }
    sources.sort_by(|a, b| a.name.cmp(&b.name));
    (sources, findings)
}
