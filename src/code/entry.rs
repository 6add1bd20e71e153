//! Telling the file in which a program starts.

use crate::model::{LanguageSpec, Syntax};

const LINKED_MAIN: [&str; 4] = [" main(", " main (", "\nmain(", "\tmain("];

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
                source.starts_with("main(") || LINKED_MAIN.iter().any(|it| source.contains(it))
            }
            Self::MarkedMain(_) => self.is_marked_in(source),
        }
    }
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
