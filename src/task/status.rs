//! Exit statuses.

use crate::format::LoadError;
use crate::model::{Code, Finding, Level, Results, Verdict};

/// Each outranks those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine = 0,
    FallsShort = 1,
    Unusable = 2,
    CouldNotJudge = 3,
    Interrupted = 130,
}

/// Why a command can't go on.
#[derive(Debug)]
pub struct Stop(pub Vec<Finding>);

impl Stop {
    pub fn usage(message: impl Into<String>) -> Self {
        Self(vec![Finding::error(Code::Usage, message)])
    }

    pub fn judge(error: impl ToString) -> Self {
        Self(vec![Finding::error(Code::JudgeError, error.to_string())])
    }

    pub fn status(&self) -> Status {
        self.0.iter().map(of_finding).fold(Status::Unusable, Status::max)
    }
}

impl From<LoadError> for Stop {
    fn from(error: LoadError) -> Self {
        Self(error.findings)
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
    let of_findings = results.findings.iter().map(of_finding);
    of_submissions.chain(of_findings).fold(Status::Fine, Status::max)
}
