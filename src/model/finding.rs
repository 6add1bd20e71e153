use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Code, Document};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Note,
}

/// Something to say about a problem or about the run itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub problem: Option<String>,
    /// Whose files it is about, under `grade`. Their feedback shows it, so it names nobody else.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contestant: Option<String>,
    pub level: Level,
    pub code: Code,
    /// Relative to the problem's folder where there is a problem.
    pub path: Option<String>,
    pub line: Option<usize>,
    /// The other places of which it says the same.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_paths: Vec<String>,
    /// One line: what is wrong, and the remedy.
    pub message: String,
    /// Preformatted evidence: a source excerpt, a compiler's message.
    pub detail: Option<String>,
    /// Texts that show it: an input, an output, a diff.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exhibits: Vec<Document>,
    /// A shell command that shows it again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reproduce: Option<String>,
    /// Whether a validator accepts the new input that it shows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub validated: Option<bool>,
}

impl Finding {
    pub fn new(level: Level, code: Code, message: impl Into<String>) -> Self {
        Self {
            problem: None,
            contestant: None,
            level,
            code,
            path: None,
            line: None,
            other_paths: Vec::new(),
            message: message.into(),
            detail: None,
            exhibits: Vec::new(),
            reproduce: None,
            validated: None,
        }
    }

    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self::new(Level::Error, code, message)
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self::new(Level::Warning, code, message)
    }

    pub fn note(code: Code, message: impl Into<String>) -> Self {
        Self::new(Level::Note, code, message)
    }

    pub fn of(mut self, problem: &str) -> Self {
        self.problem = Some(problem.to_owned());
        self
    }

    pub fn by(mut self, contestant: &str) -> Self {
        self.contestant = Some(contestant.to_owned());
        self
    }

    pub fn at(mut self, path: impl AsRef<Path>) -> Self {
        self.path = Some(path.as_ref().to_string_lossy().into_owned());
        self
    }

    /// `path: message`, or the message alone.
    pub fn with_path(&self) -> String {
        self.path.iter().chain([&self.message]).cloned().collect::<Vec<_>>().join(": ")
    }

    pub fn with_detail(mut self, detail: impl Into<String>) -> Self {
        self.detail = Some(detail.into()).filter(|text| !text.trim().is_empty());
        self
    }
}
