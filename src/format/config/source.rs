//! A config file's text, places in it, and its syntax errors.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::de::DeTable;

use crate::diagnostic::Diagnostic;
use crate::text::read_text;
use crate::units::MIB;

const LARGEST: u64 = 8 * MIB;
/// Later syntax errors are often echoes of the first.
const MOST_SYNTAX_ERRORS: usize = 5;

#[derive(Debug)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

#[derive(Debug, Clone)]
pub struct Place {
    pub(super) source: Arc<Source>,
    pub(super) span: Range<usize>,
}

impl Place {
    pub fn diagnostic(&self, message: &str) -> Diagnostic {
        Diagnostic::new(&self.source.path, message).at(&self.source.text, self.span.clone())
    }
}

impl Source {
    pub fn read(path: &Path) -> Result<Arc<Self>, Vec<Diagnostic>> {
        let text = read_text(path, LARGEST).map_err(|error| {
            vec![Diagnostic::new(path, format!("can't read this file: {error}"))]
        })?;
        // Old Mac editors end lines with a lone CR, which TOML forbids.
        let text = if text.contains('\n') { text } else { text.replace('\r', "\n") };
        Ok(Arc::new(Self { path: path.to_owned(), text }))
    }

    pub fn parse(&self) -> Result<DeTable<'_>, Vec<Diagnostic>> {
        let (table, mut errors) = DeTable::parse_recoverable(&self.text);
        if errors.is_empty() {
            return Ok(table.into_inner());
        }
        errors.sort_by_key(|error| error.span().map_or(usize::MAX, |span| span.start));
        let describe = |error: &toml::de::Error| {
            let fault = Diagnostic::new(&self.path, format!("not valid TOML: {}", error.message()));
            let Some(span) = error.span() else { return fault };
            let fault = fault.at(&self.text, span);
            let line = fault.line.and_then(|line| self.text.lines().nth(line - 1));
            Diagnostic { help: line.and_then(syntax_help).map(str::to_owned), ..fault }
        };
        let mut faults: Vec<_> =
            errors.iter().take(10 * MOST_SYNTAX_ERRORS).map(describe).collect();
        faults.dedup_by_key(|fault| fault.line);
        faults.truncate(MOST_SYNTAX_ERRORS);
        Err(faults)
    }
}

/// The likely fix for a line that doesn't parse.
fn syntax_help(line: &str) -> Option<&'static str> {
    let line = line.split('#').next().unwrap_or_default().trim_matches([' ', '\t']);
    let (key, value) = line.split_once('=').map_or((line, ""), |(key, value)| (key, value.trim()));
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_bare = !value.is_empty() && !value.starts_with(['"', '\'', '[', '{']);
    let is_boolean = ["true", "false"].iter().any(|word| value.eq_ignore_ascii_case(word));
    Some(if line.contains(['“', '”', '„', '‘', '’']) {
        "use straight quotes (\") in place of the curly ones"
    } else if line.contains(|it: char| (it.is_whitespace() && !it.is_ascii()) || it == '\u{200b}') {
        "the line holds a no-break or invisible space; type an ordinary one"
    } else if line.starts_with("```") {
        "remove this Markdown fence"
    } else if line.starts_with("//") || line.starts_with(';') {
        "a comment starts with #"
    } else if key.contains(':') && !line.contains('=') {
        "write `key = value`, not `key: value`"
    } else if key.contains('/') && !key.starts_with(['"', '\'']) {
        "put a key that holds a slash in quotes"
    } else if value.split_once(',').is_some_and(|(left, right)| is_digits(left) && is_digits(right))
    {
        "write a decimal point, not a comma"
    } else if value.starts_with('"') && value.contains('\\') {
        "write a backslash twice, or put the text in single quotes"
    } else if is_boolean && value.contains(char::is_uppercase) {
        "write true and false in lower case"
    } else if is_bare && !is_boolean && value.parse::<f64>().is_err() {
        "put text, and a number with a unit, in quotes"
    } else {
        return None;
    })
}
