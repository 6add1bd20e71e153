//! JUnit XML and TAP, as other frameworks write them.

use crate::model::{ReportKind, Verdict};

#[derive(Debug, PartialEq)]
pub struct Reported {
    pub class: String,
    pub name: String,
    /// `Skip` for one that did not run.
    pub verdict: Verdict,
    pub message: String,
}

#[derive(Debug, Default, PartialEq)]
pub struct Report {
    pub tests: Vec<Reported>,
    /// It has fewer tests than it promised.
    pub is_cut_short: bool,
}

/// `text` may hold other output around the report. The error says what is wrong with it.
pub fn read(kind: ReportKind, text: &str) -> Result<Report, String> {
    match kind {
        ReportKind::Junit => junit(text),
        ReportKind::Tap => Ok(tap(text)),
    }
}

fn junit(text: &str) -> Result<Report, String> {
    let Some(start) = text.find("<testsuite") else { return Ok(Report::default()) };
    let closing =
        if text[start..].starts_with("<testsuites") { "</testsuites>" } else { "</testsuite>" };
    let end =
        text.rfind(closing).filter(|it| *it > start).map_or(text.len(), |it| it + closing.len());
    let wrapped = format!(
        "<all>{}</all>",
        text[start..end].replace(|it: char| it < ' ' && !it.is_ascii_whitespace(), "")
    );
    let options = roxmltree::ParsingOptions { nodes_limit: 1_000_000, ..Default::default() };
    let document =
        roxmltree::Document::parse_with_options(&wrapped, options).map_err(|it| it.to_string())?;
    let test = |case: roxmltree::Node| {
        let verdicts =
            [("failure", Verdict::Wa), ("error", Verdict::Rte), ("skipped", Verdict::Skip)];
        let found = verdicts.iter().find_map(|(tag, verdict)| {
            Some((*verdict, case.children().find(|it| it.has_tag_name(*tag))?))
        });
        let usual =
            if case.attribute("status") == Some("notrun") { Verdict::Skip } else { Verdict::Ac };
        let said = found.and_then(|(_, it)| {
            it.text().filter(|it| !it.trim().is_empty()).or(it.attribute("message"))
        });
        let [class, name] =
            ["classname", "name"].map(|it| case.attribute(it).unwrap_or_default().to_owned());
        Reported {
            class,
            name,
            verdict: found.map_or(usual, |it| it.0),
            message: said.unwrap_or_default().to_owned(),
        }
    };
    let tests = document.descendants().filter(|it| it.has_tag_name("testcase")).map(test).collect();
    Ok(Report { tests, is_cut_short: false })
}

fn tap(text: &str) -> Report {
    let (mut tests, mut promised, mut outermost) = (Vec::<Reported>::new(), None, 0);
    // The indentation of the test before, which is a subtest of one that is indented less.
    let mut inner = 0;
    for line in text.lines() {
        let (words, indent) = (line.trim(), line.len() - line.trim_start().len());
        let (is_ok, rest) = match (words.strip_prefix("ok"), words.strip_prefix("not ok")) {
            (Some(rest), _) | (_, Some(rest)) if rest.is_empty() || rest.starts_with(' ') => {
                (words.starts_with("ok"), rest.trim_start())
            }
            _ => {
                promised = line
                    .strip_prefix("1..")
                    .and_then(|it| it.split(' ').next()?.parse().ok())
                    .or(promised);
                let is_said = !["---", "..."].contains(&words)
                    && !["# Subtest", "duration_ms", "1..", "location:", "failureType"]
                        .iter()
                        .any(|it| words.starts_with(it));
                if let Some(last) = tests
                    .last_mut()
                    .filter(|it| it.verdict == Verdict::Wa && is_said && it.message.len() < 4096)
                {
                    last.message += &format!(
                        "{}\n",
                        words
                            .trim_start_matches("# ")
                            .trim_start_matches("error: ")
                            .trim_start_matches("|-")
                    );
                }
                continue;
            }
        };
        outermost += usize::from(indent == 0);
        let described = rest.trim_start_matches(|it: char| it.is_ascii_digit()).trim_start();
        let described = format!(" {}", described.strip_prefix("- ").unwrap_or(described));
        let (name, directive) = described.split_once(" #").unwrap_or((&described, ""));
        let name = Some(name.trim().replace("\\#", "#")).filter(|it| !it.is_empty());
        let is_skipped = directive.trim_start().to_lowercase().starts_with("skip");
        let verdict = if is_skipped {
            Verdict::Skip
        } else if is_ok {
            Verdict::Ac
        } else {
            Verdict::Wa
        };
        let class = if indent < inner { PARENT } else { "" }.to_owned();
        tests.push(Reported {
            class,
            name: name.unwrap_or_else(|| outermost.to_string()),
            verdict,
            message: String::new(),
        });
        inner = indent;
    }
    Report { tests, is_cut_short: promised.is_some_and(|it: usize| outermost < it) }
}

/// The class of a TAP test that only sums up its subtests.
pub const PARENT: &str = "subtests";

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn both_reports_give_the_tests_that_were_written(
            tests in prop::collection::vec(("[a-zé]{1,5}( [a-z0-9]{1,3})?", any::<bool>()), 0..6),
            noise in "(okay\n|# ok\n|é<\n){0,3}",
        ) {
            let (mut tap, mut xml) = (format!("1..{}\n", tests.len()), format!("{noise}<?xml version='1.0'?><testsuite>"));
            for (number, (name, passes)) in (1..).zip(&tests) {
                tap += &format!("{noise}{}ok {number} - {name}\n", if *passes { "" } else { "not " });
                xml += &format!("<testcase name='{name}'>{}</testcase>", if *passes { "" } else { "<failure/>" });
            }
            for report in [read(ReportKind::Tap, &tap), read(ReportKind::Junit, &(xml + "</testsuite>" + &noise))] {
                let Report { tests: found, is_cut_short } = report.unwrap();
                prop_assert!(!is_cut_short);
                prop_assert_eq!(&Vec::from_iter(found.into_iter().map(|it| (it.name, it.verdict == Verdict::Ac))), &tests);
            }
        }
    }
}
