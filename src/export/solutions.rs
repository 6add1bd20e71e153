//! The jury's solutions, each with what it is known to earn.

use super::draft::{Material, Package};
use super::graders::Grader;
use super::names::{Taken, plain};
use super::sources::{self, family};
use crate::judge::Purpose;
use crate::language::Source;
use crate::model::{Solution, SubmissionResult, TestResult, Verdict};
use crate::store::Blob;

pub struct Carried<'a> {
    index: usize,
    /// Unique among the solutions, and with no extension.
    pub stem: String,
    pub source: Source,
    solution: &'a Solution,
    pub result: &'a SubmissionResult,
    pub is_reference: bool,
}

/// Those that can be carried over. A warning names each of the others.
pub fn carried<'a>(material: &'a Material, package: &mut Package) -> Vec<Carried<'a>> {
    let (problem, mut taken, mut all) = (material.problem, Taken::default(), Vec::new());
    for (index, (solution, result)) in problem.solutions.iter().zip(&material.results).enumerate() {
        let program = &solution.program;
        let source = sources::read(material, program, Purpose::Solution).ok();
        let is_filed = result.verdict != Verdict::Ce
            && (result.verdict != Verdict::Je || !solution.expectations.is_empty());
        let Some(source) = source.filter(|it| is_filed && it.language().is_some()) else {
            package.warn(format!(
                "{} is left out, since it is no source that builds here",
                program.name
            ));
            continue;
        };
        let name = plain(&crate::text::file_name(&program.path));
        let stem =
            name.rsplit_once('.').filter(|_| program.path.is_file()).map_or(&*name, |it| it.0);
        let is_reference = problem.reference.as_ref().is_some_and(|it| it.path == program.path);
        let stem = taken.claim(&stem.replace('.', "_"), "_");
        all.push(Carried { index, stem, source, solution, result, is_reference });
    }
    all
}

impl Carried<'_> {
    pub fn language(&self) -> &str {
        family(&self.source)
    }

    /// What starts a comment to the end of its line.
    pub fn comment_mark(&self) -> Option<&'static str> {
        match self.language() {
            "python" | "ruby" | "perl" | "shell" => Some("#"),
            "c" | "cpp" | "java" | "rust" | "go" | "kotlin" | "javascript" | "csharp"
            | "pascal" => Some("//"),
            _ => None,
        }
    }

    pub fn is_judged(&self) -> bool {
        self.result.verdict != Verdict::Je
    }

    /// That of its first failure among `tests`, or else what it is declared to get.
    pub fn verdict_on(&self, tests: impl IntoIterator<Item = usize>) -> Verdict {
        if !self.is_judged() {
            let required = self
                .solution
                .expectations
                .iter()
                .flat_map(|it| it.required.iter().chain(&it.overall));
            let declared = required.copied().find(|it| Verdict::FAILURES.contains(it));
            return declared.filter(|_| !self.solution.must_pass()).unwrap_or(Verdict::Ac);
        }
        let mut verdicts = tests.into_iter().map(|it| self.result.tests[it].verdict);
        verdicts.find(|it| it.is_failure()).unwrap_or(Verdict::Ac)
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict_on(0..self.result.tests.len())
    }

    /// Whether it fails in no other way, on the tests that were skipped either.
    pub fn fails_only_by(&self, verdict: Verdict) -> bool {
        let is_fine = |it: &Verdict| [Verdict::Ac, verdict].contains(it);
        let is_promised = self.solution.expectations.iter().any(|it| {
            it.tests.is_none() && !it.permitted.is_empty() && it.permitted.iter().all(is_fine)
        });
        let fits =
            |it: &TestResult| is_fine(&it.verdict) || (it.verdict == Verdict::Skip && is_promised);
        !self.is_judged() || self.result.tests.iter().all(fits)
    }

    /// More than nothing, and less than everything.
    pub fn partial_score(&self) -> Option<f64> {
        let most = self.result.max_score.unwrap_or(f64::INFINITY);
        self.result.score.filter(|it| *it > 0.0 && *it < most - 1e-6)
    }

    /// As `PLACE.ext`, or as a folder where its files' names matter. Gives the path.
    pub fn write(&self, place: &str, graders: &[Grader], package: &mut Package) -> String {
        let mut source = self.source.clone();
        let grader = graders.iter().find(|it| it.language == Some(self.language()));
        let extension = source.main.rsplit('.').next().unwrap_or_default().to_owned();
        let imported = grader.and_then(Grader::imported_stem).filter(|_| source.files.len() == 1);
        if let Some(stem) = imported {
            source.rename(&self.source.main, &format!("{stem}.{extension}"));
        } else if sources::is_c(&source) {
            source = sources::tidied(source);
        }
        // Java's file is named after its class.
        let is_bound = imported.is_some() || extension == "java";
        let path = if is_bound
            && !format!("{place}.{extension}").ends_with(&format!("/{}", source.main))
        {
            package.files.graft(&format!("{place}/"), sources::tree(&source));
            place.to_owned()
        } else {
            sources::place(&source, place, &mut package.files)
        };
        package.solutions.push((self.index, path.clone()));
        path
    }

    /// For a target whose submissions are one file each. `edit` may add to its text.
    pub fn write_as_one_file(
        &self,
        place: &str,
        edit: impl Fn(Blob) -> Blob,
        package: &mut Package,
    ) {
        let Some(file) = sources::as_one_file(&self.source) else {
            return self.leave_out("it has several files", package);
        };
        let path = format!("{place}.{}", self.source.main.rsplit('.').next().unwrap_or_default());
        package.files.add(&path, edit(file));
        package.solutions.push((self.index, path));
    }

    pub fn leave_out(&self, why: &str, package: &mut Package) {
        package.warn(format!("{} is left out, since {why}", self.solution.program.name));
    }

    /// Its folder in a native problem.
    pub fn native_folder(&self) -> &'static str {
        match self.verdict() {
            Verdict::Ac if self.partial_score().is_none() => "accepted",
            _ if self.partial_score().is_some() => "partially_accepted",
            verdict if !self.fails_only_by(verdict) => "rejected",
            Verdict::Wa => "wrong_answer",
            Verdict::Tle => "time_limit_exceeded",
            Verdict::Mle => "memory_limit_exceeded",
            Verdict::Ole => "output_limit_exceeded",
            _ => "run_time_error",
        }
    }

    /// Below `solutions/`, with no extension.
    pub fn native_place(&self) -> String {
        match self.native_folder() {
            "accepted" if self.is_reference => "reference".to_owned(),
            folder => format!("{folder}/{}", self.stem),
        }
    }
}
