//! A statement in each form and language that an export's target wants.

use super::context::Context;
use crate::batch::Session;
use crate::export::{Printed, Prose, Target};
use crate::model::{Code, Finding, Level, Markup, Problem, Result};
use crate::print;
use crate::statement::{choose, statements};
use crate::store::Blob;

fn content<T>(printed: Result<print::Printed<T>>, findings: &mut Vec<Finding>) -> Option<T> {
    let (content, found) =
        printed.map_or_else(|stop| (None, stop.0), |it| (Some(it.content), it.findings));
    findings.extend(found);
    content
}

fn prose(
    session: &Session,
    problem: &Problem,
    language: Option<&str>,
    findings: &mut Vec<Finding>,
) -> Option<Prose> {
    let print::Markdown { text, language, title, shown_samples, images } =
        content(print::markdown(session, problem, language), findings)?;
    let images = images.iter().map(|it| (it.name.clone(), Blob::from_bytes(&*it.bytes))).collect();
    Some(Prose { language, title, markdown: text, shown_samples, images })
}

/// What can't be printed is only a warning, since no verdict depends on it.
pub fn printed(
    context: &Context,
    session: &Session,
    problem: &Problem,
    target: Target,
    language: Option<&str>,
) -> Option<Printed> {
    let mut printed = Printed { language: "en".to_owned(), ..Printed::default() };
    let chosen = match choose(problem, language, true) {
        Ok(chosen) => chosen,
        Err(_) if language.is_none() => return Some(printed),
        Err(stop) => {
            context.report(stop);
            return None;
        }
    };
    let (options, alone) = (
        print::Options { language: language.map(str::to_owned), title: None },
        std::slice::from_ref(problem),
    );
    let mut findings = Vec::new();
    if chosen.markup != Markup::Pdf {
        printed.prose = prose(session, problem, language, &mut findings);
        let html = target.wants_html().then(|| print::html(session, alone, &options));
        printed.html = html.and_then(|it| content(it, &mut findings)).map(Blob::from_bytes);
    }
    printed.language = printed
        .prose
        .as_ref()
        .map(|it| it.language.clone())
        .or(chosen.language)
        .unwrap_or(printed.language);
    printed.title =
        language.and(printed.prose.as_ref()).map(|it| it.title.clone()).filter(|it| !it.is_empty());
    let pdf = target.wants_pdf().then(|| print::pdf(session, alone, &options));
    printed.pdf = pdf.and_then(|it| content(it, &mut findings)).map(Blob::from_bytes);

    let (mut seen, mut left_out) = (vec![printed.language.clone()], Vec::new());
    for other in statements(problem) {
        let Some(code) = other.language.filter(|it| !seen.contains(it)) else { continue };
        match target.has_translations() && other.markup != Markup::Pdf {
            true => {
                printed.translations.extend(prose(session, problem, Some(&code), &mut findings))
            }
            false => left_out.push(code.clone()),
        }
        seen.push(code);
    }
    if !left_out.is_empty() {
        let message = format!(
            "the statement is in `{}`, and not also in {}; --language chooses",
            printed.language,
            left_out.join(", ")
        );
        context.say(Finding::note(Code::NotCarried, message).of(&problem.name));
    }
    for at in (0..findings.len()).filter(|&at| !findings[..at].contains(&findings[at])) {
        let finding = findings[at].clone();
        let code = if finding.code == Code::JudgeError { Code::Unprintable } else { finding.code };
        context.say(
            Finding { level: finding.level.max(Level::Warning), code, ..finding }.of(&problem.name),
        );
    }
    Some(printed)
}
