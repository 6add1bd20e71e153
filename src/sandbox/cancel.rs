//! The request to stop, as threads and sandboxes each see it.

use std::io::{self, PipeReader, PipeWriter};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Debug, Clone)]
pub struct Cancel {
    pub(super) flag: Arc<AtomicBool>,
    /// Readable once the flag is set, so that an init can wait on it.
    pub(super) alarm: Arc<(PipeReader, PipeWriter)>,
}

impl Cancel {
    pub fn new() -> io::Result<Self> {
        Ok(Self { flag: Arc::default(), alarm: Arc::new(io::pipe()?) })
    }

    pub fn is_requested(&self) -> bool {
        self.flag.load(Ordering::Relaxed)
    }
}
