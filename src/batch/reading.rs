//! Test files as plain text, read no more often than they change.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::session::Session;
use crate::digest::Digest;
use crate::model::Problem;
use crate::store::{BOOT, Blob, Log, Scratch};
use crate::text::{Quirks, normalize, quirks};
use crate::units::{KIB, MIB};

/// Files up to this size are read once and held, until they fill the room.
pub const HELD: u64 = 16 * KIB;
static ROOM: AtomicU64 = AtomicU64::new(32 * MIB);

/// A test's file as programs get it.
#[derive(Debug, Clone)]
pub struct TestFile {
    pub content: Blob,
    /// What had to be changed to make it plain UTF-8 with LF.
    pub quirks: Quirks,
}

impl TestFile {
    pub fn as_it_is(content: Blob) -> Self {
        Self { content, quirks: Quirks::default() }
    }

    pub fn new(problem: &Problem, content: Blob, scratch: &Scratch) -> io::Result<Self> {
        let found = if problem.raw { Quirks::default() } else { quirks(content.reader()?)? };
        if found.is_clean() {
            return Ok(Self::as_it_is(content));
        }
        let plain = scratch.blob(|file| normalize(content.reader()?, file))?;
        Ok(Self { content: plain, quirks: found })
    }
}

/// Each is `None` when it is missing.
#[derive(Debug, Clone)]
pub struct TestFiles {
    pub input: Option<TestFile>,
    pub answer: Option<TestFile>,
}

/// The digests of a problem's files that need no change, by their stamps.
#[derive(Default)]
pub struct KnownDigests(OnceLock<Option<Digest>>);

impl KnownDigests {
    pub fn log(&self, session: &Session, problem: &Problem) -> Option<Arc<Log>> {
        let cache = session.judge.cache().filter(|_| problem.archive().is_none())?;
        let name = || Digest::of_value(&(&*BOOT, problem.root.canonicalize().ok()?)).ok();
        Some(cache.log((*self.0.get_or_init(name))?))
    }

    pub fn read(&self, session: &Session, problem: &Problem, path: &Path) -> io::Result<TestFile> {
        let mut blob = Blob::from_path(path)?;
        let settled = blob.stamp().filter(|stamp| stamp.is_settled());
        let key = settled.map(|stamp| Digest::of_value(&(stamp, problem.raw))).transpose()?;
        let place = key.and_then(|key| Some((self.log(session, problem)?, key)));
        if let Some(digest) = place.as_ref().and_then(|(log, key)| log.get(*key)) {
            return Ok(TestFile::as_it_is(blob.known_as(digest)));
        }
        let take = |room: u64| room.checked_sub(blob.len());
        if blob.len() <= HELD
            && ROOM.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take).is_ok()
        {
            blob = Blob::from_bytes(blob.head(HELD)?);
        }
        let file = TestFile::new(problem, blob, &session.scratch)?;
        if let Some((log, key)) = place.filter(|_| file.quirks.is_clean()) {
            let _ = log.put(key, &file.content.digest()?);
        }
        Ok(file)
    }
}
