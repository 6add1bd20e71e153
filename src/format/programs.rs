//! Tells the jury's programs from the files that lie beside them.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;

use super::package::{Entry, Kind, Package};
use super::walk::{is_build_folder, walk};
use crate::diagnostic::Diagnostic;
use crate::model::{Code, Level, Program};

const DOCUMENTS: [&str; 15] = [
    "md", "txt", "rst", "tex", "pdf", "html", "png", "svg", "toml", "yaml", "yml", "json", "lock",
    "in", "ans",
];
const BY_PRODUCTS: [&str; 7] = ["o", "obj", "class", "pyc", "pdb", "gch", "dsym"];
const EXECUTABLES: [&str; 4] = ["", "exe", "out", "bin"];

/// Whether programs beside it may include it.
pub fn is_header(entry: &Entry) -> bool {
    entry.is_named("judge.rs") || crate::code::is_header(&entry.name)
}

/// Whether its name allows it to be a program.
fn may_be_program(entry: &Entry) -> bool {
    let extension = entry.split_name().1;
    !(is_header(entry)
        || is_build_folder(&entry.name)
        || ["readme", "license", "makefile"].iter().any(|name| entry.is_named(name))
        || DOCUMENTS.contains(&extension.as_str())
        || BY_PRODUCTS.contains(&extension.as_str()))
}

/// Whether it is named `role`, or `role.` and anything.
pub fn has_role(entry: &Entry, role: &str) -> bool {
    entry.name.split('.').next().is_some_and(|stem| stem.eq_ignore_ascii_case(role))
}

/// The programs among the entries of one folder. Each is safe to read in full.
pub fn programs_among<'a>(
    package: &mut Package,
    entries: impl IntoIterator<Item = &'a Entry>,
) -> Vec<&'a Entry> {
    let mut programs = Vec::new();
    for entry in entries {
        if may_be_program(entry) {
            programs.extend(package.kind(entry).map(|kind| (entry, kind)));
        } else if is_header(entry) {
            package.kind(entry);
        } else if let (stem, extension) = entry.split_name()
            && extension == "txt"
            && stem.contains('.')
        {
            let message =
                format!("a text file is not run; if it is a program, rename it to {stem}");
            package.warn(Code::UnusedFile, &entry.path, message);
        }
    }

    let looks_built = |entry: &Entry| EXECUTABLES.contains(&entry.split_name().1.as_str());
    let stem = |entry: &Entry| entry.split_name().0.to_lowercase();
    let sources =
        programs.iter().filter(|(entry, kind)| *kind == Kind::Folder || !looks_built(entry));
    let sources: HashMap<_, _> = sources.map(|&(entry, _)| (stem(entry), entry)).collect();
    programs.retain(|&(entry, kind)| {
        if kind == Kind::Folder {
            walk(package, &entry.path, is_build_folder);
        } else if looks_built(entry)
            && let Some(source) = sources.get(&stem(entry))
            && !is_script(entry)
        {
            let message = format!("taken for a build of {}, which is used instead", source.name);
            package.report(Level::Note, Code::CompiledCopy, Diagnostic::new(&entry.path, message));
            return false;
        }
        true
    });
    programs.into_iter().map(|(entry, _)| entry).collect()
}

fn is_script(entry: &Entry) -> bool {
    let mut start = [0; 2];
    File::open(&entry.path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && &start == b"#!"
}

/// The one program of these entries that is named after `role`.
pub fn program_for(package: &mut Package, entries: &[Entry], role: &str) -> Option<Program> {
    let candidates = programs_among(package, entries.iter().filter(|entry| has_role(entry, role)));
    let entry = package.only(&format!("the {role}"), &candidates)?;
    Some(program(package, entry))
}

pub fn program(package: &Package, entry: &Entry) -> Program {
    Program::new(package.relative(&entry.path), &entry.path)
}
