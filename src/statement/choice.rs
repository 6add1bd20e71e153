//! Which statements a problem has, and which of them is meant.

use super::folder;
use super::words::without_region;
use crate::model::{Code, Finding, Markup, Problem, Result, Statement, Stop};

/// All that can be opened, the usual one first. A language may have several, the best first.
pub fn statements(problem: &Problem) -> Vec<Statement> {
    listed(problem).into_iter().filter(|it| opening(problem, it).is_ok()).collect()
}

fn listed(problem: &Problem) -> Vec<Statement> {
    let only = problem.statement.iter().filter(|_| problem.statements.all.is_empty());
    let only = only.filter(|it| it.extension().is_some_and(|it| it.eq_ignore_ascii_case("md")));
    let only = only.map(|path| Statement {
        language: None,
        path: path.clone(),
        markup: Markup::Markdown,
        title: None,
    });
    problem.statements.all.iter().cloned().chain(only).collect()
}

fn opening(problem: &Problem, statement: &Statement) -> Result<(), folder::Unfound> {
    match statement.markup {
        Markup::LatexSections => folder::check(problem, &statement.path.join("legend.tex")),
        _ => folder::check(problem, &statement.path),
    }
}

/// The best in `language`, or in the problem's usual one. With `needs_text`, that is a PDF only
/// where there is nothing else. One whose language is not known serves for any.
pub fn choose(problem: &Problem, language: Option<&str>, needs_text: bool) -> Result<Statement> {
    let refuse = |message| Stop::from(Finding::error(Code::NoStatement, message).of(&problem.name));
    let all = listed(problem);
    let Some(usual) = all.first() else {
        return Err(refuse("there is no statement in Markdown, LaTeX or PDF; add one".to_owned()));
    };
    let wanted = language.or(usual.language.as_deref());
    let distance = |it: &Statement| match (it.language.as_deref(), wanted) {
        (own, wanted) if own == wanted => Some(0),
        (Some(own), Some(wanted)) => (without_region(own) == without_region(wanted)).then_some(1),
        _ => Some(2),
    };
    let rank = |it: &Statement| {
        let distance = distance(it)?;
        Some((
            language.is_some() && distance == 2,
            needs_text && it.markup == Markup::Pdf,
            distance,
        ))
    };
    let best = all.iter().filter_map(|it| Some((rank(it)?, it))).min_by_key(|it| it.0);
    let Some((_, best)) = best else {
        let mut known = Vec::from_iter(all.iter().filter_map(|it| it.language.as_deref()));
        known.sort_unstable();
        known.dedup();
        let (wanted, known) = (wanted.unwrap_or_default(), known.join(", "));
        return Err(refuse(format!("there is no statement in `{wanted}`; choose among {known}")));
    };
    opening(problem, best).map_err(|why| {
        refuse(why.message("statement", &problem.relative(&best.path).to_string_lossy()))
    })?;
    let language = best.language.clone().or(language.map(str::to_owned));
    Ok(Statement { language, ..best.clone() })
}
