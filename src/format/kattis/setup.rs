//! The arguments and files that each test hands to the programs, and the probes.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::data::{Data, Use, parent};
use super::flags::comparison;
use super::jury::Jury;
use super::metadata::Version;
use crate::format::package::Package;
use crate::format::values::quoted;
use crate::format::yaml::{Node, Value};
use crate::model::{Code, Comparison, Level, Probe, ProbeKind, Test, TestSetup};

/// Which values a setup is made of, so that each fault is reported once.
type Origin = [Option<*const Node>; 4];

pub struct Setups<'a> {
    data: &'a Data,
    jury: &'a Jury,
    version: Version,
    /// The problem's own, which come before a group's.
    flags: Vec<String>,
    pub comparison: Comparison,
    made: HashMap<Origin, Arc<TestSetup>>,
}

impl<'a> Setups<'a> {
    pub fn new(
        package: &mut Package,
        data: &'a Data,
        jury: &'a Jury,
        version: Version,
        flags: Option<&Node>,
    ) -> Self {
        let mut setups = Self {
            data,
            jury,
            version,
            flags: flags.map(|it| it.words(package)).unwrap_or_default(),
            comparison: Comparison { ignore_case: true, ..Comparison::default() },
            made: HashMap::new(),
        };
        if let Some(node) = flags.filter(|_| jury.output_validator.is_none()) {
            match setups.compare(package, node, &setups.flags) {
                Some(comparison) => setups.comparison = comparison,
                None => setups.flags.clear(),
            }
        }
        setups
    }

    fn compare(&self, package: &mut Package, node: &Node, args: &[String]) -> Option<Comparison> {
        let found = comparison(args, self.version != Version::Current)
            .map_err(|message| node.refuse::<()>(package, &message))
            .ok()?;
        let tolerances = found.absolute_tolerance.into_iter().chain(found.relative_tolerance);
        if let Some(large) = tolerances.reduce(f64::max).filter(|it| *it >= 1.0) {
            let message = format!(
                "a tolerance of {large:e} accepts numbers that are far off; is a minus missing?"
            );
            node.report(package, Level::Warning, Code::LargeTolerance, &message);
        }
        Some(found)
    }

    pub fn apply(&mut self, package: &mut Package, test: &mut Test) {
        let data = self.data;
        let case = &data.cases[&test.name];
        let find = |keys: &[&str]| {
            let own = keys.iter().find_map(|key| case.config.as_ref()?.get(key));
            own.or_else(|| data.inherited(parent(&test.name), keys))
        };
        let nodes = [
            find(&["args"]),
            find(&["input_validator_args", "input_validator_flags"]),
            find(&["output_validator_args", "output_validator_flags"]),
            find(&["answer_validator_args"]),
        ];
        let origin = nodes.map(|node| node.map(std::ptr::from_ref));
        if !self.made.contains_key(&origin) {
            let setup = self.make(package, nodes);
            self.made.insert(origin, Arc::new(setup));
        }
        test.setup = Arc::clone(&self.made[&origin]);
        if !case.files.is_empty() {
            Arc::make_mut(&mut test.setup).files.clone_from(&case.files);
        }
    }

    fn make(
        &self,
        package: &mut Package,
        [args, input, output, answer]: [Option<&Node>; 4],
    ) -> TestSetup {
        let mut setup = TestSetup {
            solver_args: args.map(|it| it.words(package)).unwrap_or_default(),
            validator_args: vec![Vec::new(); self.jury.validators.len()],
            checker_args: self.flags.clone(),
            answer_validator_args: answer.map(|it| it.words(package)).unwrap_or_default(),
            ..TestSetup::default()
        };
        if let Some(node) = input {
            self.give_input_args(package, node, &mut setup.validator_args);
        }
        setup.validator_args.iter_mut().for_each(|it| it.extend_from_slice(&setup.solver_args));
        if let Some(node) = output {
            // Legacy may name the validator too, and there is only one.
            let words = node.get("flags").unwrap_or(node);
            if words.get("name").is_none() {
                setup.checker_args.extend(words.words(package));
            }
            if self.jury.output_validator.is_none() {
                setup.comparison = self.compare(package, node, &setup.checker_args);
            }
        }
        setup
    }

    fn give_input_args(&self, package: &mut Package, node: &Node, args: &mut [Vec<String>]) {
        let pairs = match (&node.value, node.get("name"), node.get("flags")) {
            (_, Some(name), Some(flags)) => vec![(name, flags)],
            (Value::Map(pairs), ..) => pairs.iter().map(|(name, words)| (name, words)).collect(),
            _ => return args.fill(node.words(package)),
        };
        for (name, words) in pairs {
            let is_it = |path: &Path| {
                [path.file_name(), path.file_stem()].contains(&Some(name.as_str().as_ref()))
            };
            match self.jury.validators.iter().position(|it| is_it(&it.program.path)) {
                Some(index) => args[index] = words.words(package),
                None if self.jury.unusable.iter().any(|it| is_it(it)) => {}
                None if self.jury.grammars.iter().any(|it| is_it(&it.path)) => {}
                None => {
                    let name_shown = quoted(name.as_str());
                    let message =
                        format!("there is no input validator {name_shown}; correct the name");
                    name.report(package, Level::Warning, Code::UnknownKey, &message);
                }
            }
        }
    }

    /// Outputs can be tried alone only where `is_batch`: one pass, and no interaction.
    pub fn probes(&mut self, package: &mut Package, is_batch: bool) -> Vec<Probe> {
        let mut probes = Vec::new();
        let uses = [Use::Sample, Use::InvalidInput, Use::InvalidOutput, Use::ValidOutput];
        for mut test in self.data.tests(&uses) {
            let output = self.data.cases[&test.name].output.clone();
            let has_answer = test.answer.exists() || test.stated().answer.is_some();
            let expects = match (Use::of(&test.name), output) {
                (Some(Use::Sample), Some(output)) if is_batch && has_answer => {
                    Ok(ProbeKind::ValidOutput(output))
                }
                (Some(Use::Sample), _) => continue,
                (Some(Use::InvalidInput), _) if self.jury.unusable.is_empty() => {
                    Ok(ProbeKind::InvalidInput)
                }
                (Some(Use::InvalidInput), _) => Err("not every input validator can be run"),
                _ if !is_batch => Err("the problem is interactive or has several passes"),
                (_, None) => Err("it has no .out file; add one"),
                _ if !has_answer => Err("it has no .ans file; add one"),
                (Some(Use::InvalidOutput), Some(output)) => Ok(ProbeKind::InvalidOutput(output)),
                (_, Some(output)) => Ok(ProbeKind::ValidOutput(output)),
            };
            match expects {
                Ok(expects) => {
                    self.apply(package, &mut test);
                    probes.push(Probe { test, expects });
                }
                Err(why) => {
                    let message = format!("this is not tried, since {why}");
                    package.warn(Code::UnusedFile, &test.input, message);
                }
            }
        }
        probes
    }
}
