//! Files by content, the cache on disk, and a run's scratch space.

mod blob;
mod bundle;
mod cache;
mod log;
mod replace;
mod scratch;
mod stamp;
mod trim;

pub use blob::Blob;
pub use bundle::{Bundle, Files, is_in_the_way, write_files};
pub use cache::{BUILD, Cache, StoredBlob};
pub use log::Log;
pub use replace::{clear_temporaries, replace, replace_together, temporary_in};
pub use scratch::Scratch;
pub use stamp::{BOOT, Stamp};
