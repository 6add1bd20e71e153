//! The checker, validator, generators and solutions.

use crate::format::config::{Place, Resolved, Settings};
use crate::format::grammar_of;
use crate::format::package::{Entry, Kind, Package};
use crate::format::programs::{has_role, is_header, program, program_for, programs_among};
use crate::format::solutions::{VerdictFolder, sorted_solutions};
use crate::model::{Code, Grammar, JuryProgram, Level, Program, Solution, Verdict};

const REFERENCE: VerdictFolder = VerdictFolder::new("reference", &[]);
pub const PARTIAL: &str = "partially_accepted";
const FOLDERS: [VerdictFolder; 8] = [
    VerdictFolder::new("accepted", &[]),
    VerdictFolder::new(PARTIAL, &Verdict::FAILURES),
    VerdictFolder::new("wrong_answer", &[Verdict::Wa]),
    VerdictFolder::new("time_limit_exceeded", &[Verdict::Tle]),
    VerdictFolder::new("memory_limit_exceeded", &[Verdict::Mle]),
    VerdictFolder::new("output_limit_exceeded", &[Verdict::Ole]),
    VerdictFolder::new("run_time_error", &[Verdict::Rte]),
    VerdictFolder::new("rejected", &Verdict::FAILURES),
];

pub struct Jury {
    pub checker: Option<JuryProgram>,
    pub interactor: Option<JuryProgram>,
    pub validator: Option<JuryProgram>,
    pub grammars: Vec<Grammar>,
    pub generators: Vec<Program>,
    pub reference: Option<Program>,
    pub solutions: Vec<Solution>,
}

/// The reference solver, and all solutions.
pub fn solutions(package: &mut Package, entries: &[Entry]) -> (Option<Program>, Vec<Solution>) {
    let mut others = inside(package, entries, "solutions");
    let reference = program_for(package, &others, REFERENCE.name);
    others.retain(|entry| !has_role(entry, REFERENCE.name));
    let as_solution = |program| Solution { program, expectations: vec![REFERENCE.expectation()] };
    let mut solutions = Vec::from_iter(reference.clone().map(as_solution));
    solutions.extend(sorted_solutions(package, &others, &FOLDERS));
    (reference, solutions)
}

/// `entries` are those of the problem's folder, and `own` is its problem.toml alone.
pub fn load(package: &mut Package, entries: &[Entry], own: &Settings, settings: &Resolved) -> Jury {
    // Programs may include these, so their links must be sound.
    for header in entries.iter().filter(|entry| is_header(entry)) {
        package.kind(header);
    }
    let interactor =
        declared(package, entries, "interactor", Code::MissingInteractor, &own.interactor.declared);
    let checker =
        declared(package, entries, "checker", Code::MissingChecker, &own.checker.declared);
    let is_grammar = |it: &Entry| has_role(it, "validator") && it.split_name().1 == "ctd";
    let (grammars, others): (Vec<_>, Vec<_>) = entries.iter().cloned().partition(is_grammar);
    let grammars = programs_among(package, &grammars).into_iter().map(|it| program(package, it));
    let grammars = Vec::from_iter(grammars.filter_map(|it| grammar_of(&it, &Default::default())));
    let table = if grammars.is_empty() { &own.validator.declared } else { &None };
    let validator = declared(package, &others, "validator", Code::MissingValidator, table);

    let generators = inside(package, entries, "generators");
    let generators = programs_among(package, &generators);

    let (reference, solutions) = solutions(package, entries);

    Jury {
        checker: checker.map(|program| JuryProgram::new(program, settings.checker_protocol)),
        interactor: interactor
            .map(|program| JuryProgram::new(program, settings.interactor_protocol)),
        validator: validator.map(|program| JuryProgram::new(program, settings.validator_protocol)),
        grammars,
        generators: generators.into_iter().map(|entry| program(package, entry)).collect(),
        reference,
        solutions,
    }
}

fn inside(package: &mut Package, entries: &[Entry], name: &str) -> Vec<Entry> {
    let folder = package.named(entries, name, Kind::Folder);
    folder.map(|folder| package.list(&folder)).unwrap_or_default()
}

/// The program for a role, which must exist if problem.toml has a table for it.
fn declared(
    package: &mut Package,
    entries: &[Entry],
    role: &str,
    code: Code,
    table: &Option<Place>,
) -> Option<Program> {
    let program = program_for(package, entries, role);
    if let (None, Some(place)) = (&program, table) {
        let message = format!(
            "[{role}] is declared, but there is no {role}; add {role}.rs, {role}.cpp or the like \
             beside problem.toml, or remove the table"
        );
        package.report_at(Level::Error, code, place, &message);
    }
    program
}
