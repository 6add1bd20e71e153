//! Looking at the cache, and emptying it.

use crate::model::{Result, Stop};
use crate::report::print;
use crate::store::Cache;
use crate::text::printable;
use crate::units::{count, format_size};

fn open() -> Result<(Cache, String)> {
    let cache = Cache::open().map_err(Stop::judge)?;
    let place = printable(&cache.root().to_string_lossy()).into_owned();
    Ok((cache, place))
}

pub fn info() -> Result<()> {
    let (cache, place) = open()?;
    let usage = cache.usage();
    let (size, most) = (format_size(usage.bytes), format_size(cache.capacity()));
    print(&format!("{place}\n{size} of at most {most}, in {}", count(usage.files, "file")));
    Ok(())
}

pub fn clean() -> Result<()> {
    let (cache, place) = open()?;
    let freed = cache.clean().map_err(|error| Stop::judge(format!("{place}: {error}")))?;
    let (files, size) = (count(freed.files, "file"), format_size(freed.bytes));
    print(&format!("removed {files}, {size}, from {place}"));
    Ok(())
}
