//! A writer for each format, and what they all check.

mod cms;
mod dmoj;
mod gradescope;
mod kattis;
mod kattis_groups;
mod native;
mod public;

use std::time::Duration;

use super::draft::{Aspect, Material, Package, Result, refuse};
use super::referee::common;
use crate::model::{Problem, TestSetup};
use crate::units::{format_duration, format_size};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// A package that DOMjudge imports
    Domjudge,
    /// A Kattis package, as problemtools reads it
    Kattis,
    /// A Kattis package of the version that BAPCtools reads
    Bapctools,
    /// A task for CMS's Italian loader
    Cms,
    /// A problem folder for DMOJ's judge
    Dmoj,
    /// This judge's own format
    Native,
    /// An autograder for Gradescope
    Gradescope,
    /// The statement and the samples, for contestants
    Public,
}

impl Target {
    pub fn package(self, material: &Material) -> Result<Package> {
        let mut package = Package::default();
        if material.hides_samples() && material.problem.tests.iter().any(|it| it.sample) {
            package.note(
                "the sample tests stay secret, since they hold what only the grader may read",
            );
        }
        match self {
            Self::Domjudge | Self::Kattis | Self::Bapctools => {
                kattis::write(material, self, &mut package)
            }
            Self::Cms => cms::write(material, &mut package),
            Self::Dmoj => dmoj::write(material, &mut package),
            Self::Native => native::write(material, self, &mut package),
            Self::Gradescope => gradescope::write_problem(material, &mut package),
            Self::Public => public::write(material, &mut package),
        }?;
        Ok(package)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Domjudge => "DOMjudge",
            Self::Kattis => "Kattis",
            Self::Bapctools => "BAPCtools",
            Self::Cms => "CMS",
            Self::Dmoj => "DMOJ",
            Self::Native => "a native problem",
            Self::Gradescope => "Gradescope",
            Self::Public => "the public package",
        }
    }

    pub fn is_kattis(self) -> bool {
        matches!(self, Self::Kattis | Self::Bapctools)
    }

    /// Whether it keeps a statement in each language.
    pub fn has_translations(self) -> bool {
        self.is_kattis() || matches!(self, Self::Native | Self::Public | Self::Gradescope)
    }

    pub fn wants_pdf(self) -> bool {
        matches!(self, Self::Domjudge | Self::Cms | Self::Public)
    }

    pub fn wants_html(self) -> bool {
        matches!(self, Self::Domjudge | Self::Public)
    }
}

pub use gradescope::autograder;

/// The time and the memory that every test gets.
fn limits(problem: &Problem, target: Target, package: &mut Package) -> (Duration, u64) {
    let of = |test: &crate::model::Test| {
        let TestSetup { time_limit, memory_limit, .. } = *test.setup;
        (time_limit.unwrap_or(problem.time_limit()), memory_limit.unwrap_or(problem.limits.memory))
    };
    common(problem, of).unwrap_or_else(|| {
        let each = || problem.tests.iter().map(of);
        let time = each().map(|it| it.0).max().unwrap_or(problem.time_limit());
        let memory = each().map(|it| it.1).max().unwrap_or(problem.limits.memory);
        let message = format!(
            "{} has the same limits on all tests, so each would get {} and {}",
            target.name(),
            format_duration(time),
            format_size(memory)
        );
        package.lose(Aspect::Limits, message);
        (time, memory)
    })
}

/// What only a native problem can ask of a program.
fn report_assignment(problem: &Problem, target: Target, package: &mut Package) -> Result {
    let (assignment, name) = (&problem.assignment, target.name());
    let any = |holds: fn(&TestSetup) -> bool| problem.tests.iter().any(|it| holds(&it.setup));
    let impossible = [
        (problem.kind.suite().is_some(), "run unit tests"),
        (assignment.project.is_some(), "build a hand-in with its own commands"),
        (assignment.calls, "call a function for a test"),
        (any(|it| !it.solver_args.is_empty()), "give a program arguments"),
        (any(|it| !it.files.is_empty()), "put a test's files beside a program"),
        (any(|it| !it.expected_files.is_empty()), "check the files that a program leaves"),
        (
            any(|it| it.ignores_output || it.status.is_some_and(|it| it != 0)),
            "check an exit status",
        ),
    ];
    if let Some((_, what)) = impossible.iter().find(|it| it.0) {
        return refuse(format!("{name} can't {what}; export to `native` or `gradescope`"));
    }
    let lost = [
        (assignment.memcheck, Aspect::Checks, "check a program's use of memory"),
        (!assignment.forbidden.is_empty(), Aspect::Checks, "forbid pieces of code"),
        (assignment.takes_any_status, Aspect::Checks, "accept any exit status"),
        (!assignment.flags.is_empty(), Aspect::Languages, "build with the problem's own flags"),
    ];
    for (_, aspect, what) in lost.into_iter().filter(|it| it.0) {
        package.lose(aspect, format!("{name} would not {what}"));
    }
    Ok(())
}

/// What no writer carries over, unless it says so itself.
fn report_leftovers(problem: &Problem, target: Target, package: &mut Package) -> Result {
    if problem.static_validator.is_some() {
        package.lose(Aspect::Checks, "the static validator and its tests would be left out");
    }
    if target != Target::Dmoj && problem.tests.iter().any(|it| !it.setup.links.is_empty()) {
        return refuse(format!("{} can't link a file's name to a standard stream", target.name()));
    }
    if target != Target::Dmoj && problem.dialect.unbuffered {
        package.lose(Aspect::Languages, "programs would have to flush their output themselves");
    }
    if let Some(languages) =
        problem.languages.as_ref().filter(|_| !problem.assignment.calls && !target.is_kattis())
    {
        package.warn(format!(
            "the package can't say that only {} may be used; set that where it is judged",
            languages.join(", ")
        ));
    }
    if let Some(most) =
        problem.limits.code.filter(|_| !target.is_kattis() && target != Target::Domjudge)
    {
        package.warn(format!(
            "the package can't limit a source to {}; set that where it is judged",
            format_size(most)
        ));
    }
    let answers = &problem.answer_validators;
    let unused = [
        (!problem.generators.is_empty(), "the generators"),
        (!answers.programs.is_empty() || !answers.grammars.is_empty(), "the answer validators"),
        (!problem.probes.is_empty(), "the tests of the validators and the checker"),
        (problem.tests.iter().any(|it| it.hint.is_some()), "the tests' hints"),
        (
            problem.has_validator() && matches!(target, Target::Cms | Target::Dmoj),
            "the input validators, which it does not run",
        ),
    ];
    let unused = Vec::from_iter(unused.iter().filter(|it| it.0).map(|it| it.1));
    if !unused.is_empty() {
        package.note(format!("not carried over to {}: {}", target.name(), unused.join("; ")));
    }
    Ok(())
}
