//! A program as its package's home judge would take it: to that standard, or on PyPy.

use std::sync::Arc;

use super::build::build_job;
use super::classify::describe_ending;
use super::{Judge, JudgeError, Result, older_gcc};
use crate::exec::{Collect, Job, Reuse, Side};
use crate::language::{Form, Language, Source};
use crate::model::{Dialect, LanguageSpec, Problem, Program, Words};

/// The one name for Python that a package's dialect leaves alone.
const CPYTHON: &str = "cpython";
const FITS_PYPY: &str = include_str!("fits_pypy.py");
const UNFIT: i32 = 3;

impl Judge {
    pub(super) fn apply_dialect(
        &self,
        source: &mut Source,
        problem: &Problem,
        program: &Program,
        is_jury: bool,
    ) -> Result<()> {
        let Some(language) = source.language().cloned() else { return Ok(()) };
        let dialect = dialect_of(problem, program);
        if let Some(declared) = language.in_dialect(dialect) {
            source.form = Form::Language(Arc::new(declared));
        }
        if let Some(flags) = problem.assignment.flags.get(&language.name).filter(|_| !is_jury) {
            source.form = Form::Language(Arc::new(language.with_flags(flags.clone())));
        }
        if language.name == "cpp" {
            older_gcc::keep_working(source, dialect)?;
        }
        if dialect.pypy
            && language.name == "python"
            && !program.language.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(CPYTHON))
            && !self.languages.defines_python()
            && let Ok(pypy) = self.languages.named("pypy")
            && pypy.toolchain().is_ok()
            && self.fits_pypy(pypy, source)?
        {
            source.form = Form::Language(Arc::clone(pypy));
        }
        Ok(())
    }

    /// PyPy is asked, since only it knows its version and its modules.
    fn fits_pypy(&self, pypy: &Language, source: &Source) -> Result<bool> {
        let tool = pypy.spec.run.iter().filter_map(|run| run.0.first()).map(String::as_str);
        let command = tool.chain(["-B", "-E", "-s", "-c", FITS_PYPY, "{sources}"]);
        let build = Some(Words(command.map(String::from).collect()));
        let asking = pypy.variant(LanguageSpec { build, ..pypy.spec.clone() });
        let Some(job) = build_job(&asking, source, &[], Side::Contestant)? else {
            return Ok(false);
        };
        let job = Job { collect: Collect::Nothing, reuse: Reuse::Statuses(&[0, UNFIT]), ..job };
        let report = self.executor.execute(&job)?.report;
        match report.status() {
            Some(0) => Ok(true),
            Some(UNFIT) => Ok(false),
            _ => {
                let ending = describe_ending(&report, &job.caps);
                let message = format!(
                    "PyPy {ending} while it read the program; see `judge doctor`, or keep to \
                     CPython with an empty [languages.python] in judge.toml"
                );
                Err(JudgeError::new(message).with_detail(report.stderr))
            }
        }
    }
}

/// A solution keeps what it declares when a user names it by its path.
fn dialect_of(problem: &Problem, program: &Program) -> Dialect {
    let is_it = |it: &&Program| {
        it.path.file_name() == program.path.file_name()
            && it.path.canonicalize().ok() == program.path.canonicalize().ok()
    };
    let as_solution = || problem.solutions.iter().map(|it| &it.program).find(is_it)?.dialect;
    program.dialect.or_else(as_solution).unwrap_or(problem.dialect)
}
