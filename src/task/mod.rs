//! A run as a value, and the one function that executes it.

mod audit;
mod changed;
mod check;
mod context;
mod export;
mod export_statement;
mod grade;
mod hack;
mod judging;
mod machine;
mod merge;
mod overrides;
mod repeats;
mod run;
mod runtime;
mod saved;
mod saving;
mod selection;
mod similar;
mod standings;
mod statement;
mod status;
mod stress;
mod verify;
mod workers;

use std::path::PathBuf;

pub use audit::Audit;
pub use check::Check;
pub use context::{Terms, catalog, load_one, open_set};
pub use export::Export;
pub use grade::Grade;
pub use hack::Hack;
pub use machine::{Machine, open_cache, physical_cores};
pub use overrides::Overrides;
pub use run::Run;
pub use runtime::{Runtime, Workers};
pub use selection::Selection;
pub use similar::{Comparing, Similar};
pub use standings::Standings;
pub use statement::{Outlet, Statement};
pub use status::Status;
pub use stress::Stress;
pub use verify::Verify;

use self::context::Context;
use self::judging::Needs;
use crate::batch;
use crate::model::{Code, Event, Finding, Level, Recorder, Result, Results, Sink, TaskKind};
use crate::sandbox::Cancel;

#[derive(Debug)]
pub struct Task {
    pub action: Action,
    pub terms: Terms,
}

/// A list of problems holds names, or folders that hold some. An empty one is the whole set.
#[derive(Debug)]
pub enum Action {
    List(Vec<String>),
    Run(Run),
    Check(Check),
    Grade(Box<Grade>),
    Regen {
        problems: Vec<String>,
        only_check: bool,
    },
    Verify(Verify),
    Stress(Stress),
    Audit(Audit),
    Export(Export),
    Similar(Box<Similar>),
    Standings(Standings),
    Statement(Statement),
    /// Saved results.
    Merge(Vec<PathBuf>),
}

impl Action {
    /// Saved results bring their own, and printing a statement gives none.
    fn kind(&self) -> Option<TaskKind> {
        Some(match self {
            Self::List(_) => TaskKind::List,
            Self::Run(_) => TaskKind::Run,
            Self::Check(_) => TaskKind::Check,
            Self::Grade(grade) if grade.dry_run => TaskKind::DryRun,
            Self::Grade(_) => TaskKind::Grade,
            Self::Regen { .. } => TaskKind::Regen,
            Self::Verify(_) => TaskKind::Verify,
            Self::Stress(_) => TaskKind::Stress,
            Self::Audit(_) => TaskKind::Audit,
            Self::Export(_) => TaskKind::Export,
            Self::Similar(_) => TaskKind::Similar,
            Self::Standings(_) => TaskKind::Standings,
            Self::Merge(_) | Self::Statement(_) => return None,
        })
    }

    fn perform(&self, context: &Context) -> Result<()> {
        match self {
            Self::List(problems) => {
                for problem in context.load(problems) {
                    context.events.emit(Event::Problem(batch::summary(&problem)));
                    problem.findings.into_iter().for_each(|finding| context.say(finding));
                }
                Ok(())
            }
            Self::Regen { problems, only_check } => {
                context.get_ready();
                context.judge(context.load(problems), Needs::UNTIMED, |session, problems| {
                    batch::regen(session, problems, *only_check);
                    Ok(())
                })
            }
            Self::Run(run) => run.perform(context),
            Self::Check(check) => check.perform(context),
            Self::Grade(grade) => grade.perform(context),
            Self::Verify(verify) => verify.perform(context),
            Self::Stress(stress) => stress.perform(context),
            Self::Audit(audit) => audit.perform(context),
            Self::Export(export) => export.perform(context),
            Self::Similar(similar) => similar.perform(context),
            Self::Standings(standings) => standings.perform(context),
            Self::Statement(statement) => statement.perform(context),
            Self::Merge(files) => saved::replay(files, context),
        }
    }
}

/// Whatever stops the task is among the findings, so that every report agrees with the status.
pub fn execute(
    task: &Task,
    runtime: &Runtime,
    sink: &dyn Sink,
    cancel: &Cancel,
) -> (Results, Status) {
    let events = Recorder::new(sink);
    task.action.kind().into_iter().for_each(|kind| events.emit(Event::Task(kind)));
    let mut status = Status::Fine;
    let outcome = open_set().and_then(|set| {
        let (terms, events) = (&task.terms, &events);
        let (floor, starting) = (Status::Fine.into(), Default::default());
        let context = Context { terms, runtime, events, cancel, set, floor, starting };
        let outcome = task.action.perform(&context);
        status = context.floor.get();
        outcome
    });
    if cancel.is_requested() {
        status = Status::Interrupted;
        events.say(Finding::error(Code::Interrupted, "the run was interrupted"));
    } else if let Err(stop) = outcome {
        status = status.max(Status::of(&stop));
        stop.0.into_iter().for_each(|finding| events.say(finding));
    }
    let findings = std::mem::take(&mut events.results.lock().findings);
    events.results.lock().findings = repeats::fold(findings);
    let warnings =
        events.results.lock().findings.iter().filter(|it| it.level == Level::Warning).count();
    if matches!(task.action, Action::Verify(Verify { strict: true, .. })) && warnings > 0 {
        let verb = if warnings == 1 { "is" } else { "are" };
        let message = format!("--strict fails on warnings, and there {verb} {warnings}");
        events.say(Finding::error(Code::Strict, message));
    }
    let results = events.results.into_inner();
    let status = status.max(status::of_results(&results));
    (results, status)
}
