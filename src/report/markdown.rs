//! Markdown for a CI job's summary.
//!
//! Untrusted text appears only as code. A backslash would not do: GitHub finds mentions and
//! links in the text that is left after parsing.

use std::collections::HashMap;

use super::console::Page;
use super::evidence::Evidence;
use super::line::{Line, unstyled};
use super::summary::{self, Failure, Standing, level_name, place};
use super::{similar, standings, subtasks};
use crate::marks::{Gradebook, Row, format_mark};
use crate::model::{
    Finding, Pair, ProblemSummary, Rank, Results, Scoreboard, SubmissionResult, Verdict,
};
use crate::text::excerpt;
use crate::units::count;

const EVIDENCE: Evidence = Evidence { page: Page::LOG, in_full: false };
/// In bytes, for each of the four sections. GitHub drops a summary of more than 1 MiB.
const SECTION_SIZE: usize = 240_000;
/// In characters.
const LONGEST_SPAN: usize = 500;

pub fn render(results: &Results, book: &Gradebook) -> String {
    let summary = summary::summarise(results);
    let mut page = format!("## {} judge: {}\n", icon(summary.standing), summary.text);
    if !results.results.is_empty() {
        page += &format!("\nSandbox: {}\n", code(&results.sandbox));
    }
    let (failures, mut findings) = summary::failures(results);
    findings.sort_by_key(|finding| finding.level);
    page += &section("Failures", "failure", failures.iter().map(failure).collect());
    page += &section("Findings", "finding", findings.into_iter().map(finding).collect());
    page += &section(
        "Possible copies",
        "pair",
        pair_rows(results.pairs.as_deref().unwrap_or_default()),
    );
    if let Some(board) = &results.scoreboard {
        page + &section("Standings", "contestant", scoreboard_rows(board, &results.standings))
    } else if !results.contestants.is_empty() {
        page + &section("Gradebook", "contestant", gradebook_rows(book))
            + &section("Changes to marks", "change", change_rows(book))
    } else if results.results.is_empty() {
        page + &section("Problems", "problem", problem_rows(&results.problems))
    } else {
        page + &section("Results", "result", result_rows(results))
            + &section("Subtasks", "problem", subtask_tables(results))
    }
}

fn subtask_tables(results: &Results) -> Vec<String> {
    let tables = results.results.chunk_by(|a, b| a.problem == b.problem).filter_map(|results| {
        let table = subtasks::table(results, Page::LOG);
        (!table.is_empty()).then(|| format!("\n{}\n{}", code(&results[0].problem), block(&table)))
    });
    tables.collect()
}

/// As many whole items as fit, and a count of the others.
fn section(title: &str, noun: &str, items: Vec<String>) -> String {
    if items.is_empty() {
        return String::new();
    }
    let mut text = format!("\n### {title}\n");
    for (index, item) in items.iter().enumerate() {
        if text.len() + item.len() > SECTION_SIZE {
            let others = count(items.len() - index, &format!("more {noun}"));
            return text + &format!("\n… {others}; the JSON report holds all.\n");
        }
        text += item;
    }
    text
}

fn gradebook_rows(book: &Gradebook) -> Vec<String> {
    let problems: String =
        book.columns.iter().map(|it| format!(" {} |", cell(&it.problem.name))).collect();
    let rules = " ---: |".repeat(book.columns.len() + 1);
    let mut head = format!("\n| contestant |{problems} total |\n| --- |{rules}\n");
    let line = |row: &Row| {
        let marks = row.cells.iter().map(|it| it.mark).chain([row.total]);
        let marks: String = marks.map(|mark| format!(" {} |", format_mark(mark))).collect();
        format!("{}| {} |{marks}\n", std::mem::take(&mut head), cell(&row.contestant.name))
    };
    book.rows.iter().map(line).collect()
}

fn change_rows(book: &Gradebook) -> Vec<String> {
    let of_row = |row: &Row| {
        Vec::from_iter(
            book.changes(row)
                .iter()
                .map(|it| format!("\n- {} {}", code(&row.contestant.name), code(it))),
        )
    };
    let mut rows = Vec::from_iter(book.rows.iter().flat_map(of_row));
    rows.last_mut().into_iter().for_each(|it| it.push('\n'));
    rows
}

fn pair_rows(pairs: &[Pair]) -> Vec<String> {
    let mut head = format!(
        "\n{}\n\n| problem | one | other | similarity | they share |\n| --- | --- | --- | --: | --- |\n",
        similar::CAUTION
    );
    let row = |pair: &Pair| {
        let names = [&pair.problem, &pair.a, &pair.b].map(|it| cell(it)).join(" | ");
        format!(
            "{}| {names} | {} | {} |\n",
            std::mem::take(&mut head),
            similar::score(pair.similarity),
            similar::shared(pair)
        )
    };
    pairs.iter().map(row).collect()
}

fn scoreboard_rows(board: &Scoreboard, ranks: &[Rank]) -> Vec<String> {
    let totals = standings::total_headings(board.rules).iter().map(|it| it.to_string());
    let headings = Vec::from_iter(totals.chain(board.problems.iter().map(|it| cell(it))));
    let mut head = format!(
        "\n| rank | contestant | {} |\n| ---: | --- |{}\n",
        headings.join(" | "),
        " ---: |".repeat(headings.len())
    );
    let line = |rank: &Rank| {
        let mut cells = standings::totals(rank, board.rules);
        cells.extend(rank.problems.iter().map(|it| standings::cell(it, board.rules)));
        format!(
            "{}| {} | {} | {} |\n",
            std::mem::take(&mut head),
            rank.rank,
            cell(&rank.contestant),
            cells.join(" | ")
        )
    };
    ranks.iter().map(line).collect()
}

fn icon(standing: Standing) -> &'static str {
    match standing {
        Standing::Good => "✅",
        Standing::Warned => "⚠️",
        Standing::Bad => "❌",
    }
}

fn failure(failure: &Failure) -> String {
    let SubmissionResult { verdict, submission, problem, .. } = failure.result;
    let evidence = block(&EVIDENCE.of_failure(failure));
    format!("\n**{verdict}** {} on {}\n{evidence}", code(submission), code(problem))
}

fn finding(finding: &Finding) -> String {
    let words =
        [&finding.code.to_string(), &place(finding), &finding.message].map(|text| code(text));
    let words: Vec<_> = words.into_iter().filter(|word| !word.is_empty()).collect();
    let detail = EVIDENCE.of_finding(finding);
    format!("\n**{}** {}\n{}", level_name(finding.level), words.join(" · "), block(&detail))
}

fn problem_rows(problems: &[ProblemSummary]) -> Vec<String> {
    const HEAD: &str = "\n| problem | format | tests | time | memory | comparison | title |\n\
                        | --- | --- | --: | --: | --: | --- | --- |\n";
    let rows = problems.iter().enumerate().map(|(index, problem)| {
        let cells = [
            cell(&problem.name),
            cell(&problem.format),
            problem.tests.to_string(),
            summary::time_limit(problem),
            summary::memory_limit(problem),
            cell(&problem.comparison),
            cell(&problem.title),
        ];
        format!("{}| {} |\n", if index == 0 { HEAD } else { "" }, cells.join(" | "))
    });
    rows.collect()
}

/// A table per problem. Its head is part of its first row, so that it never stands alone.
fn result_rows(results: &Results) -> Vec<String> {
    const HEAD: &str = "| | program | verdict | passed | score | CPU | memory |\n\
                        | --- | --- | --- | --: | --: | --: | --: |\n";
    let problems: HashMap<_, _> = results.problems.iter().map(|it| (&it.name, it)).collect();
    let mut rows = Vec::new();
    for table in results.results.chunk_by(|a, b| a.problem == b.problem) {
        let name = &table[0].problem;
        let terms = problems.get(name).map_or_else(String::new, |problem| {
            format!("{} · {}\n\n", summary::terms(problem), code(&problem.comparison))
        });
        let mut head = format!("\n#### {}\n\n{terms}{HEAD}", code(name));
        rows.extend(table.iter().map(|result| std::mem::take(&mut head) + &result_row(result)));
    }
    rows
}

fn result_row(result: &SubmissionResult) -> String {
    let passed = result.tests.iter().filter(|test| test.verdict == Verdict::Ac).count();
    let remark = match result.as_expected {
        Some(false) => ", not as expected",
        Some(true) if result.verdict != Verdict::Ac => ", as expected",
        _ => "",
    };
    let cells = [
        icon(if result.falls_short() { Standing::Bad } else { Standing::Good }).to_owned(),
        cell(&result.submission),
        format!("{}{remark}", result.verdict),
        format!("{passed}/{}", result.tests.len()),
        summary::score(result).unwrap_or_default(),
        summary::slowest(result),
        summary::peak_memory(result),
    ];
    format!("| {} |\n", cells.join(" | "))
}

/// More backticks than `text` has in a row.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn code(text: &str) -> String {
    let text = excerpt(text.trim().as_bytes(), LONGEST_SPAN);
    if text.is_empty() {
        return text;
    }
    let (fence, gap) = (fence(&text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// Parsers disagree on a pipe after two backslashes, so that pipe is spelt out.
fn cell(text: &str) -> String {
    code(text).replace(r"\|", r"\\x7c").replace('|', r"\|")
}

fn block(lines: &[Line]) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let text = unstyled(lines);
    let fence = fence(&text, 3);
    format!("\n{fence}text\n{text}{fence}\n")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;
    use crate::report::fixtures::{everywhere, hostile, result, results};

    /// All that a parser sees outside code.
    fn outside_code(markdown: &str) -> Vec<Event<'_>> {
        let mut in_block = false;
        let events = Parser::new_ext(markdown, Options::all()).filter(|event| {
            match event {
                Event::Start(Tag::CodeBlock(_)) => in_block = true,
                Event::End(TagEnd::CodeBlock) => in_block = false,
                _ => {}
            }
            !in_block && !matches!(event, Event::Code(_))
        });
        events.collect()
    }

    #[test]
    fn a_huge_run_stays_under_a_megabyte_and_says_what_is_left_out() {
        let long = "李".repeat(400);
        let mut results = results(vec![result(&long, "W"); 1000]);
        results.findings = vec![Finding::error(crate::model::Code::Usage, &long); 1000];
        let page = render(&results, &Gradebook::of(&results));
        assert!(page.len() < 1_000_000, "{}", page.len());
        for words in ["more failures;", "more findings;", "more results;"] {
            assert!(page.contains(words), "{words}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn untrusted_text_never_leaves_its_code(text in hostile()) {
            let [page, harmless] = [everywhere(&text), everywhere("x")].map(|it| render(&it, &Gradebook::of(&it)));
            prop_assert_eq!(outside_code(&page), outside_code(&harmless));
        }
    }
}
