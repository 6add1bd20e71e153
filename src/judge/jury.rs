//! Running the jury's validators and graders, and what its checkers share with them.

use std::time::Duration;

use super::classify::describe_ending;
use super::protocol::{FEEDBACK, INPUT, KATTIS_YES, Reply, brief, verdict_statuses};
use super::{Case, Executable, Judge, JudgeError, Referee, Result};
use crate::exec::{Collect, Job, Reuse, Side, WORK_FOLDER};
use crate::language::Form;
use crate::model::{
    Limits, Problem, Protocol, Test, TestResult, VALIDATED_FILE, Validation, Verdict,
};
use crate::sandbox::{Caps, Ending, Report};
use crate::score::Outcome;
use crate::store::{Blob, Files};
use crate::units::GIB;

/// What is wrong with a problem's own input or program. Unlike a `JE`, it is a result.
#[derive(Debug, Clone)]
pub struct Fault {
    pub message: String,
    pub detail: String,
    /// The program didn't choose to end: it passed a cap, or got a signal other than an assertion's.
    pub is_crash: bool,
    /// The cap that it passed is one of time.
    pub is_slow: bool,
}

/// Hidden, so that no file of a submission's can stand in for the validator's score.
const STATIC_FEEDBACK: &str = ".feedback";

pub(super) fn is_crash(report: &Report) -> bool {
    report.status().is_none()
        && (report.exceeded.is_some() || report.ending != Ending::Signal(libc::SIGABRT))
}

/// How a jury's program ended, with the remedy if its time ran out.
pub(super) fn describe_jury_ending(report: &Report, job: &Job, limits: &Limits) -> String {
    let remedy = report.is_out_of_time().then(|| limits.jury_time_remedy());
    describe_ending(report, &job.caps) + &remedy.unwrap_or_default()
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
        report: &Report,
        limits: &Limits,
    ) -> Result<i32> {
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
            None => format!("the {role} {}", describe_jury_ending(report, job, limits)),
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
    /// Given an `answer`, that is what is read, and the input's path is the first argument.
    pub fn validate(
        &self,
        (validator, protocol): (&Executable, Protocol),
        call: &Validation,
        case: &Case,
        answer: Option<&Blob>,
    ) -> Result<Result<(), Fault>> {
        let valid = if protocol == Protocol::Kattis { &[KATTIS_YES] } else { &[0] };
        let (mut files, mut args) = (case.files.clone(), call.args.clone());
        if answer.is_some() {
            files.insert(INPUT.to_owned(), case.input.clone());
            args.insert(0, format!("{WORK_FOLDER}/{INPUT}"));
        } else if protocol == Protocol::Cms && args.iter().any(|it| it == VALIDATED_FILE) {
            files.insert(VALIDATED_FILE.to_owned(), case.input.clone());
        }
        let mut job = Job {
            stdin: Some(answer.unwrap_or(&case.input).clone()),
            files: validator.beside_data(files, &[]),
            ..self.reusing(
                Reuse::Statuses(valid),
                validator.jury_job(&args, case.problem.limits.jury_time),
            )
        };
        job.env.extend(call.env.clone());
        let outcome = self.executor.execute(&job)?;
        if outcome.report.status() == Some(valid[0]) {
            return Ok(Ok(()));
        }
        let ending = describe_jury_ending(&outcome.report, &job, &case.problem.limits);
        if outcome.report.exceeded.is_some() {
            return Err(JudgeError::of_jury(format!("the validator {ending}")));
        }
        let said = validator.tidy(&outcome.report.stderr) + &outcome.stdout.text(4096)?;
        let is_crash = is_crash(&outcome.report);
        let (message, detail) = match said.trim().lines().count() {
            1 if !is_crash => (brief(said.trim_start_matches("FAIL ")), String::new()),
            _ => (format!("the validator {ending}"), said),
        };
        Ok(Err(Fault { message, detail, is_crash, is_slow: false }))
    }

    /// Asks a Kattis static validator about a submission's files.
    pub fn inspect(
        &self,
        validator: &Referee,
        problem: &Problem,
        test: &Test,
        [language, entry]: [&str; 2],
        files: Files,
    ) -> Result<TestResult> {
        let args =
            [language, entry, &format!("{WORK_FOLDER}/{STATIC_FEEDBACK}/")].map(String::from);
        let job = validator
            .executable
            .jury_job(&[&args[..], &test.setup.checker_args].concat(), problem.limits.jury_time);
        let mut job = Job {
            files,
            collect: Collect::Only(STATIC_FEEDBACK.to_owned()),
            ..self.reusing(verdict_statuses(Protocol::Kattis), job)
        };
        job.files.insert(format!("{STATIC_FEEDBACK}/"), Blob::empty());
        let outcome = self.executor.execute(&job)?;
        let files = Files::from_iter(
            outcome
                .files
                .into_iter()
                .map(|(name, file)| (name.replacen(STATIC_FEEDBACK, FEEDBACK, 1), file)),
        );
        let reply = Reply {
            role: "static validator",
            report: &outcome.report,
            stdout: &outcome.stdout,
            files: &files,
        };
        validator.read(&job, &reply, test)?.into_result(test)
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
            _ => format!(
                "the grader {}",
                describe_jury_ending(&outcome.report, &job, &problem.limits)
            ),
        };
        Err(JudgeError::of_jury(message).with_detail(grader.tidy(&outcome.report.stderr)))
    }
}
