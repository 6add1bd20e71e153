//! Many contestants' work on many problems.

use super::engine::Pieces;
use super::prepared::Prepared;
use super::session::Session;
use super::submission::{Author, Submission, missing_files};
use crate::model::{Entry, Event, Problem, ProblemSummary, SubmissionResult, Verdict};

/// What stands for an entry that was not run.
pub fn unjudged(entry: &Entry, verdict: Verdict, message: &str) -> Event {
    Event::Result(SubmissionResult {
        contestant: Some(entry.contestant.clone()),
        late: entry.late,
        message: message.to_owned(),
        ..SubmissionResult::new(&entry.problem, &entry.program.name, verdict)
    })
}

/// Grades the entries problem by problem, in the order of `columns`. A column whose problem is
/// not among `problems`, or lacks a file, still gets a `JE` for each of its entries, so that no
/// total silently goes without it. Returns whether every test had its files.
pub fn grade(
    session: &Session,
    columns: &[String],
    problems: &[Problem],
    entries: &[Entry],
) -> bool {
    let mut complete = true;
    let mut pieces = Pieces::new();
    for name in columns {
        let own = entries.iter().filter(|entry| entry.problem == *name);
        let failed =
            |entry| unjudged(entry, Verdict::Je, "the problem has an error, so nothing was judged");
        let Some(problem) = problems.iter().find(|problem| problem.name == *name) else {
            let summary = ProblemSummary {
                name: name.clone(),
                title: name.clone(),

                ..ProblemSummary::default()
            };
            pieces.push(Box::new(Vec::from_iter(
                [Event::Problem(summary)].into_iter().chain(own.map(failed)),
            )));
            continue;
        };
        let prepared = Prepared::new(session, problem);
        let missing = missing_files(problem);
        complete &= missing.is_empty();
        let is_judged = missing.is_empty() && own.clone().next().is_some();
        pieces.extend(prepared.opening(|role| is_judged && role.decides()));
        pieces.push(Box::new(missing));
        for entry in own {
            pieces.push(match &entry.fault {
                Some(why) => Box::new(vec![unjudged(entry, Verdict::Je, why)]),
                None if is_judged => {
                    Box::new(Submission::new(&prepared, &entry.program, Author::Contestant(entry)))
                }
                None => Box::new(vec![failed(entry)]),
            });
        }
    }
    session.engine.run("grading", pieces);
    complete
}
