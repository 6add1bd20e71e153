//! A problem that is only some programs named on the command line.

use std::path::Path;

use super::groups::{build_groups, rescore};
use crate::model::{Origin, Problem, Scoring, Test};
use crate::text::file_name;

/// With the default limits and comparison, and one test that has no files and stands for any.
pub fn bare_problem(folder: &Path) -> Problem {
    let name = file_name(&folder.canonicalize().unwrap_or_default()).into_owned();
    let mut tests = vec![Test::default()];
    let mut problem = Problem {
        title: name.clone(),
        name,
        format: "loose",
        root: folder.to_owned(),
        origin: Origin::Bare,
        groups: build_groups(&mut tests),
        tests,
        ..Problem::default()
    };
    rescore(&mut problem, Scoring::All);
    problem
}
