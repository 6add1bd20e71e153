//! Many small entries in one file, since a file for each would cost more than a small run.
//!
//! A log only grows, by one append for each entry, so judges can share it. Each line carries a
//! seal over its key and its text: one that is torn, damaged or misplaced is a miss.

use std::collections::HashMap;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::{Mutex, MutexGuard};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cache::refresh;
use crate::digest::Digest;
use crate::units::MIB;

/// A longer log is started afresh, since most of it is then out of date.
const LONGEST: u64 = 128 * MIB;
/// This much of its start is kept in memory, which spares a system call for each entry.
const HELD: u64 = MIB;
/// A line is this many digits of the key, as many of the seal, and the entry as JSON.
const DIGITS: usize = 24;

type Digits = [u8; DIGITS];

#[derive(Debug)]
pub struct Log {
    path: PathBuf,
    written: Arc<AtomicU64>,
    /// Read on first use.
    index: Mutex<Option<Index>>,
}

#[derive(Debug, Default)]
struct Index {
    file: Option<File>,
    start: Vec<u8>,
    /// Each key's last line: where it starts after the key, and its length. Keys that begin alike
    /// displace each other, and the seal makes that a miss.
    lines: HashMap<u64, (u32, u32)>,
}

fn beginning(key: &Digits) -> u64 {
    key[..16]
        .iter()
        .fold(0, |all, &it| all << 4 | u64::from(char::from(it).to_digit(16).unwrap_or(0)))
}

impl Index {
    fn add(&mut self, key: &Digits, offset: u64, length: usize) {
        if let (Ok(offset), Ok(length)) = (offset.try_into(), length.try_into()) {
            self.lines.insert(beginning(key), (offset, length));
        }
    }
}

fn digits(digest: Digest) -> Digits {
    let hex = digest.hex();
    std::array::from_fn(|index| hex[index])
}

fn seal(key: Digest, body: &[u8]) -> Digits {
    digits(Digest::of_bytes(&[&key.hex()[..], body].concat()))
}

impl Log {
    pub(super) fn new(path: PathBuf, written: Arc<AtomicU64>) -> Self {
        Self { path, written, index: Mutex::default() }
    }

    fn open(&self, creates: bool) -> io::Result<File> {
        OpenOptions::new().read(true).append(true).create(creates).mode(0o600).open(&self.path)
    }

    fn read(&self) -> io::Result<Index> {
        let file = self.open(false)?;
        let metadata = file.metadata()?;
        if metadata.len() > LONGEST {
            return fs::remove_file(&self.path).map(|()| Index::default());
        }
        refresh(&file, &metadata);
        let (mut index, mut line, mut offset) = (Index::default(), Vec::new(), 0);
        let mut start = Vec::with_capacity(metadata.len().min(HELD) as usize);
        (&file).take(HELD).read_to_end(&mut start)?;
        let mut reader = start.chain(BufReader::with_capacity(64 << 10, &file));
        while reader.read_until(b'\n', &mut line)? > 0 {
            if let Some((key, rest)) = line.trim_ascii_end().split_first_chunk() {
                index.add(key, offset + DIGITS as u64, rest.len());
            }
            offset += line.len() as u64;
            line.clear();
        }
        Ok(Index { file: Some(file), start, ..index })
    }

    fn index(&self) -> MutexGuard<'_, Option<Index>> {
        let mut index = self.index.lock();
        index.get_or_insert_with(|| self.read().unwrap_or_default());
        index
    }

    pub fn get<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        let guard = self.index();
        let index = guard.as_ref()?;
        let &(offset, length) = index.lines.get(&beginning(&digits(key)))?;
        let mut line = vec![0; length as usize];
        match index.start.get(offset as usize..offset as usize + line.len()) {
            Some(held) => line.copy_from_slice(held),
            None => index.file.as_ref()?.read_exact_at(&mut line, offset.into()).ok()?,
        }
        drop(guard);
        let (stated, body) = line.split_first_chunk()?;
        (*stated == seal(key, body)).then(|| serde_json::from_slice(body).ok())?
    }

    pub fn put(&self, key: Digest, entry: &impl Serialize) -> io::Result<()> {
        let body = serde_json::to_vec(entry)?;
        // The line break comes first, to end whatever a killed judge left unfinished.
        let line = [b"\n", &digits(key)[..], &seal(key, &body), &body].concat();
        let mut guard = self.index();
        let index = guard.get_or_insert_default();
        let file = match &mut index.file {
            Some(file) => file,
            none => {
                fs::create_dir_all(self.path.parent().unwrap_or(&self.path))?;
                self.written.fetch_add(super::trim::on_disk(1), Ordering::Relaxed);
                none.insert(self.open(true)?)
            }
        };
        file.write_all(&line)?;
        let length = DIGITS + body.len();
        let offset = file.stream_position()? - length as u64;
        index.add(&digits(key), offset, length);
        self.written.fetch_add(line.len() as u64, Ordering::Relaxed);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn entries_are_found_before_across_and_after_the_part_in_memory() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let open = || Log::new(folder.path().join("log"), Arc::default());
        let texts = ["a", "b", "c"].map(|it| it.repeat(HELD as usize * 2 / 3));
        let key = |text: &String| Digest::of_bytes(text.as_bytes());
        texts.iter().try_for_each(|text| open().put(key(text), text))?;
        let log = open();
        assert!(texts.iter().all(|text| log.get(key(text)).as_ref() == Some(text)));
        Ok(())
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn damage_costs_only_the_lines_that_it_touches(
            texts in prop::collection::vec("(?s).{0,20}", 4..8),
            place: prop::sample::Index,
            byte: Option<u8>,
        ) {
            let folder = tempfile::tempdir()?;
            let path = folder.path().join("log");
            let open = || Log::new(path.clone(), Arc::default());
            let key = |index: usize| Digest::of_bytes(&index.to_le_bytes());
            let writers = [open(), open()];
            for (index, text) in texts.iter().enumerate() {
                writers[index % 2].put(key(index), text)?;
                prop_assert_eq!(writers[index % 2].get(key(index)), Some(text.clone()));
            }
            let mut bytes = fs::read(&path)?;
            let place = place.index(bytes.len());
            bytes.splice(place..=place, byte);
            fs::write(&path, bytes)?;
            let log = open();
            let found: Vec<Option<String>> = (0..texts.len()).map(|it| log.get(key(it))).collect();
            prop_assert!(found.iter().filter(|it| it.is_none()).count() <= 2);
            prop_assert!(found.iter().zip(&texts).all(|(it, text)| it.iter().all(|it| it == text)));
        }
    }
}
