//! A solver and an interactor, and whose ending decides.

use std::time::Duration;

use super::check::Check;
use super::protocol::{OUTPUT, Reply, rejections};
use super::trial::Pass;
use super::{Case, Executable, Judge, JudgeError, Referee, Result};
use crate::exec::{Collect, Job};
use crate::model::{Protocol, Verdict};
use crate::sandbox::Exceeded;
use crate::store::{Blob, Files};

/// An interactor that was busy for this share of the wall limit may be why it was reached.
pub(super) const SLOW: f64 = 0.2;

impl Judge {
    pub(super) fn interact(
        &self,
        interactor: &Referee,
        solver: &Executable,
        case: &Case,
        feedback: Files,
    ) -> Result<Pass> {
        let halted_by = rejections(interactor.protocol);
        let mut job = Job { records: case.records, halted_by, ..self.solver_job(solver, case) };
        let answer = case.answer.clone().unwrap_or_else(Blob::empty);
        let mut peer_job = self.referee_job(interactor, case, answer, feedback);
        if interactor.protocol == Protocol::Testlib {
            peer_job.collect = Collect::Only(OUTPUT.to_owned());
        }
        let (own_wall, jury_wall) = (job.caps.wall, peer_job.caps.wall);
        let (outcome, peer, said) = loop {
            peer_job.caps.wall = jury_wall + job.caps.wall;
            job.peer = Some(Box::new(peer_job.clone()));
            let mut outcome = self.executor.execute(&job)?;
            let peer =
                outcome.peer.take().ok_or_else(|| JudgeError::new("the interactor did not run"))?;
            let (report, stdout, files) = (&peer.report, &Blob::empty(), &peer.files);
            let reply = Reply { role: "interactor", report, stdout, files };
            let said = interactor.read(&peer_job, &reply, case.test);
            // testlib gives 1% of the marks with the status of a rejection.
            let accepts = said.as_ref().is_ok_and(|said| said.verdict != Verdict::Wa);
            if accepts && outcome.report.exceeded == Some(Exceeded::Halted) {
                job.halted_by.clear();
                continue;
            }
            // The interactor's time is not the program's, so the pair runs again with room for it.
            let busy = peer.report.usage.cpu + peer.report.usage.starved + peer.report.usage.asleep;
            let left = job.caps.wall.saturating_sub(busy);
            let was_robbed = left < own_wall.mul_f64(1.0 - SLOW) && peer.report.exceeded.is_none();
            if outcome.report.exceeded != Some(Exceeded::Wall) || !was_robbed {
                break (outcome, peer, said?);
            }
            if busy > jury_wall {
                let message = format!(
                    "the interactor is too slow; raise {}",
                    case.problem.limits.jury_time_key
                );
                return Err(JudgeError::of_jury(message));
            }
            job.caps.wall = own_wall + Duration::from_secs((busy * 3).as_secs() + 1);
        };

        job.caps.wall = own_wall;
        let mut run = solver.classified(case, &job, &outcome);
        if interactor.protocol == Protocol::Testlib {
            run.output = Some(peer.files.get(OUTPUT).cloned().unwrap_or_else(Blob::empty));
        }
        let too_slow = |why, hint| Check::new(Verdict::Tle, format!("{why}; {hint}"));
        let check = match &run.failure {
            _ if said.verdict == Verdict::Wa && peer.ended_first => said,
            Some((Verdict::Tle, why)) if peer.ended_first => {
                too_slow(why, "it ran on after the interactor had ended")
            }
            Some((Verdict::Tle, why)) if outcome.report.exceeded == Some(Exceeded::Wall) => {
                too_slow(why, "does it flush its output after each line?")
            }
            Some((verdict, message)) => Check::new(*verdict, message),
            None => said,
        };
        Ok(Pass { run, check, transcript: outcome.stdout })
    }
}
