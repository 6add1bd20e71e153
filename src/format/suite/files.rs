//! Which of the teacher's files go into a hand-in. Starter code never does, since the folder
//! may as well hold the solution.

use std::path::{Path, PathBuf};

use crate::code::is_header;
use crate::format::loose::is_source_name;
use crate::format::package::{Kind, Package, entries};
use crate::format::walk::{is_build_folder, walk};
use crate::model::{Framework, Project, Suite, TestFunction};
use crate::text::{file_name, is_test_folder, is_test_name, read_text};
use crate::units::MIB;

pub const LARGEST_SOURCE: u64 = 8 * MIB;
const CONFIGS: [&str; 5] = ["conftest.py", "pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini"];
const BUILD_FILES: [&str; 3] = ["makefile", "cmakelists.txt", "package.json"];
const FRAMEWORKS: [&str; 5] = ["catch", "doctest", "gtest", "googletest", "unity"];
const HELPERS: [&str; 10] = [
    "__init__", "util", "helper", "fixture", "support", "common", "context", "mock", "stub", "fake",
];
const INTERPRETERS: [&str; 6] = ["sh", "bash", "python", "python3", "node", "perl"];

pub struct TeacherFile {
    /// Its path in a hand-in.
    pub name: String,
    pub path: PathBuf,
    /// It lies in a folder of tests that is apart from the starter code.
    is_among_tests: bool,
}

impl TeacherFile {
    pub fn base_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    fn is_code(&self) -> bool {
        is_source_name(&self.name) || is_header(&self.name)
    }
}

pub fn list(package: &mut Package) -> Vec<TeacherFile> {
    let root = package.root.clone();
    let own_name = root.canonicalize().map(|it| file_name(&it).into_owned()).unwrap_or_default();
    // Tests that look for the program in `..` must stay in their folder.
    let place = if is_test_folder(&own_name) { own_name + "/" } else { String::new() };
    if let Some(chosen) = &package.file {
        let text = read_text(chosen, LARGEST_SOURCE).unwrap_or_default();
        let beside = entries(&root).unwrap_or_default().into_iter().filter(|it| it.path.is_file());
        let all = beside.map(|it| TeacherFile {
            name: place.clone() + &it.name,
            path: it.path,
            is_among_tests: false,
        });
        let is_wanted = |it: &TeacherFile| {
            let name = it.base_name();
            name == file_name(chosen)
                || name == "conftest.py"
                || (!it.is_code() && !it.path.is_symlink() && text.contains(name))
        };
        return all.filter(is_wanted).collect();
    }
    let is_skipped = |name: &str| is_build_folder(name) || ["venv", "CMakeFiles"].contains(&name);
    let is_problems = |name: &str| {
        name == "problem.toml"
            || ["solutions/", "include/default/"].iter().any(|it| name.starts_with(it))
    };
    let found = walk(package, &root, is_skipped).into_iter().filter(|it| it.kind == Kind::File);
    let files = found.filter(|it| !is_problems(&(it.prefix.clone() + &it.entry.name))).map(|it| {
        TeacherFile {
            name: format!("{place}{}{}", it.prefix, it.entry.name),
            is_among_tests: it.prefix.split('/').any(is_test_folder),
            path: it.entry.path,
        }
    });
    files.collect()
}

/// The files in hidden folders that a step names, such as `.github/classroom/test.sh`.
pub fn hidden(package: &mut Package, suite: &Suite) -> Vec<(String, PathBuf)> {
    let is_named = |name: &str| {
        suite
            .steps
            .iter()
            .any(|it| [&it.setup, &it.run].iter().any(|it| it.contains(&format!("{name}/"))))
    };
    let mut files = Vec::new();
    for entry in package.root.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.')
            && name != ".git"
            && is_named(&name)
            && entry.file_type().is_ok_and(|it| it.is_dir())
        {
            let found = walk(package, &entry.path(), is_build_folder)
                .into_iter()
                .filter(|it| it.kind == Kind::File);
            files.extend(
                found.map(|it| (format!("{name}/{}{}", it.prefix, it.entry.name), it.entry.path)),
            );
        }
    }
    files
}

/// The files that a shell command starts, as against those that it compiles.
fn scripts_of(command: &str) -> Vec<String> {
    let words = Vec::from_iter(
        command
            .split(|it: char| it.is_whitespace() || ";&|".contains(it))
            .filter(|it| !it.is_empty()),
    );
    let is_started = |&(at, word): &(usize, &&str)| {
        word.starts_with("./") || (at > 0 && INTERPRETERS.contains(&words[at - 1]))
    };
    words
        .iter()
        .enumerate()
        .filter(is_started)
        .map(|it| it.1.trim_start_matches("./").to_owned())
        .collect()
}

pub fn divide(
    all: &[TeacherFile],
    functions: &[TestFunction],
    suite: &Suite,
    project: &mut Project,
) {
    let command = match &suite.framework {
        Some(Framework::Command { command, .. }) => Some(command),
        _ => None,
    };
    let scripts = command.map(|it| scripts_of(it)).unwrap_or_default();
    let named = project.files.iter().map(|it| it.0.clone()).collect::<Vec<_>>();
    for file in all.iter().filter(|it| !named.contains(&it.name)) {
        let (base, lower) = (file.base_name(), file.name.to_lowercase());
        let lower_base = base.to_lowercase();
        let is_tests = file.is_among_tests
            || is_test_name(base)
            || CONFIGS.contains(&base)
            || base.ends_with(".jar")
            || functions.iter().any(|it| it.file == file.name)
            || scripts.contains(&file.name)
            || (command.is_some() && BUILD_FILES.contains(&&*lower_base))
            || lower
                .split(['/', '.', '_'])
                .any(|part| FRAMEWORKS.contains(&part.trim_end_matches(char::is_numeric)))
            || (file.name.split('/').any(is_test_folder)
                && HELPERS.iter().any(|it| lower_base.contains(it)));
        let entry = (file.name.clone(), file.path.clone());
        if is_tests {
            project.files.push(entry);
        } else {
            project.starter.push(file.name.clone());
            project.spares.extend(is_harmless(file, suite).then_some(entry));
        }
    }
}

/// Whether handing it to a program that lacks it can earn nothing. A step may look for any file
/// as the work itself.
fn is_harmless(file: &TeacherFile, suite: &Suite) -> bool {
    const DATA: [&str; 8] = ["txt", "csv", "tsv", "json", "dat", "in", "xml", "properties"];
    let extension = Path::new(&file.name).extension().unwrap_or_default();
    suite.steps.is_empty() && DATA.iter().any(|it| extension.eq_ignore_ascii_case(it))
}
