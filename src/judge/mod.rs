//! One program on one test: build, run, check, classify.

mod build;
mod check;
mod classify;
mod comparing;
mod dialect;
mod executable;
mod generate;
mod interact;
mod jury;
mod manage;
mod memcheck;
mod older_gcc;
mod precompile;
mod project;
mod protocol;
mod run;
mod scorer;
mod scripts;
mod strict_java;
mod suite;
mod trial;
mod typeset;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

pub use build::{Build, BuildError, Purpose};
pub use check::Referee;
pub use executable::Executable;
pub use generate::Made;
pub use jury::Fault;
pub use memcheck::{ROOM, Remark, with_room};
pub use protocol::{LEMON_FILES, usual_args};
pub use run::{Run, solver_caps};
pub use suite::SuiteRun;
pub use trial::{Case, Jury, Trial};
pub use typeset::{TYPST_SOURCE, Typesetter, Typesetting};

use crate::exec::{ExecError, Executor, Job, Reuse};
use crate::language::Catalog;
use crate::model::{Code, Finding, TestResult, Verdict};
use crate::store::{Bundle, Cache};

pub type Result<T, E = JudgeError> = std::result::Result<T, E>;

/// The judge could not judge: a `JE`.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct JudgeError {
    pub message: String,
    /// A tool's own words.
    pub detail: String,
    pub cause: Cause,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cause {
    /// The judge, or the machine that it runs on.
    Judge,
    /// One of the problem's own programs crashed, or broke its protocol.
    Jury,
}

impl JudgeError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), detail: String::new(), cause: Cause::Judge }
    }

    pub fn of_jury(message: impl Into<String>) -> Self {
        Self { cause: Cause::Jury, ..Self::new(message) }
    }

    pub fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    pub fn in_full(&self) -> String {
        format!("{}\n{}", self.message, self.detail).trim_end().to_owned()
    }

    pub fn into_finding(self) -> Finding {
        Finding::error(Code::JudgeError, self.message).with_detail(self.detail)
    }

    pub fn into_result(self, test: &str) -> TestResult {
        TestResult { stderr: self.detail, ..TestResult::new(test, Verdict::Je, self.message) }
    }
}

impl From<ExecError> for JudgeError {
    fn from(error: ExecError) -> Self {
        Self::new(error.to_string())
    }
}

impl From<std::io::Error> for JudgeError {
    fn from(error: std::io::Error) -> Self {
        ExecError::from(error).into()
    }
}

type Flags = Arc<OnceLock<Result<Vec<String>, JudgeError>>>;

#[derive(Clone)]
pub struct Judge {
    executor: Arc<dyn Executor>,
    pub languages: Catalog,
    /// Whether runs and checks may come from the cache. Builds always may.
    reuses_runs: bool,
    /// Whether they go into it.
    pub keeps_runs: bool,
    cache: Arc<Cache>,
    /// So many programs will be built that preparing for them pays.
    pub builds_many: bool,
    /// By language, the flags that its toolchain was found to work with.
    flags: Arc<Mutex<HashMap<String, Flags>>>,
    /// By its plan, each Python runner of unit tests. A class shares one, so that it stays warm.
    runners: Arc<Mutex<HashMap<String, Bundle>>>,
}

impl Judge {
    pub fn new(executor: Box<dyn Executor>, languages: Catalog, cache: Arc<Cache>) -> Self {
        let (reuses_runs, keeps_runs, builds_many, flags, runners) = Default::default();
        Self {
            executor: executor.into(),
            languages,
            reuses_runs,
            keeps_runs,
            cache,
            builds_many,
            flags,
            runners,
        }
    }

    /// From now on runs, checks, files' digests and toolchains may come from the cache.
    pub fn reuse_all(&mut self) {
        self.reuses_runs = true;
        self.languages.remember_in(&self.cache);
    }

    /// The same judge, but for that its runs neither come from the cache nor go into it.
    pub fn afresh(&self) -> Self {
        Self { reuses_runs: false, keeps_runs: false, ..self.clone() }
    }

    /// The cache, unless everything is to be done anew.
    pub fn cache(&self) -> Option<&Cache> {
        self.reuses_runs.then_some(&self.cache)
    }

    fn reusing(&self, outcomes: Reuse, job: Job) -> Job {
        let reuse = if self.keeps_runs { outcomes } else { Reuse::Never };
        Job { reuse, anew: !self.reuses_runs, ..job }
    }
}
