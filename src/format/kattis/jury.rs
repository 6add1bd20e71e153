//! The validators and the grader.

use std::path::PathBuf;

use super::languages::Languages;
use super::metadata::{Metadata, Version};
use crate::diagnostic::Diagnostic;
use crate::format::error::listing;
use crate::format::package::{Entry, Kind, Package};
use crate::format::programs::{program, programs_among};
use crate::model::{Code, JuryProgram, Level, Program, Protocol};

const NOT_RUN: [(&str, Level, &str); 4] = [
    ("static_validator", Level::Warning, "static validators are not run"),
    ("answer_validators", Level::Note, "answer validators are not run"),
    ("input_visualizer", Level::Note, "visualizers are not run"),
    ("output_visualizer", Level::Note, "visualizers are not run"),
];

pub struct Jury {
    pub output_validator: Option<JuryProgram>,
    pub validators: Vec<JuryProgram>,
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
        for (name, level, message) in NOT_RUN {
            if let Some(entry) = entries.iter().find(|entry| entry.is_named(name)) {
                package.report(level, Code::Unsupported, Diagnostic::new(&entry.path, message));
            }
        }
        let (mut validators, mut unusable) = (Vec::new(), Vec::new());
        for name in ["input_validators", "input_format_validators"] {
            for found in programs_in(package, entries, name, metadata.version) {
                if languages.can_run(package, &found) {
                    validators.push(JuryProgram::new(found, Protocol::Kattis));
                    continue;
                }
                let message = match found.path.extension().and_then(|it| it.to_str()) {
                    Some("ctd") => "Checktestdata can't be run, so this validator checks nothing",
                    Some("viva") => "VIVA can't be run, so this validator checks nothing",
                    _ => {
                        "this validator's language is unknown, so it checks nothing; add the language to judge.toml"
                    }
                };
                package.warn(Code::Unsupported, &found.path, message);
                unusable.push(found.path);
            }
        }
        let output_validator = output_validator(package, entries, metadata).map(|program| {
            let mut validator = JuryProgram::new(program, Protocol::Kattis);
            validator.scores.accepts_partial = true;
            validator.scores.ignores_scores = !metadata.scoring;
            validator
        });
        let graders = programs_in(package, entries, "graders", metadata.version);
        let grader = lone(package, graders, "grader");
        Self { output_validator, validators, unusable, grader }
    }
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
    let is_whole = name == "output_validator" && programs.iter().any(|it| it.path.is_file());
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

fn output_validator(
    package: &mut Package,
    entries: &[Entry],
    metadata: &Metadata,
) -> Option<Program> {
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
        return None;
    }
    let folder = if is_legacy { "output_validators" } else { "output_validator" };
    let folder = package.root.join(folder);
    if found.is_empty() && (is_needed || (!is_legacy && folder.exists())) {
        let remedy = if is_needed { "as problem.yaml asks" } else { "or remove the folder" };
        let message = format!("there is no output validator; put one here, {remedy}");
        package.error(Code::MissingChecker, &folder, message);
    }
    lone(package, found, "output validator")
}
