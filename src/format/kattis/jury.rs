//! The validators and the grader.

use std::path::PathBuf;

use super::metadata::{Metadata, Version};
use crate::diagnostic::Diagnostic;
use crate::format::error::listing;
use crate::format::grammar_of;
use crate::format::languages::Languages;
use crate::format::package::{Entry, Kind, Package};
use crate::format::programs::{program, programs_among};
use crate::model::{AnswerValidators, Code, Grammar, JuryProgram, Level, Program, Protocol};

const NOT_RUN: [&str; 2] = ["input_visualizer", "output_visualizer"];

pub struct Jury {
    pub output_validator: Option<JuryProgram>,
    pub further_checkers: Vec<JuryProgram>,
    pub static_validator: Option<JuryProgram>,
    pub validators: Vec<JuryProgram>,
    pub grammars: Vec<Grammar>,
    pub answer_validators: AnswerValidators,
    /// The input validators that can't be run.
    pub unusable: Vec<PathBuf>,
    pub grader: Option<Program>,
}

impl Jury {
    pub fn load(
        package: &mut Package,
        entries: &[Entry],
        metadata: &Metadata,
        languages: &Languages,
    ) -> Self {
        for entry in entries.iter().filter(|entry| NOT_RUN.iter().any(|it| entry.is_named(it))) {
            package.report(
                Level::Note,
                Code::Unsupported,
                Diagnostic::new(&entry.path, "visualizers are not run"),
            );
        }
        let mut validators_in = |names: &[&str]| {
            let found = Vec::from_iter(
                names.iter().flat_map(|it| programs_in(package, entries, it, metadata.version)),
            );
            sort_validators(package, found, metadata, languages)
        };
        let (validators, grammars, unusable) =
            validators_in(&["input_validators", "input_format_validators"]);
        let (programs, of_answers, _) = validators_in(&["answer_validators"]);
        let answer_validators = AnswerValidators { programs, grammars: of_answers };
        let referee = |program| {
            let mut validator = JuryProgram::new(program, Protocol::Kattis);
            validator.scores.accepts_partial = true;
            validator.scores.ignores_scores = !metadata.scoring;
            validator
        };
        let mut checkers = output_validators(package, entries, metadata).into_iter().map(referee);
        let (output_validator, further_checkers) = (checkers.next(), checkers.collect());
        let found = programs_in(package, entries, "static_validator", metadata.version);
        let static_validator = lone(package, found, "static validator").map(referee);
        let graders = programs_in(package, entries, "graders", metadata.version);
        let grader = lone(package, graders, "grader");
        Self {
            output_validator,
            further_checkers,
            static_validator,
            validators,
            grammars,
            answer_validators,
            unusable,
            grader,
        }
    }
}

/// Programs, grammars, and those that can't be run.
fn sort_validators(
    package: &mut Package,
    found: Vec<Program>,
    metadata: &Metadata,
    languages: &Languages,
) -> (Vec<JuryProgram>, Vec<Grammar>, Vec<PathBuf>) {
    let (mut programs, mut grammars, mut unusable) = (Vec::new(), Vec::new(), Vec::new());
    for program in found {
        if let Some(grammar) = grammar_of(&program, &metadata.constants) {
            grammars.push(grammar);
        } else if languages.can_run(package, &program) {
            programs.push(JuryProgram::new(program, Protocol::Kattis));
        } else {
            let message = match program.path.extension().and_then(|it| it.to_str()) {
                Some("viva") => "VIVA can't be run, so this validator checks nothing",
                _ => {
                    "this validator's language is unknown, so it checks nothing; add the language to judge.toml"
                }
            };
            package.warn(Code::Unsupported, &program.path, message);
            unusable.push(program.path);
        }
    }
    (programs, grammars, unusable)
}

/// The programs in a folder, which is itself the one program if it has a script to build or run.
fn programs_in(
    package: &mut Package,
    entries: &[Entry],
    name: &str,
    version: Version,
) -> Vec<Program> {
    let Some(folder) = package.named(entries, name, Kind::Folder) else { return Vec::new() };
    let inside = package.list(&folder);
    let programs = programs_among(package, &inside);
    let is_script = |it: &&Entry| matches!(it.name.as_str(), "build" | "run") && it.path.is_file();
    // Drafts put the one output validator in a folder of its own, as legacy does.
    let is_whole = matches!(name, "output_validator" | "static_validator")
        && programs.iter().any(|it| it.path.is_file());
    if is_whole || programs.iter().any(is_script) {
        return vec![Program::new(package.relative(&folder), folder)];
    }
    let admitted = |entry| version.admits(package, entry).then(|| program(package, entry));
    programs.into_iter().filter_map(admitted).collect()
}

fn lone(package: &mut Package, programs: Vec<Program>, role: &str) -> Option<Program> {
    if let [first, _, ..] = &programs[..] {
        let names = listing(programs.iter().map(|it| &it.name), "and");
        let message = format!("only one {role} can be run, but there are {names}; keep one");
        package.error(Code::Unsupported, &first.path, message);
    }
    programs.into_iter().next()
}

fn output_validators(
    package: &mut Package,
    entries: &[Entry],
    metadata: &Metadata,
) -> Vec<Program> {
    let mut found = programs_in(package, entries, "output_validator", metadata.version);
    found.extend(programs_in(package, entries, "output_validators", metadata.version));
    let is_legacy = metadata.version == Version::Legacy;
    let is_needed =
        metadata.custom || metadata.custom_score || metadata.interactive || metadata.multi_pass;
    let says_default = metadata.get("validation").is_some();
    if let Some(first) = found.first().filter(|_| !is_needed && (is_legacy || says_default)) {
        let message =
            "this validator is not used; to use it, set `validation: custom` in problem.yaml";
        package.warn(Code::UnusedFile, &first.path, message);
        return Vec::new();
    }
    let folder = if is_legacy { "output_validators" } else { "output_validator" };
    let folder = package.root.join(folder);
    if found.is_empty() && (is_needed || (!is_legacy && folder.exists())) {
        let remedy = if is_needed { "as problem.yaml asks" } else { "or remove the folder" };
        let message = format!("there is no output validator; put one here, {remedy}");
        package.error(Code::MissingChecker, &folder, message);
    }
    // Only one can talk to the program.
    if metadata.interactive || metadata.multi_pass {
        Vec::from_iter(lone(package, found, "output validator"))
    } else {
        found
    }
}
