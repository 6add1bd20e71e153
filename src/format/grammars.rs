//! Validators that are written in Checktestdata.

use std::sync::Arc;

use super::values::{Constants, substitute};
use crate::ctd::Script;
use crate::diagnostic::Diagnostic;
use crate::model::{Grammar, Program};
use crate::text::read_lines;
use crate::units::MIB;

/// `None` for any other program.
pub fn grammar_of(program: &Program, constants: &Constants) -> Option<Grammar> {
    let path = program.path.clone();
    path.extension().filter(|it| it.eq_ignore_ascii_case("ctd") && path.is_file())?;
    let text = read_lines(&path, MIB)
        .map_err(|error| format!("can't read this file: {error}"))
        .and_then(|text| {
            substitute(&text, constants)
                .ok_or("its constants make this file too large; shorten them".to_owned())
        });
    let script =
        text.map_err(|why| Diagnostic::new(&path, why)).and_then(|it| Script::parse(&path, &it));
    Some(Grammar { script: script.map(Arc::new), path })
}
