//! The one rule of blame: a failure that the program may not have caused is run again, and is
//! then an error. An error is a `JE`, and no cache keeps it.

use super::{ExecError, Job, JobOutcome, Result};
use crate::sandbox::{Disturbance, Report, SandboxError, clamps};

pub enum Trust {
    Sound,
    /// If it happens again, it is the program's own doing.
    Doubtful,
    Spoiled(ExecError),
}

fn of_report(job: &Job, report: &Report) -> Trust {
    // A program that passed a cap was stopped by the judge, for a reason that it measured.
    let may_be_clamped = report.exceeded.is_none() && !report.is_success();
    let clamps = if may_be_clamped { clamps(&job.caps) } else { Vec::new() };
    match (clamps.into_iter().find(|it| it.could_cause(report.ending)), report.disturbance) {
        (Some(clamp), _) => Trust::Spoiled(ExecError::Clamped(clamp.words)),
        (_, Some(Disturbance::OutsideSignal(signal))) => Trust::Spoiled(ExecError::Killed(signal)),
        (_, Some(Disturbance::UnexplainedSignal)) => Trust::Doubtful,
        (None, None) => Trust::Sound,
    }
}

/// What befalls either side of an interaction decides for both.
pub fn trust(job: &Job, outcome: &JobOutcome) -> Trust {
    let peer = job.peer.as_deref().zip(outcome.peer.as_ref());
    match (of_report(job, &outcome.report), peer.map(|(job, it)| of_report(job, &it.report))) {
        (own @ Trust::Spoiled(_), _) | (own, None | Some(Trust::Sound)) => own,
        (_, Some(of_peer)) => of_peer,
    }
}

pub fn deserves_second_run(job: &Job, first: &Result<JobOutcome>) -> bool {
    match first {
        Ok(outcome) => !matches!(trust(job, outcome), Trust::Sound),
        Err(error) => !matches!(error, ExecError::Sandbox(SandboxError::Interrupted)),
    }
}
