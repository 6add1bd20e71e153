//! A problem's settings laid over the set's defaults, key by key.

use std::collections::BTreeMap;

use super::assignment::AssignmentKeys;
use super::lists::{ExpectEntry, GroupEntry, Placed};
use super::settings::{Compare, Generated, Settings};
use super::source::Place;
use crate::format::package::Package;
use crate::model::{Code, CompareMode, Comparison, Io, Level, Limits, Protocol, Scoring};

pub struct Resolved<'a> {
    pub title: Option<String>,
    pub limits: Limits,
    pub scoring: Scoring,
    pub raw: bool,
    pub comparison: Comparison,
    pub assignment: AssignmentKeys,
    pub checker_protocol: Protocol,
    pub validator_protocol: Protocol,
    pub interactor_protocol: Protocol,

    /// If more than one.
    pub passes: Option<&'a Placed<usize>>,
    /// Where it is turned on.
    pub output_only: Option<&'a Place>,
    pub groups: &'a [GroupEntry],
    pub expect: &'a [ExpectEntry],
    pub io: Io,
    pub generate: BTreeMap<&'a str, &'a Generated>,
}

impl<'a> Resolved<'a> {
    /// Reports the values that are sound alone and wrong together.
    pub fn new(package: &mut Package, own: &'a Settings, defaults: &'a Settings) -> Self {
        macro_rules! given {
($($key:ident).+) => { own.$($key).+.as_ref().or(defaults.$($key).+.as_ref()) };
}
        let usual = Limits::default();
        let generate = defaults.generate.iter().chain(&own.generate);

        Self {
            title: given!(title).filter(|title| !title.is_empty()).cloned(),
            limits: Limits {
                time: given!(time_limit).copied().unwrap_or(usual.time),
                memory: given!(memory_limit).copied().unwrap_or(usual.memory),
                output: given!(output_limit).copied().unwrap_or(usual.output),
                jury_time: given!(jury_time_limit).copied().unwrap_or(usual.jury_time),
                jury_time_key: "jury_time_limit in problem.toml",
                ..usual
            },
            scoring: given!(scoring).map(|it| it.0).unwrap_or_default(),
            raw: given!(raw).copied().unwrap_or_default(),
            comparison: comparison(
                package,
                &own.compare,
                &defaults.compare,
                given!(assignment.call).is_some_and(|it| it.0),
            ),
            assignment: AssignmentKeys {
                takes_any_status: given!(assignment.takes_any_status).copied(),
                memcheck: given!(assignment.memcheck).copied(),
                forbid: given!(assignment.forbid).cloned(),
                call: given!(assignment.call).filter(|it| it.0).cloned(),
                build: given!(assignment.build).cloned(),
                run: given!(assignment.run).cloned(),
                flags: defaults
                    .assignment
                    .flags
                    .clone()
                    .into_iter()
                    .chain(own.assignment.flags.clone())
                    .collect(),
                unit: given!(assignment.unit).cloned(),
            },
            checker_protocol: given!(checker.protocol).copied().unwrap_or_default(),
            validator_protocol: given!(validator.protocol).copied().unwrap_or_default(),
            interactor_protocol: given!(interactor.protocol).copied().unwrap_or_default(),
            passes: given!(passes).filter(|it| it.0 > 1),
            output_only: given!(output_only).filter(|it| it.0).map(|it| &it.1),
            groups: own.groups.as_deref().or(defaults.groups.as_deref()).unwrap_or_default(),
            expect: own.expect.as_deref().or(defaults.expect.as_deref()).unwrap_or_default(),
            io: io(package, own, defaults),
            generate: generate.map(|(name, generated)| (name.as_str(), generated)).collect(),
        }
    }
}

fn comparison(package: &mut Package, own: &Compare, defaults: &Compare, calls: bool) -> Comparison {
    let mode =
        own.mode.or(calls.then_some(CompareMode::Values)).or(defaults.mode).unwrap_or_default();
    // TOML can't unset a key, so a problem that picks another mode sheds the set's tolerances.
    let inherits = own.mode.is_none_or(CompareMode::takes_tolerance);
    let absolute = own.absolute.as_ref().or(defaults.absolute.as_ref().filter(|_| inherits));
    let relative = own.relative.as_ref().or(defaults.relative.as_ref().filter(|_| inherits));

    let mut tolerances: Vec<_> = absolute.into_iter().chain(relative).collect();
    tolerances.dedup_by_key(|(value, place)| (*value, place.span.clone()));
    for (value, place) in tolerances {
        if !mode.takes_tolerance() {
            let message = "a tolerance works only with `mode = \"tokens\"` or `\"numbers\"`; set that, or remove it";
            package.report_at(Level::Error, Code::BadConfig, place, message);
        } else if *value >= 1.0 {
            let meant = if *value >= 10.0 { 1.0 / value } else { 1e-6 };
            let message = format!(
                "a tolerance of {value:e} accepts numbers that are far off; did you mean {meant:.0e}?"
            );
            package.report_at(Level::Warning, Code::LargeTolerance, place, &message);
        }
    }
    Comparison {
        mode,
        ignore_case: own.ignore_case.or(defaults.ignore_case).unwrap_or_default(),

        absolute_tolerance: absolute.map(|(value, _)| *value),
        relative_tolerance: relative.map(|(value, _)| *value),
        ..Comparison::default()
    }
}

fn io(package: &mut Package, own: &Settings, defaults: &Settings) -> Io {
    let input = own.input.as_ref().or(defaults.input.as_ref()).and_then(|it| it.file.clone());
    let output = own.output.as_ref().or(defaults.output.as_ref());
    if let Some(output) = output.filter(|output| input.is_some() && output.file == input) {
        let message = "the input and the output are the same file; give them different names";
        package.report_at(Level::Error, Code::BadConfig, &output.place, message);
    }
    Io { input, output: output.and_then(|it| it.file.clone()) }
}
