//! Comparing an output with its answer, without reading either where that was done before.

use super::{Judge, JudgeError, Result};
use crate::compare::{Mismatch, compare, compare_whole};
use crate::digest::Digest;
use crate::model::{CompareMode, Comparison};
use crate::store::Blob;

/// Comparing less than this is quicker than looking it up.
const WORTH_KEEPING: u64 = 16 << 10;

/// The modes that would accept a short output, if it is an answer with other words around it.
pub(super) fn modes_for_prompts(
    comparison: &Comparison,
    output: &Blob,
    answer: &Blob,
) -> Result<Vec<CompareMode>> {
    if comparison.mode.is_partial()
        || comparison.mode == CompareMode::Values
        || output.len() + answer.len() > WORTH_KEEPING
    {
        return Ok(Vec::new());
    }
    let (output, answer) = (output.head(output.len())?, answer.head(answer.len())?);
    let letters = |text: &[u8]| text.iter().filter(|it| it.is_ascii_alphabetic()).count();
    if answer.trim_ascii().is_empty() || letters(&output) <= letters(&answer) {
        return Ok(Vec::new());
    }
    let accepts = |&mode: &CompareMode| {
        compare_whole(&Comparison { mode, ..*comparison }, &output, &answer) == Ok(None)
    };
    Ok([CompareMode::Contains, CompareMode::Numbers].into_iter().filter(accepts).collect())
}

impl Judge {
    pub(super) fn mismatch(
        &self,
        comparison: &Comparison,
        output: &Blob,
        answer: &Blob,
    ) -> Result<Option<Mismatch>> {
        if comparison.ends_lines {
            let comparison = Comparison { ends_lines: false, ..*comparison };
            return self.mismatch(
                &comparison,
                &output.with_lines_ended()?,
                &answer.with_lines_ended()?,
            );
        }
        if comparison.mode.is_partial() || comparison.mode == CompareMode::Values {
            let found =
                compare_whole(comparison, &output.head(output.len())?, &answer.head(answer.len())?);
            return found.map_err(|why| {
                JudgeError::of_jury(format!("this test's answer can't be used: {why}"))
            });
        }
        let read = || Ok(compare(comparison, output.reader()?, answer.reader()?)?);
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
