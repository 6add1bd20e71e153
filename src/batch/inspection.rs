//! A test on which a submission's source is judged, and nothing is run.

use std::io;
use std::path::Path;

use walkdir::WalkDir;

use super::prepared::{Prepared, Role};
use crate::judge::{JudgeError, Result};
use crate::model::{Program, Test, TestResult};
use crate::store::{Blob, Files};
use crate::text::{file_name, is_litter};

/// Under their own names. Links inside a folder are passed over.
fn files_of(path: &Path) -> io::Result<Files> {
    let walk = WalkDir::new(path).into_iter();
    let mut files = Files::new();
    for entry in walk.filter_entry(|it| it.depth() == 0 || !file_name(it.path()).starts_with('.')) {
        let entry = entry?;
        let is_lone = entry.depth() == 0 && entry.path().is_file();
        if is_lone || (entry.file_type().is_file() && !is_litter(&file_name(entry.path()))) {
            let name = if is_lone {
                file_name(path)
            } else {
                entry.path().strip_prefix(path).unwrap_or(path).to_string_lossy()
            };
            files.insert(name.into_owned(), Blob::from_path(entry.path())?);
        }
    }
    Ok(files)
}

pub fn inspect(
    prepared: &Prepared,
    test: &Test,
    program: &Program,
    language: &str,
) -> Result<TestResult> {
    let Prepared { session, problem, .. } = prepared;
    let validator = problem
        .static_validator
        .as_ref()
        .ok_or_else(|| JudgeError::new("the problem has no static validator"))?;
    let validator = prepared.referee(Role::StaticValidator, validator)?;
    let source = session.judge.source(problem, program, prepared.purpose_of(program));
    let source = source.map_err(|error| JudgeError::new(error.to_string()))?;
    let entry = source.class.as_ref().unwrap_or(&source.shown.1);
    let code = if ["python", "pypy"].contains(&language) { "python3" } else { language };
    session.judge.inspect(&validator, problem, test, [code, entry], files_of(&program.path)?)
}
