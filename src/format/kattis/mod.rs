//! Kattis/ICPC packages with DOMjudge's extras, which `docs/kattis.md` describes.

mod data;
mod demands;
mod domjudge;
mod feedback;
mod flags;
mod generators;
mod graders;
mod jury;
mod languages;
mod limits;
mod metadata;
mod names;
mod scoring;
mod setup;
mod statement;
mod static_tests;
mod submissions;
mod tags;

use self::data::{Data, Use};
use self::demands::Folders;
use self::domjudge::Extras;
use self::generators::Generators;
use self::jury::Jury;
use self::metadata::{Metadata, Version};
use self::setup::Setups;
use super::config::Settings;
use super::languages::Languages;
use super::manifests::{self, shared_headers};
use super::package::{Entry, Package, entries};
use crate::model::{Checking, Code, Comparison, Dialect, Io, Kind, Origin, Passes, Problem, Test};

/// As problemtools builds and runs programs.
const DIALECT: Dialect = Dialect { pypy: true, ..Dialect::of_cpp(23) };

pub fn recognizes(inside: &[Entry]) -> bool {
    let find = |name| inside.iter().find(|entry| entry.is_named(name));
    let has_tests = || {
        let data = find("data").and_then(|it| entries(&it.path).ok()).unwrap_or_default();
        let has = |name| data.iter().any(|it| it.is_named(name) && it.path.is_dir());
        has("secret") || (has("sample") && find(domjudge::INI).or(find("submissions")).is_some())
    };
    // Other judges have a problem.yaml too, beside a testdata folder.
    let has_config = find("problem.yaml").is_some() && find("testdata").is_none();
    has_config || has_tests()
}

pub fn load(package: &mut Package, defaults: &Settings) -> Problem {
    let root = package.root.clone();
    let entries = package.list(&root);
    let metadata = Metadata::read(package, &entries);
    let extras = Extras::read(package, &entries);
    let languages = Languages::new(package);
    let (limits, timing, passes) = limits::load(package, &metadata, &extras, defaults);
    let jury = Jury::load(package, &entries, &metadata, &languages);
    if jury.output_validator.is_none() {
        extras.refuse_server_programs(package);
    }

    let mut data = Data::read(package, &entries, &metadata);
    let generators = Generators::read(package, &entries, &metadata, &mut data);
    data.warn_of_lone_answers(package);
    let mut tests = data.tests(&[Use::Sample, Use::Secret]);
    report_missing_tests(package, &metadata, &data, &tests);
    let flags = metadata.get("validator_flags").or(extras.get("special_compare_args"));
    let mut setups = Setups::new(package, &data, &jury, metadata.version, flags);
    tests.iter_mut().for_each(|test| setups.apply(package, test));
    tests.iter_mut().for_each(|test| feedback::load(package, &data, test));
    let probes = setups.probes(package, !metadata.interactive && !metadata.multi_pass);
    let comparison = shared_comparison(&tests).unwrap_or(setups.comparison);
    static_tests::add(package, &data, &jury, &mut tests);
    let groups = scoring::load(package, &metadata, &data, &jury, &mut tests);

    let statement = statement::find(package, &entries);
    let name = metadata.name().or(extras.get("name").map(|it| it.as_str())).map(str::to_owned);
    let title = name.clone().or_else(|| statement::title(statement.as_deref()?));
    let statements =
        statement::all(&root, &metadata, statement.as_deref(), name.as_deref(), &data.top);
    let io = Io::default();
    let kind = match (jury.output_validator, passes) {
        (Some(interactor), _) if metadata.interactive => {
            Kind::Interactive { interactor, then: None, passes: Passes::UpTo(passes.unwrap_or(1)) }
        }
        (Some(checker), Some(passes)) => Kind::MultiPass { io, checker, passes },
        (checker, _) if metadata.submit_answer => {
            Kind::OutputOnly { io, checking: Checking::by(checker, comparison) }
        }
        (checker, _) => Kind::Batch { io, checking: Checking::by(checker, comparison) },
    };
    let mut problem = Problem {
        name: package.name.clone(),
        title: title.unwrap_or_else(|| package.name.clone()),
        format: "kattis",
        root,
        origin: Origin::Folder { tests: data.top.clone() },
        statement,
        attachments: manifests::attachments(&entries, "attachments"),
        credits: metadata.credits(),
        statements,
        limits,
        timing,
        kind,
        includes: languages.includes(package, &entries, metadata.version),
        dialect: DIALECT,
        languages: metadata.get("languages").and_then(|it| languages.allowed(package, it)),
        constants: metadata.constants.clone(),
        headers: shared_headers(package),
        validators: jury.validators,
        grammars: jury.grammars,
        answer_validators: jury.answer_validators,
        further_checkers: jury.further_checkers,
        static_validator: jury.static_validator,
        tests,
        groups,
        probes,
        ..Problem::default()
    };
    let is_draft = metadata.version == Version::Draft;
    let folders = Folders {
        legacy: metadata.version == Version::Legacy || (is_draft && !data.has_current_files),
        by_graders: scoring::uses_graders(&metadata, &data),
        minimizes: metadata.minimizes,
        scoring: metadata.scoring,
    };
    submissions::load(package, &entries, &languages, folders, metadata.version, &mut problem);
    if let Some(generators) = generators {
        generators.apply(package, &mut problem);
    }
    problem
}

/// What all tests agree on is what reports show as the problem's.
fn shared_comparison(tests: &[Test]) -> Option<Comparison> {
    let first = tests.first()?.setup.comparison?;
    tests.iter().all(|test| test.setup.comparison == Some(first)).then_some(first)
}

fn report_missing_tests(package: &mut Package, metadata: &Metadata, data: &Data, tests: &[Test]) {
    if tests.iter().any(|test| !test.sample) {
        return;
    }
    let remedy = "add files named like data/secret/1.in and data/secret/1.ans";
    if tests.is_empty() || metadata.scoring {
        package.error(Code::NoTests, &data.top, format!("there are no secret tests; {remedy}"));
    } else {
        package.warn(Code::NoSecretTests, &data.top, format!("only samples are judged; {remedy}"));
    }
}
