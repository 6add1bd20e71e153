//! Running the jury's validators, generators and graders, and what its checkers share with them.

use std::time::Duration;

use super::classify::describe_ending;
use super::protocol::{KATTIS_YES, brief};
use super::{Case, Executable, Judge, JudgeError, Result};
use crate::exec::{Collect, Job, Reuse, Side};
use crate::language::Form;
use crate::model::{Problem, Protocol, Recipe, Verdict};
use crate::sandbox::{Caps, Ending, Report};
use crate::score::Outcome;
use crate::store::Blob;
use crate::units::GIB;

/// What is wrong with a problem's own input or program. Unlike a `JE`, it is a result.
#[derive(Debug, Clone)]
pub struct Fault {
    pub message: String,
    pub detail: String,
    /// The program didn't choose to end: it passed a cap, or got a signal other than an assertion's.
    pub is_crash: bool,
}

fn is_crash(report: &Report) -> bool {
    report.status().is_none()
        && (report.exceeded.is_some() || report.ending != Ending::Signal(libc::SIGABRT))
}

impl Executable {
    pub(super) fn jury_job(&self, args: &[String], cpu: Duration) -> Job {
        let wall = cpu * 2 + Duration::from_secs(1);
        let caps =
            Caps { cpu, wall, memory: 2 * GIB, stack: GIB, output: GIB, disk: GIB, tasks: 256 };
        self.job(Side::Jury, args, caps)
    }

    /// The exit status of a jury's program, provided that it chose it.
    pub(super) fn verdict_status(&self, role: &str, job: &Job, report: &Report) -> Result<i32> {
        let stderr = &report.stderr;
        let signs = self.spec().and_then(|spec| spec.crash.as_deref()).unwrap_or_default();
        let crashed = || stderr.lines().any(|line| signs.iter().any(|it| line.starts_with(it)));
        let message = match report.status() {
            // A runtime's own statuses for an uncaught error, which testlib reads as verdicts.
            Some(1 | 2) if crashed() => format!("the {role} crashed"),
            Some(status) if self.shell_gave_up(status, stderr) => format!("the {role} crashed"),
            Some(1 | 2) if self.interpreter_complained(stderr) => format!("the {role} crashed"),
            Some(70) => format!("the {role} crashed"),
            Some(status) => return Ok(status),
            None => format!("the {role} {}", describe_ending(report, &job.caps)),
        };
        Err(JudgeError::of_jury(message).with_detail(self.tidy(stderr)))
    }

    /// Of a language that has no definition, all that is known is that its errors name their line.
    fn interpreter_complained(&self, stderr: &str) -> bool {
        let Form::Script { interpreter, .. } = &self.form else { return false };
        let script = format!("/{}", self.main);
        let names_line = |after: &str| {
            let number = [":", " line ", "\" line ", " on line "]
                .iter()
                .find_map(|it| after.strip_prefix(it));
            number.is_some_and(|it| it.starts_with(|it: char| it.is_ascii_digit()))
        };
        let is_shell = ["sh", "ash", "dash", "ksh", "zsh"].contains(&interpreter.as_str());
        !is_shell && stderr.split(&script).skip(1).any(names_line)
    }

    /// A shell ends a broken script with 1 or 2, and says `FILE: 3: why` or `FILE: line 3: why`.
    fn shell_gave_up(&self, status: i32, stderr: &str) -> bool {
        let script = format!("/{}: ", self.main);
        let mut complaints = stderr.lines().filter_map(|line| {
            let (place, why) = line.split_once(&script)?.1.split_once(": ")?;
            place.trim_start_matches("line ").parse::<u32>().ok().map(|_| why)
        });
        complaints.any(|why| match status {
            1 => why.ends_with("unbound variable"),
            // `[` only complains of an output that is no number, and the script goes on.
            2 => !why.starts_with("[: ") && !why.starts_with("test: "),
            _ => false,
        })
    }
}

impl Judge {
    /// Many validators reject by a failed assertion, so any ending but success is a rejection.
    pub fn validate(
        &self,
        (index, validator): (usize, &Executable),
        case: &Case,
    ) -> Result<Result<(), Fault>> {
        let problem = case.problem;
        let valid = if problem.validators[index].protocol == Protocol::Kattis {
            &[KATTIS_YES]
        } else {
            &[0]
        };
        let args = case.test.setup.validator_args.get(index).map_or(&[][..], Vec::as_slice);
        let job = Job {
            stdin: Some(case.input.clone()),
            files: validator.beside_data(case.files.clone(), &[]),
            ..self
                .reusing(Reuse::Statuses(valid), validator.jury_job(args, problem.limits.jury_time))
        };
        let outcome = self.executor.execute(&job)?;
        if outcome.report.status() == Some(valid[0]) {
            return Ok(Ok(()));
        }
        let ending = describe_ending(&outcome.report, &job.caps);
        if outcome.report.exceeded.is_some() {
            return Err(JudgeError::of_jury(format!("the validator {ending}")));
        }
        let said = validator.tidy(&outcome.report.stderr) + &outcome.stdout.text(4096)?;
        let is_crash = is_crash(&outcome.report);
        let (message, detail) = match said.trim().lines().count() {
            1 if !is_crash => (brief(said.trim_start_matches("FAIL ")), String::new()),
            _ => (format!("the validator {ending}"), said),
        };
        Ok(Err(Fault { message, detail, is_crash }))
    }

    pub fn generate(
        &self,
        generator: &Executable,
        recipe: &Recipe,
        time: Duration,
    ) -> Result<Result<Blob, Fault>> {
        let mut job = self.reusing(Reuse::SUCCESS, generator.jury_job(&recipe.args, time));
        // The same job for each of the files that one run writes, so that it is run once.
        job.collect = if recipe.file.is_some() { Collect::Everything } else { Collect::Nothing };
        let outcome = self.executor.execute(&job)?;
        let fault = |message| Fault {
            message,
            detail: generator.tidy(&outcome.report.stderr),
            is_crash: is_crash(&outcome.report),
        };
        Ok(match (outcome.report.status(), &recipe.file) {
            (Some(0), None) => Ok(outcome.stdout.clone()),
            (Some(0), Some(name)) => ["", "0", "00"]
                .into_iter()
                .find_map(|zeros| outcome.files.get(&format!("{zeros}{name}")))
                .cloned()
                .ok_or_else(|| fault(format!("did not write {name}"))),
            _ => Err(fault(describe_ending(&outcome.report, &job.caps))),
        })
    }

    /// Asks a Kattis grader: a line of verdict and score for each member goes in, and one comes out.
    pub fn grade(
        &self,
        problem: &Problem,
        grader: &Executable,
        args: &[String],
        members: &[Outcome],
    ) -> Result<Outcome> {
        let line = |member: &Outcome| {
            let is_known = matches!(member.verdict, Verdict::Ac | Verdict::Wa | Verdict::Tle);
            format!("{} {}\n", if is_known { member.verdict } else { Verdict::Rte }, member.score)
        };
        let job = Job {
            stdin: Some(Blob::from_bytes(members.iter().map(line).collect::<String>())),
            ..self.reusing(Reuse::SUCCESS, grader.jury_job(args, problem.limits.jury_time))
        };
        let outcome = self.executor.execute(&job)?;
        let said = outcome.stdout.text(4096)?;
        let read = || {
            let (code, score) = said.trim().split_once(char::is_whitespace)?;
            let verdict =
                Verdict::FAILURES.into_iter().chain([Verdict::Ac]).find(|it| it.code() == code)?;
            Some(Outcome {
                verdict,
                score: score.trim().parse().ok().filter(|it: &f64| it.is_finite())?,
            })
        };
        let message = match (outcome.report.status(), read()) {
            (Some(0), Some(graded)) => return Ok(graded),
            (Some(0), None) => {
                format!("the grader printed \"{}\", not a verdict and a score", brief(&said))
            }
            _ => format!("the grader {}", describe_ending(&outcome.report, &job.caps)),
        };
        Err(JudgeError::of_jury(message).with_detail(grader.tidy(&outcome.report.stderr)))
    }
}
