//! Many contestants' work on many problems.

use std::collections::HashMap;

use super::engine::{Piece, Pieces};
use super::prepared::Prepared;
use super::session::Session;
use super::submission::{Author, Submission, missing_files};
use super::summary::summary;
use crate::model::{Contestant, Entry, Event, Problem, ProblemSummary, SubmissionResult, Verdict};

/// What stands for an entry that was not run.
pub fn unjudged(entry: &Entry, verdict: Verdict, message: &str) -> Event {
    Event::Result(entry.claim(SubmissionResult {
        message: message.to_owned(),
        ..SubmissionResult::new(&entry.problem, &entry.program.name, verdict)
    }))
}

/// Grades the entries problem by problem, in the order of `columns`. A column whose problem is
/// not among `problems`, or lacks a file, still gets a `JE` for each of its entries, so that no
/// total silently goes without it. Returns whether every test had its files.
pub fn grade(
    session: &Session,
    columns: &[String],
    problems: &[Problem],
    contestants: &[Contestant],
    entries: &[Entry],
) -> bool {
    let teams: HashMap<&str, &str> =
        contestants.iter().filter_map(|it| Some((&*it.name, it.team.as_deref()?))).collect();
    let loaded = |name: &str| problems.iter().find(|problem| problem.name == name);
    let mut complete = true;
    let mut pieces = Pieces::new();
    for name in columns {
        let own = entries.iter().filter(|entry| entry.problem == *name);
        let failed =
            |entry| unjudged(entry, Verdict::Je, "the problem has an error, so nothing was judged");
        let Some(problem) = loaded(name) else {
            let events = [Event::Problem(by_name_alone(name))].into_iter().chain(own.map(failed));
            pieces.push(Box::new(Vec::from_iter(events)));
            continue;
        };
        let prepared = Prepared::new(session, problem);
        let missing = missing_files(problem);
        complete &= missing.is_empty();
        let is_judged = missing.is_empty() && own.clone().next().is_some();
        pieces.extend(prepared.opening(|role| is_judged && role.decides()));
        pieces.push(Box::new(missing));
        for members in by_team(own, &teams) {
            let first = members[0];
            pieces.push(match &first.fault {
                None if is_judged => {
                    let work =
                        Submission::new(&prepared, &first.program, Author::Contestant(first));
                    Box::new(Shared { work, members })
                }
                None => Box::new(Vec::from_iter(members.into_iter().map(failed))),
                Some(why) => Box::new(Vec::from_iter(
                    members.iter().map(|it| unjudged(it, Verdict::Je, why)),
                )),
            });
        }
    }
    session.engine.run("grading", pieces);

    // After an interruption, the gradebook still has every column. With none begun, there is no
    // news that is worth replacing an earlier gradebook for.
    let events = session.engine.events;
    let begun = Vec::from_iter(events.results.lock().problems.iter().map(|it| it.name.clone()));
    for name in columns.iter().filter(|it| !begun.is_empty() && !begun.contains(it)) {
        events.emit(Event::Problem(loaded(name).map_or_else(|| by_name_alone(name), summary)));
    }
    complete
}

fn by_name_alone(name: &str) -> ProblemSummary {
    ProblemSummary { name: name.to_owned(), title: name.to_owned(), ..ProblemSummary::default() }
}

/// Those of one team together, in the place of the first.
fn by_team<'a>(
    entries: impl Iterator<Item = &'a Entry>,
    teams: &HashMap<&str, &str>,
) -> Vec<Vec<&'a Entry>> {
    let (mut sets, mut places) = (Vec::<Vec<&Entry>>::new(), HashMap::new());
    for entry in entries {
        let work = teams.get(&*entry.contestant).map(|team| (*team, &entry.program.name));
        let place = work.map_or(sets.len(), |it| *places.entry(it).or_insert(sets.len()));
        match sets.get_mut(place) {
            Some(members) => members.push(entry),
            None => sets.push(vec![entry]),
        }
    }
    sets
}

/// Work that is judged once for all its owners, so that chance can't give them different marks.
struct Shared<'a> {
    work: Submission<'a>,
    members: Vec<&'a Entry>,
}

impl Piece for Shared<'_> {
    fn warm_up(&self) {
        self.work.warm_up();
    }

    fn steps(&self) -> usize {
        self.work.steps()
    }

    fn step(&self, index: usize) {
        self.work.step(index);
    }

    fn finish(self: Box<Self>) -> Vec<Event> {
        let mut events = Box::new(self.work).finish();
        for member in &self.members[1..] {
            let copy = events.iter().find_map(|event| match event {
                Event::Result(result) => Some(result.clone()),
                _ => None,
            });
            events.extend(copy.map(|it| Event::Result(member.claim(it))));
        }
        events
    }
}
