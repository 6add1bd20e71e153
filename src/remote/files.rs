//! Content on its way: inside a message if it is small, else in the object store by its digest.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::{self, Read, Seek, Write};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant, SystemTime};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncRead, AsyncReadExt, ReadBuf};

use super::link::{KEPT, Link};
use crate::digest::Digest;
use crate::store::{Blob, Cache, Scratch, StoredBlob};
use crate::units::{KIB, MIB};

const LARGEST_INLINE: u64 = 16 * KIB;
/// A server takes 1 MiB unless it is told otherwise.
const LARGEST_MESSAGE: usize = 512 * KIB as usize;
const LARGEST_STORED_MESSAGE: u64 = 512 * MIB;
/// Chunks that another upload of the same file has replaced never come.
const STALLED: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Parcel {
    Base64(String),
    Stored(Digest),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Envelope<T> {
    Here(T),
    Apart(Parcel),
}

/// When the server was last seen to have a file. It is locked while that file is on its way.
type Turn = Arc<Mutex<Option<Instant>>>;

pub struct FileTransfer {
    pub link: Link,
    pub cache: Arc<Cache>,
    scratch: Arc<Scratch>,
    turns: Mutex<HashMap<Digest, Turn>>,
}

/// The thread that reads is the one that waits for the upload, so it may block.
struct Blocking<R>(R);

impl<R: Read + Unpin> AsyncRead for Blocking<R> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        _: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let read = self.0.read(buffer.initialize_unfilled());
        Poll::Ready(read.map(|count| buffer.advance(count)))
    }
}

impl FileTransfer {
    pub fn new(link: Link, cache: Arc<Cache>, scratch: Arc<Scratch>) -> Self {
        Self { link, cache, scratch, turns: Mutex::default() }
    }

    fn turn(&self, digest: Digest) -> Turn {
        const MOST_REMEMBERED: usize = 100_000;
        let mut turns = self.turns.lock();
        if turns.len() > MOST_REMEMBERED {
            turns.retain(|_, turn| Arc::strong_count(turn) > 1);
        }
        Arc::clone(turns.entry(digest).or_default())
    }

    pub fn send(&self, blob: &Blob) -> io::Result<Parcel> {
        const TRUSTED: Duration = Duration::from_secs(10);
        if blob.len() <= LARGEST_INLINE {
            return Ok(Parcel::Base64(BASE64_STANDARD.encode(blob.head(LARGEST_INLINE)?)));
        }
        let digest = blob.digest()?;
        let (turn, name) = (self.turn(digest), digest.to_string());
        let mut seen = turn.lock();
        if seen.is_none_or(|time| time.elapsed() > TRUSTED) {
            // A file that can't be read is not the server's fault.
            blob.reader()?;
            self.link.insist("storing a file", || async {
                let held = self.link.files.info(&name).await.ok().filter(|it| !it.deleted);
                let age = held.and_then(|it| SystemTime::from(it.modified?).elapsed().ok());
                if age.is_none_or(|age| age > KEPT / 2) {
                    self.link.files.put(name.as_str(), &mut Blocking(blob.reader()?)).await?;
                }
                Ok::<_, async_nats::Error>(())
            })?;
            *seen = Some(Instant::now());
        }
        Ok(Parcel::Stored(digest))
    }

    /// Spares fetching it, should it come back.
    pub fn keep(&self, blob: &Blob) {
        if blob.len() > LARGEST_INLINE {
            let _ = self.cache.put_blob(blob, &self.scratch);
        }
    }

    pub fn receive(&self, parcel: &Parcel) -> io::Result<Blob> {
        let digest = match parcel {
            Parcel::Base64(text) => {
                return Ok(Blob::from_bytes(
                    BASE64_STANDARD.decode(text).map_err(io::Error::other)?,
                ));
            }
            Parcel::Stored(digest) => *digest,
        };
        let turn = self.turn(digest);
        let _alone = turn.lock();
        if let Some(held) = self.cache.get_blob(StoredBlob::File(digest), &self.scratch) {
            return Ok(held);
        }
        let blob = self.scratch.blob(|file| self.download(digest, file))?;
        if blob.digest()? != digest {
            let _ = self.link.runtime.block_on(self.link.files.delete(digest.to_string()));
            return Err(io::Error::other(format!(
                "the server's file {digest} is damaged, and was removed; run again"
            )));
        }
        self.keep(&blob);
        Ok(blob)
    }

    fn download(&self, digest: Digest, mut file: &std::fs::File) -> io::Result<()> {
        let own_fault = Cell::new(None);
        self.link.insist("fetching a file", || async {
            let mut file = file;
            let mut object = self.link.files.get(digest.to_string()).await?;
            let (mut chunk, mut written) =
                (vec![0; 128 << 10], file.set_len(0).and_then(|()| file.rewind()));
            while written.is_ok()
                && let count @ 1.. =
                    tokio::time::timeout(STALLED, object.read(&mut chunk)).await??
            {
                written = file.write_all(&chunk[..count]);
            }
            own_fault.set(written.err());
            Ok::<_, async_nats::Error>(())
        })?;
        own_fault.take().map_or_else(|| file.flush(), Err)
    }

    pub fn pack(&self, message: &impl Serialize) -> io::Result<Vec<u8>> {
        let whole = serde_json::to_vec(&Envelope::Here(message))?;
        if whole.len() <= LARGEST_MESSAGE {
            return Ok(whole);
        }
        Ok(serde_json::to_vec(&Envelope::<()>::Apart(self.send(&Blob::from_bytes(whole))?))?)
    }

    pub fn unpack<T: DeserializeOwned>(&self, body: &[u8]) -> io::Result<T> {
        let envelope = match serde_json::from_slice(body)? {
            Envelope::Apart(parcel) => {
                serde_json::from_slice(&self.receive(&parcel)?.head(LARGEST_STORED_MESSAGE)?)?
            }
            here => here,
        };
        let Envelope::Here(message) = envelope else {
            return Err(io::Error::other("a stored message points to another"));
        };
        Ok(message)
    }
}
