//! Running the jury's validators and generators, and what its checkers share with them.

use std::time::Duration;

use super::classify::describe_ending;
use super::protocol::{KATTIS_YES, brief};
use super::{Executable, Judge, JudgeError};
use crate::exec::{Job, JobOutcome, Side};
use crate::model::Protocol;
use crate::sandbox::Caps;
use crate::store::Blob;
use crate::units::GIB;

/// What is wrong with a problem's own input or program. Unlike a `JE`, it is a result.
#[derive(Debug, Clone)]
pub struct Fault {
    pub message: String,
    pub detail: String,
}

impl Executable {
    pub(super) fn jury_job(&self, args: &[String], cpu: Duration) -> Job {
        let wall = cpu * 2 + Duration::from_secs(1);
        let caps =
            Caps { cpu, wall, memory: 2 * GIB, stack: GIB, output: GIB, disk: GIB, tasks: 256 };
        self.job(Side::Jury, args, caps)
    }

    /// The exit status of a jury's program, provided that it chose it.
    pub(super) fn verdict_status(
        &self,
        role: &str,
        job: &Job,
        outcome: &JobOutcome,
    ) -> Result<i32, JudgeError> {
        let stderr = &outcome.report.stderr;
        let signs = self.spec().and_then(|spec| spec.crash.as_deref()).unwrap_or_default();
        let crashed = || stderr.lines().any(|line| signs.iter().any(|it| line.starts_with(it)));
        let message = match outcome.status() {
            // A runtime's own statuses for an uncaught error, which testlib reads as verdicts.
            Some(1 | 2) if crashed() => format!("the {role} crashed"),
            Some(status) if self.shell_gave_up(status, stderr) => format!("the {role} crashed"),
            Some(70) => format!("the {role} crashed"),
            Some(status) => return Ok(status),
            None => format!("the {role} {}", describe_ending(&outcome.report, &job.caps)),
        };
        Err(JudgeError::new(message).with_detail(self.tidy(stderr)))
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
        validator: &Executable,
        protocol: Protocol,
        input: &Blob,
        time_limit: Duration,
    ) -> Result<Result<(), Fault>, JudgeError> {
        let job = Job { stdin: Some(input.clone()), ..validator.jury_job(&[], time_limit) };
        let outcome = self.executor.execute(&job)?;
        let valid = if protocol == Protocol::Kattis { KATTIS_YES } else { 0 };
        if outcome.status() == Some(valid) {
            return Ok(Ok(()));
        }
        let ending = describe_ending(&outcome.report, &job.caps);
        if outcome.report.exceeded.is_some() {
            return Err(JudgeError::new(format!("the validator {ending}")));
        }
        let said = validator.tidy(&outcome.report.stderr) + &outcome.stdout.text(4096)?;
        Ok(Err(match said.trim().lines().count() {
            1 => Fault { message: brief(said.trim_start_matches("FAIL ")), detail: String::new() },
            _ => Fault { message: format!("the validator {ending}"), detail: said },
        }))
    }

    pub fn generate(
        &self,
        generator: &Executable,
        args: &[String],
        time_limit: Duration,
    ) -> Result<Result<Blob, Fault>, JudgeError> {
        let job = generator.jury_job(args, time_limit);
        let outcome = self.executor.execute(&job)?;
        Ok(match outcome.status() {
            Some(0) => Ok(outcome.stdout),
            _ => Err(Fault {
                message: describe_ending(&outcome.report, &job.caps),
                detail: generator.tidy(&outcome.report.stderr),
            }),
        })
    }
}
