//! Generators and solvers whose output changes from one run to the next.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::Subject;
use crate::digest::Digest;
use crate::judge::{Case, Executable, Purpose};
use crate::model::{Code, Finding, Level, Program, Recipe};

/// So that a seed taken from the clock's seconds differs.
const APART: Duration = Duration::from_millis(1100);
/// Each solution runs on as many tests as fit in this.
const MILLIS_EACH: f64 = 2000.0;

enum Work<'a> {
    Generate(&'a Recipe),
    Solve(Box<Executable>),
}

pub struct FirstRound<'a> {
    runs: Vec<(&'a Program, &'a Case<'a>, Work<'a>)>,
    outputs: Vec<Option<Digest>>,
    ended: Instant,
}

fn outputs(subject: &Subject, runs: &[(&Program, &Case, Work)]) -> Vec<Option<Digest>> {
    let Subject { session, problem, prepared, .. } = subject;
    let judge = session.judge.afresh();
    session.engine.each("repeating runs", runs, |(_, case, work)| {
        let output = match work {
            Work::Generate(recipe) => {
                prepared.generated(&judge, recipe, problem.limits.jury_time).ok()?.ok()?
            }
            Work::Solve(solver) => judge.trial(&prepared.jury().ok()?, solver, case).ok()?.output?,
        };
        output.digest().ok()
    })
}

pub fn first_round<'a>(subject: &'a Subject) -> FirstRound<'a> {
    let Subject { session, problem, cases, .. } = subject;
    let generate = |case: &'a Case| {
        let recipe = case.test.recipe.as_ref()?;
        Some((&problem.generators[recipe.generator], case, Work::Generate(recipe)))
    };
    let mut runs: Vec<_> = cases.iter().filter_map(generate).collect();
    for (program, result) in subject.accepted().filter(|_| problem.has_answers()) {
        let Ok(solver) = session.judge.build(problem, program, Purpose::Solution).result else {
            continue;
        };
        let mut spent = 0.0;
        for (case, test) in cases.iter().zip(&result.tests) {
            let run = || (program, case, Work::Solve(Box::new(solver.clone())));
            runs.extend((spent < MILLIS_EACH).then(run));
            spent += test.cpu_ms.unwrap_or(0.0);
        }
    }
    FirstRound { outputs: outputs(subject, &runs), runs, ended: Instant::now() }
}

pub fn second_round(subject: &Subject, first: FirstRound) {
    if !first.runs.is_empty() {
        std::thread::sleep(APART.saturating_sub(first.ended.elapsed()));
    }
    let second = outputs(subject, &first.runs);
    let mut reported = HashSet::new();
    for ((program, case, work), (one, other)) in
        first.runs.iter().zip(first.outputs.iter().zip(&second))
    {
        if one != other && reported.insert(*program) {
            let (level, remedy) = match work {
                Work::Generate(_) => (Level::Error, "seed it from its arguments"),
                Work::Solve(_) => (Level::Warning, "its verdict may change too"),
            };
            let message =
                format!("two runs for {} print different things; {remedy}", case.test.name);
            subject.say_of(program, Finding::new(level, Code::Unrepeatable, message));
        }
    }
}
