use super::print;
use super::status::Stop;
use crate::store;
use crate::text::printable;
use crate::units::{count, format_size};

#[derive(Debug, clap::Subcommand)]
pub enum Cache {
    /// Show where the cache is, and its size
    Info,
    /// Delete everything in the cache
    Clean,
}

impl Cache {
    pub fn execute(self) -> Result<(), Stop> {
        let cache = store::Cache::open().map_err(Stop::judge)?;
        let place = cache.root().to_string_lossy();
        let place = printable(&place);
        match self {
            Self::Info => {
                let usage = cache.usage();
                let (size, most) = (format_size(usage.bytes), format_size(cache.capacity()));
                print(&format!(
                    "{place}\n{size} of at most {most}, in {}",
                    count(usage.files, "file")
                ));
            }
            Self::Clean => {
                let freed =
                    cache.clean().map_err(|error| Stop::judge(format!("{place}: {error}")))?;
                let (files, size) = (count(freed.files, "file"), format_size(freed.bytes));
                print(&format!("removed {files}, {size}, from {place}"));
            }
        }
        Ok(())
    }
}
