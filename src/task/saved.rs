//! Results that an earlier run saved.

use std::path::{Path, PathBuf};

use super::context::Context;
use super::merge::merge;
use crate::model::{Code, Event, Finding, Result, Results, Stop, TaskKind};
use crate::text::read_text;
use crate::units::GIB;

pub fn read_results(path: &Path) -> Result<Results> {
    let unfit = |why: String| Stop::from(Finding::error(Code::Usage, why).at(path));
    let text =
        read_text(path, 4 * GIB).map_err(|error| unfit(format!("can't read this: {error}")))?;
    let results: Results = serde_json::from_str(&text).map_err(|error| {
        unfit(format!("this is no report that judge wrote with --json: {error}"))
    })?;
    match results.schema {
        2.. => Err(unfit("a newer judge wrote this; upgrade to read it".to_owned())),
        _ if results.task == TaskKind::default() => {
            Ok(Results { task: likely_task(&results), ..results })
        }
        _ => Ok(results),
    }
}

/// The first release did not record its task.
fn likely_task(results: &Results) -> TaskKind {
    let has_code = |codes: [Code; 2]| results.findings.iter().any(|it| codes.contains(&it.code));
    if !results.contestants.is_empty() {
        TaskKind::Grade
    } else if has_code([Code::Mutants, Code::Unaudited]) {
        TaskKind::Audit
    } else if has_code([Code::Counterexample, Code::NoCounterexample]) {
        TaskKind::Stress
    } else if results.results.iter().any(|result| result.as_expected.is_some()) {
        TaskKind::Verify
    } else if !results.results.is_empty() {
        TaskKind::Run
    } else if has_code([Code::Written, Code::Drift]) {
        TaskKind::Regen
    } else {
        TaskKind::List
    }
}

/// Emits the events that one run would have given.
pub fn replay(paths: &[PathBuf], context: &Context) -> Result<()> {
    let (mut files, mut errors) = (Vec::new(), Vec::new());
    for path in paths {
        match read_results(path) {
            Ok(results) => files.push((path.display().to_string(), results)),
            Err(stop) => errors.extend(stop.0),
        }
    }
    let has_any = !files.is_empty();
    let (
        Results {
            task,
            sandbox,
            problems,
            contestants,
            results,
            findings,
            workers,
            scoreboard,
            standings,
            pairs,
            compared,
            ..
        },
        misfits,
    ) = merge(files);
    errors.extend(misfits);
    let events = [Event::Task(task), Event::Workers(workers)]
        .into_iter()
        .chain(has_any.then_some(Event::Sandbox(sandbox)))
        .chain(problems.into_iter().map(Event::Problem))
        .chain(contestants.into_iter().map(Event::Contestant))
        .chain(results.into_iter().map(Event::Result))
        .chain(scoreboard.map(|it| Event::Standings(it, standings)))
        .chain(pairs.map(|it| Event::Similar(compared, it)))
        .chain(findings.into_iter().map(Event::Finding));
    events.for_each(|event| context.events.emit(event));
    if errors.is_empty() { Ok(()) } else { Err(Stop(errors)) }
}
