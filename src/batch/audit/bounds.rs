//! Limits that the validator allows and no test reaches.

use std::collections::BTreeSet;

use super::Subject;
use crate::batch::search::{Deadline, Differential, Learned, learn, model_tests, probed};
use crate::model::{Code, Finding, Problem};
use crate::shape::Shape;

/// With those that it shares, and those of the groups that it requires.
fn tests_of(problem: &Problem, group: usize) -> BTreeSet<usize> {
    let (mut groups, mut tests) = (vec![group], BTreeSet::new());
    let mut seen = BTreeSet::new();
    while let Some(group) = groups.pop() {
        if seen.insert(group) {
            let group = &problem.groups[group];
            tests.extend(group.tests.clone().chain(group.shares.iter().copied()));
            groups.extend(&group.requires);
        }
    }
    tests
}

fn report(subject: &Subject, whose: &str, learned: &Learned, allowed: &Shape) {
    let untouched = learned.shape.short_of(allowed);
    if learned.is_whole && !untouched.is_empty() {
        let message = format!(
            "{whose} stop short of what the validator allows: {}; add tests at the limits",
            untouched.join("; ")
        );
        subject.say(Finding::warning(Code::BoundUntouched, message).with_detail(allowed.outline()));
    }
}

pub fn untouched(subject: &Subject, differential: &Differential, deadline: Deadline) {
    let problem = subject.problem;
    if !problem.has_validator() {
        return;
    }
    let Some(model) = differential.input_model().filter(|it| it.learned.is_whole) else {
        return subject.skip("the tests were not held against the validator's limits, since they have no layout in common or are too large");
    };
    // Subtasks that are validated alike have limits that the validator does not know.
    let mut subtasks = Vec::<(_, Vec<usize>)>::new();
    for test in model_tests(problem) {
        match subtasks.iter_mut().find(|it| problem.validations(it.0) == problem.validations(test))
        {
            Some((_, groups)) => groups.push(test.group),
            None => subtasks.push((test, vec![test.group])),
        }
    }
    if subtasks.len() < 2 {
        return report(subject, "the tests", &model.learned, &model.shape);
    }
    subtasks.sort_by_key(|it| it.0.group);
    let shapes =
        subject.session.engine.each("probing the subtasks' limits", &subtasks, |(test, groups)| {
            (!deadline.has_passed()).then_some(())?;
            let tests = BTreeSet::from_iter(groups.iter().flat_map(|&it| tests_of(problem, it)));
            let learned = learn(subject.prepared, tests.into_iter(), Some(&model.learned.shape))?;
            Some((probed(differential, &learned.shape, test), learned))
        });
    for ((_, groups), shapes) in subtasks.iter().zip(shapes) {
        let names = Vec::from_iter(groups.iter().map(|&it| &*problem.groups[it].name)).join(", ");
        match shapes {
            Some((allowed, learned)) => {
                report(subject, &format!("the tests of {names}"), &learned, &allowed)
            }
            None => {
                subject.skip(format!("the limits of {names} were not probed; raise --duration"))
            }
        }
    }
}
