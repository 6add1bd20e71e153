//! The tests: inputs paired with answers, and those that generators make.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::format::config::Generated;
use crate::format::error::listing;
use crate::format::groups::sort_tests;
use crate::format::loose::{Pair, Site, is_sample, pair};
use crate::format::package::{Entry, Kind, Package};
use crate::format::walk::Found;
use crate::model::{Code, Level, Program, Recipe, Test, TestSetup};
use crate::text::{excerpt, natural_order, nearest, suggest};

/// All that bears one test's name.
struct Parts<'a> {
    files: Pair<'a>,
    generated: Option<&'a Generated>,
    extras: Option<&'a TestSetup>,
    /// No test of the problem has an input.
    is_among_inputless: bool,
}

/// In test order, with their groups yet to be set.
pub fn load(
    package: &mut Package,
    site: &Site,
    generate: &BTreeMap<&str, &Generated>,
    generators: &[Program],
) -> Vec<Test> {
    let (folder, found) = (&site.top, &site.found);
    let mut pairs = pair(package, site);
    let generated = as_spelt_on_disk(package, generate, found);
    for name in generated.keys().chain(site.extras.keys()) {
        pairs.entry(name.clone()).or_default();
    }
    let is_among_inputless = generated.is_empty() && pairs.values().all(|it| it.inputs.is_empty());
    let mut tests = Vec::<Test>::with_capacity(pairs.len());
    for (name, files) in pairs {
        let (generated, extras) = (generated.get(&name).copied(), site.extras.get(&name));
        let parts = Parts { files, generated, extras, is_among_inputless };
        let test = assemble(package, folder, name, parts, generators, tests.last());
        tests.extend(test);
    }
    sort_tests(&mut tests, natural_order);

    if tests.is_empty() {
        let has_files = found.iter().any(|it| it.kind == Kind::File);
        let remedy = if has_files { "name the files" } else { "add files named" };
        let message = format!("there are no tests; {remedy} like tests/1.in and tests/1.ans");
        package.error(Code::NoTests, folder, message);
    }
    warn_of_empty_groups(package, found, &tests);
    tests
}

/// `sample/1` belongs in an existing `Sample/`, not in a second folder beside it.
fn as_spelt_on_disk<'a>(
    package: &mut Package,
    generate: &BTreeMap<&str, &'a Generated>,
    found: &[Found],
) -> BTreeMap<String, &'a Generated> {
    let mut folders = Vec::from_iter(found.iter().map(|it| it.prefix.as_str()));
    folders.dedup();
    let spellings: HashMap<_, _> = folders.iter().map(|&it| (it.to_lowercase(), it)).collect();
    let folders: HashSet<&str> = HashSet::from_iter(folders);
    let mut by_name = BTreeMap::new();
    for (name, &generated) in generate {
        let (prefix, stem) = name.split_at(name.rfind('/').map_or(0, |index| index + 1));
        let on_disk = folders.get(prefix).or(spellings.get(&prefix.to_lowercase()));
        if by_name.insert(format!("{}{stem}", on_disk.unwrap_or(&prefix)), generated).is_some() {
            let message = "this test is generated twice, in different letter case; keep one";
            package.report_at(Level::Error, Code::BadConfig, &generated.place, message);
        }
    }
    by_name
}

fn assemble(
    package: &mut Package,
    folder: &Path,
    name: String,
    parts: Parts,
    generators: &[Program],
    previous: Option<&Test>,
) -> Option<Test> {
    let path = |entry: &Entry| entry.path.clone();
    let input = package.only("the test's input", &parts.files.inputs).map(path);
    let answer = package.only("the test's answer", &parts.files.answers).map(path);
    let was_whole = input.is_some() && answer.is_some();
    let mut setup = parts.extras.cloned().unwrap_or_default();
    setup.ignores_output =
        answer.is_none() && (setup.status.is_some() || !setup.expected_files.is_empty());
    let input: PathBuf = match (input, parts.generated) {
        (Some(input), _) => input,
        (None, Some(_)) => folder.join(format!("{name}.in")),
        (None, None) if parts.extras.is_some() || parts.is_among_inputless => {
            setup.reads_nothing = true;
            folder.join(format!("{name}.in"))
        }
        (None, None) => {
            let message = "this answer has no input; add its .in file, or remove it";
            package.warn(Code::StrayFile, &answer?, message);
            return None;
        }
    };
    let shared = previous.map(|it| &it.setup).filter(|it| ***it == setup);
    Some(Test {
        sample: is_sample(&name),
        was_whole,
        setup: shared.map_or_else(|| Arc::new(setup), Arc::clone),
        recipe: parts
            .generated
            .and_then(|generated| recipe(package, generated, generators))
            .map(Box::new),
        answer: answer.or(parts.files.home).unwrap_or_else(|| input.with_extension("ans")),
        input,
        name,
        ..Test::default()
    })
}

fn recipe(package: &mut Package, generated: &Generated, generators: &[Program]) -> Option<Recipe> {
    fn file_name(program: &Program) -> &str {
        program.name.rsplit('/').next().unwrap_or_default()
    }
    fn stem(program: &Program) -> &str {
        file_name(program).rsplit_once('.').map_or(file_name(program), |(stem, _)| stem)
    }
    let typed = generated.generator.as_str();
    let matching = |fits: &dyn Fn(&Program) -> bool| -> Vec<usize> {
        (0..generators.len()).filter(|&index| fits(&generators[index])).collect()
    };
    let mut matches = matching(&|it| file_name(it) == typed || it.name == typed);
    if matches.is_empty() {
        matches = matching(&|it| {
            [stem(it), file_name(it)].iter().any(|it| it.eq_ignore_ascii_case(typed))
        });
    }
    let typed = excerpt(typed.as_bytes(), 60);
    let (code, message) = match matches[..] {
        [generator] => {
            return Some(Recipe { generator, args: generated.args.clone(), ..Recipe::default() });
        }
        [] => {
            let meant = nearest(&typed, generators.iter().map(stem));
            let help = suggest(meant, "add it to the generators folder");
            (Code::UnknownGenerator, format!("there is no generator `{typed}`; {help}"))
        }
        _ => {
            let names = listing(matches.iter().map(|&index| &generators[index].name), "and");
            (Code::AmbiguousFile, format!("{names} could each be `{typed}`; add the extension"))
        }
    };
    package.report_at(Level::Error, code, &generated.place, &message);
    None
}

fn warn_of_empty_groups(package: &mut Package, found: &[Found], tests: &[Test]) {
    let files = tests.iter().flat_map(|test| [&test.input, &test.answer]);
    let mut parents = Vec::from_iter(files.filter_map(|file| file.parent()));
    parents.dedup_by_key(|it| it.as_os_str());
    let used: HashSet<&Path> = parents.into_iter().flat_map(Path::ancestors).collect();
    for folder in found.iter().filter(|it| it.kind == Kind::Folder) {
        if !used.contains(folder.entry.path.as_path()) {
            let message = "this folder holds no tests; add some, or remove it";
            package.warn(Code::EmptyGroup, &folder.entry.path, message);
        }
    }
}
