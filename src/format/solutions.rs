//! Solutions sorted into folders that are named after the verdict they must earn.

use super::error::listing;
use super::package::{Entry, Kind, Package};
use super::programs::{program, programs_among};
use crate::model::{Code, Expectation, Solution, TimeBound, Verdict};
use crate::text::nearest;

pub struct VerdictFolder {
    pub name: &'static str,
    /// Some test must get one of these, unless there are none.
    pub required: &'static [Verdict],
    /// What a test may get besides those and `AC`.
    pub tolerated: &'static [Verdict],
}

impl VerdictFolder {
    pub const fn new(name: &'static str, required: &'static [Verdict]) -> Self {
        Self { name, required, tolerated: &[] }
    }

    pub fn expectation(&self) -> Expectation {
        Expectation {
            source: self.name.to_owned(),
            permitted: [&[Verdict::Ac], self.required, self.tolerated].concat(),
            required: self.required.to_vec(),
            bounds_time: match self.required {
                [] => TimeBound::Lower,
                [Verdict::Tle] => TimeBound::Upper,
                _ => TimeBound::None,
            },
            ..Expectation::default()
        }
    }
}

/// The solutions in the verdict folders among `entries`, in the order of `folders`.
/// Any other program or folder gets a warning.
pub fn sorted_solutions(
    package: &mut Package,
    entries: &[Entry],
    folders: &[VerdictFolder],
) -> Vec<Solution> {
    let mut solutions = Vec::new();
    for folder in folders {
        let Some(path) = package.named(entries, folder.name, Kind::Folder) else {
            continue;
        };
        let inside = package.list(&path);
        for entry in programs_among(package, &inside) {
            let expectations = vec![folder.expectation()];
            solutions.push(Solution { program: program(package, entry), expectations });
        }
    }

    let names = || folders.iter().map(|folder| folder.name);
    let others = entries.iter().filter(|entry| !names().any(|name| entry.is_named(name)));
    for entry in programs_among(package, others) {
        let known = listing(names(), "or");
        let message = match (entry.path.is_dir(), nearest(&entry.name, names())) {
            (true, Some(name)) => {
                format!(
                    "this folder names no verdict, so nothing in it is run; did you mean `{name}`?"
                )
            }
            (true, None) => {
                format!(
                    "this folder names no verdict, so nothing in it is run; rename it to {known}"
                )
            }
            (false, _) => {
                format!("this solution is not run; move it into one of the folders {known}")
            }
        };
        package.warn(Code::UnsortedSolution, &entry.path, message);
    }
    solutions
}
