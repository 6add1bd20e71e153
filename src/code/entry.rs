//! Telling the file in which a program starts.

use super::lexer::{Token, TokenKind, in_word, tokens};
use crate::model::{LanguageSpec, Syntax};

/// How a language's programs start, with the `entry` texts that mark the file.
#[derive(Debug, Clone, Copy)]
pub enum EntryPoint<'a> {
    /// At the top of whichever file is run. A library may well have the marks too.
    Script(&'a [String]),
    /// In the one `main` that the linker finds.
    LinkedMain,
    MarkedMain(&'a [String]),
}

impl<'a> EntryPoint<'a> {
    pub fn of(language: &str, spec: &'a LanguageSpec) -> Self {
        match spec.entry.as_deref() {
            None if spec.syntax == Some(Syntax::C) || language == "go" => Self::LinkedMain,
            Some(marks @ [_, ..]) if spec.syntax != Some(Syntax::Python) => Self::MarkedMain(marks),
            marks => Self::Script(marks.unwrap_or_default()),
        }
    }

    pub fn is_marked_in(self, source: &str) -> bool {
        matches!(self, Self::Script(marks) | Self::MarkedMain(marks)
            if marks.iter().any(|mark| source.contains(mark)))
    }

    pub fn has_main_in(self, source: &str) -> bool {
        match self {
            Self::Script(_) => false,
            Self::LinkedMain => {
                let code = without_remarks(source);
                code.match_indices("main").any(|(at, name)| {
                    !code[..at].ends_with(|it| in_word(it) || ".:>".contains(it))
                        && code[at + name.len()..].trim_start().starts_with('(')
                })
            }
            Self::MarkedMain(_) => self.is_marked_in(&without_remarks(source)),
        }
    }
}

/// Without comments and short strings. What seems a string of several lines may be a stray quote.
fn without_remarks(source: &str) -> String {
    let kept = tokens(source, Syntax::Java).map(|Token { kind, text, .. }| match kind {
        TokenKind::Comment => " ",
        TokenKind::Literal if !text.contains('\n') => " ",
        _ => text,
    });
    kept.collect()
}

/// Whether a problem's included file of this name is meant to start the program.
pub fn is_driver_name(stem: &str) -> bool {
    ["grader", "driver", "stub"].iter().any(|it| stem.eq_ignore_ascii_case(it))
}

/// Each preference in turn keeps the candidates that meet it, unless none does.
pub fn narrow_down<T: Copy>(mut candidates: Vec<T>, preferences: &[&dyn Fn(T) -> bool]) -> Vec<T> {
    for is_preferred in preferences {
        if candidates.len() > 1 && candidates.iter().any(|&it| is_preferred(it)) {
            candidates.retain(|&it| is_preferred(it));
        }
    }
    candidates
}
