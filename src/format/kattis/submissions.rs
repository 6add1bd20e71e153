//! The example submissions, and the one that serves as the reference solver.

use super::demands::{Folders, Rule};
use super::metadata::Version;
use super::tags::{Tags, expecting, verdicts_named};
use crate::format::languages::Languages;
use crate::format::package::{Entry, Kind, Package};
use crate::format::programs::{program, programs_among};
use crate::format::values::{Constants, read_map};
use crate::model::{Code, Expectation, Level, Problem, Program, Solution, TimeBound, Verdict};

/// Sets `solutions` and `reference`. The tests and groups must be in place.
pub fn load(
    package: &mut Package,
    entries: &[Entry],
    languages: &Languages,
    mut folders: Folders,
    version: Version,
    problem: &mut Problem,
) {
    let Some(top) = package.named(entries, "submissions", Kind::Folder) else { return };
    let inside = version.list(package, &top);
    let file = package.named(&inside, "submissions.yaml", Kind::File);
    folders.legacy &= !(version == Version::Draft && file.is_some());
    let file = file.and_then(|path| read_map(package, &path, &Constants::new()));
    let pairs = file.iter().flat_map(|it| it.pairs());
    let rules: Vec<_> = pairs.filter_map(|it| Rule::read(package, it, folders, problem)).collect();

    let found = find(package, &inside, version);
    for rule in rules.iter().filter(|rule| !rule.replaces_folder) {
        if !found.iter().any(|(path, _)| rule.pattern.covers(path)) {
            let message = "this matches no submission; write a path below submissions/";
            rule.key.report(package, Level::Warning, Code::UnmatchedPattern, message);
        }
    }
    let mut candidates = Vec::new();
    for (path, mut program) in found {
        let rules: Vec<_> = rules.iter().filter(|rule| rule.pattern.covers(&path)).collect();
        let code = rules.iter().rev().find_map(|rule| rule.language);
        // `python` would mean PyPy.
        let named = |code| languages.named(code).filter(|_| code != "cpython");
        program.language = code.map(|code| named(code).unwrap_or(code.to_owned()));
        program.entry = rules.iter().rev().find_map(|rule| rule.entry).map(str::to_owned);
        let is_outputs = problem.kind.is_output_only() && program.path.is_dir();
        if !is_outputs && !languages.admits(package, &program) {
            continue;
        }
        let runs = languages.can_run(package, &program);
        let expectations = expectations(package, &path, &program, &rules, folders, problem);
        if expectations.is_empty() && rules.is_empty() {
            let message = "nothing says what this must earn, so it is not run; move it into a \
                           folder such as accepted or wrong_answer";
            package.warn(Code::UnsortedSolution, &program.path, message);
            continue;
        }
        let is_model = rules.iter().any(|rule| rule.is_model);
        let passes = |it: &Expectation| it.tests.is_none() && it.permitted == [Verdict::Ac];
        if runs && (is_model || expectations.iter().any(passes)) {
            candidates.push(((!is_model, languages.slowness(package, &program)), program.clone()));
        }
        problem.solutions.push(Solution { program, expectations });
    }
    problem.reference = candidates.into_iter().min_by_key(|it| it.0).map(|it| it.1);
}

/// Each with its path below submissions/.
fn find(package: &mut Package, inside: &[Entry], version: Version) -> Vec<(String, Program)> {
    let mut found = Vec::new();
    let mut loose = Vec::new();
    for entry in inside {
        match package.kind(entry) {
            Some(Kind::Folder) => {
                let listed = version.list(package, &entry.path);
                for inner in programs_among(package, &listed) {
                    found.push((format!("{}/{}", entry.name, inner.name), program(package, inner)));
                }
            }
            Some(Kind::File) => loose.push(entry),
            None => {}
        }
    }
    for entry in programs_among(package, loose) {
        found.push((entry.name.clone(), program(package, entry)));
    }
    found
}

fn expectations(
    package: &mut Package,
    path: &str,
    program: &Program,
    rules: &[&Rule],
    folders: Folders,
    problem: &Problem,
) -> Vec<Expectation> {
    let folder = path.split_once('/').unwrap_or_default().0;
    let tags = Tags::read(package, &program.path);
    let by_folder = match folders.expectation(folder, problem) {
        Some(_) if rules.iter().any(|rule| rule.replaces_folder) => None,
        Some(standard) => Some(standard),
        None => tags.verdicts(package).or_else(|| Some(expecting(folder, verdicts_named(folder)?))),
    };
    let by_score = tags.score(package, folders.scoring);
    let by_rules = rules.iter().flat_map(|rule| rule.expectations.iter().cloned());
    let mut all: Vec<_> = by_folder.into_iter().chain(by_score).chain(by_rules).collect();
    // Once the interactor has rejected it, a program may spin for ever and still be `WA`.
    if problem.kind.interactor().is_some() {
        let wrong = all.iter_mut().filter(|it| it.required.contains(&Verdict::Wa));
        wrong.for_each(|it| it.bounds_time = TimeBound::None);
    }
    all
}
