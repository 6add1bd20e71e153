//! The test functions in the teacher's files, and the framework that runs them.

use super::files::{LARGEST_SOURCE, TeacherFile};
use crate::code::{TestClass, called_tests, java_classes, python_classes};
use crate::diagnostic::Diagnostic;
use crate::format::config::UnitKeys;
use crate::format::package::Package;
use crate::model::{Code, Framework, Level, TestFunction};
use crate::text::{is_test_name, read_text};

struct Read<'a> {
    file: &'a TeacherFile,
    text: String,
    classes: Vec<TestClass>,
    /// As against one that only lends its classes to others.
    is_searched: bool,
}

fn is_python_tests(file: &TeacherFile, is_chosen: bool) -> bool {
    let name = file.base_name();
    name.ends_with(".py")
        && name != "conftest.py"
        && (is_chosen || name.starts_with("test") || is_test_name(name))
}

pub fn may_hold_tests(file: &TeacherFile, is_chosen: bool) -> bool {
    let says = |words| read_text(&file.path, LARGEST_SOURCE).is_ok_and(|it| it.contains(words));
    (is_python_tests(file, is_chosen) && (says("def test") || is_chosen))
        || (file.name.ends_with(".java") && says("junit."))
}

fn text_of(package: &mut Package, file: &TeacherFile) -> String {
    let text = read_text(&file.path, LARGEST_SOURCE);
    text.map_err(|why| {
        package.error(Code::BadTestFile, &file.path, format!("can't read this: {why}"))
    })
    .unwrap_or_default()
}

/// Adds the names of those that are turned off to `idle`.
pub fn find(
    package: &mut Package,
    all: &[TeacherFile],
    idle: &mut Vec<String>,
) -> (Option<Framework>, Vec<TestFunction>) {
    let is_chosen = package.file.is_some();
    let is_java = all.iter().any(|it| it.name.ends_with(".java") && may_hold_tests(it, is_chosen));
    let mut files = Vec::new();
    for file in all.iter().filter(|it| it.name.ends_with(if is_java { ".java" } else { ".py" })) {
        let is_searched = may_hold_tests(file, is_chosen) || is_python_tests(file, is_chosen);
        let text = if is_searched {
            text_of(package, file)
        } else {
            read_text(&file.path, LARGEST_SOURCE).unwrap_or_default()
        };
        let classes = if is_java { java_classes(&text) } else { python_classes(&text) };
        files.push(Read { file, text, classes, is_searched: is_searched || is_java });
    }
    let (mut found, mut needs_pytest) =
        (Vec::new(), all.iter().any(|it| it.base_name() == "conftest.py"));
    for Read { file, text, classes, .. } in files.iter().filter(|it| it.is_searched) {
        // A base is looked for in its own file first.
        let known = Vec::from_iter(classes.iter().chain(files.iter().flat_map(|it| &it.classes)));
        for class in classes.iter().filter(|it| !it.is_abstract) {
            let is_case = class
                .lineage(&known)
                .iter()
                .flat_map(|it| &it.bases)
                .any(|it| it.ends_with("TestCase"));
            if !(is_java || is_case || class.path.iter().all(|it| it.starts_with("Test"))) {
                continue;
            }
            for test in class.all_tests(&known) {
                if test.is_disabled {
                    let message =
                        format!("`{}` is turned off, so it is left out of the marks", test.name);
                    package.report(
                        Level::Note,
                        Code::DisabledTest,
                        Diagnostic::new(&file.path, message),
                    );
                    idle.push(test.name);
                    continue;
                }
                needs_pytest |= !is_case || text.contains("import pytest");
                found.push(TestFunction {
                    file: file.name.clone(),
                    classes: class.path.clone(),
                    name: test.name,
                    ..TestFunction::default()
                });
            }
        }
    }
    let framework = match is_java {
        true if files.iter().any(|it| it.text.contains("org.junit.jupiter")) => Framework::Junit5,
        true => Framework::Junit4,
        false if needs_pytest => Framework::Pytest,
        false => Framework::Unittest,
    };
    ((!found.is_empty()).then_some(framework), found)
}

/// None, where only running the command can tell.
pub fn of_command(
    package: &mut Package,
    all: &[TeacherFile],
    unit: &UnitKeys,
) -> Vec<TestFunction> {
    const EXTENSIONS: [&str; 6] = [".cpp", ".cc", ".cxx", ".js", ".mjs", ".cjs"];
    let is_library = |name: &str| {
        ["googletest/", "gtest/", "catch_amalgamated", "Catch2/"].iter().any(|it| name.contains(it))
    };
    let sources = all
        .iter()
        .filter(|it| EXTENSIONS.iter().any(|end| it.name.ends_with(end)) && !is_library(&it.name));
    let found =
        Vec::from_iter(sources.flat_map(|it| called_tests(&it.name, &text_of(package, it))));
    let listed = |name: &String| {
        let known = found.iter().find(|it| it.name == *name).cloned();
        known.unwrap_or_else(|| TestFunction { name: name.clone(), ..TestFunction::default() })
    };
    if unit.tests.is_empty() { found.clone() } else { unit.tests.iter().map(listed).collect() }
}
