//! Comparing an output with its answer, without reading either where that was done before.

use std::io;

use super::Judge;
use crate::compare::{Mismatch, compare};
use crate::digest::Digest;
use crate::model::Comparison;
use crate::store::Blob;

/// Comparing less than this is quicker than looking it up.
const WORTH_KEEPING: u64 = 16 << 10;

impl Judge {
    pub(super) fn mismatch(
        &self,
        comparison: &Comparison,
        output: &Blob,
        answer: &Blob,
    ) -> io::Result<Option<Mismatch>> {
        let read = || compare(comparison, output.reader()?, answer.reader()?);
        let Some(cache) = self.cache().filter(|_| output.has_digest() && answer.has_digest())
        else {
            return read();
        };
        if output.same_content(answer)? {
            return Ok(None);
        }
        if output.len() + answer.len() < WORTH_KEEPING {
            return read();
        }
        let key = Digest::of_value(&(comparison, output, answer))?;
        let log = cache.log(Digest::of_value(&("compared with", answer))?);
        if let Some(known) = log.get(key) {
            return Ok(known);
        }
        let found = read()?;
        let _ = log.put(key, &found);
        Ok(found)
    }
}
