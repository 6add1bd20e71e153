//! A C or C++ program built twice more: with the sanitizers, and without optimisation.

use std::sync::Arc;

use super::build::build_job;
use super::{BuildError, Case, Executable, Judge, JudgeError, Jury, Result};
use crate::exec::{Reuse, Side, WORK_FOLDER};
use crate::language::{Form, SANITIZERS, Source};
use crate::model::{Assignment, Limits, Problem, Syntax, TestResult, Verdict};
use crate::store::Blob;
use crate::units::GIB;

/// How many times the problem's time and memory a sanitized program gets.
pub const ROOM: u32 = 8;
const LEAK_FINDER: &str = ".leaks.so";
const OPTIONS: &str = "detect_leaks=0:verify_asan_link_order=0:allocator_may_return_null=1:print_legend=0:detect_stack_use_after_return=0";
const SIGNS: [&str; 3] =
    [": runtime error: ", "ERROR: AddressSanitizer: ", "ERROR: LeakSanitizer: "];

#[derive(Debug)]
pub struct Memcheck {
    sanitized: Executable,
    unoptimised: Executable,
    /// The author's files, to tell their lines from a library's.
    files: Vec<String>,
}

/// What the further builds made of one test.
#[derive(Debug)]
pub enum Remark {
    /// The verdict without optimisation.
    Differs(Verdict),
    /// Why the sanitized run proves nothing.
    Unfinished(String),
}

/// The same problem with room for a sanitized program.
pub fn with_room(problem: &Problem) -> Problem {
    let memory = problem.limits.memory;
    let memory = (memory * u64::from(ROOM)).clamp(GIB, memory.max(4 * GIB));
    Problem { limits: Limits { memory, ..problem.limits }, ..problem.clone() }
}

impl Judge {
    /// A C or C++ program built with the sanitizers. `None` for any other, or where its build
    /// takes no flags.
    pub fn sanitized(&self, source: &Source) -> Option<Result<Executable, BuildError>> {
        let language = source.language().filter(|it| it.spec.syntax == Some(Syntax::C))?;
        let mut source = source.clone();
        source.form = Form::Language(Arc::new(language.sanitized()?));
        Some(self.build_source(&source, Side::Contestant).result)
    }

    /// `None` for a program in another language.
    pub(super) fn memcheck(
        &self,
        source: &Source,
        assignment: &Assignment,
    ) -> Result<Option<Memcheck>> {
        let is_c = |name: &String| {
            self.languages.of_file(name).is_some_and(|it| it.spec.syntax == Some(Syntax::C))
        };
        let is_built = assignment.project.as_ref().is_none_or(|it| it.build.is_some());
        if !is_built || !source.sources.iter().any(is_c) {
            return Ok(None);
        }
        let build = |flags: &[&str]| {
            let built = match (&assignment.project, source.language()) {
                (Some(project), _) => self.build_project(source, project, flags),
                (None, language) => {
                    let language = language.and_then(|it| it.with_further_flags(flags));
                    let language = language
                        .ok_or_else(|| JudgeError::new("its build command has no {flags}"))?;
                    let mut source = source.clone();
                    source.form = Form::Language(Arc::new(language));
                    self.build_source(&source, Side::Contestant).result
                }
            };
            built.map_err(
                |(BuildError::Compile(detail) | BuildError::Judge(JudgeError { detail, .. }))| {
                    JudgeError::new(
                        "this can't be built to check its memory; install libasan and libubsan",
                    )
                    .with_detail(detail)
                },
            )
        };
        // Warnings differ with the optimisation, and must not stop a program that did build.
        let mut sanitized = build(&[&["-O0", "-w"][..], &SANITIZERS].concat())?;
        sanitized.data.insert(LEAK_FINDER.to_owned(), self.leak_finder()?);
        let folder = if assignment.project.is_some() { WORK_FOLDER } else { "." };
        sanitized.env.extend([
            ("LD_PRELOAD".into(), format!("{folder}/{LEAK_FINDER}")),
            ("ASAN_OPTIONS".into(), OPTIONS.into()),
        ]);
        let files = source
            .files
            .keys()
            .chain([&source.shown.1])
            .filter(|it| !it.is_empty())
            .cloned()
            .collect();
        Ok(Some(Memcheck { sanitized, unoptimised: build(&["-O0", "-w"])?, files }))
    }

    fn leak_finder(&self) -> Result<Blob> {
        let language = self.languages.named("c").map_err(JudgeError::new)?;
        let source = Source::of_text(language, include_str!("leaks.c"));
        let failed = || {
            JudgeError::new("the C compiler can't build the check for leaks; see `judge doctor`")
        };
        let mut job = build_job(language, &source, &[], Side::Jury)?.ok_or_else(failed)?;
        job.argv.truncate(1);
        job.argv.extend(
            ["-O1", "-shared", "-fPIC", &source.main, "-o", "leaks.so", "-ldl"].map(String::from),
        );
        job.reuse = Reuse::SUCCESS;
        let mut outcome = self.executor.execute(&job)?;
        outcome.files.remove("leaks.so").ok_or_else(|| failed().with_detail(outcome.report.stderr))
    }

    /// Makes `result` an `RTE` if the sanitizers find a fault on its test. `roomy` is from [`with_room`].
    pub fn check_memory(
        &self,
        jury: &Jury,
        builds: &Memcheck,
        case: &Case,
        roomy: &Problem,
        result: &mut TestResult,
    ) -> Result<Option<Remark>> {
        const DECIDED: [Verdict; 3] = [Verdict::Ac, Verdict::Wa, Verdict::Rte];
        if !DECIDED.contains(&result.verdict) {
            return Ok(None);
        }
        let case = Case { problem: roomy, time_limit: case.time_limit * ROOM, ..case.clone() };
        let plain = self.trial(jury, &builds.unoptimised, &case)?.result.verdict;
        let differs =
            (plain != result.verdict && DECIDED.contains(&plain)).then_some(Remark::Differs(plain));
        let checked = self.trial(jury, &builds.sanitized, &case)?;
        let Some(message) = fault_in(&checked.stderr, &builds.files) else {
            let is_cut_short = !DECIDED.contains(&checked.result.verdict)
                || (checked.result.verdict == Verdict::Rte && result.verdict != Verdict::Rte);
            return Ok(
                differs.or(is_cut_short.then_some(Remark::Unfinished(checked.result.message)))
            );
        };
        let (cpu_ms, wall_ms, memory_kib, cached) =
            (result.cpu_ms, result.wall_ms, result.memory_kib, result.cached);
        let stderr = super::trial::both_ends(
            checked.stderr.split("\nShadow bytes").next().unwrap_or_default(),
        );
        *result = TestResult {
            cpu_ms,
            wall_ms,
            memory_kib,
            cached,
            stderr,
            ..TestResult::new(&result.name, Verdict::Rte, message)
        };
        Ok(differs)
    }
}

/// The first fault that a sanitizer reports, after the author's line. The sanitizers' own frames
/// are larger, so a stack that overflows under them proves nothing.
fn fault_in(said: &str, files: &[String]) -> Option<String> {
    let (at, sign) = SIGNS.iter().filter_map(|it| Some((said.find(it)?, it))).min()?;
    let what =
        said[at + sign.len()..].lines().next().filter(|it| !it.starts_with("stack-overflow"))?;
    let what = [" on address", " on unknown", " on 0x", " (pc"]
        .iter()
        .fold(what, |what, end| what.split(end).next().unwrap_or(what));
    let report = &said[said[..at].rfind('\n').map_or(0, |it| it + 1)..];
    let place = report.split_whitespace().find_map(|word| {
        let mut parts = word.split(':');
        let (path, line) = (parts.next()?, parts.next()?.parse::<u32>().ok()?);
        let is_it = |name: &&String| std::path::Path::new(path).ends_with(name);
        Some(format!("{}:{line}: ", files.iter().find(is_it)?))
    });
    let kind = match *sign {
        ": runtime error: " => "undefined behaviour",
        _ if sign.contains("Leak") => "a leak of what is allocated here",
        _ => "a memory error",
    };
    Some(format!("{}{kind}: {what}", place.unwrap_or_default()))
}
