//! Copying one entry's files to a folder of their own, where nothing else can be built with them.

use std::fs;
use std::path::{Path, PathBuf};

use super::Wanted;
use super::driver::Driver;
use super::item::Item;
use super::program::Part;
use crate::model::Program;
use crate::store::Scratch;

/// The error is this machine's fault.
type Result<T> = std::result::Result<T, String>;

/// The program that starts in the first of `parts`.
pub fn program(parts: &[&Part], wanted: &Wanted, scratch: &Scratch) -> Result<Program> {
    let main = parts[0];
    let (folder, places) = copy(parts, wrapping_folders(parts, wanted), scratch)?;
    if parts.len() == 1 {
        return Ok(Program::new(&main.item.shown, folder.join(&places[0])));
    }
    let mut program = Program::new(&main.item.shown, folder);
    let entry = match main.has_classes() {
        true => parts[1..].iter().any(|it| it.has_main()).then(|| places[0].clone()),
        false => Some(places[0].with_extension("")),
    };
    program.entry = entry.map(|it| it.to_string_lossy().into_owned());
    // C beside C++ is built as what it starts in.
    let mut languages = parts.iter().filter_map(|it| Some(&it.item.language()?.name));
    program.language = languages.next().filter(|first| languages.any(|it| it != *first)).cloned();
    Ok(program)
}

/// How many folders lie around all the parts, and are no package that one of them imports.
fn wrapping_folders(parts: &[&Part], wanted: &Wanted) -> usize {
    let shared = parts.iter().map(|it| it.shared_folders(parts[0])).min().unwrap_or(0);
    if parts.len() == 1 {
        return shared;
    }
    let drivers = Driver::all(wanted, parts);
    let is_package = |folder: &String| {
        let code = parts.iter().filter(|it| it.item.is_program()).map(|it| it.content());
        parts.iter().all(|it| it.item.stem() != folder)
            && code.chain(drivers.iter().map(|it| &it.content)).any(|it| it.imports_through(folder))
    };
    parts[0].item.folders[..shared].iter().rposition(is_package).unwrap_or(shared)
}

/// Every file in its own place, beside these empty folders.
pub fn whole(parts: &[&Part], empty: &[&Item], scratch: &Scratch) -> Result<Program> {
    let first = Path::new(&parts[0].item.shown);
    let holds_all =
        |it: &&Path| parts.iter().all(|part| Path::new(&part.item.shown).starts_with(it));
    let name =
        first.ancestors().find(holds_all).filter(|it| !it.as_os_str().is_empty()).unwrap_or(first);
    let folder = copy(parts, 0, scratch)?.0;
    for item in empty {
        // A file may have the same name.
        let _ = fs::create_dir_all(folder.join(PathBuf::from_iter(item.folders.iter().map(safe))));
    }
    Ok(Program::new(name.to_string_lossy(), folder))
}

/// What is left of `Name_1_2_...zip` must not lead upward.
fn safe(name: impl AsRef<str>) -> String {
    let name = name.as_ref();
    if name.trim_matches('.').is_empty() { "_" } else { name }.to_owned()
}

/// Returns the new folder, and where each file is in it, less its first `skipped` folders.
fn copy(parts: &[&Part], skipped: usize, scratch: &Scratch) -> Result<(PathBuf, Vec<PathBuf>)> {
    let folder = scratch.fresh_path("entry").join("program");

    let mut places = Vec::new();
    for item in parts.iter().map(|it| it.item) {
        let mut place: PathBuf =
            item.folders[skipped..].iter().chain([&item.name]).map(safe).collect();
        // `a.zip` and `a/` may both hold it.
        let (plain, mut tries) = (place.clone(), 0);
        while place.ancestors().any(|it| folder.join(it).is_file()) || folder.join(&place).exists()
        {
            tries += 1;
            place = Path::new(&format!("again-{tries}")).join(&plain);
        }
        let path = folder.join(&place);
        let made = path.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| fs::copy(&item.real, &path)).map_err(|error| {
            // What was copied would only take room from the next.
            let _ = fs::remove_dir_all(&folder);
            format!("`{}` can't be copied to the cache folder: {error}", item.shown)
        })?;
        places.push(place);
    }
    Ok((folder, places))
}
