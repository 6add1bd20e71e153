//! A problem as its contestants read it.

mod brackets;
mod latex;
pub mod mathml;
mod prose;
mod samples;
mod tex;
mod tex_layout;
mod unicode;

pub use brackets::with_dollars;
pub use latex::readable;
pub use prose::parse;
pub use samples::Sample;
pub use tex::to_markdown_with_math;

use super::console::Stream;
use super::files::WriteError;
use super::line::{BOLD, DIM, Line};
use super::summary;
use crate::model::ProblemSummary;

/// Longer lines are hard to read.
const WIDEST_PROSE: usize = 100;

pub enum Statement {
    Markdown(String),
    Latex(String),
    /// The path of one that a terminal can't show.
    Elsewhere(String),
}

/// Prints the title, the limits, the statement and the samples.
pub fn show(
    problem: &ProblemSummary,
    statement: Option<Statement>,
    samples: &[Sample],
) -> Result<(), WriteError> {
    let page = Stream::Stdout.page();
    let width = page.width.min(WIDEST_PROSE);
    let mut lines = Line::new(BOLD.underline(), &problem.title).wrap(width);
    let terms = format!("{} · {}", summary::terms(problem), problem.comparison);
    lines.extend(Line::new(DIM, terms).wrap(width));
    let render = |it: &str| prose::render(it, &problem.title, width, Stream::Stdout.has_colour());
    let statement = match statement {
        Some(Statement::Markdown(text)) => render(&with_dollars(&text)),
        Some(Statement::Latex(text)) => render(&tex::to_markdown(&text)),
        Some(Statement::Elsewhere(path)) => {
            vec![Line::plain(format!("The statement is in {path}"))]
        }
        None => vec![Line::new(DIM, "This problem has no statement.")],
    };
    for block in [statement, samples::render(samples, page.width)] {
        if !block.is_empty() {
            lines.push(Line::default());
            lines.extend(block);
        }
    }
    Stream::Stdout.print(&lines).map_err(WriteError::Print)
}
