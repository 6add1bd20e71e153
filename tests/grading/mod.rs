//! `judge grade`, from a class's files to its marks.

mod classes;
mod gradebook;
mod regrading;
mod whole_class;

use crate::support::Scratch;
use crate::support::class::{Class, Layout, QUICK_FATES, SCRIPTS};

const GRADE: &str = "grade class --problem problems --scoring sum";

fn small_class(layout: Layout) -> Class {
    Class { contestants: 8, tests: 4, languages: &SCRIPTS, fates: &QUICK_FATES, layout }
}

/// The rows of a CSV report.
fn table(scratch: &Scratch, name: &str) -> Vec<Vec<String>> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).from_path(scratch.path(name)).unwrap();
    reader.records().map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}
