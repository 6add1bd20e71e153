//! A problem's programs as files that can leave it, with all that they include.

use std::collections::BTreeSet;

use super::draft::{Material, Result, refuse};
use super::names::plain;
use super::save::Tree;
use crate::code::{Inclusion, is_header};
use crate::judge::Purpose;
use crate::language::{Form, Source};
use crate::model::Program;
use crate::store::Blob;

pub fn read(material: &Material, program: &Program, purpose: Purpose) -> Result<Source> {
    let source = material.judge.source_as_written(material.problem, program, purpose);
    source.or_else(|error| refuse(format!("{}: {error}", program.name)))
}

/// `cpp`, `python` and so on. Empty for an executable or a script.
pub fn family(source: &Source) -> &str {
    source.language().map_or("", |it| it.family())
}

pub fn is_c(source: &Source) -> bool {
    ["c", "cpp"].contains(&family(source))
}

pub fn whole(file: &Blob) -> String {
    file.text(file.len()).unwrap_or_default()
}

/// What its author wrote, without libraries.
pub fn own_text(source: &Source) -> String {
    let own = source.files.iter().filter(|it| !is_header(it.0) && !it.0.ends_with("judge.rs"));
    own.map(|it| whole(it.1)).collect()
}

/// The main file's name, as its author gave it where that is safe.
pub fn given_name(source: &Source) -> String {
    let main = source.main.rsplit('/').next().unwrap_or_default();
    let given = plain(source.shown.1.split('.').next().unwrap_or_default());
    match main.split_once('.') {
        Some(("main", extension)) if !source.shown.1.is_empty() => format!("{given}.{extension}"),
        _ => main.to_owned(),
    }
}

/// With its main file under that name, and in one folder if it can be.
pub fn tidied(mut source: Source) -> Source {
    if is_c(&source)
        && source.files.keys().any(|it| it.contains('/'))
        && let Some(file) = as_one_file(&source)
    {
        source.main = source.main.rsplit('/').next().unwrap_or_default().to_owned();
        source.sources = vec![source.main.clone()];
        source.files = [(source.main.clone(), file)].into();
    }
    let (old, new) = (source.main.clone(), given_name(&source));
    // A Python file with the name of a library would hide it.
    if !old.contains('/')
        && !source.files.contains_key(&new)
        && (is_c(&source) || family(&source) == "rust")
    {
        source.rename(&old, &new);
    }
    source
}

/// With its headers or modules written into it.
pub fn as_one_file(source: &Source) -> Option<Blob> {
    let (mut text, mut seen) = (Vec::new(), BTreeSet::from([source.main.clone()]));
    expand(source, &source.main, &mut seen, &mut text)?;
    let is_needed = |name: &&String| !is_header(name) && !seen.contains(*name);
    (source.files.keys().find(is_needed).is_none()).then(|| Blob::from_bytes(text))
}

fn expand(
    source: &Source,
    name: &str,
    seen: &mut BTreeSet<String>,
    text: &mut Vec<u8>,
) -> Option<()> {
    let file = source.files.get(name)?;
    for bytes in file.head(file.len()).ok()?.split_inclusive(|&it| it == b'\n') {
        let line = String::from_utf8_lossy(bytes);
        let header = Inclusion::on_line(&line)
            .filter(|_| is_c(source))
            .and_then(|it| source.included(name, it));
        let module = line.trim().trim_start_matches("pub ").strip_prefix("mod ");
        let module = module.and_then(|it| it.strip_suffix(';')).map(|it| format!("{it}.rs"));
        if let Some(header) = header {
            if seen.insert(header.clone()) {
                expand(source, header, seen, text)?;
                text.push(b'\n');
            }
        } else if let Some(module) =
            module.filter(|it| source.files.contains_key(it) && seen.insert(it.clone()))
        {
            text.extend(line.replace(';', " {").bytes());
            expand(source, &module, seen, text)?;
            text.extend(b"\n}\n");
        } else if name == source.main || line.trim() != "#pragma once" {
            text.extend(bytes);
        }
    }
    Some(())
}

pub fn tree(source: &Source) -> Tree {
    let mut tree = Tree::default();
    for (name, file) in &source.files {
        let runs = match source.form {
            Form::Language(_) => false,
            _ => {
                *name == source.main || name == "build" || file.head(2).is_ok_and(|it| it == b"#!")
            }
        };
        if runs { tree.add_program(name, file.clone()) } else { tree.add(name, file.clone()) }
    }
    tree
}

/// As the file `PLACE.ext` if it is one file, and else as the folder `PLACE`. Gives that path.
pub fn place(source: &Source, place: &str, into: &mut Tree) -> String {
    if source.files.len() > 1 || matches!(source.form, Form::Scripts) {
        into.graft(&format!("{place}/"), tree(source));
        return place.to_owned();
    }
    let extension = source.main.rsplit_once('.').map(|it| format!(".{}", it.1));
    let path = format!("{place}{}", extension.unwrap_or_default());
    let mut lone = source.clone();
    lone.rename(&source.main, &path);
    into.graft("", tree(&lone));
    path
}

/// A text file of the problem's, with its constants filled in.
pub fn read_filled(material: &Material, path: &std::path::Path) -> Result<Blob> {
    let (file, mut text) = (Blob::from_path(path)?, Vec::new());
    if file.head(4096)?.contains(&0) || crate::text::normalize(file.reader()?, &mut text).is_err() {
        return Ok(file);
    }
    Ok(crate::language::fill_constants(&Blob::from_bytes(text), &material.problem.constants)?)
}
