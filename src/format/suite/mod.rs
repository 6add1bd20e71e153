//! Unit tests and GitHub Classroom's tests as a problem, which `docs/assignments.md` describes.

mod classroom;
mod files;
mod functions;
mod runners;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub use classroom::config_in as classroom_config;

use super::config::{Resolved, Settings};
use super::groups::{build_groups, rescore};
use super::native;
use super::package::{Kind as FileKind, Package};
use crate::model::{
    Code, Filter, Framework, Kind, Level, Origin, Problem, Project, Scorer, Scoring, Suite,
    SuiteTest, Test, TestFunction, TestSetup, TimeLimit,
};
use crate::text::file_name;

/// More than for a program on one input, since a test may make many calls on a cold machine.
const TIME_LIMIT: Duration = Duration::from_secs(5);

/// Whether this folder or file is such a problem, if it is no other.
pub fn holds_tests(path: &Path) -> bool {
    let root = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let mut package = Package::new("", root, root);
    package.file = path.is_file().then(|| path.to_owned());
    let all = files::list(&mut package);
    classroom_config(path).is_some()
        || all.iter().any(|it| functions::may_hold_tests(it, package.file.is_some()))
}

pub fn load(package: &mut Package, defaults: &Settings) -> Problem {
    let root = package.root.clone();
    let entries = if package.file.is_some() { Vec::new() } else { package.list(&root) };
    let own = native::own_settings(package, &entries);
    let settings = Resolved::new(package, &own, defaults);
    let unit = settings.assignment.unit.as_ref().map(|it| &it.0);

    let mut assignment = native::assignment(package, &entries, &settings, defaults, true);
    let project = assignment.project.get_or_insert_with(Project::default);
    let all = files::list(package);
    let (framework, found) = match unit {
        Some(unit) => (
            Some(Framework::Command { command: unit.command.clone(), report: unit.report }),
            functions::of_command(package, &all, unit),
        ),
        None => functions::find(package, &all, &mut project.idle_tests),
    };

    let mut suite = Suite { framework, steps: Vec::new() };
    let scripts = classroom_config(&root).filter(|_| unit.is_none() && package.file.is_none());
    let (tests, groups) = match scripts {
        Some(config) => {
            project.idle_tests.extend(found.iter().map(|it| it.name.clone()));
            classroom::tests(package, &config, &mut suite, &found, settings.scoring)
        }
        None => {
            let mut tests = as_tests(&found, "", |file| {
                all.iter().find(|it| it.name == file).map(|it| &*it.path)
            });
            let groups = native::groups(package, &mut tests, &own, &settings);
            (tests, groups)
        }
    };
    if tests.is_empty() && unit.is_none() {
        let message = "no test is found here; for another framework than pytest, unittest or JUnit, give its command under [unit] in a problem.toml";
        package.error(Code::NoTests, package.file.clone().as_deref().unwrap_or(&root), message);
    }
    if let Some((_, place)) = &settings.assignment.run {
        package.report_at(
            Level::Warning,
            Code::UnusedKey,
            place,
            "the tests start the program themselves; remove this",
        );
    }
    files::divide(&all, &found, &suite, project);
    project.files.extend(files::hidden(package, &suite));

    let mut limits = settings.limits;
    match own.time_limit.or(defaults.time_limit) {
        Some(TimeLimit::Stated(_)) => suite.steps.iter_mut().for_each(|it| it.time_limit = None),
        _ => {
            let of_steps = suite.steps.iter().filter_map(|it| it.time_limit).max();
            limits.time = TimeLimit::Stated(
                of_steps.filter(|_| suite.steps.len() == tests.len()).unwrap_or(TIME_LIMIT),
            );
        }
    }
    let (reference, solutions) = native::solutions(package, &entries);
    let statement = ["statement.md", "README.md"]
        .into_iter()
        .find_map(|it| package.named(&entries, it, FileKind::File));
    Problem {
        name: package.name.clone(),
        title: settings.title.clone().unwrap_or_else(|| package.name.clone()),
        format: "unit",
        origin: package.file.clone().map_or(Origin::Listed, Origin::File),
        root,
        statement,
        limits,
        kind: Kind::Suite(suite),
        assignment,
        reference,
        solutions,
        tests,
        groups,
        ..Problem::default()
    }
}

/// Gives a problem the tests that its command was found to report.
pub fn list_tests(problem: &mut Problem, names: Vec<String>) {
    let found = Vec::from_iter(
        names.into_iter().map(|name| TestFunction { name, ..TestFunction::default() }),
    );
    let scoring = match problem.groups.first().map(|it| &it.scorer) {
        Some(&Scorer::Rule(scoring)) => scoring,
        _ => Scoring::default(),
    };
    problem.tests = as_tests(&found, "", |_| Some(&problem.root));
    problem.groups = build_groups(&mut problem.tests);
    rescore(problem, scoring);
}

fn test_in_suite(name: String, source: &Path, part: SuiteTest) -> Test {
    let setup = TestSetup {
        reads_nothing: true,
        ignores_output: true,
        in_suite: Some(part),
        ..TestSetup::default()
    };
    Test {
        name,
        input: source.to_owned(),
        answer: source.to_owned(),
        setup: Arc::new(setup),
        ..Test::default()
    }
}

/// In the files' own order, but with each group's tests together.
fn as_tests<'a>(
    found: &[TestFunction],
    prefix: &str,
    path_of: impl Fn(&str) -> Option<&'a Path>,
) -> Vec<Test> {
    let stem = |file: &str| file.rsplit_once('.').map_or(file, |it| it.0).to_owned();
    let short = |file: &str| stem(&file_name(Path::new(file)));
    let files: HashMap<String, &str> =
        found.iter().map(|it| (short(&it.file), &*it.file)).collect();
    let names_clash = found.iter().any(|it| files[&short(&it.file)] != it.file);
    let test = |function: &TestFunction| {
        let file = &function.file;
        let is_module =
            file.ends_with(".py") || (files.len() > 1 && function.filter == Filter::Node);
        let module = if names_clash { Some(stem(file)) } else { is_module.then(|| short(file)) };
        let parts = Vec::from_iter(
            module.iter().chain(&function.classes).chain([&function.name]).map(String::as_str),
        );
        let source = path_of(file).unwrap_or(Path::new(file));
        test_in_suite(
            format!("{prefix}{}", parts.join("/")),
            source,
            SuiteTest::Function(function.clone()),
        )
    };
    let mut tests = Vec::from_iter(found.iter().map(test));
    let mut first = HashMap::<String, usize>::new();
    let places = |name: &str| {
        Vec::from_iter(
            name.match_indices('/').map(|it| name[..it.0].to_owned()).chain([name.to_owned()]),
        )
    };
    for (index, test) in tests.iter().enumerate() {
        for place in places(&test.name) {
            first.entry(place).or_insert(index);
        }
    }
    tests.sort_by_cached_key(|test| Vec::from_iter(places(&test.name).iter().map(|it| first[it])));
    tests.dedup_by(|a, b| a.name == b.name);
    tests
}
