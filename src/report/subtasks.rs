//! The scores of a problem's subtasks, as a table.

use std::collections::BTreeSet;

use super::console::Page;
use super::evidence::verdict_style;
use super::line::{BOLD, CYAN, DIM, GREEN, Line, PLAIN};
use super::summary::{self, out_of};
use super::table::{self, Align};
use crate::model::{GroupResult, SubmissionResult, Verdict};
use crate::score::subtasks;
use crate::units::format_decimal;

const WIDEST_NAME: usize = 30;
const WIDEST_HEAD: usize = 14;

/// For the results of one problem: a row per subtask for one program, else a row per program.
pub fn table(results: &[SubmissionResult], page: Page) -> Vec<Line> {
    match results {
        [result] if result.verdict != Verdict::Ce => list(result, page),
        [] | [_] => Vec::new(),
        _ => grid(results, page),
    }
}

fn list(result: &SubmissionResult, page: Page) -> Vec<Line> {
    let groups = subtasks(result);
    if groups.is_empty() {
        return Vec::new();
    }
    let row = |name: Line, verdict: Verdict, score: Option<String>, remark: Option<String>| {
        vec![
            name.cut_path(page.room(page.width / 2)),
            Line::new(verdict_style(verdict), verdict.code()),
            Line::plain(score.unwrap_or_default()),
            Line::new(DIM, remark.unwrap_or_default()),
        ]
    };
    let mut rows = Vec::new();
    for group in groups {
        let score = group.score.map(|score| out_of(score, group.max_score));
        let remark = group.barred_by.as_ref().map(|it| format!("requires {it}, which failed"));
        rows.push(row(Line::plain(&group.name), group.verdict, score, remark));
    }
    rows.push(row(Line::new(BOLD, "total"), result.verdict, summary::score(result), None));
    let lines = table::align(rows, &[Align::Left, Align::Left, Align::Right, Align::Left]);
    lines.into_iter().map(|line| line.cut_end(page.room(0))).collect()
}

fn points(score: Option<f64>) -> String {
    score.map(|score| format_decimal(score, 2)).unwrap_or_default()
}

fn cell(group: &GroupResult) -> Line {
    let score = points(group.score);
    match group.verdict {
        _ if group.barred_by.is_some() => Line::new(DIM, format!("*{score}")),
        Verdict::Skip => Line::new(DIM, "-"),
        Verdict::Ac if group.score < group.max_score => Line::new(CYAN, score),
        Verdict::Ac => Line::new(GREEN, score),
        Verdict::Je => Line::new(verdict_style(Verdict::Je), "JE"),
        failure => Line::new(verdict_style(failure), format!("{failure} {score}")),
    }
}

fn grid(results: &[SubmissionResult], page: Page) -> Vec<Line> {
    let groups = results.iter().map(subtasks).find(|it| !it.is_empty()).unwrap_or_default();
    let Some(first) = groups.first() else { return Vec::new() };
    let folder = first.name.rfind('/').map_or("", |end| &first.name[..=end]);
    let folder = if groups.iter().all(|it| it.name.starts_with(folder)) { folder } else { "" };

    let mut names = vec![Line::default(), Line::new(DIM, "out of")];
    names.extend(results.iter().map(|result| {
        let name = result.submission.strip_prefix("solutions/").unwrap_or(&result.submission);
        Line::plain(name).cut_path(if page.is_screen { WIDEST_NAME } else { usize::MAX })
    }));
    let most = |most: Option<f64>| Line::new(DIM, most.map_or("∞".into(), |it| points(Some(it))));
    let mut totals = vec![Line::new(BOLD, "total"), most(results[0].max_score)];
    totals.extend(results.iter().map(|result| Line::new(BOLD, points(result.score))));
    let (mut columns, mut notes) = (Vec::new(), BTreeSet::new());
    for group in &groups {
        let head = Line::new(PLAIN, &group.name[folder.len()..]).cut_path(WIDEST_HEAD);
        let mut column = vec![head, most(group.max_score)];
        for result in results {
            let own = result.groups.iter().find(|it| it.name == group.name);
            notes.extend(own.and_then(|it| it.barred_by.as_deref()));
            column.push(own.map(cell).unwrap_or_default());
        }
        columns.push(column);
    }
    columns.push(totals);

    let mut lines = table::bands(&names, columns, page.width);
    if !notes.is_empty() {
        let failed = Vec::from_iter(notes).join(" or ");
        let note = Line::new(DIM, format!("* requires {failed}, which failed"));
        lines.extend(page.paragraph(&note, 0, 2));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::result;

    fn scored(names: &[(String, Option<f64>)]) -> SubmissionResult {
        let group = |(name, max_score): &(String, Option<f64>)| GroupResult {
            name: name.clone(),
            verdict: Verdict::Tle,
            score: Some(1.5),
            max_score: *max_score,
            subtask: true,
            barred_by: None,
        };
        let program = result("solutions/time_limit_exceeded/a-rather-long-name.cpp", "T");
        SubmissionResult { groups: names.iter().map(group).collect(), ..program }
    }

    #[test]
    fn many_subtasks_fit_the_screen_and_none_is_lost() {
        let names: Vec<_> = (10..40).map(|it| (format!("secret/group{it}"), Some(2.0))).collect();
        let lines = table(&[scored(&names), scored(&names)], Page::screen(80));
        assert!(lines.iter().all(|line| line.width() <= 80));
        let text: String = lines.iter().map(Line::to_string).collect();
        assert!((10..40).all(|it| text.contains(&format!(" group{it}"))), "{text}");
        assert_eq!(text.matches("TLE 1.5").count(), 60);
    }

    #[test]
    fn no_points_are_shown_twice_or_left_out() {
        let names = [("a", 3.0), ("a/x", 1.0), ("a/y", 2.0), ("b", 5.0), ("b/x", 1.0)];
        let result = scored(&names.map(|(name, most)| (name.to_owned(), Some(most))));
        assert_eq!(
            Vec::from_iter(subtasks(&result).iter().map(|it| &it.name)),
            ["a/x", "a/y", "b"]
        );
    }

    #[test]
    fn a_score_with_no_maximum_stands_alone() {
        let groups = scored(&["a", "b"].map(|name| (name.to_owned(), None)));
        let result = SubmissionResult { score: Some(3.0), max_score: None, ..groups };
        let lines = Vec::from_iter(table(&[result], Page::LOG).iter().map(Line::to_string));
        assert_eq!(lines, ["a      TLE  1.5", "b      TLE  1.5", "total  TLE    3"]);
    }
}
