//! Inputs matched with their answers.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::Site;
use super::scheme::{self, Role, role_of_word};
use crate::format::package::{Entry, Kind, Package};
use crate::format::walk::Found;
use crate::model::{Code, STAND_IN_ENDINGS};

/// The files that bear one test's name.
#[derive(Default)]
pub struct Pair<'a> {
    pub inputs: Vec<&'a Entry>,
    pub answers: Vec<&'a Entry>,
    /// Where the answer to its input belongs, if that is missing.
    pub home: Option<PathBuf>,
    /// The first input that is named or placed as one.
    marked: Option<&'a Found>,
}

/// What a statement shows in place of a sample.
fn is_shown(name: &str) -> bool {
    STAND_IN_ENDINGS.iter().any(|it| name.ends_with(it))
}

/// By test name. Files that are part of no test get a warning.
pub fn pair<'a>(package: &mut Package, site: &'a Site) -> BTreeMap<String, Pair<'a>> {
    let folders = RoleFolders::among(&site.found);
    let usual = LazyCell::new(|| usual_extension(&site.found));
    let (mut pairs, mut unmarked) = (BTreeMap::<String, Pair>::new(), Vec::new());
    for found @ Found { prefix, entry, kind } in &site.found {
        let (stem, extension) = entry.name.rsplit_once('.').unwrap_or((&entry.name, ""));
        let ends_in = |it: &str| extension.eq_ignore_ascii_case(it);
        if *kind == Kind::Folder {
            if ends_in("in") || ends_in("ans") {
                let message = "this is a folder with the name of a test's file; rename it";
                package.error(Code::BadFile, &entry.path, message);
            }
        } else if is_compiled(entry)
            || is_shown(&entry.name)
            || (stem.eq_ignore_ascii_case("readme") && !ends_in("in"))
        {
        } else if let Some((role, test)) = folders.place(found).or_else(|| by_name(found)) {
            let pair = pairs.entry(test).or_default();
            if role == Role::Input { &mut pair.inputs } else { &mut pair.answers }.push(entry);
            pair.marked = pair.marked.or((role == Role::Input).then_some(found));
        } else {
            unmarked.push((scheme::unmarked(&entry.name).map(|it| format!("{prefix}{it}")), found));
        }
    }
    if pairs.values().any(|it| it.inputs.is_empty()) {
        join_across_case(&mut pairs);
    }
    for pair in pairs.values_mut().filter(|it| it.answers.is_empty()) {
        pair.home = pair.marked.and_then(|input| folders.home_of_answer(input, &usual));
    }
    for Found { prefix, entry, .. } in take_unmarked(&mut pairs, unmarked, &usual) {
        if !(site.is_shared && prefix.is_empty()) || entry.name.contains(char::is_numeric) {
            let message = "no test uses this file; name it NAME.in or NAME.ans, or move it away \
                           from the tests";
            package.warn(Code::StrayFile, &entry.path, message);
        }
    }
    pairs
}

/// A compiler's `a.out` is no answer to `a.in`.
fn is_compiled(entry: &Entry) -> bool {
    let mut start = [0; 4];
    entry.is_named("a.out")
        && File::open(&entry.path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && &start == b"\x7fELF"
}

fn usual_extension(found: &[Found]) -> String {
    let mut counts = BTreeMap::<&str, usize>::new();
    for name in found.iter().map(|it| &it.entry.name) {
        if let Some(reading) =
            scheme::read(name).filter(|it| it.by_extension && it.role == Role::Answer)
        {
            *counts.entry(&name[reading.mark]).or_default() += 1;
        }
    }
    counts.into_iter().max_by_key(|it| (it.1, it.0 == "ans")).map_or("ans", |it| it.0).to_owned()
}

/// A file's role and its test.
fn by_name(Found { prefix, entry, .. }: &Found) -> Option<(Role, String)> {
    let reading = scheme::read(&entry.name)?;
    // At the top, `output.txt` is what a program last wrote.
    let test = if reading.test.is_empty() {
        prefix.strip_suffix('/')?.to_owned()
    } else {
        [prefix.as_str(), &reading.test].concat()
    };
    Some((reading.role, test))
}

/// Folders such as `in/` that have an `out/` beside them, and the reverse. By prefix, each has its
/// role, its parent's prefix and the folder of answers.
struct RoleFolders<'a>(HashMap<String, (Role, &'a str, &'a Path)>);

impl<'a> RoleFolders<'a> {
    fn among(found: &'a [Found]) -> Self {
        let folders = found.iter().filter(|it| it.kind == Kind::Folder);
        let all: Vec<_> =
            folders.filter_map(|it| Some((role_of_word(&it.entry.name)?, it))).collect();
        let places =
            all.iter().map(|(role, it)| ((*role == Role::Input, &it.prefix), &it.entry.path));
        let by_parent: HashMap<_, _> = places.collect();
        let describe = |&(role, it): &(Role, &'a Found)| {
            by_parent.get(&(true, &it.prefix))?;
            let answers = by_parent.get(&(false, &it.prefix))?.as_path();
            Some((format!("{}{}/", it.prefix, it.entry.name), (role, it.prefix.as_str(), answers)))
        };
        Self(all.iter().filter_map(describe).collect())
    }

    /// The one that a prefix leads into, and the rest of the prefix.
    fn around<'p>(&self, prefix: &'p str) -> Option<(&(Role, &'a str, &'a Path), &'p str)> {
        let mut splits = prefix.match_indices('/').map(|(end, _)| prefix.split_at(end + 1));
        splits.find_map(|(folder, below)| Some((self.0.get(folder)?, below)))
    }

    fn place(&self, Found { prefix, entry, .. }: &Found) -> Option<(Role, String)> {
        let (&(role, parent, _), below) = self.around(prefix)?;
        Some((role, format!("{parent}{below}{}", scheme::test_in_role_folder(&entry.name))))
    }

    fn home_of_answer(&self, Found { prefix, entry, .. }: &Found, usual: &str) -> Option<PathBuf> {
        let name = scheme::answer_name(&entry.name, usual);
        Some(match self.around(prefix) {
            Some(((.., answers), below)) => {
                answers.join(below).join(name.as_ref().unwrap_or(&entry.name))
            }
            None => entry.path.with_file_name(name?),
        })
    }
}

/// `Test1.in` takes `test1.out`, unless that has an input of its own.
fn join_across_case(pairs: &mut BTreeMap<String, Pair>) {
    let lone = pairs.iter().filter(|(_, pair)| pair.inputs.is_empty());
    let mut inputs: HashMap<_, _> = lone.map(|it| (it.0.to_lowercase(), Vec::new())).collect();
    for (name, _) in pairs.iter().filter(|(_, pair)| !pair.inputs.is_empty()) {
        inputs.entry(name.to_lowercase()).and_modify(|all| all.push(name.clone()));
    }
    let owner = |name: &String| inputs.get(&name.to_lowercase()).filter(|all| all.len() == 1);
    let moved: Vec<_> = pairs
        .extract_if(.., |name, pair| pair.inputs.is_empty() && owner(name).is_some())
        .collect();
    for (name, pair) in moved {
        if let Some(own) = owner(&name).and_then(|all| pairs.get_mut(&all[0])) {
            own.answers.extend(pair.answers);
        }
    }
}

/// `01` is an input when `01.a` has no other, and then so is `02`, with or without an answer.
/// Returns the files that are left.
fn take_unmarked<'a>(
    pairs: &mut BTreeMap<String, Pair<'a>>,
    files: Vec<(Option<String>, &'a Found)>,
    usual: &LazyCell<String, impl FnOnce() -> String>,
) -> Vec<&'a Found> {
    let shape = |it: &Found| it.entry.name.replace(char::is_numeric, "").to_lowercase();
    let is_wanted = |test: &Option<String>| {
        test.as_ref().and_then(|test| pairs.get(test)).is_some_and(|pair| pair.inputs.is_empty())
    };
    let shapes: HashSet<_> =
        files.iter().filter(|it| is_wanted(&it.0)).map(|it| shape(it.1)).collect();
    let mut left = Vec::new();
    for (test, found) in files {
        let Some(test) = test.filter(|_| shapes.contains(&shape(found))) else {
            left.push(found);
            continue;
        };
        let name = format!("{}.{}", &test[found.prefix.len()..], **usual);
        let pair = pairs.entry(test).or_default();
        pair.inputs.push(&found.entry);
        pair.home = Some(found.entry.path.with_file_name(name));
    }
    left
}
