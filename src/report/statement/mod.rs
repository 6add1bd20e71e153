//! A problem as its contestants read it.

mod prose;
mod samples;

pub use samples::Sample;

use super::console::Stream;
use super::files::WriteError;
use super::line::{BOLD, DIM, Line};
use super::summary;
use crate::model::ProblemSummary;
use crate::statement::{Audience, latex_to_markdown, with_dollars};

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
        Some(Statement::Latex(text)) => render(&latex_to_markdown(&text, Audience::Terminal)),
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn shown(source: &str) -> String {
        let lines = prose::render(&latex_to_markdown(source, Audience::Terminal), "Sum", 60, false);
        lines.iter().map(|line| format!("{line}\n")).collect()
    }

    #[test]
    fn common_commands_are_readable() {
        let source = r"\problemname{Sum} % a remark
Add \emph{two }numbers, 100\% of them --- ``all'' * {\bf (bold)}ly: \texttt{a\_b}, $n \le 10^5$.

\section*{Input}
\begin{itemize}
  \item one
  \begin{enumerate} \item inner \item next \end{enumerate}
  \item two
\end{itemize}
\begin{tabular}{|l|l|} \hline Group & Points \\ \hline 1 & $|x|$ \\ \hline \end{tabular}
\begin{verbatim}
50% {x}
\end{verbatim}";
        let text = shown(source);
        let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let expected = "Add two numbers, 100% of them — “all” * (bold)ly: `a_b`, n ≤ 10⁵. Input \
                        • one 1. inner 2. next • two Group Points ───── ────── 1 |x| 50% {x}";
        assert_eq!(words, expected, "{text}");
    }

    #[test]
    fn polygons_frame_is_left_out() {
        let source = r"\begin{problem}{Sum}{standard input}{standard output}{1 second}{256 MB}
Add. \InputFile Two. \Examples \begin{example}\exmp{1 2}{3}\end{example}\end{problem}";
        assert_eq!(shown(source), "Add.\n\nInput\n\nTwo.\n");
    }

    #[test]
    fn deep_nesting_keeps_the_text() {
        assert_eq!(shown(&format!("{}deep", "{".repeat(100_000))), "deep\n");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn broken_latex_is_shown_without_control_characters(
            source in r#"(\\(begin\{(tabular|itemize)\}|end|item|verb|emph|label|"|\[)?|[{}$&%\[\n\x1b é]){0,30}"#,
        ) {
            prop_assert!(!shown(&source).contains(|it: char| it.is_control() && it != '\n'));
        }
    }
}
