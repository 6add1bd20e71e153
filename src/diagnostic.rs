//! Errors with a place in a file.

use std::ops::Range;
use std::path::PathBuf;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::text::printable;

/// How many characters of a long line are shown on each side of a fault's start.
const CONTEXT: usize = 60;

#[derive(Debug, Clone, PartialEq)]
pub struct Diagnostic {
    pub message: String,
    pub path: PathBuf,
    pub line: Option<usize>,
    /// The line with the fault underlined, as plain text that is safe to print.
    pub snippet: Option<String>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(path: impl Into<PathBuf>, message: impl Into<String>) -> Self {
        Self { message: message.into(), path: path.into(), line: None, snippet: None, help: None }
    }

    /// Points at these bytes of the file's text. Only their first line is shown.
    pub fn at(mut self, text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start.min(text.trim_end_matches('\n').len()));
        let line_start = text[..start].rfind('\n').map_or(0, |index| index + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |index| start + index);
        let end = text.floor_char_boundary(span.end.clamp(start, line_end));
        let line = memchr::memchr_iter(b'\n', &text.as_bytes()[..start]).count() + 1;
        self.line = Some(line);
        self.snippet =
            Some(underline(&text[line_start..start], &text[start..line_end], end - start, line));
        self
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// What is wrong and the remedy, on one printable line.
    pub fn summary(&self) -> String {
        match &self.help {
            Some(help) => format!("{}; {}", printable(&self.message), printable(help)),
            None => printable(&self.message).into_owned(),
        }
    }
}

/// Renders the line `before` + `rest`, with the first `length` bytes of `rest` marked.
fn underline(before: &str, rest: &str, length: usize, line: usize) -> String {
    let visible = |text: &str| printable(&text.replace('\t', " ")).into_owned();
    let from = before.char_indices().nth_back(CONTEXT).map_or(0, |(index, _)| index);
    let to = rest.char_indices().nth(CONTEXT).map_or(rest.len(), |(index, _)| index);
    let (marked, after) = rest[..to].split_at(length.min(to));

    let mut shown = String::from(if from > 0 { "…" } else { "" }) + &visible(&before[from..]);
    let start = shown.len();
    shown += &visible(marked);
    let mark = AnnotationKind::Primary.span(start..shown.len());
    shown += &visible(after);
    shown += if to < rest.len() { "…" } else { "" };

    let snippet = Snippet::source(shown).line_start(line).annotation(mark);
    Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn underlines_the_fault_past_escaped_text() {
        let fault =
            Diagnostic::new("a.toml", "bad").at("one\n\x1b = two\n", 8..11).with_help("fix");
        assert_eq!((fault.line, &*fault.summary()), (Some(2), "bad; fix"));
        assert_eq!(fault.snippet.unwrap(), "  |\n2 | \\x1b = two\n  |        ^^^");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_span_gives_a_short_printable_snippet(
            text in "(?s)(.|\n|\x1b){0,300}", start in 0..400_usize, end in 0..400_usize,
        ) {
            let snippet = Diagnostic::new("a", "bad").at(&text, start..end).snippet.unwrap();
            prop_assert!(snippet.lines().count() <= 3);
            prop_assert!(snippet.lines().all(|line| !line.contains(char::is_control)));
        }
    }
}
