//! What holds a problem's files to its statement.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::JuryProgram;
use crate::ctd::Script;
use crate::diagnostic::Diagnostic;

/// A validator that is written in Checktestdata.
#[derive(Debug, Clone)]
pub struct Grammar {
    pub path: PathBuf,
    /// One that can't be read stops no submission from being judged.
    pub script: Result<Arc<Script>, Diagnostic>,
}

/// One run of a validator on a test.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Validation {
    /// An index into [`super::Problem::validators`].
    pub validator: usize,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Default)]
pub struct AnswerValidators {
    /// Each reads the answer, and is given the input's path.
    pub programs: Vec<JuryProgram>,
    pub grammars: Vec<Grammar>,
}

/// In the arguments of a validator of the CMS protocol, the input's file.
pub const VALIDATED_FILE: &str = "tm_validation_file";
