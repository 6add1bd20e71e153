//! Opening a FIFO without waiting for its other end.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{Mode, OFlags};

/// Reading and writing then wait as usual.
pub fn open_fifo(path: &Path, for_writing: bool) -> io::Result<OwnedFd> {
    let open =
        |way| rustix::fs::open(path, way | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty());
    // It can be opened to write only while somebody reads.
    let reader = open(OFlags::RDONLY)?;
    let end = if for_writing { open(OFlags::WRONLY)? } else { reader };
    rustix::fs::fcntl_setfl(&end, OFlags::empty())?;
    Ok(end)
}
