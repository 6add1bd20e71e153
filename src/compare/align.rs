//! Which of a few lines of the output stand for which of the answer.

use std::io;

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

use super::cursor::Cursor;
use super::place::Spot;
use super::scan::{Difference, first_difference};
use crate::model::Comparison;

pub struct Line {
    pub number: u64,
    pub start: u64,
    pub bytes: Vec<u8>,
}

impl Line {
    /// Never past the LF, where the next line starts.
    pub fn spot(&self, column: u64) -> Spot {
        let length = self.bytes.strip_suffix(b"\n").unwrap_or(&self.bytes).len();
        Spot { offset: self.start + column.min(length as u64), line: self.number }
    }

    pub fn byte(&self, column: u64) -> Option<u8> {
        self.bytes.get(column as usize).copied()
    }

    pub fn difference(
        &self,
        expected: &Self,
        comparison: &Comparison,
    ) -> io::Result<Option<Difference>> {
        const BLOCK: usize = 256;
        let [own, other] = &mut [self, expected].map(|line| io::Cursor::new(&line.bytes));
        first_difference(comparison, &mut Cursor::new(own, BLOCK)?, &mut Cursor::new(other, BLOCK)?)
    }
}

/// Closeness is not transitive, so lines are diffed by label: a line of the output takes the label
/// of a line of the answer that accepts it.
pub fn align(
    comparison: &Comparison,
    found: &[Line],
    expected: &[Line],
) -> io::Result<Vec<DiffOp>> {
    let strict = Comparison { absolute_tolerance: None, relative_tolerance: None, ..*comparison };
    let first_match = |line: &Line, comparison| -> io::Result<Option<usize>> {
        for (index, candidate) in expected.iter().enumerate() {
            if line.difference(candidate, comparison)?.is_none() {
                return Ok(Some(index));
            }
        }
        Ok(None)
    };
    let mut labels = Vec::new();
    for (index, line) in expected.iter().enumerate() {
        labels.push(first_match(line, &strict)?.unwrap_or(index));
    }
    let (mut in_place, mut anywhere) = (Vec::new(), Vec::new());
    for (index, line) in found.iter().enumerate() {
        let opposite = match expected.get(index) {
            Some(opposite) => line.difference(opposite, comparison)?.is_none().then_some(index),
            None => None,
        };
        let any = if opposite.is_some() { opposite } else { first_match(line, comparison)? };
        in_place.push(opposite.unwrap_or(usize::MAX));
        anywhere.push(any.map_or(usize::MAX, |index| labels[index]));
    }
    // Among many alike lines (YES, NO) a shift can always be found; it must explain more.
    let positions: Vec<usize> = (0..expected.len()).collect();
    let by_position = capture_diff_slices(Algorithm::Myers, &positions, &in_place);
    let shifted = capture_diff_slices(Algorithm::Myers, &labels, &anywhere);
    Ok(if changes(&shifted) < changes(&by_position) { shifted } else { by_position })
}

fn changes(operations: &[DiffOp]) -> usize {
    let changed = operations.iter().filter(|operation| operation.tag() != DiffTag::Equal);
    changed.map(|operation| operation.old_range().len().max(operation.new_range().len())).sum()
}
