//! Tests that a command of the teacher's runs, and writes a report of.

use std::collections::HashSet;

use super::reports::{self, PARENT, Report, Reported};
use super::{Bench, Outcomes, breakdown, measured};
use crate::exec::{Collect, Job, JobOutcome, Reuse, Side};
use crate::judge::project::teachers_fault;
use crate::judge::scripts::shell;
use crate::judge::trial::both_ends;
use crate::judge::{BuildError, Executable, Judge, JudgeError, Result};
use crate::model::{Filter, Framework, Problem, ReportKind, TestFunction, TestResult, Verdict};
use crate::text::{excerpt, shell_word};
use crate::units::MIB;

const BLANK: &str = "{test}";
/// How many tests' time a command gets while its tests are not known.
const TESTS_ASSUMED: usize = 12;

/// The command for this test alone, if there is one.
fn alone(command: &str, function: &TestFunction) -> Option<String> {
    let TestFunction { classes, name, filter, .. } = function;
    let last = command.rsplit(['&', ';']).next().unwrap_or(command).trim_start();
    let full = shell_word(&[&classes[..], std::slice::from_ref(name)].concat().join("."));
    match filter {
        _ if command.contains(BLANK) => Some(command.replace(BLANK, &full)),
        Filter::GoogleTest => {
            let suite = classes.concat();
            Some(format!(
                "export GTEST_FILTER='{suite}.{name}:*/{suite}.{name}/*:{suite}/*.{name}'\n{command}"
            ))
        }
        Filter::Catch if last.starts_with("./") && !last.contains(['|', '>']) => {
            let escaped = name
                .chars()
                .flat_map(|it| [Some('\\').filter(|_| "\\,[]*\"~".contains(it)), Some(it)]);
            Some(format!("{command} {}", shell_word(&String::from_iter(escaped.flatten()))))
        }
        Filter::Node if command.contains("node ") => {
            let pattern = shell_word(&format!("--test-name-pattern=^{}$", regex::escape(name)));
            Some(command.replacen("node ", &format!("node {pattern} "), 1))
        }
        _ => None,
    }
}

fn is_of(reported: &Reported, function: &TestFunction) -> bool {
    let is_case = |name: &str| {
        name.strip_prefix(&function.name).is_some_and(|it| {
            it.is_empty() || (function.filter != Filter::None && it.starts_with('/'))
        })
    };
    let is_in_class =
        function.classes.iter().all(|class| reported.class.split('/').any(|it| it == class));
    (is_case(&reported.name) && is_in_class)
        || format!("{}/{}", reported.class, reported.name) == function.name
}

/// With its class where the name alone does not tell it from another.
fn names(tests: &[Reported]) -> Vec<String> {
    let tests =
        Vec::from_iter(tests.iter().filter(|it| it.class != PARENT && it.verdict != Verdict::Skip));
    let is_shared =
        |test: &Reported| tests.iter().any(|it| it.name == test.name && it.class != test.class);
    let mut names = Vec::from_iter(tests.iter().map(|it| {
        if is_shared(it) { format!("{}/{}", it.class, it.name) } else { it.name.clone() }
    }));
    let mut seen = HashSet::new();
    names.retain(|it| seen.insert(it.clone()));
    names
}

impl Judge {
    /// The tests that a problem's command reports on a hand-in of the teacher's own.
    pub fn list_suite(
        &self,
        problem: &Problem,
        hand_in: &Executable,
    ) -> Result<Vec<String>, BuildError> {
        let framework = problem.kind.suite().and_then(|it| it.framework.as_ref());
        let (Some(Framework::Command { command, report }), Some(project)) =
            (framework, &problem.assignment.project)
        else {
            return Ok(Vec::new());
        };
        let bench = Bench { judge: self, problem, project, hand_in };
        let (job, outcome, report) =
            bench.report_of(&command.replace(BLANK, ""), *report, TESTS_ASSUMED)?;
        if report.tests.is_empty() || report.is_cut_short || breakdown(&job, &outcome).is_some() {
            return Err(JudgeError::new("its report is missing or cut short")
                .with_detail(outcome.report.stderr)
                .into());
        }
        Ok(names(&report.tests))
    }
}

impl Bench<'_> {
    fn report_of(
        &self,
        command: &str,
        kind: ReportKind,
        tests: usize,
    ) -> Result<(Job, JobOutcome, Report), BuildError> {
        let limit = self.problem.time_limit();
        let extension = if kind == ReportKind::Junit { ".xml" } else { ".tap" };
        let mut files = self.hand_in.data.clone();
        // A report that was handed in must not pass for this run's.
        let is_teachers = |name: &String| self.project.files.iter().any(|it| it.0 == *name);
        files.retain(|name, file| {
            !name.ends_with(extension)
                || is_teachers(name)
                || file.text(MIB).is_ok_and(|it| reports::read(kind, &it) == Ok(Report::default()))
        });
        let job = Job {
            toolchain: self.hand_in.toolchain.clone(),
            files,
            collect: Collect::Ending(extension.to_owned()),
            time_limit: Some(limit * tests as u32),
            records: true,
            ..Job::new(Side::Contestant, shell(command), self.caps(limit, tests))
        };
        let job = self.judge.reusing(Reuse::SUCCESS, job);
        let outcome = self.judge.executor.execute(&job)?;
        let written = outcome.files.iter().filter(|(name, file)| {
            job.files.get(*name).is_none_or(|it| !it.same_content(file).unwrap_or(false))
        });
        let mut report = Report::default();
        for (name, file) in [("its output", &outcome.stdout)]
            .into_iter()
            .chain(written.map(|it| (it.0.as_str(), it.1)))
        {
            match reports::read(kind, &file.text(16 * MIB)?) {
                Ok(part) => { report.is_cut_short |= part.is_cut_short; report.tests.extend(part.tests); }
                Err(_) if breakdown(&job, &outcome).is_some() => {}
                Err(why) => return Err(JudgeError::of_jury(format!("the tests' report in {name} is no valid XML: {why}; have it written to a file of its own")).into()),
            }
        }
        if report.tests.is_empty() && outcome.report.status().is_some_and(|it| it != 0) {
            let said = outcome.stdout.text(MIB / 64)? + &outcome.report.stderr;
            if let Some(error) = teachers_fault(&said, self.project) {
                return Err(error.into());
            } else if [": error: ", "undefined reference"].iter().any(|it| said.contains(it)) {
                return Err(BuildError::Compile(said));
            }
        }
        Ok((job, outcome, report))
    }

    /// Each test runs alone where the command allows that, and the others together.
    pub(super) fn run_command(
        &self,
        command: &str,
        kind: ReportKind,
        functions: &[&TestFunction],
        unlisted: &mut Vec<String>,
    ) -> Result<Outcomes, BuildError> {
        let mut outcomes = Outcomes::new();
        let (apart, together): (Vec<&TestFunction>, Vec<_>) =
            functions.iter().partition(|it| alone(command, it).is_some());
        let (mut has_reported, mut said) = (false, String::new());
        let runs = apart.iter().filter_map(|it| Some((alone(command, it)?, vec![*it])));
        for (command, chosen) in
            runs.chain((!together.is_empty()).then(|| (command.to_owned(), together)))
        {
            let (job, outcome, report) = self.report_of(&command, kind, chosen.len())?;
            let broken = breakdown(&job, &outcome);
            has_reported |= broken.is_some() || !report.tests.is_empty() || report.is_cut_short;
            let others =
                report.tests.iter().filter(|it| it.class != PARENT && it.verdict != Verdict::Skip);
            unlisted.extend(
                others
                    .filter(|it| !functions.iter().any(|own| is_of(it, own)))
                    .map(|it| it.name.clone()),
            );
            for &function in &chosen {
                let cases = Vec::from_iter(
                    report
                        .tests
                        .iter()
                        .filter(|it| is_of(it, function) && it.verdict != Verdict::Skip),
                );
                let result = match (
                    cases.iter().find(|it| it.verdict != Verdict::Ac).or(cases.first()),
                    &broken,
                ) {
                    (Some(case), _) if chosen.len() > 1 || broken.is_none() => {
                        result_of(case, &outcome)
                    }
                    (_, Some(broken)) => broken.clone(),
                    _ => measured(&outcome, Verdict::Rte, "the test did not report".to_owned()),
                };
                outcomes.insert(function.clone(), result);
            }
            said = outcome.report.stderr;
        }
        if !has_reported {
            let message = format!(
                "`{command}` wrote no report, to its output or to a file; see `report` under [unit], or this hand-in"
            );
            return Err(JudgeError::of_jury(message).with_detail(said).into());
        }
        Ok(outcomes)
    }
}

fn result_of(case: &Reported, outcome: &JobOutcome) -> TestResult {
    let words = Vec::from_iter(case.message.split_whitespace()).join(" ");
    let message = if words.is_empty() && case.verdict != Verdict::Ac {
        "the test failed".to_owned()
    } else {
        excerpt(words.as_bytes(), 200)
    };
    TestResult {
        stderr: both_ends(case.message.trim()),
        ..measured(outcome, case.verdict, message)
    }
}
