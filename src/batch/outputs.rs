//! Outputs that are handed in as files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::prepared::Prepared;
use crate::judge::{JudgeError, Result};
use crate::model::{Problem, TestResult, Verdict};
use crate::store::Blob;
use crate::text::is_litter;
use crate::units::format_size;

const EXTENSIONS: [&str; 4] = ["out", "ans", "txt", "a"];
const DEEPEST: usize = 32;

pub fn check_output(prepared: &Prepared, index: usize, output: &Blob) -> Result<TestResult> {
    let problem = prepared.problem;
    if output.len() > problem.limits.output {
        let message = format!("passed the output limit of {}", format_size(problem.limits.output));
        return Ok(TestResult::new(&problem.tests[index].name, Verdict::Ole, message));
    }
    // A saved file, like a test's, may have gained a BOM or CRLF from its editor.
    let output = prepared.as_test_file(output.clone()).map_or(output.clone(), |it| it.content);
    let case = prepared
        .case(index)?
        .ok_or_else(|| JudgeError::new("the test's input or answer is missing"))?;
    prepared.session.judge.check_output(&prepared.jury()?, &case, &output)
}

/// A submission to an output-only problem: by test, the files that could be its output.
pub struct Outputs(Vec<Vec<PathBuf>>);

/// Each ending of a path, longest first: `a/b`, `b`.
fn endings(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |rest| Some(rest.split_once('/')?.1))
}

impl Outputs {
    /// A file is a test's when its path ends in the test's name, or in as much of that name as no
    /// other test shares. `None` if no file is any test's. Links are passed over.
    pub fn find(problem: &Problem, submission: &Path) -> Option<Self> {
        let mut owners: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, test) in problem.tests.iter().enumerate() {
            endings(&test.name.to_lowercase())
                .for_each(|it| owners.entry(it.to_owned()).or_default().push(index));
        }
        let walk = WalkDir::new(submission).max_depth(DEEPEST).sort_by_file_name().into_iter();
        let wanted = walk
            .filter_entry(|it| it.depth() == 0 || !is_litter(&it.file_name().to_string_lossy()));
        let mut found = vec![Vec::new(); problem.tests.len()];
        for entry in wanted.flatten().filter(|entry| entry.file_type().is_file()) {
            let name = entry.path().to_string_lossy().to_lowercase();
            let parts = name.rsplit_once('.').filter(|(_, it)| EXTENSIONS.contains(it));
            let stem = parts.map_or(&*name, |it| it.0);
            // As CMS names them.
            let numbered =
                stem.rsplit_once("output").map(|(_, rest)| rest.trim_start_matches(['_', '-']));
            let padded =
                numbered.and_then(|it| it.parse::<usize>().ok()).map(|it| format!("{it:03}"));
            let found_by = endings(stem)
                .chain(numbered)
                .chain(padded.as_deref())
                .find_map(|it| owners.get(it));
            let mut tests = found_by.cloned().unwrap_or_default();
            // Beside `large/1`, the test `1` has no longer name to go by.
            let is_whole = |&test: &usize| {
                endings(stem).any(|it| it == problem.tests[test].name.to_lowercase())
            };
            if tests.iter().any(is_whole) {
                tests.retain(is_whole);
            } else if tests.len() > 1 {
                tests.retain(|&test| !problem.tests[test].sample);
            }
            if let [test] = tests[..] {
                found[test].push(entry.into_path());
            }
        }
        found.iter().any(|files| !files.is_empty()).then_some(Self(found))
    }

    pub fn judge(&self, prepared: &Prepared, index: usize) -> Result<TestResult> {
        let test = &prepared.problem.tests[index];
        let message = match &self.0[index][..] {
            [path] => return check_output(prepared, index, &Blob::from_path(path)?),
            // Its answer is in the statement.
            [] if test.sample => {
                return Ok(TestResult::new(&test.name, Verdict::Ac, "a sample needs no output"));
            }
            [] => format!("no output was handed in; call it {}.out", test.name),
            [first, second, ..] => {
                let [first, second] =
                    [first, second].map(|it| it.file_name().unwrap_or_default().display());
                format!("both {first} and {second} could be its output; hand in one")
            }
        };
        Ok(TestResult::new(&test.name, Verdict::Wa, message))
    }
}
