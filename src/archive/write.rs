//! Carries a plan out, in a new and empty folder.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::Path;

use super::plan::{Plan, PlannedFile};
use super::reader::Reader;
use super::{ArchiveError, Result};
use crate::text::excerpt;

pub fn carry_out(plan: &mut Plan, reader: &mut dyn Reader, into: &Path) -> Result<()> {
    let written = |outcome: io::Result<()>| outcome.map_err(ArchiveError::from_write);
    // Some file systems state no size at all.
    if let Ok(disk) = rustix::fs::statvfs(into)
        && disk.f_blocks > 0
        && disk.f_bavail.saturating_mul(disk.f_frsize) < plan.cost.bytes
    {
        return Err(ArchiveError::DiskFull);
    }
    for folder in &plan.folders {
        written(fs::create_dir(into.join(folder)))?;
    }
    let mut buffer = vec![0; 1 << 17];
    reader.read_each(&mut |index, content| {
        let Some(file) = plan.files.remove(&index) else { return Ok(()) };
        let path = into.join(&file.path);
        if let Err(fault) =
            copy(content, &file, &path, &mut buffer).map_err(ArchiveError::from_write)?
        {
            written(fs::remove_file(path))?;
            let fault = excerpt(fault.as_bytes(), 120);
            plan.give_up_on(file.path, format!("is damaged ({fault}); download or pack it again"))?;
        }
        Ok(())
    })?;
    if !plan.files.is_empty() {
        return Err(ArchiveError::damaged("it changed while it was read"));
    }
    for (path, original) in &plan.hard_links {
        written(fs::copy(into.join(original), into.join(path)).map(drop))?;
    }
    for (path, target) in &plan.links {
        written(symlink(target, into.join(path)))?;
    }
    Ok(())
}

/// The outer error is the disk's, and the inner one the entry's.
fn copy(
    content: &mut dyn Read,
    file: &PlannedFile,
    path: &Path,
    buffer: &mut [u8],
) -> io::Result<Result<(), String>> {
    let mode = if file.executable { 0o755 } else { 0o644 };
    let mut out = File::options().write(true).create_new(true).mode(mode).open(path)?;
    let mut left = file.size;
    loop {
        match content.read(buffer) {
            Ok(0) if left == 0 => return Ok(Ok(())),
            Ok(0) => return Ok(Err("it is shorter than its header says".into())),
            Ok(count) if count as u64 > left => {
                return Ok(Err("it is longer than its header says".into()));
            }
            Ok(count) => {
                out.write_all(&buffer[..count])?;
                left -= count as u64;
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Ok(Err(error.to_string())),
        }
    }
}
