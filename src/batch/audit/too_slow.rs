//! How slow the solutions that run out of time really are.

use super::Subject;
use crate::judge::{Case, Purpose, Result};
use crate::model::{Code, Finding, Verdict};
use crate::units::{format_decimal, format_millis, millis};

/// They are stopped at this many times the limit.
const OVERTIME: f64 = 4.0;

pub fn real_times(subject: &Subject) -> Result<()> {
    let Subject { session, problem, .. } = subject;
    let solutions = problem.solutions.iter().zip(&subject.results);
    let slow = Vec::from_iter(solutions.filter(|it| it.1.as_expected == Some(true)).filter_map(
        |(solution, result)| {
            let is_too_slow = |case: &&Case| {
                result
                    .tests
                    .iter()
                    .any(|it| it.name == case.test.name && it.verdict == Verdict::Tle)
            };
            Some((
                &solution.program,
                subject.cases.iter().filter(is_too_slow).max_by_key(|it| it.input.len())?,
            ))
        },
    ));
    let jury = subject.prepared.jury()?;
    let notes = session.engine.each("timing slow solutions", &slow, |(program, case)| {
        let solver = session.judge.build(problem, program, Purpose::Solution).result.ok()?;
        let trial =
            session.judge.trial(&jury, &solver, &Case { overtime: OVERTIME, ..(*case).clone() });
        let result = trial.ok()?.result;
        let (time, limit) = (result.cpu_ms?, millis(case.time_limit) * solver.time_factor());
        let time = match time / limit {
            ..1.0 if result.verdict == Verdict::Tle => {
                "little CPU time, but waits for longer than".to_owned()
            }
            OVERTIME.. => format!("more than {OVERTIME} times"),
            ratio => format!("{}, {} times", format_millis(time), format_decimal(ratio, 2)),
        };
        let message =
            format!("on {}, it takes {time} the limit of {}", case.test.name, format_millis(limit));
        Some(problem.place(Finding::note(Code::TooSlow, message), &program.path))
    });
    notes.into_iter().flatten().for_each(|note| subject.say(note));
    Ok(())
}
