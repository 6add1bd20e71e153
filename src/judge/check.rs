//! Whether an output is right: by comparison, or by asking the checker.

use super::comparing::modes_for_prompts;
use super::protocol::{self, Reply};
use super::{Case, Executable, Judge, JudgeError, Jury, Result};
use crate::exec::{Collect, Job, JobOutcome};
use crate::model::{
    CompareMode, DiffLine, Limits, Protocol, ScoreReading, Test, TestResult, Verdict,
};
use crate::store::{Blob, Files};
use crate::units::format_decimal;

/// Checkers round their scores, so a sliver over the most is no fault.
const SLACK: f64 = 1e-6;

/// A checker or an interactor, built.
#[derive(Debug, Clone)]
pub struct Referee {
    pub executable: Executable,
    pub protocol: Protocol,
    pub scores: ScoreReading,
    /// As [`crate::model::JuryProgram::args`].
    pub args: Option<Vec<String>>,
    /// Its problem's.
    pub limits: Limits,
}

/// A checker's score for one test.
#[derive(Debug, Clone, Copy)]
pub enum Mark {
    /// From 0 to 1.
    Share(f64),
    Points(f64),
}

#[derive(Debug, Clone)]
pub struct Check {
    pub verdict: Verdict,
    pub message: String,
    /// As in [`TestResult::team_message`].
    pub team_message: Option<String>,
    /// With whether less than full marks is still `AC`.
    pub mark: Option<(Mark, bool)>,
    pub diff: Vec<DiffLine>,
    pub passes_under: Vec<CompareMode>,
    /// A Kattis checker's folder, which lasts from pass to pass.
    pub feedback: Files,
}

impl Check {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: message.into(),
            team_message: None,
            mark: None,
            diff: Vec::new(),
            passes_under: Vec::new(),
            feedback: Files::new(),
        }
    }

    /// Weighs the mark against what the test is worth.
    pub fn into_result(self, test: &Test) -> Result<TestResult> {
        let mut result = TestResult {
            diff: self.diff,
            passes_under: self.passes_under,
            team_message: self.team_message,
            ..TestResult::new(&test.name, self.verdict, self.message)
        };
        let Some((mark, accepts_partial)) = self.mark else {
            if self.verdict == Verdict::Ac && test.worth.accepted.is_none() {
                return Err(JudgeError::of_jury(
                    "the checker accepted without the score that this test needs",
                ));
            }
            return Ok(result);
        };
        let share = match (mark, test.worth.most) {
            (Mark::Share(_), _) if test.worth.accepted.is_none() => {
                let message = "the checker gave a share of a test that has no maximum";
                return Err(JudgeError::of_jury(message));
            }
            (Mark::Share(share), _) => share,
            (Mark::Points(points), Some(most)) if !(0.0..=most + SLACK).contains(&points) => {
                let message = format!("the checker gave {points} points for a test worth {most}");
                return Err(JudgeError::of_jury(message));
            }
            (Mark::Points(points), most) => {
                result.points = Some(points.min(most.unwrap_or(points)));
                most.filter(|&most| points < most - SLACK).map_or(1.0, |most| points / most)
            }
        };
        result.share = Some(share);
        if share < 1.0 && !accepts_partial {
            result.verdict = Verdict::Wa;
        }
        if share > 0.0 && share < 1.0 {
            let percent = format_decimal(share * 100.0, 4);
            result.message =
                format!("partly right, {percent}% {}", result.message).trim_end().to_owned();
        } else if result.verdict == Verdict::Wa && result.message.is_empty() {
            result.message = "the checker gave no marks".to_owned();
        }
        Ok(result)
    }
}

impl Referee {
    pub(super) fn read(&self, job: &Job, reply: &Reply, test: &Test) -> Result<Check> {
        let status = self.executable.verdict_status(reply.role, job, reply.report, &self.limits)?;
        let read = protocol::read_check(self.protocol, self.scores, status, reply, test.worth.most);
        read.map_err(|error| error.with_detail(self.executable.tidy(&reply.report.stderr)))
    }
}

impl Judge {
    /// With all but the program's output.
    pub(super) fn referee_job(
        &self,
        referee: &Referee,
        case: &Case,
        answer: Blob,
        feedback: Files,
    ) -> Job {
        let problem = case.problem;
        let args = [
            protocol::checker_args(referee, case.test.worth.most),
            case.test.setup.checker_args.clone(),
        ]
        .concat();
        let job = referee.executable.jury_job(&args, problem.limits.jury_time);
        let mut job = self.reusing(protocol::verdict_statuses(referee.protocol), job);
        let reserved = [protocol::INPUT, protocol::OUTPUT, protocol::ANSWER, protocol::FEEDBACK];
        job.files = referee.executable.beside_data(feedback, &reserved);
        job.files.insert(protocol::INPUT.to_owned(), case.input.clone());
        job.files.insert(protocol::ANSWER.to_owned(), answer);
        if referee.protocol == Protocol::Kattis {
            job.files.insert(format!("{}/", protocol::FEEDBACK), Blob::empty());
            job.collect = Collect::Only(protocol::FEEDBACK.to_owned());
        } else if referee.protocol == Protocol::Lemon {
            job.collect = Collect::Each(protocol::LEMON_FILES.map(String::from).to_vec());
        }
        job
    }

    pub(super) fn check(
        &self,
        jury: &Jury,
        case: &Case,
        output: &Blob,
        feedback: Files,
    ) -> Result<Check> {
        let problem = case.problem;
        if case.test.setup.ignores_output {
            return Ok(Check::new(Verdict::Ac, ""));
        }
        let stand_in = || if problem.has_answers() { output.clone() } else { Blob::empty() };
        let answer = case.answer.clone().unwrap_or_else(stand_in);
        let Some(checker) = &jury.checker else {
            let comparison = &problem.comparison(case.test);
            return Ok(match self.mismatch(comparison, output, &answer)? {
                None => Check::new(Verdict::Ac, ""),
                Some(found) => Check {
                    diff: found.diff,
                    passes_under: modes_for_prompts(comparison, output, &answer)?,
                    ..Check::new(Verdict::Wa, found.message)
                },
            });
        };
        let mut check = self.ask(checker, case, output, answer.clone(), feedback)?;
        for further in &jury.further_checkers {
            if check.verdict == Verdict::Ac {
                let next = self.ask(further, case, output, answer.clone(), Files::new())?;
                check =
                    if next.verdict == Verdict::Ac && next.mark.is_none() { check } else { next };
            }
        }
        Ok(check)
    }

    fn ask(
        &self,
        checker: &Referee,
        case: &Case,
        output: &Blob,
        answer: Blob,
        feedback: Files,
    ) -> Result<Check> {
        let mut job = self.referee_job(checker, case, answer.clone(), feedback);
        job.argv.extend_from_slice(&case.test.setup.checker_options);
        let mut put =
            |name: &str, file: &Blob| drop(job.files.insert(name.to_owned(), file.clone()));
        match checker.protocol {
            Protocol::Kattis => job.stdin = Some(output.clone()),
            Protocol::Syzoj => [("input", &case.input), ("user_out", output), ("answer", &answer)]
                .into_iter()
                .for_each(|(name, file)| put(name, file)),
            _ => put(protocol::OUTPUT, output),
        }
        let JobOutcome { report, stdout, files, .. } = &self.executor.execute(&job)?;
        checker.read(&job, &Reply { role: "checker", report, stdout, files }, case.test)
    }
}
