//! Printing one statement, or a booklet of several.

use std::fmt::{Debug, Display};

use super::context::Context;
use super::judging::Needs;
use super::status::Status;
use crate::batch::Session;
use crate::format::Located;
use crate::model::{Code, Finding, Level, Markup, Problem, Result, Stop};
use crate::print::{self, Options};
use crate::statement::choose;

/// Where a printed document goes, whole or not at all.
pub trait Outlet: Debug + Display {
    fn write(&self, bytes: &[u8]) -> std::io::Result<()>;
}

#[derive(Debug)]
pub struct Statement {
    pub problems: Vec<String>,
    pub options: Options,
    pub pdf: Option<Box<dyn Outlet>>,
    pub html: Option<Box<dyn Outlet>>,
    /// Write it even if some of it can't be printed.
    pub force: bool,
}

impl Statement {
    pub(super) fn perform(&self, context: &Context) -> Result<()> {
        context.get_ready();
        let problems = context.load_found(self.in_order(context));
        // Before any solution is timed.
        let language = self.options.language.as_deref();
        let chosen = problems
            .iter()
            .filter_map(|it| choose(it, language, false).map_err(|it| context.report(it)).ok());
        let is_ready_made = matches!(&Vec::from_iter(chosen)[..], [only] if only.markup == Markup::Pdf)
            && self.html.is_none()
            && self.options.title.is_none();
        if context.floor.get() != Status::Fine {
            return Ok(());
        }
        let (needs, wanted) =
            (Needs { time_limits: !is_ready_made, ..Needs::UNTIMED }, problems.len());
        context.judge(problems, needs, |session, problems| match problems.len() == wanted {
            true => self.print(context, session, problems),
            false => Ok(()),
        })
    }

    /// As they were named, since that gives them their letters.
    fn in_order(&self, context: &Context) -> Vec<Result<Located>> {
        let real = |it: &Located| it.source().canonicalize().ok();
        let each = self.problems.iter().flat_map(|it| context.set.find(std::slice::from_ref(it)));
        let order = Vec::from_iter(each.flatten().map(|it| real(&it)));
        let mut found = context.search(&self.problems);
        found.sort_by_cached_key(|it| {
            let path = real(it.as_ref().ok()?);
            order.iter().position(|it| *it == path)
        });
        found
    }

    fn print(&self, context: &Context, session: &Session, problems: &[Problem]) -> Result<()> {
        let is_of_limits = |it: &&Finding| {
            matches!(
                it.code,
                Code::DerivedLimit
                    | Code::AssumedLimit
                    | Code::ConflictingLimit
                    | Code::CpythonLimit
            )
        };
        let of_limits = problems.iter().flat_map(|it| &it.findings).filter(is_of_limits);
        of_limits.for_each(|it| context.say(it.clone()));

        let mut documents = Vec::new();
        if let Some(outlet) = &self.pdf {
            documents.push((outlet, print::pdf(session, problems, &self.options)?));
        }
        if let Some(outlet) = &self.html {
            documents.push((outlet, print::html(session, problems, &self.options)?));
        }
        let mut findings = Vec::new();
        for finding in documents.iter().flat_map(|it| &it.1.findings) {
            findings.extend((!findings.contains(finding)).then(|| finding.clone()));
        }
        let can_force = findings.iter().all(|it| it.level != Level::Error);
        let is_due = documents.iter().all(|it| it.1.is_whole()) || (self.force && can_force);
        for finding in findings {
            let is_refused = finding.level == Level::Warning && !is_due;
            context.say(Finding {
                level: if is_refused { Level::Error } else { finding.level },
                ..finding
            });
        }
        if !is_due {
            let remedy =
                if can_force { "; --force writes it with a mark at each of these" } else { "" };
            context.say(Finding::note(Code::Unwritten, format!("nothing was written{remedy}")));
            return Ok(());
        }
        for (outlet, printed) in documents.iter().filter(|_| !context.cancel.is_requested()) {
            let failed = |error| Stop::judge(format!("can't write {outlet}: {error}"));
            outlet.write(&printed.content).map_err(failed)?;
            context.say(Finding::note(Code::Written, format!("wrote {outlet}")));
        }
        Ok(())
    }
}
