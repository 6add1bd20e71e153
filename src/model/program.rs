use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Verdict;

/// A source file, a folder of sources, or an executable.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Program {
    /// What reports call it.
    pub name: String,
    pub path: PathBuf,
    /// Overrides the guess from the file's name.
    pub language: Option<String>,
}

impl Program {
    pub fn new(name: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        Self { name: name.into(), path: path.into(), language: None }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Cms,
}

/// A checker or a validator, and how to talk to it.
#[derive(Debug, Clone)]
pub struct JuryProgram {
    pub program: Program,
    pub protocol: Protocol,
}

/// A program that the jury wrote, and what it must earn.
#[derive(Debug, Clone)]
pub struct Solution {
    pub program: Program,
    pub expectations: Vec<Expectation>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Expectation {
    /// Where it is declared, for messages: a folder's name.
    pub source: String,
    /// Every test must get one of these.
    pub permitted: Vec<Verdict>,
    /// Some test must get one of these, unless there are none.
    pub required: Vec<Verdict>,
}
