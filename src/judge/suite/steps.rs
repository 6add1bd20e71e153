//! GitHub Classroom's tests: shell commands that share one folder.

use super::{Bench, breakdown, measured};
use crate::compare::both_ends as diff;
use crate::exec::{Collect, Job, JobOutcome, Reuse, Side};
use crate::judge::Result;
use crate::judge::build::build_caps;
use crate::judge::project::teachers_fault;
use crate::judge::scripts::shell;
use crate::judge::trial::both_ends;
use crate::model::{DiffLine, DiffSide, LanguageSpec, Matching, Step, TestResult, Verdict};
use crate::sandbox::Caps;
use crate::store::{Blob, Files};
use crate::text::excerpt;
use crate::units::MIB;

impl Bench<'_> {
    pub(super) fn run_steps(&self, steps: &[Step]) -> Result<Vec<TestResult>> {
        let mut files = self.hand_in.data.clone();
        steps.iter().map(|step| self.run_step(step, &mut files)).collect()
    }

    fn run_step(&self, step: &Step, files: &mut Files) -> Result<TestResult> {
        let limit = step.time_limit.unwrap_or(self.problem.time_limit());
        let roomy = build_caps(&LanguageSpec::default());
        if !step.setup.trim().is_empty() {
            let (job, outcome) = self.run_in(files, &step.setup, "", roomy)?;
            if let Some(failure) = self.failure(&job, &outcome, Verdict::Rte)? {
                return Ok(TestResult {
                    message: format!("its setup: {}", failure.message),
                    ..failure
                });
            }
        }
        // Most such commands start a compiler too.
        let caps = Caps { disk: roomy.disk, cpu: limit, ..self.caps(limit, 1) };
        let (job, outcome) = self.run_in(files, &step.run, &step.input, caps)?;
        let by_status = if step.expected.is_some() { Verdict::Rte } else { Verdict::Wa };
        if let Some(failure) = self.failure(&job, &outcome, by_status)? {
            return Ok(failure);
        }
        let Some((matching, expected)) = &step.expected else {
            return Ok(measured(&outcome, Verdict::Ac, String::new()));
        };
        let output = outcome.stdout.text(outcome.stdout.len())?.replace("\r\n", "\n");
        let (is_right, otherwise) = match matching {
            Matching::Exact => {
                (output.trim() == expected.trim(), "the output is not the expected text")
            }
            Matching::Included => {
                (output.contains(expected.trim()), "the output does not hold the expected text")
            }
            Matching::Regex => (
                regex::Regex::new(expected).is_ok_and(|it| it.is_match(output.trim())),
                "the pattern is not found in the output",
            ),
        };
        Ok(match is_right {
            true => measured(&outcome, Verdict::Ac, String::new()),
            false => TestResult {
                diff: diff(output.as_bytes(), expected.as_bytes()),
                ..measured(&outcome, Verdict::Wa, otherwise.to_owned())
            },
        })
    }

    /// Leaves `files` as the command left them, unless it was stopped.
    fn run_in(
        &self,
        files: &mut Files,
        command: &str,
        input: &str,
        caps: Caps,
    ) -> Result<(Job, JobOutcome)> {
        let job = Job {
            toolchain: self.hand_in.toolchain.clone(),
            files: files.clone(),
            stdin: Some(Blob::from_bytes(input)),
            collect: Collect::Everything,
            ..Job::new(Side::Contestant, shell(command), caps)
        };
        // A failure may be for want of a tool that the key knows nothing of.
        let job = self.judge.reusing(Reuse::SUCCESS, job);
        let outcome = self.judge.executor.execute(&job)?;
        if outcome.report.exceeded.is_none() {
            // No hidden file is collected.
            files.retain(|name, _| name.starts_with('.'));
            files.extend(outcome.files.clone());
        }
        Ok((job, outcome))
    }

    fn failure(
        &self,
        job: &Job,
        outcome: &JobOutcome,
        by_status: Verdict,
    ) -> Result<Option<TestResult>> {
        let Some(status) = outcome.report.status() else { return Ok(breakdown(job, outcome)) };
        let said = outcome.stdout.text(MIB)? + &outcome.report.stderr;
        let needs_network =
            ["Could not resolve", "Temporary failure in name resolution", "UnknownHostException"]
                .iter()
                .any(|it| said.contains(it));
        Ok(match teachers_fault(&said, self.project) {
            _ if status == 0 => None,
            Some(error) => Some(error.into_result("")),
            None if needs_network || said.contains("No module named pytest") => {
                let message = "this needs the network, or something that was to be installed; install it on this machine";
                Some(TestResult {
                    stderr: both_ends(&said),
                    ..TestResult::new("", Verdict::Je, message)
                })
            }
            None => Some(TestResult {
                diff: telling_lines(&outcome.stdout.text(MIB)?),
                ..measured(outcome, by_status, format!("exited with status {status}"))
            }),
        })
    }
}

/// Those from the first that speaks of a failure, or else the last.
fn telling_lines(output: &str) -> Vec<DiffLine> {
    const SHOWN: usize = 12;
    let lines = Vec::from_iter(output.lines().zip(1..).filter(|it| !it.0.trim().is_empty()));
    let fails = |line: &str| {
        ["FAIL", "Fail", "not ok", "Error", "error:"].iter().any(|it| line.contains(it))
    };
    let start =
        lines.iter().position(|it| fails(it.0)).unwrap_or(lines.len().saturating_sub(SHOWN));
    let row = |&(text, line): &(&str, u64)| DiffLine {
        side: DiffSide::Output,
        line,
        text: excerpt(text.as_bytes(), 160),
    };
    lines[start..].iter().take(SHOWN).map(row).collect()
}
