//! A program as its package's home judge would take it: to that standard, or on PyPy.

use std::sync::Arc;

use super::build::build_job;
use super::classify::describe_ending;
use super::{Judge, JudgeError, Result, older_gcc};
use crate::exec::{Collect, Job, Reuse, Side};
use crate::language::{Form, Language, Source};
use crate::model::{Dialect, Include, LanguageSpec, Problem, Program, Syntax, Words};
use crate::store::Blob;

/// The one name for Python that a package's dialect leaves alone.
const CPYTHON: &str = "cpython";
const FITS_PYPY: &str = include_str!("fits_pypy.py");
const UNFIT: i32 = 3;
const UNBUFFERED: &str = "#include <stdio.h>\n\
    __attribute__((constructor)) static void unbuffer(void) { setvbuf(stdout, NULL, _IONBF, 0); }\n";

/// Only for compilers whose way to define a name is known.
fn added_flags(language: &Language, dialect: Dialect, program: &Program) -> Vec<String> {
    let compiler = language.spec.build.as_ref().and_then(|it| it.0.first()?.rsplit('/').next());
    let (prefix, own) = match compiler {
        _ if language.spec.syntax == Some(Syntax::C) => ("-D", &program.flags[..]),
        Some("fpc") => ("-d", &[][..]),
        Some("rustc") => ("--cfg=", &[][..]),
        Some("mcs") => ("-define:", &[][..]),
        _ => return Vec::new(),
    };
    dialect.defines.iter().map(|name| format!("{prefix}{name}")).chain(own.to_vec()).collect()
}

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
        if let Some(own) = source.language() {
            let added = added_flags(own, dialect, program);
            if !added.is_empty() {
                source.form = Form::Language(Arc::new(own.with_added_flags(&added)));
            }
        }
        if dialect.unbuffered {
            unbuffer(source);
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

fn unbuffer(source: &mut Source) {
    let Some(language) = source.language().cloned() else { return };
    if language.spec.syntax == Some(Syntax::C) {
        let name = format!(
            "judge_unbuffered.{}",
            language.extensions().first().map_or("c", String::as_str)
        );
        source.files.insert(name.clone(), Blob::from_bytes(UNBUFFERED));
        source.sources.push(name);
    } else if language.spec.syntax == Some(Syntax::Python) {
        let mut spec = language.spec.clone();
        spec.env.get_or_insert_default().insert("PYTHONUNBUFFERED".to_owned(), "1".to_owned());
        source.form = Form::Language(Arc::new(language.variant(spec)));
    }
}

/// A solution keeps what it declares when a user names it by its path.
fn as_declared<'a>(problem: &'a Problem, program: &Program) -> Option<&'a Program> {
    let is_it = |it: &&Program| {
        it.path.file_name() == program.path.file_name()
            && (it.path == program.path
                || it.path.canonicalize().ok() == program.path.canonicalize().ok())
    };
    problem.solutions.iter().map(|it| &it.program).find(is_it)
}

fn dialect_of(problem: &Problem, program: &Program) -> Dialect {
    program.dialect.or_else(|| as_declared(problem, program)?.dialect).unwrap_or(problem.dialect)
}

pub(super) fn own_include<'a>(problem: &'a Problem, program: &'a Program) -> Option<&'a Include> {
    program.include.as_ref().or_else(|| as_declared(problem, program)?.include.as_ref())
}
