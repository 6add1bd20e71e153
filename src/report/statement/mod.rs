//! A problem as its contestants read it.

mod latex;
mod prose;
mod samples;
mod symbols;

pub use samples::Sample;

use super::console::Stream;
use super::files::WriteError;
use super::line::{BOLD, DIM, Line};
use super::summary;
use crate::model::ProblemSummary;

/// Longer lines are hard to read.
const WIDEST_PROSE: usize = 100;

/// Prints the title, the limits, the statement (Markdown) and the samples.
pub fn show(
    problem: &ProblemSummary,
    statement: Option<&str>,
    samples: &[Sample],
) -> Result<(), WriteError> {
    let page = Stream::Stdout.page();
    let width = page.width.min(WIDEST_PROSE);
    let mut lines = Line::new(BOLD.underline(), &problem.title).wrap(width);
    let terms = format!("{} · {}", summary::terms(problem), problem.comparison);
    lines.extend(Line::new(DIM, terms).wrap(width));
    let statement = match statement {
        Some(markdown) => {
            prose::render(markdown, &problem.title, width, Stream::Stdout.has_colour())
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
