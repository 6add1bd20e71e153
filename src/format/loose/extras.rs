//! A test's arguments, files and exit status: `NAME.args`, `NAME.files/`, `NAME.expect/` and `NAME.exit`.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::scheme;
use crate::format::package::{Entry, Kind, Package};
use crate::format::walk::Found;
use crate::model::{Code, TestSetup};
use crate::text::read_text;
use crate::units::KIB;

const LONGEST_TEXT: u64 = 64 * KIB;

/// The test that an entry of this name and kind is an extra of, and the entry's extension.
pub fn extra_of(entry: &Entry, is_folder: bool) -> Option<(&str, &'static str)> {
    let name = if is_folder { &entry.name } else { scheme::without_txt(&entry.name) };
    let (test, extension) = name.rsplit_once('.')?;
    let known = if is_folder { ["files", "expect"] } else { ["args", "exit"] };
    Some((test, known.into_iter().find(|it| it.eq_ignore_ascii_case(extension))?))
}

/// Takes the extras out of `found`, and gives them by test name.
pub fn take_extras(package: &mut Package, found: &mut Vec<Found>) -> BTreeMap<String, TestSetup> {
    let mut setups = BTreeMap::<String, TestSetup>::new();
    if !found.iter().any(|it| extra_of(&it.entry, it.kind == Kind::Folder).is_some()) {
        return setups;
    }
    let files = found.iter().filter(|it| it.kind == Kind::File);
    let named = |it: &Found| {
        let test = scheme::read(&it.entry.name).map(|it| it.test);
        Some(it.prefix.clone() + &test.or_else(|| Some(extra_of(&it.entry, false)?.0.to_owned()))?)
    };
    let tests: HashSet<String> = files.filter_map(named).collect();
    // Its path and a `/`, its test, and whether its files are expected.
    let mut open: Option<(String, String, bool)> = None;
    found.retain(|Found { prefix, entry, kind }| {
        if let Some((folder, test, is_expected)) = &open
            && let Some(below) = prefix.strip_prefix(folder)
        {
            let setup = setups.entry(test.clone()).or_default();
            let files = if *is_expected { &mut setup.expected_files } else { &mut setup.files };
            files.extend(
                (*kind == Kind::File)
                    .then(|| (format!("{below}{}", entry.name), entry.path.clone())),
            );
            return false;
        }
        let Some((stem, extension)) = extra_of(entry, *kind == Kind::Folder) else { return true };
        let test = format!("{prefix}{stem}");
        // A group of tests may have such a name too.
        if extension == "files"
            && !tests.contains(&test)
            && !entry.path.with_extension("expect").is_dir()
        {
            return true;
        }
        let setup = setups.entry(test.clone()).or_default();
        match extension {
            "args" => setup.solver_args = read(package, &entry.path, arguments).unwrap_or_default(),
            "exit" => setup.status = read(package, &entry.path, status),
            _ => open = Some((format!("{prefix}{}/", entry.name), test, extension == "expect")),
        }
        false
    });
    setups
}

fn read<T>(
    package: &mut Package,
    path: &Path,
    parse: fn(&str) -> Result<T, &'static str>,
) -> Option<T> {
    let text = read_text(path, LONGEST_TEXT).map_err(|error| format!("can't read this: {error}"));
    text.and_then(|it| Ok(parse(&it)?)).map_err(|why| package.error(Code::BadFile, path, why)).ok()
}

fn arguments(text: &str) -> Result<Vec<String>, &'static str> {
    let fault = "these arguments can't be read; close every quote, and use no NUL";
    shlex::split(text).filter(|_| !text.contains('\0')).ok_or(fault)
}

fn status(text: &str) -> Result<i32, &'static str> {
    let status = text.trim().parse::<u8>().map(i32::from);
    status.map_err(|_| "this is no exit status; write one whole number from 0 to 255")
}
