use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use crate::batch::Reproducer;
use crate::sandbox::Tier;

/// What a task is executed with.
pub struct Runtime {
    /// `None` is the strongest that works.
    pub sandbox: Option<Tier>,
    pub jobs: Option<NonZeroUsize>,
    /// Whether runs and checks may come from the cache. Builds always may.
    pub reuses_results: bool,
    pub workers: Option<Workers>,
    /// Where every interaction is written out in full.
    pub transcript: Option<PathBuf>,
    pub reproducer: Box<dyn Reproducer>,
}

pub struct Workers {
    pub url: String,
    /// How long a job waits for a worker, or for the server.
    pub patience: Duration,
}
