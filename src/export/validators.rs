//! Input validators, behind one script where a target would call them in another way.

use super::draft::{Material, Package, Result};
use super::names::{Taken, plain};
use super::save::Tree;
use super::scripts::{self, Portable, Workshop};
use super::sources;
use crate::model::{Protocol, VALIDATED_FILE, Validation};
use crate::store::Blob;

pub struct Validators<'a> {
    material: &'a Material<'a>,
    programs: Vec<Portable>,
    /// They are called as they are, each once on every test.
    is_direct: bool,
    /// What the script runs for each value of its argument, from 1.
    sets: Vec<Vec<Validation>>,
}

impl<'a> Validators<'a> {
    /// The target can call `most` programs, in these protocols.
    pub fn of(material: &'a Material<'a>, protocols: &[Protocol], most: usize) -> Result<Self> {
        let problem = material.problem;
        let programs = problem.validators.iter().map(|it| Portable::of(material, &it.program));
        let programs = programs.collect::<Result<Vec<_>>>()?;
        let is_plain = |calls: Vec<Validation>| {
            calls.iter().map(|it| it.validator).eq(0..programs.len())
                && calls.iter().all(|it| {
                    it.env.is_empty()
                        && it.args == calls[0].args
                        && it.args.iter().all(|it| plain_word(it))
                })
        };
        let is_direct = programs.len() <= most
            && problem.validators.iter().all(|it| protocols.contains(&it.protocol))
            && problem.tests.iter().all(|it| is_plain(problem.validations(it)));
        Ok(Self { material, programs, is_direct, sets: Vec::new() })
    }

    /// The protocol of the first, unless they are behind the script.
    pub fn direct_protocol(&self) -> Option<Protocol> {
        Some(self.material.problem.validators.first().filter(|_| self.is_direct)?.protocol)
    }

    /// The arguments for a folder of `tests`, which is held to what all of `declared` are, if that
    /// is given. An empty one says that the tests are copies, whose originals are checked in full.
    pub fn args_for(
        &mut self,
        tests: &[usize],
        declared: Option<&[usize]>,
        package: &mut Package,
    ) -> Vec<String> {
        let problem = self.material.problem;
        let is_copy = declared.is_some_and(<[usize]>::is_empty);
        let tests = declared.filter(|_| !is_copy).unwrap_or(tests);
        let each = Vec::from_iter(tests.iter().map(|&it| problem.validations(&problem.tests[it])));
        let mut calls = each.last().cloned().unwrap_or_default();
        calls.retain(|call| each.iter().all(|it| it.contains(call)));
        for call in each
            .iter()
            .flatten()
            .filter(|it| !is_copy && calls.iter().all(|own| own.validator != it.validator))
        {
            package.warn(format!(
                "tests that {} checks with different arguments share a folder now, so it may check less there",
                self.programs[call.validator].name
            ));
        }
        if self.is_direct || self.programs.is_empty() {
            return calls.first().map(|it| it.args.clone()).unwrap_or_default();
        }
        if !self.sets.contains(&calls) {
            self.sets.push(calls.clone());
        }
        self.sets
            .iter()
            .zip(1..)
            .filter(|it| *it.0 == calls)
            .map(|it| format!("set{}", it.1))
            .collect()
    }

    /// Each program, under a name of its own. `statuses` are the script's for valid and invalid.
    pub fn write(
        &self,
        prefix: &str,
        fixed_name: Option<&str>,
        statuses: [i32; 2],
        into: &mut Tree,
    ) {
        if !self.is_direct && !self.programs.is_empty() {
            return into.graft(&format!("{prefix}validator/"), self.behind_script(statuses));
        }
        let mut taken = Taken::default();
        for program in &self.programs {
            let own = plain(program.name.rsplit('/').next().unwrap_or_default());
            let stem = fixed_name.unwrap_or(own.split('.').next().unwrap_or_default());
            let place = format!("{prefix}{}", taken.claim(stem, "_"));
            if program.needs_no_script() {
                sources::place(&program.source, &place, into);
            } else {
                into.graft(&format!("{place}/"), program.with_scripts(""));
            }
        }
    }

    fn behind_script(&self, [valid, invalid]: [i32; 2]) -> Tree {
        let mut workshop = Workshop::default();
        let commands = Vec::from_iter(self.programs.iter().map(|it| workshop.add(it, "")));
        let mut lines = vec![
            "folder=$(mktemp -d 2>/dev/null || mktemp -d ./validator-XXXXXX)".to_owned(),
            "trap 'rm -rf \"$folder\"' EXIT".to_owned(),
            format!("input=$folder/{VALIDATED_FILE}\ncat >\"$input\""),
            format!(
                "expect() {{\n    status=0 wanted=$1\n    shift\n    (cd \"$folder\" && env \"$@\" <{VALIDATED_FILE}) || status=$?"
            ),
            format!("    [ \"$status\" = \"$wanted\" ] || exit {invalid}\n}}"),
            "case ${1:-set1} in".to_owned(),
        ];
        for (calls, number) in self.sets.iter().zip(1..) {
            lines.push(format!("set{number})"));
            for call in calls {
                let is_kattis =
                    self.material.problem.validators[call.validator].protocol == Protocol::Kattis;
                let env =
                    Vec::from_iter(call.env.iter().map(|(name, value)| format!("{name}={value}")));
                let command =
                    scripts::line(&[&env[..], &commands[call.validator], &call.args].concat());
                lines.push(format!("    expect {} {command}", if is_kattis { 42 } else { 0 }));
            }
            lines.push("    ;;".to_owned());
        }
        lines.push(format!("*) exit 1 ;;\nesac\nexit {valid}"));
        workshop.tree.add_program("run", scripts::starter(&lines));
        workshop.finish()
    }
}

/// Whether it survives being split at spaces.
pub fn plain_word(word: &str) -> bool {
    !word.is_empty() && !word.contains(|it: char| it.is_whitespace() || "\"'\\".contains(it))
}

/// Each Checktestdata script, with a name for it and the problem's constants filled in.
pub fn grammars(material: &Material) -> Result<Vec<(String, Blob)>> {
    let (problem, mut taken) = (material.problem, Taken::default());
    let grammar = |path: &std::path::Path| {
        let stem = plain(&path.file_stem().unwrap_or_default().to_string_lossy());
        Ok((format!("{}.ctd", taken.claim(&stem, "_")), sources::read_filled(material, path)?))
    };
    problem.grammars.iter().map(|it| it.path.as_path()).map(grammar).collect()
}
