//! Pages that need nothing but themselves: the report, and each contestant's feedback.
//!
//! Templates escape what they are given, and the script only ever sets text. The one markup that
//! is made by hand is a statement's.

mod detail;
pub mod feedback;
mod formula;
mod grid;
mod highlight;
mod listing;
mod markdown;
mod mistakes;
mod problem;
pub mod returning;
mod scoreboard;
mod sheet;
mod similar;
mod timing;

use std::io;

use askama::Template;

use super::console::Page;
use super::evidence::Evidence;
use super::line::unstyled;
use super::standings;
use super::summary::{self, Standing};
use crate::digest::Digest;
use crate::marks::{Gradebook, identical};
use crate::model::{Finding, Results, TaskKind};
use crate::text::{printable, printable_lines};

const STYLE: &str = include_str!("page/style.css");
const SIMILAR_STYLE: &str = include_str!("page/similar.css");
const SCRIPT: &str = include_str!("page/report.js");

/// The rest are folded away, so that the gradebook stays in sight.
const MISTAKES_SHOWN: usize = 3;

/// A browser, like a terminal, obeys the characters that hide or reorder text.
fn line(text: &str) -> String {
    printable(text).into_owned()
}

fn lines(text: &str) -> String {
    printable_lines(text).collect::<Vec<_>>().join("\n")
}

struct Remark {
    level: &'static str,
    code: String,
    place: String,
    message: String,
    detail: String,
}

impl Remark {
    fn of(finding: &Finding) -> Self {
        let place = match &finding.contestant {
            Some(name) => {
                [name].into_iter().chain(&finding.path).cloned().collect::<Vec<_>>().join(" · ")
            }
            None => summary::place(finding),
        };
        Self {
            level: summary::level_name(finding.level),
            code: line(&finding.code.to_string()),
            place: line(&place),
            message: line(&finding.message),
            detail: lines(&unstyled(
                &Evidence { page: Page::LOG, in_full: true }.of_finding(finding),
            )),
        }
    }
}

#[derive(Template)]
#[template(path = "report.html", config = "src/report/html/askama.toml")]
struct Report {
    title: String,
    summary: String,
    standing: &'static str,
    sandbox: String,
    class: Option<listing::Class>,
    mistakes: Vec<mistakes::Mistake>,
    board: Option<scoreboard::Board>,
    similar: similar::Similar,
    /// That of the table at the top. Empty if there is none.
    listing: &'static str,
    programs: Vec<listing::Program>,
    filters: Vec<listing::Filter>,
    problems: Vec<problem::Section>,
    findings: Vec<Remark>,
    data: String,
    nonce: String,
}

pub fn render(results: &Results, book: &Gradebook) -> io::Result<String> {
    let summary = summary::summarise(results);
    let twins = identical(results);
    let index = listing::Index::new(results, &twins);
    let class = (!book.rows.is_empty()).then(|| listing::Class::of(book, &index));
    let programs = if class.is_some() { Vec::new() } else { listing::programs(results) };
    let rows = class.iter().flat_map(|class| &class.rows);
    let filters =
        listing::filters(rows.map(|it| &it.tags).chain(programs.iter().map(|it| &it.tags)));
    let mut findings: Vec<&Finding> = results.findings.iter().collect();
    findings.sort_by_key(|finding| finding.level);
    // Without a `<`, nothing can end the element that holds the data.
    let data = serde_json::to_string(&detail::Data::of(results, book, &twins, &index))?
        .replace('<', "\\u003c");
    let kind = match results.task {
        TaskKind::Grade | TaskKind::DryRun => "Grades",
        TaskKind::Verify => "Verification",
        TaskKind::Audit => "Audit",
        TaskKind::Export => "Export",
        TaskKind::Standings => "Standings",
        TaskKind::Similar => "Similar hand-ins",
        TaskKind::Run | TaskKind::Check => "Results",
        _ => "Report",
    };
    let report = Report {
        title: match (&results.problems[..], &results.scoreboard) {
            (_, Some(board)) if !board.title.is_empty() => line(&board.title),
            ([only], _) => format!("{kind}: {}", problem::title(only)),
            _ => kind.to_owned(),
        },
        summary: Vec::from_iter(
            [summary.text].into_iter().chain(results.scoreboard.iter().map(standings::terms)),
        )
        .join(" · "),
        listing: match () {
            () if results.scoreboard.is_some() => "Standings",
            () if class.is_some() => "Gradebook",
            () if programs.is_empty() => "",
            () => "Programs",
        },
        mistakes: mistakes::of(results, &index),
        similar: similar::Similar::of(results),
        board: results.scoreboard.as_ref().map(|it| scoreboard::Board::of(it, &results.standings)),
        standing: match summary.standing {
            Standing::Good => "good",
            Standing::Warned => "warning",
            Standing::Bad => "error",
        },
        sandbox: line(&results.sandbox),
        class,
        programs,
        filters,
        problems: results
            .problems
            .iter()
            .map(|it| problem::Section::of(it, results, &index))
            .collect(),
        findings: findings.into_iter().map(Remark::of).collect(),
        // No text in the page can hold the digest of itself.
        nonce: Digest::of_value(results).map_err(io::Error::other)?.to_string(),
        data,
    };
    report.render().map_err(io::Error::other)
}
