//! The settings for how a hand-in is built and started.

use crate::format::config::{Resolved, Settings};
use crate::format::package::{Entry, Kind, Package};
use crate::format::walk::{is_build_folder, walk};
use crate::language::language_called;
use crate::model::{Assignment, Code, Level, Project};

/// `is_suite`: the tests start the program themselves.
pub fn assignment(
    package: &mut Package,
    entries: &[Entry],
    settings: &Resolved,
    defaults: &Settings,
    is_suite: bool,
) -> Assignment {
    let keys = &settings.assignment;
    let mut assignment = Assignment {
        takes_any_status: keys.takes_any_status.unwrap_or_default(),
        memcheck: keys.memcheck.unwrap_or_default(),
        calls: keys.call.is_some(),
        forbidden: keys.forbid.clone().unwrap_or_default(),
        ..Assignment::default()
    };
    let is_project = is_suite || keys.build.is_some() || keys.run.is_some();
    for (typed, (flags, place)) in &keys.flags {
        let name = if defaults.languages.contains(typed) {
            Ok(typed.clone())
        } else {
            language_called(typed)
        };
        match name {
            Ok(_) if is_project => package.report_at(
                Level::Warning,
                Code::UnusedKey,
                place,
                "a project is built with its own flags; remove this",
            ),
            Ok(name) => assignment.flags.extend([(name, flags.clone())]),
            Err(why) => package.report_at(Level::Error, Code::UnknownLanguage, place, &why),
        }
    }
    if let (Some((_, place)), None, false) = (&keys.build, &keys.run, is_suite) {
        let message = "nothing says what to start after this; add run = \"./program\" or the like";
        package.report_at(Level::Error, Code::BadConfig, place, message);
    }
    if let Some((_, place)) = keys.call.as_ref().filter(|_| is_project) {
        let message =
            "calls go to one Python program, not to a project or to unit tests; remove this";
        package.report_at(Level::Error, Code::BadConfig, place, message);
    }
    if is_project {
        let [build, run] = [&keys.build, &keys.run].map(|it| it.as_ref().map(|it| it.0.clone()));
        let mut project = Project { build, run, ..Project::default() };
        let include = entries.iter().find(|it| it.is_named("include") && it.path.is_dir());
        if let Some(folder) = include.map(|it| it.path.join("default")).filter(|it| it.is_dir()) {
            let files = walk(package, &folder, is_build_folder)
                .into_iter()
                .filter(|it| it.kind == Kind::File);
            project.files.extend(files.map(|it| (it.prefix + &it.entry.name, it.entry.path)));
        }
        assignment.project = Some(project);
    }
    assignment
}
