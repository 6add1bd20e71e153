//! Interactive, multi-pass and output-only problems, and the files built with a submission.

use std::collections::BTreeSet;

use crate::format::config::{Resolved, Settings};
use crate::format::error::listing;
use crate::format::package::{Entry, Kind, Package};
use crate::format::walk::{is_build_folder, walk};
use crate::language::builtin_names;
use crate::model::{self, Checking, Code, Include, JuryProgram, Level, Passes, Protocol};
use crate::text::{nearest, suggest};

const DEFAULT: &str = "default";

/// Reports the settings and programs that don't go together.
pub fn kind(
    package: &mut Package,
    checker: Option<JuryProgram>,
    interactor: Option<JuryProgram>,
    own: &Settings,
    settings: &Resolved,
) -> model::Kind {
    let is_kattis_checked = checker.as_ref().is_some_and(|it| it.protocol == Protocol::Kattis);
    if let Some(interactor) = &interactor {
        if let (Protocol::Kattis, Some(checker)) = (interactor.protocol, &checker) {
            let message = "a Kattis interactor decides alone, so this would never run; remove it";
            package.error(Code::BadConfig, &checker.program.path, message);
        }
        for stream in own.input.iter().chain(&own.output).filter(|it| it.file.is_some()) {
            let message = "an interactive program talks on its standard streams; remove this";
            package.report_at(Level::Error, Code::BadConfig, &stream.place, message);
        }
    } else if let Some((_, place)) = settings.passes.filter(|_| !is_kattis_checked) {
        let message = "nothing writes the next pass's input; add an interactor, or a checker with \
                       protocol = \"kattis\"";
        package.report_at(Level::Error, Code::BadConfig, place, message);
    }
    if let Some(place) = settings.output_only
        && (interactor.is_some() || settings.passes.is_some())
    {
        let message = "a folder of outputs can't interact or make several passes; remove this";
        package.report_at(Level::Error, Code::BadConfig, place, message);
    }
    let decider = checker.as_ref().or(interactor.as_ref());
    if let (Some(decider), Some(place)) = (decider, &own.compare.declared) {
        let name = &decider.program.name;
        let message = format!("[compare] has no effect, since {name} decides; remove one");
        package.report_at(Level::Warning, Code::UnusedCompare, place, &message);
    }
    let (io, passes) = (settings.io.clone(), settings.passes.map(|it| it.0));
    match (interactor, checker, passes) {
        (Some(interactor), checker, _) => model::Kind::Interactive {
            interactor,
            then: checker.map(Checking::Checker),
            passes: Passes::UpTo(passes.unwrap_or(1)),
        },
        (None, Some(checker), Some(passes)) => model::Kind::MultiPass { io, checker, passes },
        (None, checker, _) => {
            let checking = Checking::by(checker, settings.comparison);
            match settings.output_only {
                Some(_) => model::Kind::OutputOnly { io, checking },
                None => model::Kind::Batch { io, checking },
            }
        }
    }
}

/// One for each folder in `include/`, which is named after one of `languages`.
pub fn includes(
    package: &mut Package,
    entries: &[Entry],
    own_languages: &[String],
) -> Vec<Include> {
    let Some(top) = package.named(entries, "include", Kind::Folder) else { return Vec::new() };
    let languages = BTreeSet::from_iter([&builtin_names()[..], own_languages].concat());
    let known = || languages.iter().map(String::as_str).chain([DEFAULT]);
    let (inside, mut includes) = (package.list(&top), Vec::new());
    for language in known() {
        let Some(folder) = package.named(&inside, language, Kind::Folder) else { continue };
        let files = walk(package, &folder, is_build_folder).into_iter();
        includes.push(Include {
            languages: Vec::from_iter((language != DEFAULT).then(|| language.to_owned())),
            files: files
                .filter(|it| it.kind == Kind::File)
                .map(|it| (format!("{}{}", it.prefix, it.entry.name), it.entry.path))
                .collect(),
            submission_stem: Some("solution".to_owned()),
            ..Include::default()
        });
    }
    for entry in inside.iter().filter(|entry| !known().any(|name| entry.is_named(name))) {
        if !entry.path.is_dir() {
            if !entry.split_name().0.eq_ignore_ascii_case("readme") {
                let message = "this is not built with submissions; if it should be, move it into \
                               include/default/ or a folder named after its language";
                package.warn(Code::UnusedFile, &entry.path, message);
            }
            continue;
        }
        let meant = nearest(&entry.name.replace('+', "p"), known());
        let help = suggest(meant, format!("rename it to {}", listing(known(), "or")));
        let message = format!("this names no language; {help}");
        package.error(Code::UnknownLanguage, &entry.path, message);
    }
    includes
}
