//! Finds problems and loads them. Loading runs nothing, writes nothing and reads no test.
//!
//! A [`ProblemSet`] turns selectors into [`Located`] folders, and each of those into a
//! [`Problem`]. A format has a folder of its own and a row in [`FORMATS`]; the files beside this
//! one are what the formats share.

mod config;
mod discover;
mod error;
mod groups;
mod kattis;
mod native;
mod package;
mod polygon;
mod programs;
mod select;
mod set;
mod solutions;
mod walk;

use std::path::Path;

pub use error::LoadError;
pub use set::ProblemSet;

use crate::model::Problem;

#[derive(Debug)]
struct Format {
    recognizes: fn(&Path) -> bool,
    /// Reports faults to the package and goes on, so that all are listed at once.
    load: fn(&mut package::Package, &config::Settings) -> Problem,
}

/// The first that recognizes a folder loads it.
static FORMATS: [Format; 3] = [
    Format { recognizes: polygon::recognizes, load: polygon::load },
    Format { recognizes: kattis::recognizes, load: kattis::load },
    Format { recognizes: native::recognizes, load: native::load },
];

fn format_of(folder: &Path) -> Option<&'static Format> {
    FORMATS.iter().find(|format| (format.recognizes)(folder))
}
