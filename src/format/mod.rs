//! Finds problems and loads them. Loading runs nothing and reads no test, and writes only to
//! unpack an archive.
//!
//! A [`ProblemSet`] turns selectors into [`Located`] folders, and each of those into a
//! [`Problem`]. A format has a folder of its own and a row in [`FORMATS`]; the files beside this
//! one are what the formats share.

mod bare;
mod config;
mod discover;
mod error;
mod groups;
mod kattis;
mod loose;
mod native;
mod package;
mod packed;
mod parts;
mod polygon;
mod programs;
mod search;
mod select;
mod set;
mod solutions;
mod suite;
mod walk;
mod yaml;

pub use bare::bare_problem;
pub use config::GradeSetting;
pub use groups::rescore;
pub use select::Located;
pub use set::ProblemSet;
pub use suite::list_tests;

use crate::model::Problem;

#[derive(Debug)]
struct Format {
    /// Is given the folder's entries, which are listed once for all formats.
    recognizes: fn(&[package::Entry]) -> bool,
    /// Reports faults to the package and goes on, so that all are listed at once.
    load: fn(&mut package::Package, &config::Settings) -> Problem,
}

/// The first that recognizes a folder loads it.
static FORMATS: [Format; 4] = [
    Format { recognizes: polygon::recognizes, load: polygon::load },
    Format { recognizes: kattis::recognizes, load: kattis::load },
    Format { recognizes: native::recognizes, load: native::load },
    Format { recognizes: loose::recognizes, load: native::load },
];
/// Only for what is asked for by its path: any repository has unit tests.
static SUITE: Format = Format { recognizes: |_| false, load: suite::load };
static LOOSE: &Format = &FORMATS[FORMATS.len() - 1];

fn format_of(inside: &[package::Entry]) -> Option<&'static Format> {
    FORMATS.iter().find(|format| (format.recognizes)(inside))
}
