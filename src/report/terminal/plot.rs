//! Each solution's times against the limit.

use crate::model::{ProblemSummary, SubmissionResult, Verdict};
use crate::report::axis::Axis;
use crate::report::console::Page;
use crate::report::evidence::verdict_style;
use crate::report::line::{BOLD, DIM, Line, PLAIN};
use crate::report::summary;
use crate::units::format_decimal;

const WIDEST: usize = 56;
const NAME: usize = 36;
/// For the share of the limit, and the gaps.
const BESIDE: usize = 12;

/// A row for each solution, with a dot for each test on a logarithmic axis.
pub fn margins(problem: &ProblemSummary, results: &[SubmissionResult], page: Page) -> Vec<Line> {
    let slowest = |result: &SubmissionResult| {
        result.tests.iter().filter_map(|it| it.cpu_ms).max_by(f64::total_cmp)
    };
    let Some(limit) = problem.time_limit_ms else { return Vec::new() };
    let axis = Axis::new(Some(limit), results.iter().filter_map(slowest).fold(0.0, f64::max));
    let width = page.width.saturating_sub(NAME + BESIDE).clamp(20, WIDEST);
    let column = |place: f64| ((place / 100.0 * width as f64) as usize).min(width - 1);
    let limit_column = column(axis.place(limit as f64));

    let mut labels = Line::default();
    for (place, label) in
        axis.ticks.iter().cloned().chain(axis.limit.map(|it| (it, summary::time_limit(problem))))
    {
        if column(place) > labels.width() || labels.is_empty() {
            labels = labels.left_aligned(column(place)).with(DIM, label);
        }
    }
    let title = Line::new(BOLD, &problem.name)
        .with(DIM, "  CPU time of each test, and the slowest against the limit");
    let mut lines = page.paragraph(&title, 0, 2);
    lines.push(labels.indented(2));
    for result in results {
        let Some(slowest) = slowest(result) else { continue };
        let mut cells = vec![(DIM, "·"); width];
        cells[limit_column] = (BOLD, "│");
        let mut tests: Vec<_> = result.tests.iter().collect();
        tests.sort_by_key(|test| test.verdict != Verdict::Ac);
        for (test, time) in tests.into_iter().filter_map(|test| Some((test, test.cpu_ms?))) {
            // A dot stays on its own side of the limit, however close.
            let at = match column(axis.place(time)) {
                at if time > limit as f64 => at.max(limit_column + 1).min(width - 1),
                at => at.min(limit_column.saturating_sub(1)),
            };
            cells[at] =
                (verdict_style(test.verdict), if test.verdict == Verdict::Ac { "●" } else { "x" });
        }
        let row =
            cells.into_iter().fold(Line::spaces(2), |row, (style, mark)| row.with(style, mark));
        let share =
            Line::plain(format!("{}×", format_decimal(slowest / limit as f64, 3))).right_aligned(8);
        let name = result.submission.split_once('/').map_or(&*result.submission, |it| it.1);
        let row = row.then(share).with(PLAIN, "  ");
        let room = page.room(row.width()).max(8);
        lines.push(row.then(Line::plain(name).cut_path(room)));
    }
    lines
}
