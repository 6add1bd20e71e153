use super::{Contestant, Finding, ProblemSummary, Shard, SubmissionResult, Worker};

/// What a batch tells its reports. Problems, results and findings arrive in their final order,
/// whatever the number of threads.
#[derive(Debug, Clone)]
pub enum Event {
    /// The name of the sandbox tier in use.
    Sandbox(String),
    Shard(Shard),
    Workers(Vec<Worker>),
    /// Comes before the problem's results.
    Problem(ProblemSummary),
    /// Comes before their results.
    Contestant(Contestant),
    /// A stage of work begins, replacing the one before.
    Stage {
        name: &'static str,
        steps: usize,
    },
    /// One step of the current stage is done.
    Step,
    Result(SubmissionResult),
    Finding(Finding),
}

pub trait Sink: Sync {
    fn emit(&self, event: Event);
}
