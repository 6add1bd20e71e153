//! A checker that compares as the problem does, for a target that can't.

use super::{Referees, Role, common};
use crate::export::draft::{Aspect, Package, Result};
use crate::model::{CompareMode, Comparison, JuryProgram, LineBreaks, Program, Protocol};

const SOURCE: &str = include_str!("compare.c");

pub fn settings(comparison: &Comparison) -> Vec<String> {
    let switches = [
        ("exact", comparison.mode == CompareMode::Exact),
        ("lines", comparison.mode == CompareMode::Lines),
        ("ignore_case", comparison.ignore_case),
        ("same_space", comparison.space_sensitive),
        ("same_lines", comparison.line_breaks == LineBreaks::Same),
        ("same_filled_lines", comparison.line_breaks == LineBreaks::SameButBlank),
        ("ends_lines", comparison.ends_lines),
    ];
    let tolerances =
        [("absolute", comparison.absolute_tolerance), ("relative", comparison.relative_tolerance)];
    let tolerances =
        tolerances.into_iter().filter_map(|(name, it)| Some(format!("{name}={:e}", it?)));
    switches.into_iter().filter(|it| it.1).map(|it| it.0.to_owned()).chain(tolerances).collect()
}

impl Referees<'_> {
    /// Where no program decides, gives the target's own words for the comparison. If it has none,
    /// a checker takes over.
    pub fn compare_with<T>(
        &mut self,
        package: &mut Package,
        in_own_words: impl Fn(Comparison) -> Option<T>,
    ) -> Result<Option<T>> {
        if !self.stages.is_empty() {
            return Ok(None);
        }
        let problem = self.material.problem;
        let shared = common(problem, |test| Comparison {
            allows_rounding: false,
            ..problem.comparison(test)
        });
        let own = shared.and_then(in_own_words);
        if own.is_none() {
            self.add_comparer(package)?;
        }
        Ok(own)
    }

    pub(super) fn add_comparer(&mut self, package: &mut Package) -> Result {
        let problem = self.material.problem;
        let modes = problem.tests.iter().map(|it| problem.comparison(it).mode);
        for mode in modes.filter(|it| it.is_partial() || *it == CompareMode::Values) {
            let message = format!("the `{}` comparison would become one of tokens", mode.name());
            package.lose(Aspect::Comparison, message);
        }
        let program = Program {
            built_in: Some(SOURCE),
            language: Some("c".to_owned()),
            ..Program::new("compare.c", &problem.root)
        };
        self.add(Role::Checker, &JuryProgram::new(program, Protocol::Testlib))?;
        if let Some(stage) = self.stages.last_mut() {
            let main = stage.program.source.main.clone();
            stage.program.source.rename(&main, "compare.c");
            stage.is_comparer = true;
        }
        Ok(())
    }
}
