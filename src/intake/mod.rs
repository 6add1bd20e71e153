//! Finds who handed in what, in a folder or an archive.

use std::path::Path;

use crate::language::Catalog;
use crate::model::{Contestant, Entry, Finding, Problem};
use crate::store::Scratch;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Layout {
    /// All of it is one contestant's work
    Single,
}

/// A problem that submissions may be for.
#[derive(Debug)]
pub struct Wanted {
    pub name: String,
    pub title: String,
    pub output_only: bool,
}

impl Wanted {
    /// One that did not load is known by its name alone.
    pub fn new(name: &str, problem: Option<&Problem>) -> Self {
        Self {
            name: name.to_owned(),
            title: problem.map_or(name, |it| &it.title).to_owned(),
            output_only: problem.is_some_and(|it| it.output_only),
        }
    }
}

pub struct Request<'a> {
    pub path: &'a Path,
    pub problems: &'a [Wanted],
    pub layout: Option<Layout>,
    pub roster: Option<&'a Path>,
    pub languages: &'a Catalog,
    /// It outlives the grading.
    pub scratch: &'a Scratch,
}

#[derive(Debug)]
pub struct Intake {
    /// In the gradebook's order.
    pub contestants: Vec<Contestant>,
    /// In the contestants' order, and at most one for each contestant and problem.
    pub entries: Vec<Entry>,
    /// The layout, and each file that is not judged. None is an error.
    pub findings: Vec<Finding>,
}

pub fn find(_request: &Request) -> Result<Intake, Vec<Finding>> {
    Err(Vec::new())
}
