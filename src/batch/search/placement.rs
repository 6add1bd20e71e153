//! The group in which a new test belongs.

use super::Example;
use crate::batch::prepared::Prepared;
use crate::batch::session::Session;
use crate::judge::{Executable, Purpose, Result};
use crate::model::{Group, MaxScore, Problem, Program, Solution, Test, Verdict};

/// Why a group should not take a test.
pub enum Objection {
    Invalid(String),
    ChangesResult(String),
}

fn has_stated_points(group: &Group) -> bool {
    group.parent.is_some() && matches!(group.max_score, MaxScore::Stated(_))
}

/// Whether a test in this group counts for a subtask of its own.
fn is_subtask(problem: &Problem, group: usize) -> bool {
    let outward = std::iter::successors(Some(group), |&inner| problem.groups[inner].parent);
    outward.map(|it| &problem.groups[it]).any(has_stated_points)
}

/// The last test of each group that could take a new one, those with the widest limits first.
/// Without subtasks, that is only the problem's last test.
pub fn model_tests(problem: &Problem) -> Vec<&Test> {
    let secret = || problem.tests.iter().rev().filter(|test| !test.sample && !test.setup.is_static);
    let mut models: Vec<&Test> = Vec::new();
    for test in secret().filter(|test| is_subtask(problem, test.group)) {
        if models.iter().all(|it| it.group != test.group) {
            models.push(test);
        }
    }
    models.sort_by_cached_key(|test| {
        let group = &problem.groups[test.group];
        let size = |test: &Test| test.input.metadata().map_or(0, |file| file.len());
        let largest = problem.tests[group.tests.clone()].iter().map(size).max();
        std::cmp::Reverse((!group.requires.is_empty(), largest))
    });
    if models.is_empty() {
        models.extend(secret().next().or(problem.tests.last()));
    }
    models
}

/// The test by whose settings one of this name would be judged, if the name chooses a group that
/// counts.
pub fn model_for<'a>(problem: &'a Problem, name: &str) -> Option<&'a Test> {
    let folder = |name: &str| name[..name.rfind('/').unwrap_or(0)].to_lowercase();
    let has_subtasks = problem.groups.iter().any(has_stated_points);
    let beside = problem.tests.iter().rfind(|test| folder(&test.name) == folder(name));
    match beside {
        Some(test) if test.sample || !has_subtasks || is_subtask(problem, test.group) => Some(test),
        _ if has_subtasks => None,
        _ => model_tests(problem).first().copied(),
    }
}

/// What speaks against putting the example beside `model`. `targets` are meant to fail on it.
pub fn objection(
    session: &Session,
    problem: &Problem,
    model: &Test,
    example: &Example,
    targets: &[Program],
) -> Result<Option<Objection>> {
    let prepared = Prepared::new(session, problem);
    let case = prepared.case_of(model, example.input.clone(), example.answer.clone())?;
    if let Some(fault) = prepared.rejection_by(&session.judge, &case)? {
        return Ok(Some(Objection::Invalid(fault.message)));
    }
    let real = |program: &Program| program.path.canonicalize().ok();
    for Solution { program, expectations } in &problem.solutions {
        let Ok(solver) = session.judge.build(problem, program, Purpose::Solution).result else {
            continue;
        };
        let verdict = session.judge.trial(&prepared.jury()?, &solver, &case)?.result.verdict;
        if verdict == Verdict::Ac {
            continue;
        }
        let mut demands = expectations.iter().filter(|it| it.covers(&model.name));
        let is_target = targets.iter().any(|it| real(it) == real(program));
        let is_forbidden = !is_target
            && demands.any(|it| !it.permitted.is_empty() && !it.permitted.contains(&verdict));
        let is_partial = expectations.iter().any(|it| it.score.is_some() || it.tests.is_some());
        let how = if is_forbidden {
            "which it is declared not to"
        } else if (is_partial || !is_target)
            && is_subtask(problem, model.group)
            && passes(&prepared, &solver, model.group)?
        {
            "and would lose the group's points"
        } else {
            continue;
        };
        return Ok(Some(Objection::ChangesResult(format!(
            "{} gets {verdict} on it, {how}",
            program.name
        ))));
    }
    Ok(None)
}

fn passes(prepared: &Prepared, solver: &Executable, group: usize) -> Result<bool> {
    let jury = prepared.jury()?;
    for index in prepared.problem.groups[group].tests.clone() {
        if let Some(case) = prepared.case(index)?
            && prepared.session.judge.trial(&jury, solver, &case)?.result.verdict != Verdict::Ac
        {
            return Ok(false);
        }
    }
    Ok(true)
}
