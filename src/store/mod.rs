//! Files by content, the cache on disk, and a run's scratch space.

mod blob;
mod book;
mod bundle;
mod cache;
mod scratch;
mod stamp;
mod trim;

pub use blob::Blob;
pub use book::Book;
pub use bundle::{Bundle, Files, write_files};
pub use cache::{Cache, StoredBlob};
pub use scratch::Scratch;
pub use stamp::{BOOT, Stamp};
