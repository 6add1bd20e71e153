//! Reads a problem's statement, in Markdown or LaTeX, into one tree. It runs nothing, and opens no
//! file outside the problem.

mod brackets;
mod builder;
mod choice;
mod document;
mod faults;
mod folder;
pub mod formula;
pub mod grid;
mod images;
mod latex;
mod markdown;
pub mod mathml;
mod samples;
#[cfg(test)]
mod tests;
mod tex;
mod tidy;
mod to_markdown;
pub mod tree;
mod unicode;
mod words;

use std::path::Path;
use std::sync::Arc;

pub use brackets::with_dollars;
pub use choice::{choose, statements};
pub use document::{Document, missing_images};
pub use images::{Image, ImageFormat};
pub use latex::readable;
pub use markdown::events;
pub use to_markdown::Audience;
pub use words::{Words, without_region};

use self::tree::{Kind, Node};

/// What a reader makes of a text.
struct Parsed {
    title: Vec<Node>,
    body: Vec<Node>,
    faults: faults::Faults,
    /// The other files that it read, with their texts.
    sources: Vec<(Arc<Path>, String)>,
}

/// A LaTeX text alone, without the files that it names.
pub fn latex_to_markdown(source: &str, audience: Audience) -> String {
    let words = Words::of(words::likely_language(source));
    let Parsed { title, mut body, .. } = tex::parse(source.to_owned(), Path::new(""), words, None);
    body.splice(..0, (!title.is_empty()).then_some(Node::Element(Kind::Heading(1), title)));
    to_markdown::to_markdown(&body, audience)
}
