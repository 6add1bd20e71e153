//! A checker or a solution that lies beside the tests with nothing to declare it.

use std::path::Path;

use super::Site;
use crate::diagnostic::Diagnostic;
use crate::format::error::listing;
use crate::format::package::{Entry, Kind, Package};
use crate::format::programs::{has_role, program};
use crate::format::solutions::VerdictFolder;
use crate::model::{Answers, Code, JuryProgram, Level, Problem, Protocol, Solution};
use crate::text::{file_name, is_near, read_text};
use crate::units::MIB;

const SOURCES: [&str; 20] = [
    "c", "cpp", "cc", "cxx", "c++", "rs", "py", "py3", "java", "kt", "go", "js", "mjs", "sh",
    "pas", "cs", "hs", "rb", "ml", "scala",
];
const CHECKERS: [&str; 5] = ["checker", "check", "chk", "spj", "compare"];
const SOLUTIONS: [&str; 8] =
    ["solution", "sol", "reference", "ref", "model", "correct", "std", "ac"];
/// How the names of a problem's other programs start.
const TOOLS: [&str; 13] = [
    "gen", "val", "interact", "grade", "stub", "manager", "run", "test", "make", "build", "setup",
    "stress", "__",
];

pub fn is_source_name(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|it| SOURCES.contains(&&*it.1.to_ascii_lowercase()))
}

pub fn is_source(entry: &Entry) -> bool {
    !entry.file_type.is_dir() && is_source_name(&entry.name)
}

fn has_word(entry: &Entry, known: &[&str]) -> bool {
    let stem = entry.split_name().0.to_lowercase();
    stem.split(|it: char| !it.is_alphabetic()).any(|word| known.contains(&word))
}

pub fn is_checker_name(entry: &Entry) -> bool {
    let stem = entry.split_name().0.to_lowercase();
    has_role(entry, "checker")
        || (is_source(entry)
            && (CHECKERS.contains(&stem.as_str())
                || stem == "output_validator"
                || has_word(entry, &["checker"])))
}

fn text_of(path: &Path) -> String {
    if path.is_file() { read_text(path, 2 * MIB).unwrap_or_default() } else { String::new() }
}

/// The protocol that a checker's source leaves no doubt of.
fn protocol_of(text: &str) -> Option<Protocol> {
    let has_number = |number| text.split(|it: char| !it.is_alphanumeric()).any(|it| it == number);
    let lower = text.to_lowercase();
    let uses_testlib = text.contains("registerTestlibCmd");
    let reads_stdin =
        ["stdin", "cin", "input()", "system.in", "read "].iter().any(|it| lower.contains(it));
    if text.contains("translate:success") || text.contains("translate:wrong") {
        Some(Protocol::Cms)
    } else if uses_testlib {
        Some(Protocol::Testlib)
    } else if text.contains("\"validate.h\"")
        || text.contains("judgemessage.txt")
        || (has_number("42") && has_number("43") && lower.contains("exit") && reads_stdin)
    {
        Some(Protocol::Kattis)
    } else {
        None
    }
}

/// Lets `check.cpp` and the like stand in for `checker.cpp`. A `check.py` is as often a script that
/// runs the tests, and would accept everything, so its source must show what it is.
pub(super) fn adopt_checker(package: &mut Package, entries: &mut [Entry]) {
    const THIRD_ARGUMENT: [&str; 5] = ["argv[3]", "argv[1:4]", "args[2]", "Args[3]", "args[3]"];
    if entries.iter().any(|entry| has_role(entry, "checker")) {
        return;
    }
    for entry in entries.iter_mut().filter(|entry| is_checker_name(entry)) {
        if package.kind(entry) != Some(Kind::File) {
            continue;
        }
        let (text, name) = (text_of(&entry.path), format!("checker.{}", entry.split_name().1));
        let takes_files = THIRD_ARGUMENT.iter().any(|it| text.contains(it));
        let runs_programs = ["subprocess", "system(", "popen("].iter().any(|it| text.contains(it));
        if protocol_of(&text).is_some() || (takes_files && !runs_programs) {
            entry.name = name;
        } else if !is_near(entry.split_name().0, "checker") {
            // The native loader warns of a near miss itself.
            let message = format!("nothing uses this; if it is meant as `{name}`, rename it");
            package.warn(Code::UnusedFile, &entry.path, message);
        }
    }
}

fn note(package: &mut Package, code: Code, path: &Path, message: String) {
    package.report(Level::Note, code, Diagnostic::new(path, message));
}

/// Fills in what a native problem would have declared, and says so.
pub fn complete(
    package: &mut Package,
    problem: &mut Problem,
    entries: &[Entry],
    site: &Site,
    checker_without_protocol: Option<&mut JuryProgram>,
) {
    let has = |name| entries.iter().any(|entry| entry.is_named(name));
    let ends_in = |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("in"));
    let is_in_tests = !site.is_shared && package.relative(&site.top).eq_ignore_ascii_case("tests");
    if !is_in_tests || !problem.tests.iter().all(|test| ends_in(&test.input)) {
        problem.format = "loose";
    }
    let is_bare = problem.format == "loose" || !(has("statement.md") || has("solutions"));

    if let Some(checker) = checker_without_protocol {
        let path = &checker.program.path;
        let shown = protocol_of(&text_of(path));
        let is_renamed = !file_name(path).to_lowercase().starts_with("checker");
        checker.protocol = shown.unwrap_or_default();
        if is_bare || is_renamed || checker.protocol != Protocol::default() {
            note(package, Code::LoneChecker, path, checker_note(shown));
        }
    }
    if !has("solutions") {
        adopt_solution(package, problem, entries);
    }
}

fn checker_note(shown: Option<Protocol>) -> String {
    let protocol = match shown {
        Some(Protocol::Testlib) => "the testlib protocol, which its source shows",
        Some(Protocol::Kattis) => "the Kattis protocol, which its source shows",
        Some(Protocol::Cms) => "the CMS protocol, which its source shows",
        _ => {
            "the testlib protocol assumed: it is given INPUT OUTPUT ANSWER, and exit status 0 \
             accepts; for another, set `protocol` under [checker] in a problem.toml"
        }
    };
    format!("used as the checker, with {protocol}")
}

fn adopt_solution(package: &mut Package, problem: &mut Problem, entries: &[Entry]) {
    let is_tool = |entry: &Entry| TOOLS.iter().any(|it| entry.name.to_lowercase().starts_with(it));
    let sources =
        || entries.iter().filter(|it| is_source(it) && !is_checker_name(it) && !is_tool(it));
    let mut candidates: Vec<_> = sources().filter(|it| has_word(it, &SOLUTIONS)).collect();
    if candidates.is_empty() {
        candidates.extend(sources().filter(|it| it.split_name().1 != "sh"));
    }
    match candidates[..] {
        [] => {}
        [entry] if package.kind(entry) == Some(Kind::File) => {
            let program = program(package, entry);
            let expectations = vec![VerdictFolder::new("reference", &[]).expectation()];
            problem.solutions.push(Solution { program: program.clone(), expectations });
            problem.reference = Some(program);
            // It may be somebody's wrong attempt.
            problem.answers = Answers::Kept;
            let message = "taken for the problem's solution; it never replaces an answer";
            note(package, Code::LoneSolution, &entry.path, message.into());
        }
        [_] => {}
        [first, ..] => {
            let names = listing(candidates.iter().map(|it| package.relative(&it.path)), "and");
            let message = format!(
                "{names} could each be the problem's solution, so none is; to choose one, move it \
                 to solutions/reference.{}",
                first.split_name().1
            );
            note(package, Code::SeveralSolutions, &first.path, message);
        }
    }
}
