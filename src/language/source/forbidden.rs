//! Code that an assignment tells its students to do without.

use super::{Form, Result, Source, SourceError, unfit};
use crate::code::{is_header, line_with};
use crate::language::Catalog;
use crate::model::{Problem, Syntax};

const LONGEST_QUOTE: usize = 200;

impl Source {
    /// Fails if the author's own code has something that the problem forbids.
    pub fn check_forbidden(&self, problem: &Problem, catalog: &Catalog) -> Result<()> {
        let forbidden = &problem.assignment.forbidden;
        if forbidden.is_empty() {
            return Ok(());
        }
        let is_project = matches!(self.form, Form::Project);
        if !is_project && self.syntax().is_none() {
            return Err(SourceError::Unknown(
                "`forbid` can't read this kind of program; remove that key, or list the \
                 `languages` that the problem takes"
                    .into(),
            ));
        }
        let is_included = |name: &str| {
            let mut included = problem.includes.iter().flat_map(|it| &it.files);
            included.any(|it| name.strip_prefix(&self.folder) == Some(&it.0))
        };
        let headers = self.files.keys().filter(|it| !is_project && is_header(it));
        let sources = self.sources.iter().filter(|it| !self.provided.contains(it));
        for name in sources.chain(headers.filter(|it| !is_included(it))) {
            let by_name = || catalog.of_file(name)?.spec.syntax;
            let syntax = self.syntax().or_else(by_name).or(is_header(name).then_some(Syntax::C));
            let Some(syntax) = syntax else { continue };
            let text = self.text_of(name);
            let found = forbidden.iter().find_map(|it| Some((it, line_with(&text, it, syntax)?)));
            if let Some((phrase, line)) = found {
                let file = if *name == self.shown.0 { &self.shown.1 } else { name };
                let line = String::from_iter(line.trim().chars().take(LONGEST_QUOTE));
                return unfit(format!(
                    "this problem forbids `{phrase}`, which {file} uses:\n    {line}"
                ));
            }
        }
        Ok(())
    }
}
