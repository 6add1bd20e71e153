//! Which of a problem's folders hold its tests.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::extras::{extra_of, take_extras};
use super::lone::{adopt_checker, is_source};
use super::recognize::{has_answers, has_inputs, has_pair, holds, holds_pair, is_home_of_tests};
use super::scheme::{self, Role, is_samples_folder, is_tests_folder, role_of_word};
use crate::format::package::{Entry, Kind, Package, entries as listed};
use crate::format::programs::{has_role, is_header};
use crate::format::walk::{Found, is_build_folder, walk};
use crate::model::{Code, TestSetup};

pub struct Site {
    /// The folder that tests are named from.
    pub top: PathBuf,
    /// The files and folders that may be parts of tests.
    pub found: Vec<Found>,
    /// The top is the problem's own folder, where other files belong too.
    pub is_shared: bool,
    /// By test name, what its files other than the input and the answer say.
    pub extras: BTreeMap<String, TestSetup>,
}

impl Site {
    /// Whether anything in it is named as an input or an answer.
    pub fn holds_cases(&self) -> bool {
        let has_role = |it: &Found| {
            scheme::read(&it.entry.name).is_some() || role_of_word(&it.entry.name).is_some()
        };
        !self.extras.is_empty() || self.found.iter().any(has_role)
    }
}

/// Finds the tests among the `entries` of a problem's folder. Configs and programs that lie in the
/// tests folder join those entries.
pub fn survey(package: &mut Package, entries: &mut Vec<Entry>) -> Site {
    let is_home: Vec<Option<bool>> = (entries.iter())
        .map(|it| is_tests_folder(&it.name).then(|| holds_tests(it, entries)))
        .collect();
    let has_home = is_home.contains(&Some(true));
    // Beside a tests folder may lie a whole home folder, which is not worth a search.
    let is_near = |it: &Entry| {
        !has_home
            || is_home_of_tests(&it.name)
            || (!it.file_type.is_file() && listed(&it.path).is_ok_and(|it| has_pair(&it)))
    };
    let has_tests = |it, known: Option<bool>| {
        known.unwrap_or_else(|| !is_for_programs(it) && is_near(it) && holds_tests(it, entries))
    };
    let others = entries.iter().zip(is_home).filter(|(it, known)| has_tests(it, *known));
    let others: Vec<&Entry> = others.map(|(it, _)| it).collect();
    let has_own =
        has_pair(entries) || has_inputs(entries) || (others.is_empty() && has_answers(entries));
    let has_solutions = entries.iter().any(|it| it.is_named("solutions"));
    let native = entries.iter().any(|it| it.is_named("tests"))
        && (others.iter().any(|it| it.is_named("tests")) || has_solutions);
    let main = match others[..] {
        [only] if !native && !has_own && is_tests_folder(&only.name) => Some(only.name.as_str()),
        _ => (native || (others.is_empty() && !has_own)).then_some("tests"),
    };
    let mut site = match main {
        Some(name) => in_folder(package, entries, name, &others),
        None => in_root(package, entries, &others),
    };
    site.extras = take_extras(package, &mut site.found);
    if !site.is_shared && !has_solutions {
        let beside =
            site.found.extract_if(.., |it| it.prefix.is_empty() && is_of_problem(&it.entry));
        entries.extend(beside.map(|it| it.entry));
    }
    adopt_checker(package, entries);
    site
}

fn is_for_programs(folder: &Entry) -> bool {
    ["solutions", "submissions", "generators", "include"].iter().any(|it| folder.is_named(it))
}

fn holds_tests(folder: &Entry, siblings: &[Entry]) -> bool {
    let is_input =
        |entry: &Entry| role_of_word(&entry.name) == Some(Role::Input) && entry.path.is_dir();
    let path = &folder.path;
    if is_build_folder(&folder.name) || extra_of(folder, true).is_some() || !path.is_dir() {
        return false;
    }
    (role_of_word(&folder.name).is_some() && siblings.iter().any(is_input))
        || holds(path, 1, &|inside, _| has_inputs(inside))
        || holds_pair(path)
        || (is_tests_folder(&folder.name) && holds(path, 1, &|inside, _| has_answers(inside)))
}

fn is_of_problem(entry: &Entry) -> bool {
    let is_role = ["checker", "interactor", "validator"].iter().any(|role| has_role(entry, role));
    !entry.file_type.is_dir()
        && scheme::read(&entry.name).is_none()
        && (is_role
            || is_source(entry)
            || is_header(entry)
            || ["problem.toml", "statement.md"].iter().any(|name| entry.is_named(name)))
}

fn in_folder(package: &mut Package, entries: &[Entry], name: &str, others: &[&Entry]) -> Site {
    let folder = package.named(entries, name, Kind::Folder);
    let mut found = folder.as_ref().map(|top| walk(package, top, |_| false)).unwrap_or_default();
    let unused =
        format!("the tests are in {name}/, so this is not used; if it is a test, move it there");
    for other in others.iter().filter(|other| !other.is_named(name)) {
        if is_samples_folder(&other.name) {
            found.extend(as_group(package, other));
        } else if holds_pair(&other.path) || role_of_word(&other.name) == Some(Role::Input) {
            package.warn(Code::StrayFile, &other.path, &unused);
        }
    }
    for input in entries.iter().filter(|entry| has_inputs(std::slice::from_ref(entry))) {
        package.warn(Code::StrayFile, &input.path, &unused);
    }
    Site {
        top: folder.unwrap_or_else(|| package.root.join(name)),
        found,
        is_shared: false,
        extras: BTreeMap::new(),
    }
}

fn in_root(package: &mut Package, entries: &[Entry], folders: &[&Entry]) -> Site {
    let mut found = Vec::new();
    for entry in entries.iter().filter(|entry| !entry.path.is_dir()) {
        let may_be_test = scheme::read(&entry.name).is_some()
            || extra_of(entry, false).is_some()
            || scheme::unmarked(&entry.name)
                .is_some_and(|test| entry.file_type.is_file() || test.contains(char::is_numeric));
        if may_be_test && let Some(kind) = package.kind(entry) {
            found.push(Found { prefix: String::new(), entry: entry.clone(), kind });
        }
    }
    for folder in entries.iter().filter(|it| extra_of(it, true).is_some() && it.path.is_dir()) {
        found.extend(as_group(package, folder));
    }
    for folder in folders {
        // Contestants keep copies of tests, right or wrong, beside their programs.
        if is_home_of_tests(&folder.name)
            || !holds(&folder.path, 1, &|inside, _| inside.iter().any(is_source))
        {
            found.extend(as_group(package, folder));
        } else {
            let message = "this folder holds programs, so its tests are not used; if they belong \
                           to the problem, move the programs out";
            package.warn(Code::StrayFile, &folder.path, message);
        }
    }
    Site { top: package.root.clone(), found, is_shared: true, extras: BTreeMap::new() }
}

fn as_group(package: &mut Package, folder: &Entry) -> Vec<Found> {
    if package.kind(folder) != Some(Kind::Folder) {
        return Vec::new();
    }
    let mut found = walk(package, &folder.path, |_| false);
    found.iter_mut().for_each(|it| it.prefix.insert_str(0, &format!("{}/", folder.name)));
    found.insert(0, Found { prefix: String::new(), entry: folder.clone(), kind: Kind::Folder });
    found
}
