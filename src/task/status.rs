//! Exit statuses.

use crate::model::{Code, Finding, Level, Results, Stop, Verdict};

/// Each outranks those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine = 0,
    FallsShort = 1,
    Unusable = 2,
    CouldNotJudge = 3,
    Interrupted = 130,
}

impl Status {
    pub fn of_findings(findings: &[Finding]) -> Self {
        findings.iter().map(of_finding).fold(Self::Fine, Self::max)
    }

    pub fn of(stop: &Stop) -> Self {
        Self::of_findings(&stop.0).max(Self::Unusable)
    }
}

fn of_finding(finding: &Finding) -> Status {
    match finding.level {
        Level::Error if finding.code == Code::JudgeError => Status::CouldNotJudge,
        Level::Error => Status::FallsShort,
        Level::Warning | Level::Note => Status::Fine,
    }
}

pub fn of_results(results: &Results) -> Status {
    let of_submissions = results.results.iter().map(|result| match result.verdict {
        Verdict::Je => Status::CouldNotJudge,
        _ if result.falls_short() => Status::FallsShort,
        _ => Status::Fine,
    });
    of_submissions.fold(Status::of_findings(&results.findings), Status::max)
}
