//! Findings, with the long tail of each code folded away.

use std::collections::HashMap;

use crate::model::{Code, Finding, Level};
use crate::report::Verbosity;
use crate::report::console::Page;
use crate::report::evidence::Evidence;
use crate::report::line::{BOLD, CYAN, DIM, Line, PLAIN, RED, YELLOW};
use crate::report::summary::{level_name, place};

const MOST_OF_A_CODE: usize = 10;

pub fn findings<'a>(
    findings: impl IntoIterator<Item = &'a Finding>,
    verbosity: Verbosity,
    page: Page,
) -> Vec<Line> {
    let wanted = |it: &&Finding| match verbosity {
        Verbosity::Quiet => it.level == Level::Error || it.code == Code::Interrupted,
        _ => verbosity == Verbosity::Verbose || it.code != Code::InputModel,
    };
    let findings: Vec<_> = findings.into_iter().filter(wanted).collect();
    let kind = |finding: &Finding| (finding.level, finding.code);
    let mut totals = HashMap::new();
    for finding in &findings {
        *totals.entry(kind(finding)).or_insert(0) += 1;
    }

    let evidence = Evidence { page, in_full: verbosity == Verbosity::Verbose };
    let (mut lines, mut seen) = (Vec::new(), HashMap::new());
    for finding in findings {
        let total = totals[&kind(finding)];
        let before = seen.entry(kind(finding)).or_insert(0);
        // These are lists that were asked for, or that account for a contestant's file.
        let is_listed = finding.code == Code::GradeChanged
            || (finding.contestant.is_some() && finding.level != Level::Note);
        if is_listed || evidence.in_full || *before < MOST_OF_A_CODE || total == MOST_OF_A_CODE + 1
        {
            lines.extend(one(finding, evidence));
        } else if *before == MOST_OF_A_CODE {
            let others = format!(" … {} more; -v shows all", total - MOST_OF_A_CODE);
            lines.push(label(finding).with(DIM, others));
        }
        *before += 1;
    }
    lines
}

fn label(finding: &Finding) -> Line {
    let colour = match finding.level {
        Level::Error => RED,
        Level::Warning => YELLOW,
        Level::Note => CYAN,
    };
    Line::new(colour.bold(), level_name(finding.level)).with(colour, format!("[{}]", finding.code))
}

fn one(finding: &Finding, evidence: Evidence) -> Vec<Line> {
    let lead = label(finding).with(PLAIN, " ").with(BOLD, place(finding)).trimmed_end();
    let mut lines = evidence.message(lead, &finding.message);
    let detail = evidence.of_finding(finding);
    lines.extend(detail.into_iter().map(|line| line.indented(4).trimmed_end()));
    lines
}
